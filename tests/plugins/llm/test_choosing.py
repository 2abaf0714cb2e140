import json

import pytest

from roomtone import Tool
from roomtone_plugins.llm import choosing


@pytest.mark.parametrize(
    ("said", "typed"),
    [
        ("eighty six", "86"),
        ("forty two pounds five", "42.05"),
        ("one way", "one way"),
        ("07", "07"),
    ],
)
def test_a_number_in_words_is_typed_as_digits_unless_it_is_one_of_the_choices(said, typed):
    shape = {"properties": {"amount": {"type": "string"}, "size": {"enum": ["half", "whole"]}}}
    order = Tool.from_schema("order", "Order it.", shape, None)
    answer = json.dumps({"name": "order", "arguments": {"amount": said, "size": "half"}})
    assert json.loads(choosing.read(answer, [order]).arguments) == {"amount": typed, "size": "half"}
