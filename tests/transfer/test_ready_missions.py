"""What each ready mission holds, in each language, and how it is tuned."""

import re
from random import Random
from xml.etree import ElementTree

import polib
import pytest
from django.contrib.staticfiles import finders
from django.utils import translation

from campaigns.access import Role, Viewer
from campaigns.house import HouseRules
from campaigns.words import SECONDARIES_OF
from characters.rules import random_build
from core.text import fold
from story import marks
from story.outline import Npc
from story.rehearsal import rehearse, typical_squad
from story.run_through import FightLine, RunThrough, typical_troupe
from tests.servers import ROOT
from tests.trash_site.test_project import catalogue_of
from transfer import mission_import, ready

HOUSE = HouseRules()
KEYS = sorted(folder.name for folder in ready.FOLDER.iterdir() if folder.is_dir())
EVENINGS = [key for key in KEYS if key != ready.LESSON]
WORDS = {
    "ours": {"en": "House mission", "fr": "Mission maison"},
    "signal": {"en": "signal the Realms", "fr": "contacter les Royaumes"},
    "full": {"en": "When it is full", "fr": "Pleine"},
    "failure": {"en": "*Failure:*", "fr": "*Échec\xa0:*"},
    "endings": {"en": "### Endings", "fr": "### Les fins"},
    "players": {"en": "three players", "fr": "trois joueurs"},
    "npc": {"en": r"Wants .+\nWeakness: .+\nVoice: .+", "fr": r"Veut .+\nFaiblesse\xa0: .+\nVoix\xa0: .+"},
    "published": {"en": "> *Published rule.*", "fr": "> *Règle publiée.*"},
    "house": {"en": "\n*House rule:*", "fr": "\n*Règle maison\xa0:*"},
}

each_mission = pytest.mark.parametrize("key", KEYS)
each_evening = pytest.mark.parametrize("key", EVENINGS)
each_language = pytest.mark.parametrize("language", ["en", "fr"])


def outline_of(key, language="en"):
    with translation.override(language):
        return ready.find(key).outline


def texts_of(key, language="en"):
    return [scene.text for scene in outline_of(key, language).scenes]


def filed(campaign, key, language="en"):
    with translation.override(language):
        return ready.find(key).file(Viewer(campaign, Role.OWNER))


def strings_in(data):
    if isinstance(data, dict | list):
        return [text for one in (data.values() if isinstance(data, dict) else data) for text in strings_in(one)]
    return [data] if isinstance(data, str) else []


def without_words(data):
    if isinstance(data, dict):
        kept = {"effect", "reach", "emblem", "kind"}
        return {key: value if key in kept else without_words(value) for key, value in data.items()}
    if isinstance(data, list):
        return [without_words(one) for one in data]
    return bool(data) if isinstance(data, str) else data


def test_every_folder_is_offered_with_a_cover():
    assert sorted(mission.key for mission in ready.missions()) == KEYS
    assert [key for key in KEYS if not finders.find(f"missions/{key}.svg")] == []


def test_a_language_with_no_translation_gets_the_english():
    assert outline_of("goldfish", "de").title == "Who Killed Mr Bubbles?"


@pytest.mark.any_database
@each_mission
@pytest.mark.parametrize("language", [pytest.param("en", marks=pytest.mark.slow), "fr"])
def test_it_is_filed_with_its_drawings_and_no_unknown_name(campaign, key, language):
    assert mission_import.summary(filed(campaign, key, language))["unknown"] == []
    assert campaign.pictures.count() == len(list(ready.FOLDER.glob(f"{key}/*.svg"))) > 0


@each_mission
@each_language
def test_it_has_its_orders_and_says_that_it_is_ours(key, language):
    outline = outline_of(key, language)
    assert outline.objective
    assert outline.briefing
    assert WORDS["ours"][language] in outline.notes
    assert WORDS["ours"][language] in outline.scenes[0].text


@each_mission
@each_language
def test_each_of_its_four_to_six_scenes_has_a_passage(key, language):
    texts = texts_of(key, language)
    assert 4 <= len(texts) <= 6
    for text in texts:
        assert any(isinstance(piece, marks.Passage) for piece in marks.read(text, HOUSE))


@each_mission
@each_language
def test_all_that_it_holds_is_reached_from_a_scene(key, language):
    outline = outline_of(key, language)
    named = {fold(name) for text in texts_of(key, language) for name in marks.names_in(text, HOUSE)}
    cast = {fold(fighters.npc) for encounter in outline.encounters for fighters in encounter.cast}
    assert set(outline.by_name()) - named - cast == set()


@each_mission
@each_language
def test_each_npc_has_a_want_a_weakness_a_voice_and_a_picture(key, language):
    for npc in outline_of(key, language).by_name(Npc).values():
        assert re.fullmatch(WORDS["npc"][language], npc.notes)
        assert npc.emblem or npc.portrait


@each_mission
@each_language
def test_a_scene_with_an_encounter_says_how_it_scales(key, language):
    fights = [f"[[{encounter.name}]]" for encounter in outline_of(key, language).encounters]
    assert fights
    for fight in fights:
        (text,) = [text for text in texts_of(key, language) if fight in text]
        assert WORDS["players"][language] in text


@each_evening
@each_language
def test_an_evening_has_a_clock_loot_a_quiet_corner_and_endings(key, language):
    outline, texts = outline_of(key, language), texts_of(key, language)
    assert outline.clocks
    assert WORDS["full"][language] in outline.notes
    assert any(item.power for item in outline.loot)
    assert WORDS["signal"][language] in "".join(texts)
    endings = texts[-1].partition(WORDS["endings"][language])[2]
    assert len(re.findall(r"^\*\*", endings, re.MULTILINE)) > 1


@each_evening
@each_language
def test_each_roll_of_an_evening_says_where_failure_leads(key, language):
    for line in "\n".join(texts_of(key, language)).splitlines():
        assert not marks.rolls_in(line, HOUSE) or WORDS["failure"][language] in line, line


@each_mission
def test_its_rolls_use_every_primary_and_follow_the_size_of_the_squad(key):
    rolls = [roll for text in texts_of(key) for roll in marks.rolls_in(text, HOUSE)]
    assert [roll for roll in rolls if not roll.difficulty] == []
    for primary, secondaries in SECONDARIES_OF.items():
        assert {primary, *secondaries} & {roll.characteristic for roll in rolls}, primary


@each_mission
def test_both_languages_play_the_same(key):
    def cues(language):
        things = [fold(thing.name) for thing in outline_of(key, language).things]
        return [
            (
                [(roll.characteristic, roll.difficulty) for roll in marks.rolls_in(text, HOUSE)],
                [things.index(fold(name)) for name in marks.names_in(text, HOUSE)],
            )
            for text in texts_of(key, language)
        ]

    french, english = (without_words(outline_of(key, one).model_dump(mode="json")) for one in ("fr", "en"))
    assert cues("fr") == cues("en")
    assert french == english


@each_mission
def test_its_french_has_french_typography(key):
    texts = strings_in(outline_of(key, "fr").model_dump(mode="json"))
    for drawing in ready.FOLDER.glob(f"{key}/*.svg"):
        texts += ["".join(one.itertext()) for one in ElementTree.parse(drawing).iterfind(".//*[@systemLanguage='fr']")]
    faults = re.compile(r"""['"“”]|\.\.\.|[^\xa0\u202f][:;?!»]|«[^\xa0]""")
    assert [text for text in texts if faults.search(text)] == []


@each_language
def test_each_scene_of_the_lesson_keeps_published_and_house_rules_apart(language):
    for text in texts_of(ready.LESSON, language):
        assert WORDS["published"][language] in text
        assert WORDS["house"][language] in text


@each_language
def test_the_lessons_words_in_bold_are_on_buttons(language):
    catalogue = polib.pofile(ROOT / f"{catalogue_of('fr')}.po")
    labels = {entry.msgstr if language == "fr" else entry.msgid for entry in catalogue}
    bold = set(re.findall(r"\*\*(.+?)\*\*", "".join(texts_of(ready.LESSON, language))))
    assert len(bold) > 5
    assert bold - labels == set()


@each_mission
def test_four_succeed_often_and_seldom_run_dry(key):
    drawn = [[random_build(HOUSE, source) for _member in range(4)] for source in map(Random, range(8))]
    for squad in [typical_squad(4, HOUSE), *drawn]:
        played = rehearse(texts_of(key), squad, HOUSE)
        assert 0.5 <= played.mean_success <= 0.8
        assert played.empty_before_last_scene <= 1 / 3


@each_mission
@pytest.mark.parametrize("size", [3, 5, 6])
def test_other_squads_fare_about_as_well(key, size):
    played = rehearse(texts_of(key), typical_squad(size, HOUSE), HOUSE)
    assert 0.5 <= played.mean_success <= 0.8
    assert played.empty_before_last_scene <= 0.35


@pytest.mark.any_database
@each_mission
def test_four_have_a_chance_in_each_first_round_even_with_no_rest(campaign, key):
    scenes = RunThrough(campaign, filed(campaign, key), typical_troupe(campaign, 4), None, ()).scenes
    fights = [line for scene in scenes for line in scene.lines if isinstance(line, FightLine)]
    # The worst case: every roll was made, and the rest that comes before the last fights was skipped.
    assert min(fight.chance for fight in fights) >= 1 / 6
    assert min(fight.with_a_full_pot for fight in fights) >= 0.75
