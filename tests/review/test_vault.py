"""The chronicle as a folder for Obsidian."""

import json
import re
import unicodedata

import pytest

from core.text import fold
from review.chronicle import obsidian
from sessions.moves import missions, notes, sheets
from story.moves import dossiers, showing
from tests.review.test_chronicle import begin, hand_out, meet
from tests.review.vaults import Vault
from tests.support import JPEG

AWKWARD = [
    *("AC/DC", "..", "../../up", "back\\slash", "[[x]] [y](z)", "#1 ^a |b", 'a: b? *c* <d> "e"', "100%20 %% $x$"),
    *(
        ".hidden",
        "Dr. No.",
        "notes.md",
        "(open",
        "CON",
        "nul.txt",
        "COM¹",
        "🐟",
        "𐐀" * 40,
        "1. First",
        "- dash",
        "==lit==",
    ),
    *("Éloïse", "ÉLOÏSE", unicodedata.normalize("NFD", "Éloïse"), "Twin", "Twin", "Twin 2", "Chronicle", "ana"),
]


def vault_of(client, game, **query):
    return Vault(client.get(game.url("play:chronicle_zip"), query))


@pytest.fixture
def awkward(gm, afield, squad):
    picture = afield.campaign.pictures.create(jpeg=JPEG, digest="a" * 32, width=8, height=8)
    afield.do(missions.edit, mission=afield.mission, title="Who/what? [1] #2.")
    afield.do(sheets.set_portrait, character=squad[0], jpeg=JPEG)
    begin(afield, "A #title [with] signs")
    for name, kind in zip(AWKWARD, ["person", "place", "clue", "thread"] * 9, strict=False):
        hand_out(afield, name, kind=kind, text=f"See [[Twin]]. It is number {AWKWARD.index(name)}.", picture=picture)
    meet(afield, "PRN")
    afield.kill(squad[1])
    return vault_of(gm, afield, titles="")


def test_whatever_the_names_every_link_resolves_and_every_file_opens_anywhere(awkward):
    assert sum(len(awkward.links(path)) for path in awkward.notes) > 5 * len(AWKWARD)
    assert awkward.broken_links() == []
    assert awkward.orphans() == {"Chronicle.md"}
    assert {name.partition("/")[0] for name in awkward.names} == {"Thursdays"}

    stems = [name.rpartition("/")[2] for name in awkward.names]
    assert len({fold(stem) for stem in stems}) == len(stems)
    # Windows' signs and names, Obsidian's signs, hidden files, and the length that Linux allows.
    forbidden = r'[\\:*?"<>|#^\[\]%]|^[. ]|[. ]$|\..*\.| \.|^(con|prn|aux|nul|com.|lpt.)(\.|$)'
    parts = {part for name in awkward.names for part in name.split("/")}
    assert [part for part in parts if re.search(forbidden, part, re.IGNORECASE) or len(part.encode()) > 255] == []

    headings = [awkward.words(path).strip().partition("\n")[0] for path in awkward.notes]
    assert [name for name in AWKWARD if headings.count(name) < AWKWARD.count(name)] == []
    assert json.loads(re.search("aliases: (.*)", awkward.notes["People/AC DC.md"])[1]) == ["AC/DC"]
    assert awkward.files["Pictures/Ana.jpg"] == JPEG


def test_a_name_in_a_note_is_a_link_only_if_the_readers_know_of_it(gm, afield):
    meet(afield, "Odile")
    afield.campaign.dossiers.create(name="Hidden")
    afield.do(notes.note, text="Hi![[Odile]], [[Hidden]] and \\[\\[Odile\\]\\].")
    vault = vault_of(gm, afield)
    assert "Hi!Odile, Hidden and Odile." in vault.words("Missions/1 Cheese.md")
    assert "[Odile](../People/Odile.md)" in vault.notes["Missions/1 Cheese.md"]
    assert "Hidden" not in "".join(vault.files)


def test_a_link_follows_a_rename_and_tells_a_hidden_name_to_nobody(gm, afield):
    dossier = hand_out(afield, "The inn", kind="place")
    afield.campaign.dossiers.create(name="The traitor")
    hand_out(afield, "Letter", text="Meet [[The traitor|a stranger]] at [[The inn]], says [[Ana]].")
    afield.do(dossiers.edit, dossier=dossier, name="The ruin")
    vault = vault_of(gm, afield)
    told = "Meet a stranger at [The ruin](../Places/The%20ruin.md), says [Ana](../The%20squad/Ana.md)."
    assert told in vault.notes["Clues/Letter.md"]
    assert "traitor" not in "".join(vault.notes.values())


def test_an_open_fence_does_not_swallow_what_follows(gm, afield):
    afield.do(showing.show_passage, text="```dataviewjs\nalert(1)")
    hand_out(afield, "Letter", text="~~~\n<script>")
    vault = vault_of(gm, afield)
    kinds = {token.type for path in vault.notes for token in vault.tokens(path)}
    assert not kinds & {"fence", "html_block", "html_inline"}
    assert ("Missions/1 Cheese.md", "Session 1") in vault.links("Clues/Letter.md")


@pytest.mark.parametrize(
    ("typed", "written"),
    [
        ("%%gone%%", r"\%\%gone\%\%"),
        ("5$ or 6$", r"5\$ or 6\$"),
        ("a ==b==", r"a \=\=b\=\="),
        ("room #3b, C# and # 2", r"room \#3b, C# and # 2"),
        ("the end ^block", r"the end \^block"),
        ("> [!danger] Boo", r"> \[!danger] Boo"),
        ("[[unclosed", r"\[[unclosed"),
        ("![a](https://example.com/a.png)", r"\![a](https://example.com/a.png)"),
        ("# Title\n\n**Bold**, *slanted*", "#### Title\n\n**Bold**, *slanted*"),
    ],
)
def test_users_text_means_to_obsidian_what_it_meant_here(typed, written):
    assert obsidian.prose(typed, lambda name, words: words) == written


@pytest.mark.parametrize(("name", "written"), [("1. Zog", r"1\. Zog"), ("- x", r"\- x"), ("---", r"\---")])
def test_a_name_starts_no_list_and_no_rule(name, written):
    assert obsidian.plain(name) == written
