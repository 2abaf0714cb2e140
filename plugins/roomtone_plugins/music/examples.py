"""How people ask for music."""

from functools import partial
from typing import Any

from roomtone import Examples, SlotType, parse_percent

_ARTIST = "{name:Adele|the Rolling Stones|Miles Davis|Taylor Swift|Bob Marley and the Wailers}"
_SONG = "{name:Hey Jude|Dancing Queen|Take Five by Dave Brubeck|I Will Always Love You|Yellow}"
_ALBUM = "{name:Abbey Road|Rumours by Fleetwood Mac|Kind of Blue|Back to Black}"
_GENRE = "{name:jazz|classical|country|hip hop|rock|relaxing|eighties|christmas|upbeat}"
_LIST = "{name:workout|dinner party|road trip|favourites|morning|chill}"
_STATION = "{name:BBC Radio 4|Classic FM|98.5 FM|NPR|Radio Paradise}"
_PLAY = "(play|play|play me|play us|put on|start playing|listen to|hear|queue up|stick on|throw on)"
_MUSIC = "(music|songs|tunes|tracks)"
_TRACK = "(song|track|tune)"
_ON = "[(on|in) {player}]"
_IT = "(the music|the song|the track|playback|the playlist|the album|the radio|the podcast)"
_LEVEL = "(the music|the music volume|the volume of the music|the song|the radio)"


def _shuffled(values: dict[str, Any]) -> dict[str, Any]:
    return values | {"shuffle": True}


def _station(values: dict[str, Any]) -> dict[str, Any]:
    return values | {"kind": "station"}


PLAY: list[str | Examples] = [
    "play some music",
    f"{_PLAY} [some] {_MUSIC}",
    f"{_PLAY} (something|anything|a song|a random song|my library|all my music)",
    "(put|turn|switch) [some] music on",
    "(turn on|switch on|start|i want|i need|give me|have) some music",
    f"{_PLAY} {_ARTIST}",
    f"{_PLAY} {_SONG}",
    f"{_PLAY} some {_GENRE}",
    f"{_PLAY} [some] {_GENRE} {_MUSIC}",
    f"{_PLAY} something {{name:relaxing|upbeat|mellow}}",
    f"{_PLAY} [some|all] (music|songs|tracks|something|anything|a song) (by|from) {_ARTIST}",
    f"{_PLAY} the {{kind:song|track}} [called] {_SONG}",
    f"{_PLAY} the {{kind:album}} [called] {_ALBUM}",
    f"{_PLAY} the {{kind:artist|band}} {_ARTIST}",
    f"{_PLAY} (a|my) {{name:Queen|favourite|jazz|latest Coldplay}} {{kind:song|album}}",
    f"({_PLAY}|start|open|load|turn on) my {_LIST} {{kind:playlist}}",
    f"({_PLAY}|start|open|load) the {{kind:playlist}} [called|named] {_LIST}",
    f"{_PLAY} [the] (music|songs) (from|in|on) my {_LIST} {{kind:playlist}}",
    f"({_PLAY}|start) my {{kind:playlist}}",
    f"put [some] {_GENRE} [music] on",
    f"(i am in the mood for|i feel like|i fancy|how about|i want|i would like) some {_GENRE} music",
    f"(i am in the mood|it is time) to (hear|listen to) [some] {_ARTIST}",
    f"(find|get|look up) the {{kind:song|album}} {_SONG} and play it",
    f"find [and (play|queue)] [some|all] {_MUSIC} (by|of|from) {_ARTIST}",
    f"(do you have|have you got|have we got) any {_ARTIST} {_MUSIC}",
    f"(start|run|open|load|begin|give me|get me) [some] {_GENRE} ({_MUSIC}|song)",
    f"(next|after this [{_TRACK}]) play {_SONG}",
    f"i (wish|would love) to (hear|listen to) [some] {_ARTIST}",
    Examples(
        [
            "shuffle (my library|all my music|all my songs|everything)",
            f"shuffle [songs by] {_ARTIST}",
            f"shuffle my {_LIST} {{kind:playlist|album}}",
            f"play {_ALBUM} (on shuffle|shuffled|in random order)",
        ],
        _shuffled,
    ),
    Examples(
        [
            f"({_PLAY}|turn on|switch on|start|open) the radio",
            "(put|turn|switch) the radio on",
            f"({_PLAY}|tune in to|tune to|turn on|start) [the] [radio] station {_STATION}",
            f"(tune in to|tune to|tune into) {_STATION}",
            f"({_PLAY}|turn on|start) {{name:jazz|talk|Capital|local}} radio [station]",
            f"{_PLAY} {_STATION} on the radio",
            f"(set|tune|change|switch) the radio to {_STATION}",
            f"({_PLAY}|find|open|start) a radio (station|channel|program|programme|show)",
            "i (wish|would love) to (hear|listen to) the radio [station|channel]",
            "(tune|turn|switch|change) [it|the radio] to (frequency|station) {name:98.5|Capital}",
            f"({_PLAY}|turn on|start|open) {{name:jazz|sports|news}} (channel|fm) [on the radio]",
        ],
        _station,
    ),
]
NOT_PLAY = [
    "play a game",
    "play chess with me",
    "let's play twenty questions",
    "play a game of trivia",
    "I want to play football",
    "play my voicemail",
    "play the news",
    "play a film",
    "play my video game",
    "carry on playing my racing game where I left off",
    "let's play tetris",
    "let's play pool",
    "play solitaire",
    "play my football game from the last level",
    "play a round of bingo with me",
    "I want to play a puzzle game",
    "open my word game and play it",
    "can you play cards",
    "add some Madonna to the playlist",
    "make a new playlist of dance songs",
    "when do the Yankees play",
    "who plays the lead in that film",
    "how do you play poker",
    "add this song to my playlist",
    "put this track on my workout playlist",
    "I like jazz",
    "I hate this band",
    "who is the best rapper",
    "tell me about the Beatles",
    "when was Elvis born",
    "sing me a song",
    "what kind of music do you like",
    "are there any concerts this weekend",
    "I want to hear a joke",
    "put on the kettle",
    "shuffle the cards",
    "buy this album",
]


def _doing(action: str, values: dict[str, Any]) -> dict[str, Any]:
    return values | {"action": action}


def _to(action: str, *sentences: str) -> Examples:
    return Examples(sentences, partial(_doing, action), requires=())


def _volume(action: str, way: str, verbs: str, more: str, too: str) -> Examples:
    by = "[a bit|a little|a notch|[by] {percent:ten|20 percent}]"
    sentences = [
        f"(turn|put|bring) {_LEVEL} {way} {by} {_ON}",
        f"(turn {way}|{verbs}) {_LEVEL} {by} {_ON}",
        f"turn {{player}} (music|volume) {way} {by}",
        f"(turn {way} the volume|turn the volume {way}) (on|in) {{player}}",
        f"(make|play) the music [a bit|a little] ({more})",
        f"the music is [a bit|way] too ({too})",
        f"music {way}",
    ]
    step = {"percent": SlotType(parse=parse_percent)}
    return Examples(sentences, partial(_doing, action), step, requires=())


CONTROL = [
    _to("pause", f"(pause|hold) {_IT} {_ON}", "pause {player}", "put the music on (pause|hold)"),
    _to(
        "stop",
        f"(stop|end|kill|turn off|switch off|shut off|mute|silence) {_IT} {_ON}",
        f"(turn|switch|shut) {_IT} off {_ON}",
        f"stop playing [{_IT}] {_ON}",
        "(music off|no more music|enough music|stop {player} music)",
    ),
    _to(
        "resume",
        f"(resume|unpause|continue|carry on with) [playing] {_IT} {_ON}",
        "(resume|unpause) [playing|{player}]",
        "(play|press play|keep playing|continue playing|carry on playing)",
        "(put|turn) the music back on",
        "start the music again",
    ),
    _to(
        "next",
        f"[play|skip to|go to|go on to|move on to|jump to|put on|hear] the next {_TRACK} {_ON}",
        f"(skip|skip over|skip past|change) this {_TRACK} {_ON}",
        f"i (need|want|would like) the next {_TRACK} [to be played|played]",
        f"(change|switch) the {_TRACK}",
        f"i (do not like|hate|am sick of) this {_TRACK} (skip|change) it",
        f"(skip|change) this {_TRACK} (it is awful|it is terrible|i hate it|i do not like it)",
        "(next|skip) [one]",
        "skip it",
        "(skip|play|go to|skip to) the next one",
        f"(play|put on) (a different {_TRACK}|something else)",
        f"(go|skip) (forward|ahead) (a|one) {_TRACK}",
    ),
    _to(
        "previous",
        f"[play|go to|go back to|skip back to|back to] the (previous|last) {_TRACK} [again] {_ON}",
        f"(go|skip) back (a|one) {_TRACK}",
        f"play the {_TRACK} before [this one]",
        "previous [one]",
    ),
    _to(
        "restart",
        f"(restart|replay|repeat) this {_TRACK} {_ON}",
        f"(play|start) this {_TRACK} (again|over|from the beginning|from the start)",
        "play it again",
    ),
    _to("shuffle", "(turn on|enable) shuffle [mode]", "[turn] shuffle on", "shuffle [the music]"),
    _to("unshuffle", "(turn off|disable) shuffle [mode]", "[turn] shuffle off", "stop shuffling"),
    _volume("louder", "up", "increase|raise|crank up|pump up", "louder", "quiet|soft|low"),
    _volume("quieter", "down", "decrease|lower|reduce", "quieter|softer", "loud"),
    Examples(
        [
            f"[set|turn|put|change] {_LEVEL} [up|down] (to|at) {{percent:40 percent|five}} {_ON}",
            "music volume {percent}",
            "set {player} volume to {percent}",
            "set the volume (on|in) {player} to {percent}",
        ],
        partial(_doing, "volume"),
        requires=["percent"],
    ),
]
NOT_CONTROL = [
    "pause my subscription",
    "stop the car",
    "skip the gym today",
    "when is the next train",
    "what is the next holiday",
    "what is the next step",
    "go back to the home page",
    "resume my download",
    "turn off the lights",
    "turn off the TV",
    "turn down the heating",
    "turn the volume up",
    "speak more quietly",
    "save this song",
    "I love this song",
    "give this track five stars",
    "add this song to my playlist",
    "delete this song from my playlist",
]

NOW_PLAYING = [
    "what is playing",
    f"what is (playing|on the radio|this music) [now|right now|at the moment] {_ON}",
    f"(what|which) ({_TRACK}|music|album|band|artist) is (this|playing|on|that) [now] {_ON}",
    f"what is this ({_TRACK}|album|band) [called]",
    f"(what is|tell me) the (name|title) of (this|the current) ({_TRACK}|album|band|artist)",
    f"(what is|tell me) the (name|title) of the {_TRACK} (that is|you are) playing",
    f"who (sings|sang|is singing|plays|performs|recorded|made) this [{_TRACK}]",
    f"who is (this {_TRACK} by|this by|the artist|the singer|this band|playing this {_TRACK})",
    f"(what|which) album is this [{_TRACK}] (from|on)",
    f"what [{_TRACK}|music] (am i|are we) (listening to|hearing)",
    f"what [{_TRACK}|music] are you playing",
    f"(name|identify|tell me about) this {_TRACK}",
    f"(nice|great|good|i like this|i love this) {_TRACK} (what|who) is it",
    f"do you know (this {_TRACK}|the {_TRACK} that is playing|what {_TRACK} this is)",
    f"[what is the] current {_TRACK}",
    f"(give|tell|show) me [the|some] (details|information|info) (of|on|about) this {_TRACK}",
    f"who is the (singer|artist|composer|band) (of|on|in|for) this {_TRACK}",
    f"(what|which) ({_TRACK}|music) is (currently playing|being played|on now)",
    f"(what is|tell me) the (name|title) of the {_TRACK} [that is] (on now|being played)",
    f"what was (that|the last) {_TRACK} [called]",
    "is (anything|any music) playing",
]
NOT_NOW_PLAYING = [
    "what is playing at the cinema",
    "who is playing in the final",
    "what is on TV tonight",
    "who sang Imagine",
    "who wrote Hamlet",
    "what is your favourite song",
    "what is the number one song this week",
    "what is your name",
    "what is this word",
    "let's play guess the song",
    "what songs are on my playlist",
]
