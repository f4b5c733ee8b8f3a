"""What a search's words match, and the passage that shows it."""

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from core.search import PASSAGE, Words, searchable

FILLER = "bla " * 100


@pytest.mark.parametrize(
    ("query", "text", "marked"),
    [
        ("coeur", "Un Cœur", "Un <mark>Cœur</mark>"),
        ("CŒUR", "un coeur", "un <mark>coeur</mark>"),
        ("laetitia", "Lætitia", "<mark>Lætitia</mark>"),
        ("eloise", "Éloïse", "<mark>Éloïse</mark>"),
        ("épée", "EPEE", "<mark>EPEE</mark>"),
        ("the", "the\u0301 vert", "<mark>the\u0301</mark> vert"),
        ("fin", "la \ufb01n", "la <mark>\ufb01n</mark>"),
        ("strasse", "Straße 3", "<mark>Straße</mark> 3"),
        ("zdzblo", "Źdźbło", "<mark>Źdźbło</mark>"),
        ("l'abbé", "L’abbé", "<mark>L’abbé</mark>"),
        ("l’abbé", "l'abbe", "<mark>l&#x27;abbe</mark>"),
        ("l’abbé", "l’**abbé**", "<mark>l’**abbé</mark>**"),
        ("rouge clé", "clé très rouge", "<mark>clé</mark> très <mark>rouge</mark>"),
        ("«\u00a0Brioche,\u202f»", "brioche", "<mark>brioche</mark>"),
        ("porte-clé", "porte clé", "<mark>porte</mark> <mark>clé</mark>"),
        ("ban nane", "banane", "<mark>banane</mark>"),
        ("<b>", "a <b> & c", "a <mark>&lt;b&gt;</mark> &amp; c"),
        ("?", "qui?", "qui<mark>?</mark>"),
    ],
)
def test_a_match_is_found_and_marked_as_it_was_typed(query, text, marked):
    assert Words.of(query).are_in(searchable(text))
    assert Words.of(query).marked_in(text) == marked


def test_every_word_is_needed():
    assert not Words.of("red key").are_in("a red door")


@pytest.mark.parametrize(
    "text", [f"key {FILLER}", f"{FILLER}key {FILLER}", f"{FILLER}key", f"{'x' * 400}key{'x' * 400}"]
)
def test_a_passage_is_short_and_holds_the_match(text):
    passage = Words.of("key").cut_from(text)
    assert "key" in passage
    assert len(passage) <= PASSAGE + 4


def test_a_passage_is_cut_between_words_where_they_come_together():
    passage = Words.of("red key").cut_from(f"red {FILLER}key {FILLER}a red key {FILLER}")
    assert "a red key" in passage
    assert set(passage.split()) == {"…", "bla", "a", "red", "key"}


@settings(max_examples=60)
@given(st.text(min_size=1, max_size=8), st.text(max_size=8))
def test_any_text_is_found_by_itself_and_marked(word, before):
    words, text = Words.of(word), f"{before} {word}"
    assert words.are_in(searchable(text))
    assert ("<mark>" in words.marked_in(text)) == bool(words)
