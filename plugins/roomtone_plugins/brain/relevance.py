"""Which tools to offer. A small model is slow to read many, and chooses badly among them."""

import math
import re
from collections import Counter
from collections.abc import Sequence

from roomtone import Message, Model, Tool, stem

FOR_EMBEDDED = 5
TOKENS_A_TOOL = 140
"""A tool takes about half of this, so tools fill about half of a context at most."""
MOST = 100
_COMMON = re.compile(
    r"an?|the|is|are|was|be|it|its|i|me|my|you|your|to|of|in|on|at|for|from|and|or|with|as|by|if"
    r"|this|that|what|how|why|who|do|does|can|one|get|tell|please|such|s"
)


def offer(model: Model, tools: Sequence[Tool], conversation: Sequence[Message]) -> list[Tool]:
    """In their own order, so that the same choice always gives the same prompt."""
    most = FOR_EMBEDDED if model.embedded else min(model.context_tokens // TOKENS_A_TOOL, MOST)
    if len(tools) <= most:
        return list(tools)

    requests = [index for index, message in enumerate(conversation) if message.role == "user"]
    wanted = _stems(conversation[requests[-1]].text)
    lately_used = {call.name for m in conversation[requests[-2:][0] :] for call in m.calls}
    names = {tool: _stems(f"{tool.group} {tool.name}") for tool in tools}
    words = {tool: names[tool] | _stems(tool.description) for tool in tools}
    spread = Counter(word for stems in words.values() for word in stems)

    def score(tool: Tool) -> float:
        shared = [*(wanted & words[tool]), *(wanted & names[tool])]
        rarity = sum(math.log(1 + len(tools) / spread[word]) for word in shared)
        return rarity + 3 * (tool.name in lately_used)

    # Other things being equal, the servers' tools: the built-in ones have intents to reach them.
    best = sorted(tools, key=lambda tool: (score(tool), bool(tool.group)), reverse=True)[:most]
    return [tool for tool in tools if tool in best and (score(tool) or not model.embedded)]


def _stems(text: str) -> set[str]:
    words = re.findall(r"[a-z]+", re.sub(r"(?<=[a-z])(?=[A-Z])", " ", text).lower())
    return {stem(word) for word in words if not _COMMON.fullmatch(word)}
