import io
import json
import re

import pytest
from PIL import Image

from story.known import key_of
from story.moves import showing, shredding
from tests.support import JPEG, fresh, make, picture, upload
from tests.table.forms import forms


@pytest.fixture
def letter(campaign):
    return campaign.dossiers.create(name="Letter", text="Dear Gontran", gm_notes="Forged")


def give_picture(gm, game, dossier, content=JPEG):
    return gm.post(game.url("play:dossier_picture", dossier.pk), upload(content))


def kept(client, game, query=""):
    return re.search("<main.*</main>", client.get(game.url("play:dossiers") + query).text, re.S)[0]


def confiding(gm, game):
    _to_all, to_some = forms(gm.get(game.url("play:dossiers")), "show-dossier")
    return to_some


def test_a_new_dossier_opens_and_a_second_tap_adds_none(gm, game):
    data = {"name": "Abbey", "kind": "place", "key": "k"}
    first, second = (gm.post(game.url("play:new_dossier"), data) for _tap in range(2))
    assert first.url == second.url == game.url("play:dossier", game.campaign.dossiers.get(kind="place").pk)


def test_two_tabs_lose_nothing_of_a_dossier(gm, game, letter):
    (form,) = forms(gm.get(game.url("play:dossier", letter.pk)), "edit-dossier")
    tab = form.fields | json.loads(form.fields["seen"][0])
    gm.post(game.url("play:save_dossier"), tab | {"kind": "thread", "text": "Dear Gontran\nFlee."})
    now = gm.post(game.url("play:save_dossier"), tab | {"name": "Note", "text": "Psst\nDear Gontran"}).json()
    assert now == {"name": "Note", "kind": "thread", "text": "Psst\nDear Gontran\nFlee.", "gm_notes": "Forged"}


def test_a_picture_is_kept_whole_and_bare(gm, game, letter):
    exif = Image.Exif()
    exif[0x010F] = "Spycam"
    give_picture(gm, game, letter, picture(size=(3000, 100), exif=exif))
    jpeg = bytes(fresh(letter).picture.jpeg)
    assert Image.open(io.BytesIO(jpeg)).size == (2400, 80)
    assert b"Spycam" not in jpeg


def test_replaced_and_removed_pictures_do_not_pile_up(gm, game, letter):
    give_picture(gm, game, letter)
    give_picture(gm, game, letter, picture(size=(9, 9)))
    assert game.campaign.pictures.get().width == 9
    gm.post(game.url("play:dossier_picture", letter.pk), {"remove": 1})
    assert not game.campaign.pictures.exists()


def test_a_picture_stays_for_a_shredded_dossier_that_shares_it(gm, game, letter):
    give_picture(gm, game, letter)
    copy = game.campaign.dossiers.create(name="Copy", picture=fresh(letter).picture)
    game.do(shredding.shred, subject=copy)
    gm.post(game.url("play:dossier_picture", letter.pk), {"remove": 1})
    assert fresh(copy).picture


def test_what_is_no_picture_is_refused_and_the_old_one_stays(gm, game, letter):
    give_picture(gm, game, letter)
    assert "not a whole JPEG" in give_picture(gm, game, letter, b"%PDF").text
    assert fresh(letter).picture


def test_a_confided_dossier_reaches_that_seat_alone_until_it_is_taken_back(gm, game, letter, phones):
    confiding(gm, game).send(gm, seats=phones[0].seat.pk)
    assert "Dear Gontran" in kept(phones[0], game)
    assert "Forged" not in kept(phones[0], game)
    assert "Letter" not in kept(phones[1], game)
    forms(gm.get(game.url("play:record", key_of(letter))), "hide-dossier")[0].send(gm)
    assert "Letter" not in kept(phones[0], game)


def test_confiding_to_nobody_does_not_show_it_to_all(gm, game, letter, phones):
    form = confiding(gm, game)
    assert gm.post(form.action, form.fields).status_code == 422
    assert not fresh(letter).is_public


def test_an_empty_page_is_the_same_with_or_without_secrets(gm, game, phones):
    before, other = kept(phones[0], game), [phones[1].seat]
    give_picture(gm, game, game.campaign.dossiers.create(name="Map"))
    game.do(showing.show_dossier, dossier=game.campaign.dossiers.get(), seats=other)
    game.do(showing.show_passage, text="Psst", seats=other)
    game.do(showing.show_npc, npc=make(game.campaign, "Ogre", is_npc=True, status="reserve"), seats=other)
    assert kept(phones[0], game) == before
    assert kept(gm, game, "?as=0") == before


def test_a_player_keeps_each_passage_once_until_it_is_undone(afield, phones):
    for text in ("The moon.", "A wall.", "The moon.", "A slip."):
        afield.do(showing.show_passage, text=text)
    afield.undo()
    assert kept(phones[0], afield).count("The moon.") == 1
    assert "A slip." not in kept(phones[0], afield)


def test_an_npc_gets_a_picture_on_its_sheet_and_a_player_keeps_it(gm, game, phones):
    ogre = make(game.campaign, "Ogre", is_npc=True, status="reserve", description="Ticklish")
    assert game.url("play:set_portrait", ogre.pk) in gm.get(ogre.get_absolute_url()).text
    gm.post(game.url("play:set_portrait", ogre.pk), upload(JPEG))
    game.do(showing.show_npc, npc=ogre)
    page = kept(phones[0], game)
    assert phones[0].get(re.search('<img [^>]*src="(.*?)"', page)[1])["Content-Type"] == "image/jpeg"
    assert "Ticklish" not in page


def test_a_shredded_dossier_leads_to_the_list_which_can_undo_it(gm, game, letter):
    listing = gm.post(game.url("play:shred_dossier"), {"subject": f"dossier-{letter.pk}"}, follow=True)
    forms(listing, "undo")[0].send(gm)
    assert not fresh(letter).void
