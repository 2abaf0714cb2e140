"""What a request needs before it can be answered truly, and which tools could give that."""

from collections.abc import Collection, Mapping, Sequence
from dataclasses import dataclass

from roomtone import Host, Samples, Tool, Turn, keywords, split_sentences
from roomtone_plugins.brain.labels import REQUESTS, Scores, embed
from roomtone_plugins.brain.record import Record

_SERVER = "add an MCP server for it, as the manual's page on tools shows"
LACKS = {
    "house": "I'm not connected to your home, so I can't see or change anything there. "
    f"To set that up, {_SERVER}.",
    "calendar": f"I'm not connected to your calendar. To set that up, {_SERVER}.",
    "mail": f"I'm not connected to your mail, messages or phone. To set that up, {_SERVER}.",
    "music": f"I'm not connected to a music player. To set that up, {_SERVER}.",
    "news": "I'm not connected to the web, so I can't look up news, prices, travel or places. "
    f"To set that up, {_SERVER}.",
    "accounts": f"I'm not connected to the account or device for that. To set it up, {_SERVER}.",
    "page": "I can't see your browser. Share a tab with the browser companion first.",
    "personal": 'I don\'t know that. You can tell me, beginning with "remember that".',
}
# By how much "general" outscores the likeliest subject.
NEEDS_A_TOOL = 0.03
MAY_NEED_ONE = 0.3
LEAST_SUBJECT = 0.25
"""A vague request is like none of the examples, and so has no subject."""
LEAST_BY_WORDS_ALONE = 0.45
PLAINLY = 0.5
RELEVANT = 0.3
LIKE_A_SKILL = 0.4
SERVES = 0.45
"""A tool whose description has this score for a subject makes its whole group relevant."""
ELSEWHERE = 0.55
BEARS_ON = 0.45
MOST_SENTENCES = 40


@dataclass(frozen=True)
class Need:
    subject: str
    """The key in `LACKS` of what a tool must tell or do. Empty if a model can know the answer."""
    is_suspect: bool
    """It came close to having a subject."""
    is_order: bool
    is_skill: bool
    """It is more like a skill's examples than anything else."""
    relevance: Mapping[Tool, float]
    """For each tool that the model may call, the most relevant first."""
    is_served: bool
    """Some tool is for its subject."""
    possible: Collection[Tool]
    """The relevant ones, and any whose description leaves open what it is for."""

    @property
    def tools(self) -> list[Tool]:
        return [tool for tool, score in self.relevance.items() if score >= RELEVANT]


@dataclass(frozen=True)
class _Description:
    meaning: Samples
    subjects: Scores

    def serves(self, subject: str) -> bool:
        return max(self.subjects[subject], self.subjects["anything"]) > SERVES

    def is_elsewhere(self, subject: str) -> bool:
        """A browser's tools never are, since a page can be about anything."""
        others = (self.subjects[other] for other in {*LACKS, "general"} - {subject, "page"})
        return (
            bool(subject)
            and not self.serves(subject)
            and min(max(others), self.subjects["tools"]) > ELSEWHERE
        )


class Assessor:
    def __init__(self, host: Host) -> None:
        self._host = host
        self._known: dict[Tool, _Description] = {}
        self._encoder = host.encoder

    async def assess(self, turn: Turn, text: str, record: Record) -> Need:
        likeness = await turn.likeness(text)
        (scores,) = await REQUESTS.scores([text], self._host.encoder)
        subject = max(LACKS, key=scores.__getitem__)
        margin = scores["general"] - scores[subject]
        abilities = _by_ability(likeness)
        closest = max(abilities.values(), default=0)
        is_skill = closest >= max(LIKE_A_SKILL, scores[subject])
        least = LEAST_SUBJECT if self._host.encoder else LEAST_BY_WORDS_ALONE
        if margin >= NEEDS_A_TOOL or scores[subject] < least:
            subject = ""

        known = await self._study(tools := turn.tools)
        (meaning,) = await embed([text], self._encoder)
        serving = {_family(tool) for tool in tools if subject and known[tool].serves(subject)}
        lately = {_family(call.tool) for call in (*record.earlier, *record.calls) if call.tool}

        def relevance(tool: Tool) -> float:
            described = float(meaning @ known[tool].meaning)
            own = described
            if tool in likeness:  # Which of a skill's tools is meant is for the model to say.
                own = max((likeness[tool] + 2 * abilities[tool.ability]) / 3, described - 0.2)
            is_lately = _family(tool) in lately and not tool.examples
            return (
                own
                + RELEVANT * (_family(tool) in serving or is_lately)
                - 0.2 * known[tool].is_elsewhere(subject)
            )

        ranked = sorted(((t, relevance(t)) for t in tools), key=lambda pair: -pair[1])
        is_order = bool(subject) and scores["order"] > scores[subject] / 2
        is_served = bool(serving) or any(s >= RELEVANT and not t.examples for t, s in ranked)
        # A large model may see that "see to the pets" is for the skill that feeds the fish.
        is_vague_order = is_order and scores[subject] < PLAINLY
        possible = {
            tool
            for tool, score in ranked
            if score >= RELEVANT
            or (
                not known[tool].is_elsewhere(subject)
                and (not tool.examples or (is_vague_order and not tool.read_only))
            )
        }
        return Need(
            subject, margin < MAY_NEED_ONE, is_order, is_skill, dict(ranked), is_served, possible
        )

    async def is_told(self, need: Need, request: str, sources: Sequence[str]) -> bool:
        """What it has been told, by the user or a plugin, bears on the question."""
        sentences = [s for source in sources for s in split_sentences(source)][-MOST_SENTENCES:]
        if need.is_order or not sentences:
            return False
        if any(keywords(request) <= keywords(sentence) for sentence in sentences):
            return True
        question, *told = await embed([request, *sentences], self._host.encoder)
        # A door's code says nothing of whether it is locked now.
        return need.subject != "house" and max(question @ each for each in told) >= BEARS_ON

    async def ability_in(self, turn: Turn, clause: str) -> str:
        """That of the skill which the clause is about, if there is one."""
        abilities = _by_ability(await turn.likeness(clause))
        (scores,) = await REQUESTS.scores([clause], self._host.encoder)
        ability = max(abilities, key=abilities.__getitem__, default="")
        bar = max(LIKE_A_SKILL, *(scores[subject] for subject in LACKS))
        return ability if ability and abilities[ability] > bar else ""

    async def could_have_done(self, turn: Turn, tools: Sequence[Tool], claim: str) -> bool:
        """False if the claim is plainly about something that none of these tools is for."""
        (scores,) = await REQUESTS.scores([claim], self._host.encoder)
        subject, known = max(LACKS, key=scores.__getitem__), await self._study(turn.tools)
        if ability := await self.ability_in(turn, claim):
            return any(tool.ability == ability or not tool.examples for tool in tools)
        is_plain = scores[subject] - scores["general"] > MAY_NEED_ONE
        return not is_plain or any(
            tool not in known or not tool.examples or known[tool].serves(subject) for tool in tools
        )

    async def _study(self, tools: Sequence[Tool]) -> dict[Tool, _Description]:
        encoder, known = (
            self._host.encoder,
            self._known if self._encoder is self._host.encoder else {},
        )
        new = [tool for tool in tools if tool not in known]
        if texts := [f"{tool.title}. {split_sentences(tool.description)[0]}" for tool in new]:
            meanings, subjects = await embed(texts, encoder), await REQUESTS.scores(texts, encoder)
            known = known | dict(zip(new, map(_Description, meanings, subjects), strict=True))
        self._encoder, self._known = encoder, {tool: known[tool] for tool in tools or known}
        return self._known


def _by_ability(likeness: Mapping[Tool, float]) -> dict[str, float]:
    totals: dict[str, float] = {}
    for tool, score in likeness.items():
        totals[tool.ability] = totals.get(tool.ability, 0) + score
    return totals


def _family(tool: Tool) -> str:
    return tool.group or tool.name
