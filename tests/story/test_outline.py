"""An outline becomes a draft with things of its own, all at once."""

import io

import pytest
from django.core.exceptions import ValidationError
from PIL import Image

from campaigns.access import Role, Viewer
from characters.models import Item
from core import files
from sessions.moves import preparation
from story import marks
from story.links import Links
from story.models import Picture
from story.moves import writing
from story.moves.filing import file_outline
from story.outline import Outline
from tests.support import JPEG, fresh, picture, present, set_house

PIE = {
    "title": "The pie",
    "objective": "Bring it back.",
    "briefing": "It is blessed.",
    "notes": "It is a quiche.",
    "scenes": [
        {"title": "The wall", "text": "[[Climb: Strength, Hard]] [[minuit]] [[Map]] [[Ghost]]"},
        {"text": "[[Soeur Brioche]] [[Geese]] [[Rolling pin]] [[Ladle]]"},
    ],
    "npcs": [
        {
            "name": "Sœur Brioche",
            "scores": {"physique": 4, "agility": 1},
            "power": {"name": "Sermon", "effect": "subtract", "amount": 2},
            "gear": ["Ladle", {"name": "Cauldron", "weight": 9}],
            "description": "Floury.",
            "notes": "She knows.",
            "portrait": "nun.png",
        },
        {"name": "Goose", "scores": 1},
    ],
    "encounters": [{"name": "Geese", "cast": ["Sœur Brioche", {"npc": "goose", "number": 2}], "dice": 9}],
    "loot": [{"name": "Rolling pin", "price": 4, "power": {"effect": "add"}}],
    "dossiers": [{"name": "Map", "kind": "place", "text": "North is up.", "notes": "Wrong.", "picture": "map.png"}],
    "clocks": [{"name": "Minuit", "segments": 6}],
}


def filed(campaign, written=PIE, source=lambda name: picture("PNG", (60, 40)), key=""):
    return file_outline(Viewer(campaign, Role.OWNER), files.validated(Outline, written), source, key)


def named(mission):
    links = Links.read(mission.campaign, mission)
    return [thing for scene in mission.scenes.all() for thing in links.things_in(scene)]


def test_an_outline_becomes_a_draft_whose_scenes_name_its_things(campaign):
    mission = filed(campaign)
    clock, dossier, nun, plan, loot, ladle = named(mission)
    assert mission.is_draft
    assert mission.gm_notes == "It is a quiche."
    assert [scene.title for scene in mission.scenes.all()] == ["The wall", "Scene 2"]
    assert list(nun.secondaries.values()) == [4, 1, 4, 2, 2, 2, 2, 2, 2]
    assert nun.power.name == "Sermon"
    assert nun.portrait_id
    assert ladle.carrier == nun
    assert plan.cast == [[nun.pk, 1], [campaign.characters.get(name="Goose").pk, 2]]
    assert dossier.picture.width == 60
    assert clock.segments == 6
    assert loot.power.effect == "add"


def test_players_know_nothing_of_it(campaign, game, phones):
    clock, dossier, *_others = named(filed(campaign))
    player = Viewer(campaign, Role.PLAYER, seat=phones[0].seat)
    assert not clock.is_public
    assert not type(dossier).visible_to(player)
    assert not Item.visible_to(player)
    assert "The pie" not in phones[0].get(game.url("play:log")).text


def test_its_encounter_can_be_started(afield):
    afield.do(preparation.start_plan, plan=filed(afield.campaign).plans.get())
    assert afield.campaign.characters.filter(status="engaged").count() == 3


def test_filed_twice_each_mission_has_its_own_things(campaign):
    first, second = named(filed(campaign)), named(filed(campaign))
    assert len(second) == 6
    assert not set(first) & set(second)


def test_a_name_that_it_does_not_hold_may_be_the_campaigns(campaign):
    filed(campaign)
    assert named(filed(campaign, {"title": "Again", "scenes": [{"text": "[[Map]]"}]})) == [campaign.dossiers.get()]


def test_a_key_tells_namesakes_apart(campaign):
    scenes = [{"text": "[[Guard]]"}, {"text": "[[Guard]]", "links": {"guard": "tall"}}]
    npcs = ["Guard", {"name": "Guard", "key": "tall", "scores": 5}]
    assert [npc.strength for npc in named(filed(campaign, {"title": "T", "scenes": scenes, "npcs": npcs}))] == [2, 5]


def test_one_undo_takes_it_all_back(campaign, game):
    before = present()
    filed(campaign)
    game.undo()
    assert present() == before


def test_undo_does_not_take_away_what_was_written_since(campaign, game):
    game.do(writing.add, mission=filed(campaign))
    with pytest.raises(ValidationError, match="worked on since"):
        game.undo()


def test_a_second_tap_files_nothing_more(campaign, game):
    assert filed(campaign, key="once") == filed(campaign, key="once")
    game.undo()
    with pytest.raises(ValidationError):
        filed(campaign, key="once")


def test_its_rolls_are_the_same_under_other_house_names(campaign):
    set_house(campaign, secondary_names={"cunning": "Biceps"})
    text = "[[Lift : Biceps, Hard]] [[biceps 9]] [[Ruse 3]]"
    written = {"title": "T", "secondary_names": {"strength": "Biceps"}, "scenes": [{"text": text}]}
    scene = filed(campaign, written).scenes.get()
    assert scene.text == "[[Lift : Strength, Hard]] [[Strength 9]] [[Ruse 3]]"
    assert len(marks.rolls_in(scene.text, fresh(campaign).house)) == 3


def test_one_of_our_pictures_is_kept_as_it_is(campaign):
    filed(campaign, source=lambda name: JPEG)
    assert bytes(Picture.objects.get().jpeg) == JPEG


def with_exif():
    exif = Image.Exif()
    exif[0x010F] = "Secret"
    return picture(exif=exif)


@pytest.mark.parametrize("content", [with_exif(), picture(comment="Secret"), JPEG + b"Secret\xff\xd9"], ids=range(3))
def test_another_picture_loses_its_metadata(campaign, content):
    filed(campaign, source=lambda name: content)
    assert b"Secret" not in bytes(Picture.objects.get().jpeg)


def test_a_large_picture_is_made_smaller(campaign):
    filed(campaign, source=lambda name: picture(size=(3000, 30)))
    assert Image.open(io.BytesIO(Picture.objects.get().jpeg)).width == 2400


@pytest.mark.parametrize(
    ("change", "fault"),
    [
        ({"npcs": []}, "“Geese” needs “Sœur Brioche”"),
        ({"scenes": [{"title": "A", "links": {"x": "y"}}]}, "“A” links to “y”"),
        ({"clocks": [{"name": "A", "key": "k"}, {"name": "B", "key": "K"}]}, "the key “k”"),
        ({"clocks": [{"name": "A", "segments": 13}]}, "clocks > 1 > segments: “13”"),
        ({"clocks": ["A"] * 13}, "clocks: its length is 13, and the limit is 12"),
        ({"npcs": [{"name": "A", "scores": {"force": 3}}]}, "npcs > 1 > scores > force.*not one of 'physique'"),
        ({"npcs": [*PIE["npcs"], {"name": "Ox", "gear": [{"name": "Cart", "weight": 99}] * 2}]}, "Ox — "),
    ],
)
def test_a_faulty_outline_says_where_and_stores_nothing(campaign, change, fault):
    before = present()
    with pytest.raises(ValidationError, match=fault):
        filed(campaign, PIE | change)
    assert present() == before


def test_a_picture_that_is_cut_short_is_named(campaign):
    with pytest.raises(ValidationError, match=r"nun\.png — This is not a whole"):
        filed(campaign, source=lambda name: picture(size=(480, 480))[:900])
