"""What the marks in a scene mean, however a GM types them."""

import cProfile
import pstats

import pytest
from hypothesis import given
from hypothesis import strategies as st

from campaigns.house import HouseRules
from story import marks
from story.marks import Name, Passage, PreparedRoll
from tests.story.test_document import SAMPLE

HOUSE = HouseRules(secondary_names={"agility": "Pied-léger"})


def marks_in(text):
    return [piece for piece in marks.read(text, HOUSE) if not isinstance(piece, str)]


def passages_in(text):
    return [mark.text for mark in marks_in(text) if isinstance(mark, Passage)]


def html_of(text):
    return "".join(piece if isinstance(piece, str) else "@" for piece in marks.read(text, HOUSE))


def test_the_sample_has_every_kind_of_mark():
    assert len(passages_in(SAMPLE)) == 3
    assert len(marks.rolls_in(SAMPLE, HOUSE)) == 4
    assert len(marks.names_in(SAMPLE, HOUSE)) == 5


@pytest.mark.parametrize(
    ("written", "roll"),
    [
        ("Force, Difficile", PreparedRoll("", "strength", "hard")),
        ("Escalader le mur : Physique, Moyenne", PreparedRoll("Escalader le mur", "physique", "medium")),
        ("Ruse 12", PreparedRoll("", "cunning", threshold=12)),
        ("Ruse (0)", PreparedRoll("", "cunning", threshold=0)),
        ("Think: Mind, very hard", PreparedRoll("Think", "esprit", "very_hard")),
        ("esprit very_hard", PreparedRoll("", "esprit", "very_hard")),
        ("AGILITE ; tres difficile", PreparedRoll("", "agility", "very_hard")),
        ("pied-leger, moyen", PreparedRoll("", "agility", "medium")),
        ("Sauter\u202f:\xa0Force,\xa0Suicidaire", PreparedRoll("Sauter", "strength", "suicidal")),
        ("Plan B : fuir : Ruse 3", PreparedRoll("Plan B : fuir", "cunning", threshold=3)),
        ("Force\xa0: 12", PreparedRoll("", "strength", threshold=12)),
        ("Mur : Force : Facile", PreparedRoll("Mur", "strength", "easy")),
        ("Force (Facile)", PreparedRoll("", "strength", "easy")),
        ("Force – Facile", PreparedRoll("", "strength", "easy")),
        ("Force 3|Pousser", PreparedRoll("Pousser", "strength", threshold=3)),
    ],
)
def test_a_roll(written, roll):
    assert marks_in(f"[[{written}]]") == [roll]


@pytest.mark.parametrize(
    "name", ["Force", "Garde 2", "Force -2", "Force12", "Ruse 10000", "Acte : 2", "Vie facile", "*a*"]
)
def test_anything_else_is_a_name(name):
    assert marks_in(f"[[{name}]]") == [Name(name)]


def test_google_docs_backslashes_do_not_hide_a_mark():
    assert marks_in(r"\[\[Ouf \!|lui\]\]") == [Name("Ouf !", "lui")]


@pytest.mark.parametrize("text", ["`[[A]]`", "```\n[[A]]\n> a\n```", "[[ ]]", "[[|a]]", "[[a\nb]]", "[A]", "3 > 2"])
def test_what_is_no_mark(text):
    assert marks_in(text) == []


def test_a_name_is_listed_once_whatever_its_case_and_accents():
    assert marks.names_in("[[Sœur Éva]] [[soeur  eva|elle]]", HOUSE) == ["Sœur Éva"]


@pytest.mark.parametrize("bar", ["|", "\\|"])
def test_a_label_stays_in_its_cell_even_after_a_rename(bar):
    table = f"| a | b |\n|-|-|\n| [[X{bar}y]] | z |"
    assert "<td>@</td>\n<td>z</td>" in html_of(table)
    assert marks.with_names(table, HOUSE, lambda name: "W") == table.replace("X", "W")


def test_a_rename_leaves_rolls_and_spellings_alone():
    text = "[[Force 3]] [[oie]] [[Chat|lui]]"
    assert marks.with_names(text, HOUSE, {"oie": "Oie", "Chat": "Rat"}.get) == "[[Force 3]] [[oie]] [[Rat|lui]]"


@pytest.mark.parametrize("quoted", ["> lu", "- > lu", "1. - > lu", "- a\n  - > lu"])
@pytest.mark.parametrize("under", ["\nMJ", "\n  MJ", "\n\xa0MJ", "\rMJ", "\r\nMJ"])
def test_the_gms_line_under_a_quotation_stays_out_of_the_passage(quoted, under):
    assert passages_in(quoted + under) == ["lu"]


@pytest.mark.parametrize(
    ("text", "passages"),
    [
        ("> a\n>\n> b", ["a\n\nb"]),
        ("> a\n\n> b", ["a", "b"]),
        ("> a\n> > b\n> c\nMJ", ["a\n> b\nc"]),
        ("a\rb\r\r> lu", ["lu"]),
        ("> [[Gontran|un homme]], [[Voir : Perception 14]], [[Agilité 3]]", ["un homme, Voir, Pied-léger"]),
        ("> a %%secret%%<!-- secret -->", ["a"]),
        ("> a %%secret\n\nfin%%", ["a"]),
        ("> a %%secret\n> secret%% b > c", ["a \nb > c"]),
        ("%%\n> secret\n%%", []),
        ("> [!note] secret\n> secret", []),
        (">\n> [!note] secret", []),
        ("> lu\n> > [!note] secret\n> > secret", ["lu"]),
        (">", []),
    ],
)
def test_a_passage_holds_only_what_players_may_read(text, passages):
    assert passages_in(text) == passages


def test_code_is_shown_as_typed():
    assert "&gt; a\nb" in html_of("```\n> a\nb\n```")


def test_typed_html_stays_text():
    assert html_of("<b>[[A]]</b>") == "<p>&lt;b&gt;@&lt;/b&gt;</p>\n"


def test_an_address_cannot_pass_for_a_mark():
    assert marks_in("<http://example.org/%00> \0 [[A]]") == [Name("A")]


SIGNS = ["[[", "]]", "[[A]]", "> ", "\n", "\r", "|", "|-|", "- ", "`", "%%", "\\", "Force 3", ":", "[", "](a)", "    "]


@given(st.lists(st.sampled_from(SIGNS), max_size=25).map("".join))
def test_any_text_has_its_quotations_closed(text):
    assert html_of(text).count("<blockquote") == html_of(text).count("</blockquote>")


def steps_to_read(text):
    with cProfile.Profile() as profile:
        marks.read.__wrapped__(text, HOUSE)
    return pstats.Stats(profile).total_calls


@pytest.mark.slow
@pytest.mark.parametrize("unit", ["[[a", "\\[", "> a\nb\n", ">", "[[a]]", "%% <!--", "*a ", "[a]("])
def test_hostile_text_takes_steps_in_proportion_to_its_length(unit):
    assert steps_to_read(unit * 200) < 8 * steps_to_read(unit * 50)


def test_a_hollow_table_is_cut_short():
    assert html_of("|a" * 100 + "\n" + "|-" * 100 + "\n" + "a\n" * 300).count("<td>") < 2000
