"""Plain words in place of a selector."""

import re

import pytest

pytestmark = pytest.mark.real

FORM = """<title>Expenses</title>
<body onclick="document.body.dataset.clicked = event.target.id">
<label>Title <input id=heading></label>
<label>Amount (£): <input id=sum></label> <a id=about href=#>Amount</a>
<label>Notes <input id=notes aria-label="Anything else"></label>
<input id=query aria-label=Search> <button id=go>Search</button>
<button id=submit>Submit claim</button> <button hidden>Submit claim</button>
<button style="all: unset; display: block; height: 0; overflow: hidden">Submit claim</button>
<button id=save>Save</button> <button id=draft>Save draft</button>
<button id=copy>Copy</button> <button id=share>Copy link</button>
<button>Delete claim</button> <button>Delete account</button>
<a id=contents href=#>Table of contents</a> <a id=word href=#>nav</a> <nav id=tag>Places</nav>
"""


@pytest.fixture
def page(desk):
    page = desk.share("/")
    page.set_content(FORM)
    return page


def test_words_mean_the_one_visible_control_with_that_name(desk, page):
    def clicked(words):
        desk.do("click", selector=words)
        return page.get_attribute("body", "data-clicked")

    meanings = {
        "Submit claim": "submit",
        "SAVE": "save",
        "the submit button": "submit",
        "draft": "draft",
        "the search box": "query",
        'button "Search"': "go",
        "Amount": "about",
        "the copy link button": "share",
        "nav": "tag",
    }
    assert {words: clicked(words) for words in meanings} == meanings


def test_only_fields_count_for_filling_and_typing(desk, page):
    fields = {"Amount": "#sum", "search": "#query", "Title": "#heading", "notes field": "#notes"}
    for words, field in fields.items():
        desk.do("fill", selector=words, value="4")
        desk.do("type", selector=words, text="2")
        assert page.input_value(field) == "42"


def test_words_that_fit_several_are_refused_and_each_is_named(desk, page):
    assert re.sub(r"@\S+ ", "", desk.call("click", selector="delete").text) == (
        "element_ambiguous: Several things fit those words: "
        'button "Delete claim", button "Delete account".'
    )
    assert page.get_attribute("body", "data-clicked") is None
    trusted = desk.call("screenshot", selector="delete").text
    assert trusted.startswith("element_ambiguous: ")
    assert "account" not in trusted


def test_css_that_matches_nothing_is_not_taken_for_words(desk, page):
    for selector in ("#contents-of", ".save", "table", "the button", "Unicorn (pink)"):
        result = desk.call("wait", selector=selector, duration_ms=1)
        assert result.text == "element_not_found: Nothing on the page matches that."
    assert desk.do("is_visible", selector="Save it's") == "no"
