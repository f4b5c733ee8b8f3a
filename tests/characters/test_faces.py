import json
import re
import zlib
from random import Random
from xml.etree import ElementTree

import pytest
from django.template.loader import render_to_string

from campaigns.access import Role, Viewer
from campaigns.models import Campaign
from campaigns.words import Emblem, Family
from characters import faces, printing
from sessions.moves import deaths, npcs, recruits, sheets
from tests.support import JPEG, fresh, make, scores
from transfer import campaign_file, squad_sheet


def address(character):
    return faces.url(fresh(character).drawing)


@pytest.mark.parametrize("family", Family.values)
def test_a_hundred_faces_of_a_family_are_well_formed_and_differ(family):
    drawings = {faces.svg(f"{family}-{face}") for face in range(1, 101)}
    assert len({ElementTree.tostring(ElementTree.fromstring(svg)) for svg in drawings}) == 100


def test_a_stored_face_looks_as_it_did():
    """Only its number is stored, so one more nose to choose from would give every character a new face."""
    drawings = "".join(faces.svg(f"{family}-{face}") for family in Family.values for face in range(1, 21))
    assert zlib.crc32(drawings.encode()) == 632888788


def test_each_emblem_has_a_drawing_of_its_own():
    assert len({faces.svg(emblem) for emblem in faces.EMBLEMS}) == len(Emblem) + 1


def test_anybody_can_fetch_a_face_and_keep_it(client):
    response = client.get("/faces/goblin-7.svg")
    assert response.text == faces.svg("goblin-7")
    assert "max-age=604800" in response["Cache-Control"]


@pytest.mark.parametrize("drawing", ["troll-7", "goblin", "goblin-x", "goblin-1234567", "shared-1", "emblems-1"])
def test_an_unknown_drawing_is_not_found(client, db, drawing):
    assert client.get(f"/faces/{drawing}.svg").status_code == 404


def test_a_rename_keeps_the_face(game, squad):
    before = address(squad[0])
    game.do(sheets.edit, character=squad[0], values={"name": "Anabelle"})
    assert address(squad[0]) == before


def test_a_player_redraws_their_own_face_and_the_gm_can_undo_it(game, squad, phones):
    ana, url = squad[0], game.url("play:redraw-face")
    before = address(ana)
    assert url in phones[0].get(ana.get_absolute_url()).text
    assert phones[1].post(url, {"character": ana.pk}).status_code == 403
    phones[0].post(url, {"character": ana.pk})
    assert address(ana) != before
    assert address(ana) in phones[1].get(game.url("play:phone")).text
    game.undo()
    assert address(ana) == before


def test_a_portrait_wins_over_the_face(game, gm, squad):
    game.do(sheets.set_portrait, character=squad[0], jpeg=JPEG)
    page = gm.get(squad[0].get_absolute_url()).text
    assert address(squad[0]) not in page
    assert game.url("play:redraw-face") not in page


def test_paper_has_the_same_face(campaign, squad):
    page = render_to_string("characters/paper.html", printing.context(campaign, squad[:1], "a4"))
    assert faces.svg(squad[0].drawing).removeprefix("<svg") in page  # which gets a label


def test_the_builder_redraws_the_face_alone_and_saves_the_one_that_it_shows(gm, game, campaign):
    url, typed = game.url("play:new_character"), {"name": "Zog", "family": "imp", "quirk": "Hums.", **scores()}
    page = gm.post(url, typed | {"face": 7, "roll": "face"})
    shown = page.context["form"].initial
    assert shown["face"] != 7
    assert shown["quirk"] == "Hums."
    gm.post(url, typed | {"face": shown["face"]})
    assert address(campaign.characters.get()) in page.text


def test_a_reinforcement_arrives_with_its_face(afield, campaign, squad, phones):
    eve = make(campaign, "Eve", status="reserve")
    afield.do(deaths.arrive, request=afield.request(afield.kill(squad[3])), newcomer=eve)
    news = re.search(r'class="file news".*?</section>', phones[0].get(afield.url("play:phone")).text, re.DOTALL)
    assert address(eve) in news[0]


def test_a_campaign_file_keeps_a_face_and_an_older_one_gets_that_of_the_name(campaign, owner):
    make(campaign, "Ana", face=7)
    bob = make(campaign, "Bob")
    document = json.loads(campaign_file.export(campaign))
    del document["characters"][1]["face"]
    imported = campaign_file.import_campaign(json.dumps(document).encode(), owner)
    assert dict(imported.characters.values_list("name", "face")) == {"Ana": 7, "Bob": bob.face}


def test_a_spreadsheet_keeps_faces_and_oddities(game, campaign, owner):
    game.do(recruits.roll_squad, Random(1), number=3)
    content = squad_sheet.as_csv(campaign, list(campaign.characters.all())).encode()
    other = Campaign.objects.create(owner=owner, name="Other")
    squad_sheet.import_characters(Viewer(other, Role.OWNER), content, check_only=False)
    columns = ("name", "face", "quirk", "grudge", "keepsake")
    assert list(other.characters.values(*columns)) == list(campaign.characters.values(*columns))


def test_players_see_the_emblem_that_the_gm_gave_and_copies_keep_it(gm, afield, campaign, phones):
    sheet = {"name": "Gontran", "carry_capacity": 4, **scores()}
    gm.post(afield.url("play:new_npc"), sheet | {"number": 1, "emblem": "cook", "in_bestiary": "on"})
    model = campaign.characters.get(is_npc=True)
    assert re.search(r'value="cook"\s+checked', gm.get(afield.url("play:edit_character", model.pk)).text)
    gm.post(afield.url("play:edit_character", model.pk), sheet | {"emblem": "witch", "in_bestiary": "on"})
    afield.do(npcs.send_in, npcs=[model], numbers=[2])
    assert phones[0].get(afield.url("play:phone")).text.count("/faces/witch.svg") == 2


def test_the_house_creatures_have_six_different_emblems(game, campaign):
    game.do(npcs.stock_bestiary)
    assert len({npc.emblem for npc in campaign.characters.all()} & set(Emblem.values)) == 6
