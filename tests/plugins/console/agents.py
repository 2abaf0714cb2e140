"""A build, and a model that writes each canvas for it."""

import json

BUILD = {
    "goal": "A dice game for the kitchen table",
    "deploy_target": "web",
    "tasks": [
        {"id": "dice", "title": "Write the dice", "description": "Roll any number of dice."},
        {"id": "scoring", "title": "Write the scoring", "description": "Doubles count twice."},
        {"id": "logo", "title": "Draw the logo", "description": "A die that shows a five."},
        {"id": "page", "title": "Make the web page", "description": "It gives the rules."},
    ],
}
TESTS = [
    {"name": "test_a_die_has_six_faces", "status": "passed"},
    {"name": "test_the_first_to_fifty_wins", "status": "passed"},
    {
        "name": "test_doubles_count_twice",
        "status": "failed",
        "message": "assert score([4, 4]) == 16",
        "expected": "16",
        "actual": "8",
    },
]
SOURCE = '''"""Scores a roll."""

def score(dice):
    total = sum(dice)  # <b>Doubles</b> count twice.
    return total * 2 if len(set(dice)) == 0 else total
'''
CHAT = "I made the die bigger and put it on a night sky. Shall we keep that?"

_STARS = "for (let i = 0; i < 60; i++) ctx.fillRect((i * 137) % w, (i * i * 31) % h, 2, 2);"
_DIE = """ctx.translate(w / 2, h / 2);
ctx.rotate(-0.18);
ctx.roundRect(-80, -80, 160, 160, 32);
ctx.fill();
ctx.fillStyle = "#1a1a2e";
for (const [x, y] of [[-1, -1], [1, -1], [0, 0], [-1, 1], [1, 1]]) {
  ctx.beginPath();
  ctx.arc(x * 42, y * 42, 14, 0, 7);
  ctx.fill();
}"""
DRAFTS = {
    "blueprint": {
        "summary": "Two players roll in turn, the scoring adds up each roll, and a page shows it.",
        "inputs": ["The players' names", "A press of the roll button"],
        "outputs": ["Each roll and its score", "The winner"],
    },
    "explain-it": {
        "title": "How to play",
        "markdown": "# How to play\n\nTake turns to **roll two dice**.\n\n"
        "1. Add up your roll.\n2. Doubles count twice.\n\nStart with `python3 game.py`.\n",
        "suggestions": ["Add an example round", "Say who goes first"],
    },
    "design-preview": {
        "sceneTitle": "Lucky five",
        "description": "A golden die tumbles through a night sky.",
        "background": "#1a1a2e",
        "palette": ["#ffb703", "#4361ee", "#f0f0f0"],
        "elements": [
            {"name": "Stars", "description": "Far behind.", "color": "#f0f0f0", "draw": _STARS},
            {"name": "Die", "description": "Tilted a little.", "color": "#ffb703", "draw": _DIE},
        ],
    },
    "campaign": {
        "poster": {"headline": "Roll for it", "tagline": "Two dice and no arguments."},
        "socialCard": {"headline": "First to fifty", "text": "Play it.", "hashtags": ["dice"]},
        "storyboard": [
            {"scene": "A quiet kitchen after dinner.", "caption": "Bored?"},
            {"scene": "Two sixes land. Cheers.", "caption": "Not any more."},
        ],
    },
    "launch-pad": {
        "headline": "The quickest game in the house",
        "description": "Two players, two dice and five minutes.",
        "features": [
            {"title": "No set-up", "text": "Open the page and roll."},
            {"title": "Fair dice", "text": "Every face is as likely."},
        ],
    },
    "theme-picker": {"advice": "A dice game wants a playful face."},
    "interface-designer": {
        "name": "Game",
        "requires": [
            {"name": "roll", "type": "list[int]", "description": "From the dice."},
            {"name": "score", "type": "int", "description": "From the scoring."},
        ],
        "provides": [{"name": "winner", "type": "str", "description": "Once one has fifty."}],
    },
    "bug-detective": {"notes": ["The total is right, so the doubling never happens."]},
    "test-dashboard": {"summary": "The dice are sound. Look at the doubles first."},
    "code-explorer": {"annotations": [{"line": 5, "note": "A set of dice is never empty."}]},
    "whiteboard": {"notes": [{"text": "What about three players?", "x": 620, "y": 120}]},
    "live-preview": {"notes": ["Try it at a phone's width."]},
    "agent-studio": {"notes": ["We agreed on two dice."]},
}


async def compose(canvas, messages, max_tokens, schema=None):
    """`Model.compose`, once it is told which canvas the meeting has."""
    return json.dumps(DRAFTS[canvas]) if schema else CHAT
