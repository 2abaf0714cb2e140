"""What a request needs before it can be answered truly, and which tools could give that."""

from collections.abc import Collection, Mapping, Sequence
from dataclasses import dataclass
from typing import NamedTuple

from roomtone import Encoder, Host, Tool, Turn, keywords, split_sentences
from roomtone_plugins.brain.descriptions import FOR_ONE_OF_ITS_OBJECTS, Description
from roomtone_plugins.brain.labels import REQUESTS, Scores, embed
from roomtone_plugins.brain.record import Record

_SERVER = "add an MCP server for it, as the manual's page on tools shows"
LACKS = {
    "house": "I'm not connected to your home, so I can't see or change anything there. "
    "To connect Home Assistant, run roomtone setup.",
    "calendar": "I'm not connected to your calendar. To add one, run roomtone setup.",
    "mail": f"I'm not connected to your mail, messages or phone. To set that up, {_SERVER}.",
    "music": "I'm not connected to a music player. Open one here, or run roomtone setup.",
    "news": "I'm not connected to the web, so I can't look up news, prices, travel or places. "
    f"To set that up, {_SERVER}.",
    "accounts": f"I'm not connected to the account or device for that. To set it up, {_SERVER}.",
    "page": "I can't see your browser. Share a tab with the browser companion first.",
    "personal": 'I don\'t know that. You can tell me, beginning with "remember that".',
}
# By how much a request's likeliest other reading outscores all of those subjects together.
NEEDS_A_TOOL = -0.02
MAY_NEED_ONE = 0.3
SURELY_NEEDS_ONE = -0.35
# The likeliest subject's own score. A vague request is a little like all of them.
LEAST_SUBJECT = 0.25
LEAST_BY_WORDS_ALONE = 0.45
PLAINLY = 0.5
REMARK = 0.25
ORDER = 0.33
# A tool's relevance.
RELEVANT = 0.3
MADE_FOR_IT = 0.6
ALL_BUT_ITS_NAME = 0.85
FOR_ITS_GROUP = 0.1
LIKE_A_SKILL = 0.4
BEARS_ON = 0.45
MOST_SENTENCES = 40
MOST_CLAUSES = 4


@dataclass(frozen=True)
class Need:
    subject: str
    """The key in `LACKS` of what a tool must tell or do. Empty if a model can know the answer."""
    is_suspect: bool
    """It has a subject, or came close to having one."""
    is_borderline: bool
    """It came close to having none, so any note or result will do to answer it."""
    is_order: bool
    is_skill: bool
    """It is more like a skill's examples than anything else."""
    relevance: Mapping[Tool, float]
    """For each tool that the model may call, the most relevant first."""
    is_served: bool
    """Some tool is for its subject."""
    possible: Collection[Tool]
    """Those whose result could answer it."""
    objects: Mapping[Tool, Sequence[str]]
    """What it names, of the things that a tool could act on."""
    scores: Scores
    """The request's labels."""
    descriptions: Mapping[Tool, Description]
    encoder: Encoder | None
    """The one that described them. The host's may arrive in the middle of a turn."""

    @property
    def is_remark(self) -> bool:
        return self.scores["remark"] - (self.scores["order"] + self.scores["task"]) / 2 > REMARK


class _Topic(NamedTuple):
    """What the request's own words tell, whatever tools there are."""

    subject: str
    score: float
    """That of the likeliest subject, even where it falls short."""
    margin: float
    scores: Scores

    @property
    def is_order(self) -> bool:
        return bool(self.subject) and self.scores["order"] > ORDER

    @property
    def is_suspect(self) -> bool:
        return self.margin < MAY_NEED_ONE


class Assessor:
    def __init__(self, host: Host) -> None:
        self._host = host
        self._known: dict[Tool, Description] = {}
        self._encoder = host.encoder

    async def assess(self, turn: Turn, text: str, record: Record) -> Need:
        likeness, encoder = await turn.likeness(text), self._host.encoder
        topic, known = await self._topic(text), await self._describe(turn.tools, encoder)
        subject, is_order = topic.subject, topic.is_order
        serving = {family(tool) for tool in turn.tools if known[tool].serves(subject)}
        relevance, objects = await self._relevance(turn, text, topic, likeness, known, encoder)
        called = (call.tool for call in (*record.earlier, *record.calls) if call.tool)
        favoured = serving | {family(tool) for tool in called if not tool.examples}
        for tool in (tool for tool in relevance if family(tool) in favoured):
            relevance[tool] = max(relevance[tool] + FOR_ITS_GROUP, LEAST_SUBJECT)
        ranked = sorted(relevance, key=relevance.__getitem__, reverse=True)

        reader = next((tool for tool in ranked if tool.read_only and not tool.examples), None)
        if reader and relevance[reader] >= (MADE_FOR_IT if topic.is_suspect else ALL_BUT_ITS_NAME):
            subject = subject or "accounts"  # No example knows of the user's water tank.
            is_order = is_order and relevance[reader] < ALL_BUT_ITS_NAME

        def is_possible(tool: Tool) -> bool:
            if family(tool) in serving:
                return True
            if known[tool].is_elsewhere(subject):
                return relevance[tool] >= (LEAST_SUBJECT if topic.margin > -PLAINLY else PLAINLY)
            # A large model may see that "see to the pets" is for the skill that feeds the fish.
            is_leap = is_order and topic.score < PLAINLY and not tool.read_only
            return relevance[tool] >= RELEVANT or not tool.examples or is_leap

        possible = set(filter(is_possible, relevance))
        return Need(
            subject,
            is_suspect=topic.is_suspect,
            is_borderline=topic.margin > SURELY_NEEDS_ONE,
            is_order=is_order,
            is_skill=max(_by_ability(likeness).values(), default=0)
            >= max(LIKE_A_SKILL, topic.score),
            relevance={tool: relevance[tool] for tool in ranked},
            is_served=bool(serving)
            or any(relevance[tool] >= RELEVANT and not tool.examples for tool in possible),
            possible=possible,
            objects=objects,
            scores=topic.scores,
            descriptions=known,
            encoder=encoder,
        )

    async def is_told(self, need: Need, request: str, sources: Sequence[str]) -> bool:
        """What it has been told, by the user or a plugin, bears on the question."""
        sentences = [s for source in sources for s in split_sentences(source)][-MOST_SENTENCES:]
        if need.is_order or not sentences:
            return False
        if any(keywords(request) <= keywords(sentence) for sentence in sentences):
            return True
        if need.subject == "house":  # A door's code, once quoted, does not say that it is locked.
            sentences = [sentence for sentence in sentences if '"' not in sentence]
        question, *told = await embed([request, *sentences], self._host.encoder)
        return any(question @ each >= BEARS_ON for each in told)

    async def ability_in(self, turn: Turn, clause: str) -> str:
        """That of the skill which the clause is about, if there is one."""
        abilities = _by_ability(await turn.likeness(clause))
        scores, subject = await self._label(clause)
        ability = max(abilities, key=abilities.__getitem__, default="")
        return (
            ability if ability and abilities[ability] > max(LIKE_A_SKILL, scores[subject]) else ""
        )

    async def could_have_done(self, turn: Turn, tools: Sequence[Tool], claim: str) -> bool:
        """False if the claim is plainly about something that none of these tools is for."""
        if any(not tool.examples for tool in tools):
            return True
        if ability := await self.ability_in(turn, claim):
            return any(tool.ability == ability for tool in tools)
        scores, subject = await self._label(claim)
        known = await self._describe(turn.tools, self._host.encoder)
        is_plain = scores[subject] - scores["general"] > MAY_NEED_ONE
        return not is_plain or any(known[tool].serves(subject) for tool in tools if tool in known)

    async def _topic(self, text: str) -> _Topic:
        """In "lock the door and set a timer", either half would hide the other."""
        whole = await self._topic_of_clause(text)
        clauses = [each for each in text.split(" and ")[:MOST_CLAUSES] if each.count(" ") > 1]
        if whole.subject or len(clauses) < 2 or whole.scores["order"] <= ORDER:
            return whole
        for clause in clauses:
            part = await self._topic_of_clause(clause)
            if part.is_order and part.margin < -PLAINLY:
                return part
        return whole

    async def _topic_of_clause(self, text: str) -> _Topic:
        scores, subject = await self._label(text)
        own = sum(scores[each] for each in LACKS)
        margin = max(scores["general"], scores["remark"] + scores["task"]) - own
        least = LEAST_SUBJECT if self._host.encoder else LEAST_BY_WORDS_ALONE
        is_needed = margin < NEEDS_A_TOOL and (scores[subject] >= least or margin < -PLAINLY)
        return _Topic(subject * is_needed, scores[subject], margin, scores)

    async def _relevance(
        self,
        turn: Turn,
        text: str,
        topic: _Topic,
        likeness: Mapping[Tool, float],
        known: Mapping[Tool, Description],
        encoder: Encoder | None,
    ) -> tuple[dict[Tool, float], dict[Tool, list[str]]]:
        """Each tool's, and the things that the request names of those that it could act on."""
        abilities = _by_ability(likeness)
        (meaning,), words = await embed([text], encoder), keywords(text)
        relevance, objects = {}, {}
        for tool in turn.tools:
            own = known[tool].likeness(meaning, words)
            if tool in likeness:  # Which of a skill's tools is meant is for the model to say.
                own = max((likeness[tool] + 2 * abilities[tool.ability]) / 3, own - 0.2)
            elif topic.margin < PLAINLY or topic.score < LEAST_SUBJECT:
                objects[tool] = await known[tool].objects_in(turn, words)
                is_named = bool(objects[tool]) or known[tool].has_choice_in(words)
                own += FOR_ONE_OF_ITS_OBJECTS * is_named
            relevance[tool] = own
        return relevance, objects

    async def _label(self, text: str) -> tuple[Scores, str]:
        (scores,) = await REQUESTS.scores([text], self._host.encoder)
        return scores, max(LACKS, key=scores.__getitem__)

    async def _describe(
        self, tools: Sequence[Tool], encoder: Encoder | None
    ) -> dict[Tool, Description]:
        known = self._known if self._encoder is encoder else {}
        described = {tool: known.get(tool) or await Description.of(tool, encoder) for tool in tools}
        self._encoder, self._known = encoder, described or known
        return described


def _by_ability(likeness: Mapping[Tool, float]) -> dict[str, float]:
    totals: dict[str, float] = {}
    for tool, score in likeness.items():
        totals[tool.ability] = totals.get(tool.ability, 0) + score
    return totals


def family(tool: Tool) -> str:
    return tool.group or tool.name
