import json

from roomtone import Tool
from roomtone_plugins.llm import choosing


def test_a_number_in_words_is_typed_as_digits_unless_it_is_one_of_the_choices():
    shape = {"properties": {"amount": {"type": "string"}, "size": {"enum": ["half", "whole"]}}}
    order = Tool.from_schema("order", "Order it.", shape, None)
    answer = json.dumps({"name": "order", "arguments": {"amount": "eighty six", "size": "half"}})
    assert json.loads(choosing.read(answer, [order]).arguments) == {"amount": "86", "size": "half"}
