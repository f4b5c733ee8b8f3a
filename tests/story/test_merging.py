from hypothesis import given, settings
from hypothesis import strategies as st

from story.merging import has_clash, merge_line, merge_text

BASE = "wall\nyard\nkitchen"
texts = st.lists(st.sampled_from(["", *"abcdefgh"]), max_size=7).map(lambda lines: "\n".join(lines).strip())


def test_edits_to_neighbouring_lines_merge():
    assert merge_text(BASE, "WALL\nyard\nkitchen", "wall\nYARD\nkitchen") == "WALL\nYARD\nkitchen"


def test_a_deleted_line_stays_deleted_beside_an_edit():
    assert merge_text(BASE, "yard\nkitchen", "wall\nyard\nKITCHEN") == "yard\nKITCHEN"


def test_lines_added_at_one_place_follow_each_other():
    assert merge_text(BASE, f"{BASE}\ncellar", f"{BASE}\nattic") == f"{BASE}\ncellar\nattic"


def test_an_edit_outlasts_the_deletion_of_its_line():
    assert merge_text(BASE, "wall\nkitchen", "wall\nYARD\nkitchen") == "wall\nYARD\nkitchen"


def test_a_clash_keeps_both_versions_between_marks():
    merged = merge_text(BASE, "wall\ngeese\nkitchen", "wall\nhens\nkitchen")
    assert [line[:3] for line in merged.splitlines()] == ["wal", "!!!", "gee", "!!!", "hen", "!!!", "kit"]
    assert has_clash(merged)


def test_a_clash_that_is_sent_again_is_not_doubled():
    merged = merge_text(BASE, "wall\ngeese\nkitchen", "wall\nhens\nkitchen")
    assert merge_text(BASE, merged, "wall\nhens\nkitchen") == merged


def test_two_new_titles_stand_side_by_side_once():
    assert merge_line("Wall", "Gate", "Moat", 80) == "Gate / Moat"
    assert merge_line("Wall", "Gate / Moat", "Moat", 80) == "Gate / Moat"


@settings(max_examples=150)
@given(texts, texts, texts)
def test_no_new_line_is_ever_lost(base, theirs, mine):
    written = {*theirs.splitlines(), *mine.splitlines()} - {*base.splitlines(), ""}
    assert written <= set(merge_text(base, theirs, mine).splitlines())
