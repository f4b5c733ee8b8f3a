import re

import pypdfium2
import pytest
from hypothesis import given
from hypothesis import strategies as st
from markdown_it import MarkdownIt

from characters import printing
from core import prose
from tests.characters.test_printing import SIZES, check_layout, pages_of
from tests.support import make

ARABIC = "هجم الغول على القرية"
# What an export is opened in: it runs raw HTML, shows pictures and follows any link.
READER = MarkdownIt("commonmark").enable(["table", "strikethrough"])
READER.validateLink = lambda _url: True
RENDERERS = {"page": prose.as_html, "export": lambda text: READER.render(prose.as_markdown(text))}
everywhere = pytest.mark.parametrize("render", RENDERERS.values(), ids=RENDERERS)


@everywhere
@pytest.mark.parametrize(
    "text",
    [
        "2*3 Griffes, puis 4*5",
        "(1d6+1)*4 puis 2*(1d6)",
        "2**3 et 4**5",
        "un*e joueur*euse",
        "2 * 3 et 4 * 5",
        "[Bob]: mort",
    ],
)
def test_what_is_not_meant_as_a_mark_stays_as_typed(render, text):
    assert f"<p>{text}</p>" in render(text)


@everywhere
@pytest.mark.parametrize(
    ("text", "html"),
    [
        ("**gras** et *penché*", "<strong>gras</strong> et <em>penché</em>"),
        ("**2*3** et l'*ogre*", "<strong>2*3</strong> et l'<em>ogre</em>"),
        ("**T**rash", "<strong>T</strong>rash"),
        ("Butin :\n- pain\n- sel", "<ul>\n<li>pain</li>\n<li>sel</li>\n</ul>"),
        ("un\ndeux", "un<br />\ndeux"),
        ("[carte](https://example.org/)", '<a href="https://example.org/">carte</a>'),
    ],
)
def test_marks_and_line_breaks_are_formatted(render, text, html):
    assert html in render(text)


PIECES = ["<b>", "<script>", "![a]", "[a]", "(https://a.example/b.png)", "(javascript:x)", ": javascript:x", "!", "\\"]


@everywhere
@given(pieces=st.lists(st.sampled_from([*PIECES, "<javascript:x>", "`", "```", "\n", "\n\n", "    ", "> ", "[", "]"])))
def test_nothing_runs_and_nothing_is_fetched(render, pieces):
    assert not re.search('<b>|<script|<img|href="javascript', render("".join(pieces)))


@pytest.mark.parametrize("text", [f"{ARABIC} Zog", f"Zog {ARABIC}", "שלום Zog"])
def test_a_paragraph_mostly_in_arabic_or_hebrew_runs_right_to_left(text):
    assert f'<p dir="rtl">{text}</p>' in prose.as_html(text)


def test_each_block_has_its_own_direction():
    html = prose.as_html(f"علي a perdu son casque\n\n- {ARABIC}\n- Zog")
    assert "<p>علي a perdu" in html
    assert '<ul dir="rtl">' in html


def test_on_paper_a_latin_word_that_starts_an_arabic_line_is_at_its_right(campaign):
    content = printing.sheets(campaign, [make(campaign, "Ana", description=f"Zog {ARABIC} Bob")], "a4").pdf()
    # Not pdfplumber, which reads no text from a font that lacks some of the letters.
    with pypdfium2.PdfDocument(content) as document:
        text, middle = document[0].get_textpage(), document[0].get_width() / 2
        left_of = {name: text.get_charbox(text.search(name).get_next()[0])[0] for name in ("Zog", "Bob")}
    assert left_of["Zog"] > left_of["Bob"] > middle


def test_a_description_of_three_lines_prints_as_three_lines(campaign):
    lines = ["Petit", "Vert", "Sent le fromage"]
    (page,) = pages_of(printing.sheets(campaign, [make(campaign, description="\n".join(lines))], "a4").pdf())
    assert [line for line in map(str.strip, page.splitlines()) if line in lines] == lines


@pytest.mark.parametrize("paper", SIZES)
@pytest.mark.parametrize("line", ["¤\n", "# ¤\n\n", "- ¤ une longue liste\n", "> " * 9 + "¤", "|¤" * 40 + "\n"])
def test_a_description_of_any_shape_fits_its_page(campaign, paper, line):
    description = line * (500 // len(line))
    letters = check_layout(printing.sheets(campaign, [make(campaign, description=description)], paper).pdf(), paper)
    assert letters.count("¤") == description.count("¤")


def test_a_text_on_one_line_keeps_its_words_and_loses_its_signs():
    text = "# Goose\n\n**Wants** a *calf*,\nR&D <b>\n\n- 2*3 `x`"
    assert prose.as_line(text) == "Goose Wants a calf, R&D <b> 2*3 x"


def test_a_labelled_mark_in_a_table_keeps_its_name_to_itself():
    html = prose.as_html("| Who | Where |\n| - | - |\n| [[Traitor|a cook]] | here |")
    assert "<td>a cook</td>" in html
    assert "Traitor" not in html
