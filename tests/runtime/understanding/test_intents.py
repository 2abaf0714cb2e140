import pytest

from roomtone import Effect, Intent, tool
from roomtone.testing import plugin


@tool(effect=Effect.NONE)
async def bow() -> str:
    """Take a bow."""
    return "Thank you."


@pytest.mark.parametrize(
    ("template", "said"),
    [
        ("take a bow", "Um, so, uh... could you take a bow for me, please?"),
        ("well done", "Well done!"),
        ("just kidding", "Just kidding."),
        ("say thank you", "Say thank you."),
    ],
)
async def test_padding_neither_hides_a_sentence_nor_eats_part_of_it(start, template, said):
    stage = plugin(register_tools=lambda: [bow], register_intents=lambda: [Intent(bow, [template])])
    async with start(stage=stage) as assistant:
        assert await assistant.typed.ask(said) == "Thank you."
