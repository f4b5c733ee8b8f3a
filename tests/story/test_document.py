"""A whole document is cut into scenes, as each program really saves it."""

from pathlib import Path

import pytest
from django.core.exceptions import ValidationError

from core import files
from story.document import MAX_LENGTH, Document, split

SAMPLE = (Path(__file__).parent / "samples" / "scenario.md").read_text(encoding="utf-8")
TITLES = ["Le mur du potager", "La basse-cour", "Les cuisines", "Gontran a un petit creux"]


@pytest.fixture(autouse=True)
def _in_english(settings):
    settings.LANGUAGE_CODE = "en"


def titles(text):
    return [title for title, _text in split(text).scenes]


def test_the_sample_has_a_title_notes_and_four_scenes():
    document = split(SAMPLE)
    assert document.title == "La Tarte du paladin"
    assert document.notes.startswith("Rapporter la tarte")
    assert titles(SAMPLE) == TITLES
    assert document.scenes[3][1] == SAMPLE.partition("petit creux\n\n")[2].strip()


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "cp1252"])
def test_notepad_saves_the_same_document_in_any_encoding(encoding):
    assert split(files.decode(SAMPLE.replace("\n", "\r\n").encode(encoding))) == split(SAMPLE)


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("", ("", "", [])),
        ("Un mur.\n\n> Il pleut.", ("", "", [("", "Un mur.\n\n> Il pleut.")])),
        ("# T\nNotes", ("T", "Notes", [])),
        ("Avant\n# A\na\n## petit\n# B\nb", ("", "Avant", [("A", "a\n## petit"), ("B", "b")])),
        ("Avant\n\n# T\nn\n### x\n## A\na", ("T", "Avant\n\nn\n### x", [("A", "a")])),
        ("# T\n### A\n### B", ("T", "", [("A", ""), ("B", "")])),
        ("\ufeffT\n===\nn\n\nA\n---\na\n\nB\n---\nb", ("T", "n", [("A", "a"), ("B", "b")])),
        ("#T\n##A\na\n##la cour\nb", ("T", "", [("A", "a"), ("la cour", "b")])),
        ("# T\n#jdr #Oneshot\n#PNJ\n## A", ("T", "#jdr #Oneshot\n#PNJ", [("A", "")])),
        ("# T\n## A\nIl pleut.\n---\nb", ("T", "", [("A", "Il pleut.\n\n---\nb")])),
        ("# T\n## A %%à revoir%%\na", ("T", "", [("A", "%%à revoir%%\na")])),
        ("\\# T\n\n\\#\\# A\n\n\\> Lu", ("T", "", [("A", "> Lu")])),
        ("#\xa0T\n##\xa0A\n&nbsp;\n>\xa0Lu&nbsp;!", ("T", "", [("A", "> Lu\xa0!")])),
        ("T\nn.\nScène 1 : A\na\nSCÈNE 2\nb", ("T", "n.", [("Scène 1 : A", "a"), ("SCÈNE 2", "b")])),
        ("---\ntitle: 'T'\ntags:\n  - jdr\nlieu: abbaye\n---\n# A\n# B", ("T", "lieu: abbaye", [("A", ""), ("B", "")])),
        ("---\n# T\nNote: x\n\n---\n## A", ("T", "---\n\nNote: x\n\n---", [("A", "")])),
    ],
)
def test_a_document_is_cut_by_its_headings(text, expected):
    assert split(text) == Document(*expected)


@pytest.mark.parametrize(
    "inside",
    ["```\n## B\n##C\n```", "    ## B", "> ## B", "> [!note]\n> ## B", "%%\n## B\n%%", "<!--\n## B\n-->", "##"],
)
def test_some_headings_start_no_scene_and_stay_as_written(inside):
    assert split(f"# T\n## A\na\n\n{inside}\n\nz").scenes == [("A", f"a\n\n{inside}\n\nz")]


@pytest.mark.parametrize(
    "heading", [r"**1\. Le mur \!** {#1.-le-mur-!}", "1.\xa0*Le* [[mur]] !", "**1. Le mur ! **", "1. Le [[x|mur]] ! ##"]
)
def test_a_title_is_plain_words(heading):
    assert titles(f"# T\n## {heading}") == ["1. Le mur !"]


@pytest.mark.parametrize(
    ("saved", "kept"),
    [
        (r"\[\[Sauter \! : Force, Facile\]\]", "[[Sauter ! : Force, Facile]]"),
        ("[[Gontran|le paladin]]", "[[Gontran|le paladin]]"),
        (r"| [[Gontran\|lui]] |", r"| [[Gontran\|lui]] |"),
        ("[[Gontran#Secrets]]", "[[Gontran|Gontran (Secrets)]]"),
        ("[[Gontran#^a1b2|lui]]", "[[Gontran|lui]]"),
        ("[[#La cour]]", "La cour"),
        ("[[PNJ/Gontran|Gontran]]", "[[Gontran]]"),
        ("[[Garde #2]]", "[[Garde #2]]"),
        ("![[cartes/Plan.PNG|300]]", "[[Plan]]"),
        ("![[Gontran]]", "[[Gontran]]"),
        ("Attention![[Minuit]]", "Attention![[Minuit]]"),
    ],
)
def test_links_become_marks(saved, kept):
    assert split(saved).scenes == [("", kept)]


def test_pictures_written_into_a_document_leave_their_names():
    data = "QUJD" * MAX_LENGTH
    document = split(
        f"# T\n## A\n![La carte][image1] ![](data:image/png;base64,REVG)\n\n[image1]: <data:image/png;base64,{data}>"
    )
    assert document.scenes == [("A", "[[Picture 1]] La carte [[Picture 2]]")]
    assert document.pictures == {"Picture 1": data, "Picture 2": "REVG"}


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("# T\n## La cour\n" + "a" * 20_001, "“La cour” has 20001 characters"),
        ("a" * 20_001, "“Scene 1” has 20001 characters"),
        ("# T\n## La cour " + "a" * 80, "The title “La cour a+…” is longer than 80"),
        ("# Tarte " + "a" * 80, "The title “Tarte a+…” is longer than 80"),
        ("# T\n" + "a" * 20_001, "The notes before the first scene have 20001"),
        ("## A\n" * 51, "has 51 scenes"),
        ("a" * (MAX_LENGTH + 1), "too long"),
        ("\n" * 40_000, "too long"),
    ],
    ids=range(8),
)
def test_what_is_over_a_limit_is_named(text, message):
    with pytest.raises(ValidationError, match=message):
        split(text)
