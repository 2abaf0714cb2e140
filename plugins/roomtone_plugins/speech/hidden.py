"""Takes out of a reply what models put between markers: their reasoning and their tool calls."""

END_OF_THOUGHT = "\ue001"
"""Stands for a closing tag that nothing opened."""

_THOUGHTS = {
    "<think>": "</think>",
    "<thinking>": "</thinking>",
    "<thought>": "</thought>",
    "<reasoning>": "</reasoning>",
    "<seed:think>": "</seed:think>",
    "[think]": "[/think]",
    "<|channel>": "<channel|>",
    "<|start_thinking|>": "<|end_thinking|>",
    "<|begin_of_thought|>": "<|end_of_thought|>",
    "\u25c1think\u25b7": "\u25c1/think\u25b7",
}
_CALLS = {
    "<function=": "</function>",
    "<function_calls>": "</function_calls>",
    "<tool_call>": "</tool_call>",
    "<|tool_call>": "<tool_call|>",
    "<|tool_call_start|>": "<|tool_call_end|>",
    "<|python_tag|>": "<|eom_id|>",
    "[tool_calls]": "</s>",
    "<\uff5ctool\u2581calls\u2581begin\uff5c>": "<\uff5ctool\u2581calls\u2581end\uff5c>",
}
_ANALYSIS, _COMMENTARY, _FINAL = (f"<|channel|>{c}" for c in ("analysis", "commentary", "final"))
_BLOCKS: dict[str, tuple[str, ...]] = {
    **{opener: (closer,) for opener, closer in (_THOUGHTS | _CALLS).items()},
    # In OpenAI's harmony format, what ends one block may begin the next.
    "<|start|>": (_ANALYSIS, _COMMENTARY, _FINAL, "<|message|>"),
    _ANALYSIS: ("<|end|>", "<|call|>", _FINAL),
    _COMMENTARY: ("<|end|>", "<|call|>", _FINAL),
    _FINAL: ("<|message|>",),
}
# The last is harmony's, from a server that strips the special tokens.
_ENDS_OF_THOUGHT = {*_THOUGHTS.values(), "assistantfinal"}
_STRAY = {
    "</function>", "</tool_call>", "<|end|>", "<|return|>", "<|im_end|>", "<|eot_id|>", "<turn|>",
    "<end_of_turn>", "<|start_response|>", "<|end_response|>", "<|begin_of_solution|>",
    "<|end_of_solution|>", "<answer>", "</answer>",
    # What the brain tells a model to write when the words were not meant for it.
    "<silent/>", "<silent />", "<silent>", "</silent>",
}  # fmt: skip
_MARKERS = (*_BLOCKS, *_ENDS_OF_THOUGHT, *_STRAY)
_BEGINNINGS = {
    marker[:length]
    for markers in (_MARKERS, *_BLOCKS.values())
    for marker in markers
    for length in range(len(marker) + 1)
}


class HiddenBlocks:
    """Drops a block even if it is never closed. A marker that is quoted as code is only text."""

    def __init__(self) -> None:
        self._unsure = ""
        self._closers: tuple[str, ...] = ()
        self._ticks = 0
        self._is_fenced = self._has_thought = False

    def feed(self, text: str) -> str:
        shown = []
        for character in text:
            self._unsure += character
            while self._unsure.lower() not in _BEGINNINGS:
                shown.append(self._show(self._unsure[0]))
                self._unsure = self._unsure[1:]
            marker = self._unsure.lower()
            is_quoted = self._is_fenced != (self._ticks >= 3) or self._ticks == 1
            if marker in (self._closers or (() if is_quoted else _MARKERS)):
                if marker in _ENDS_OF_THOUGHT:
                    shown.append("" if self._closers or self._has_thought else END_OF_THOUGHT)
                    self._has_thought = True
                self._closers, self._unsure = _BLOCKS.get(marker, ()), ""
        return "".join(shown)

    def flush(self) -> str:
        return "" if self._closers else self._unsure

    def _show(self, character: str) -> str:
        if self._closers:
            return ""
        self._is_fenced ^= self._ticks >= 3 and character != "`"
        self._ticks = self._ticks + 1 if character == "`" else 0
        return character
