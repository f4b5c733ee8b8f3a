"""The tables from which missions are drawn: whatever comes up is whole, within its limits, and good French."""

import itertools
import re
import shutil
from collections import Counter

import pytest
from django.utils import translation

from campaigns.house import HouseRules
from campaigns.words import Primary
from characters.models.character import RANK_LENGTH
from core.text import fold
from sessions.models import mission
from story import marks
from story.drawing import tables
from story.drawing.cards import deal, redraw
from story.drawing.mission import DrawnMission
from story.drawing.tables import Table, figures
from story.drawing.wording import Wording
from story.models import scene
from story.rehearsal import rehearse, typical_squad

HOUSE = HouseRules()
LANGUAGES = sorted(path.name for path in tables.FOLDER.iterdir() if path.is_dir())
# Seeds in a row go through each table, so these meet every entry.
SEEDS = range(max(len(figures()[table]) for table in Table.values))
BAD_FRENCH = re.compile(
    r"\b(?:(?:de|à) les?|(?:de|que|le|la) (?=[aàâeéèêiîoôu])\w+|si ils?|(?:de|à) \[\[)\b", re.IGNORECASE
)

every_language = pytest.mark.parametrize("language", LANGUAGES)


def words_in(language):
    with translation.override(language):
        return tables.words()


def drawn(seed, language="fr"):
    with translation.override(language):
        return DrawnMission(deal(seed)).outline()


def rolls_of(outline):
    return [roll for one in outline.scenes for roll in marks.rolls_in(one.text, HOUSE)]


def texts_in(data):
    if isinstance(data, str):
        return [data]
    return [text for part in (data.values() if isinstance(data, dict) else data) for text in texts_in(part)]


def shape_of(data):
    if isinstance(data, dict):
        return {key: shape_of(part) for key, part in data.items()}
    return len(data) if isinstance(data, list) else None


def in_every_slot(words):
    """Every text that has a slot, filled with every entry."""
    texts = [text for text in texts_in([words.frames, words.entries]) if "{" in text]
    for seed in SEEDS:
        wording = Wording(words, deal(seed))
        wording.slots |= dict.fromkeys(["pitch", "programme", "encounter", "ways"], "…")
        yield from map(wording.fill, texts)


@pytest.mark.parametrize("table", Table.values)
def test_thirty_seeds_in_a_row_give_thirty_different_entries(table):
    assert len({deal(seed)[table] for seed in range(30)}) == 30


def test_a_redraw_changes_the_card_asked_for_and_no_other():
    for seed in range(100):
        cards = deal(seed + 1)  # What the next seed would deal again.
        after, _seed = redraw(cards, seed, ["place"])
        assert [table for table in cards if after[table] != cards[table]] == ["place"]


@every_language
def test_a_language_has_every_entry_field_and_frame(language):
    words, french = words_in(language), words_in("fr")
    assert {table: list(entries) for table, entries in words.entries.items()} == {
        table: list(figures()[table]) for table in Table.values
    }
    assert shape_of(words.entries) == shape_of(french.entries)
    assert shape_of(words.frames) == shape_of(french.frames)


@every_language
def test_every_entry_fills_every_slot(language):
    assert [text for text in in_every_slot(words_in(language)) if re.search(r"[{}|]", text)] == []


def test_french_contracts_and_elides_with_every_entry_in_every_slot():
    faults = {fault for text in in_every_slot(words_in("fr")) for fault in BAD_FRENCH.findall(text)}
    assert faults == {"de onze"}  # Which is right.


@pytest.mark.parametrize(
    ("cards", "text", "expected"),
    [
        ({"place": "lighthouse"}, "près de {place}", "près du phare du Bon Exemple"),
        ({"place": "spa"}, "De {place}", "Des thermes de Bonne-Mine"),
        ({"place": "spa"}, "{At}", "Aux thermes de Bonne-Mine"),
        ({"place": "abbey"}, "{at}", "à l’abbaye de Sainte-Quiche"),
        ({"place": "galley"}, "{at}", "sur la galère Joyeuse"),
        ({"objective": "book"}, "jusqu’à {target}", "jusqu’au grimoire"),
        ({"objective": "goose"}, "afin de {objective.order}", "afin d’enlever l’oie qui prédit l’avenir"),
        ({"opponent": "elf"}, "de {opponent}", "d’Ysildaëlle"),
        ({"patron": "lamp"}, "de {patron}", "de Yasmina Courant-d’Air"),
        ({"opponent": "swan"}, "parce que {opponent}", "parce qu’Odile"),
        ({"opponent": "prince"}, "garde {opponent}", "garde le prince Charmant XIV"),
        ({"opponent": "prince"}, "Si {opponent:il|elle}", "S’il"),
        ({"opponent": "nun"}, "Si {opponent:il|elle}", "Si elle"),
        ({"objective": "slippers"}, "{target:volé|volée|volés|volées}", "volées"),
    ],
)
def test_french_grammar(cards, text, expected):
    assert Wording(words_in("fr"), deal(0) | cards).fill(text) == expected


def test_a_choice_that_forgets_a_form_is_refused():
    with pytest.raises(ValueError, match="one word for each of m, f, mp, fp"):
        Wording(words_in("fr"), deal(0)).fill("{target:volé|volée}")


@pytest.mark.parametrize("table", ["patron", "opponent", "objective", "place"])
def test_a_french_form_matches_its_article(table):
    forms = {"le": {"m"}, "la": {"f"}, "les": {"mp", "fp"}}
    for entry in words_in("fr").entries[table].values():
        assert entry["form"] in forms.get(entry["name"].split()[0], {"m", "f"}), entry["name"]


@every_language
def test_no_two_things_can_share_a_name(language):
    entries = words_in(language).entries
    fields = ["patron.name", "opponent.name", "opponent.minion", "complication.clock", "reward.name"]
    names = [one[field] for table, field in (path.split(".") for path in fields) for one in entries[table].values()]
    assert [name for name, count in Counter(map(fold, names)).items() if count > 1] == []


@every_language
def test_titles_and_ranks_fit_whatever_is_drawn(language):
    words = words_in(language)
    for objective, place in itertools.product(figures()["objective"], figures()["place"]):
        wording = Wording(words, deal(0) | {"objective": objective, "place": place})
        assert max(len(wording.fill(title)) for title in words.frames["title"]) <= mission.TITLE_LENGTH
    for seed in SEEDS:
        wording = Wording(words, deal(seed))
        assert max(len(wording.fill(title)) for title in texts_in(words.frames["titles"])) <= scene.TITLE_LENGTH
        assert len(wording.fill("{patron.rank}")) <= RANK_LENGTH


@every_language
def test_a_mission_names_all_that_it_holds_and_nothing_else(language):
    for outline in (drawn(seed, language) for seed in SEEDS):
        named = {fold(name) for one in outline.scenes for name in marks.names_in(one.text, HOUSE)}
        minion = fold(outline.encounters[0].cast[1].npc)
        assert named | {minion} == set(outline.by_name())


def test_a_mission_has_five_or_six_scenes_and_seven_labelled_rolls_with_all_primaries():
    for outline in map(drawn, SEEDS):
        assert len(outline.scenes) in (5, 6)
        assert len([roll for roll in rolls_of(outline) if roll.label]) == 7
        assert {roll.characteristic for roll in rolls_of(outline)} >= set(Primary.values)


def test_a_seed_gives_the_same_rolls_in_each_language():
    for seed in SEEDS:
        french, english = (
            [(roll.characteristic, roll.difficulty) for roll in rolls_of(drawn(seed, one))] for one in ("fr", "en")
        )
        assert french == english


def test_the_notes_say_that_the_mission_is_ours():
    assert "de notre invention" in drawn(0).notes
    assert "our own invention" in drawn(0, "en").notes


def test_a_language_with_no_tables_gets_the_english_ones():
    assert drawn(3, "de") == drawn(3, "en")


def test_a_broken_file_is_named(tmp_path, monkeypatch):
    shutil.copytree(tables.FOLDER / "en", tmp_path / "it")
    (tmp_path / "it/place.toml").write_text('[abbey]\nname = "no end')
    monkeypatch.setattr(tables, "FOLDER", tmp_path)
    with pytest.raises(ValueError, match=r"place\.toml"):
        words_in("it")


@pytest.mark.parametrize("seeds", [range(20), pytest.param(range(20, 500), marks=pytest.mark.slow)])
def test_a_squad_of_four_succeeds_more_often_than_not_and_keeps_some_dice(seeds):
    for seed in seeds:
        played = rehearse([one.text for one in drawn(seed).scenes], typical_squad(4, HOUSE), HOUSE)
        assert 0.5 <= played.mean_success <= 0.8, seed
        assert played.empty_before_last_scene <= 1 / 3, seed
