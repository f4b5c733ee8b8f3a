"""What the GM shows, on the phones and on the room's screen, and who may load its picture."""

import html
import re

import pytest
from django.test import Client
from django.urls import reverse

from review import moves as recaps
from sessions.moves import combat, deaths, missions, sheets
from story.moves import showing
from tests.support import JPEG, fresh, make


@pytest.fixture
def pages(afield, campaign, phones):
    def get():
        seen = {name: phone.get(afield.url("play:phone")) for name, phone in zip(["Ana", "Bob"], phones, strict=True)}
        return {name: page.text for name, page in (seen | {"screen": Client().get(campaign.screen_path)}).items()}

    return get


@pytest.fixture
def who_loads(campaign, phones):
    def ask(route, screen_route, name):
        for_seats = reverse(route, args=[campaign.slug, name])
        answers = {"Ana": phones[0].get(for_seats), "Bob": phones[1].get(for_seats)}
        answers["screen"] = Client().get(reverse(screen_route, args=[campaign.screen_token, name]))
        return {who for who, answer in answers.items() if answer.status_code == 200}

    return ask


@pytest.fixture
def chart(campaign):
    picture = campaign.pictures.create(jpeg=JPEG, digest="a" * 32, width=8, height=8)
    return campaign.dossiers.create(name="Chart", picture=picture)


@pytest.fixture
def ogre(afield, campaign):
    npc = make(campaign, "Ogre", is_npc=True, status="reserve")
    afield.do(sheets.set_portrait, character=npc, jpeg=JPEG)
    return fresh(npc)


def having(text, pages):
    return {who for who, page in pages().items() if text in page}


def test_a_picture_shown_to_one_seat_is_refused_to_the_others_and_undo_takes_it_back(
    afield, phones, chart, pages, who_loads
):
    picture = ("play:picture", "screen_picture", chart.picture.digest)
    afield.do(showing.show_dossier, dossier=chart, seats=[phones[0].seat])
    assert having(chart.picture.digest, pages) == {"Ana"}
    assert who_loads(*picture) == {"Ana"}
    afield.undo()
    assert having(chart.picture.digest, pages) == set()
    assert who_loads(*picture) == set()


def test_an_npcs_portrait_is_for_those_it_was_shown_to_until_that_is_undone(afield, phones, ogre, pages, who_loads):
    portrait = ("play:npc_portrait", "screen_portrait", ogre.pk)
    assert who_loads(*portrait) == set()
    afield.do(showing.show_npc, npc=ogre, seats=[phones[0].seat])
    assert having(ogre.portrait_url, pages) == {"Ana"}
    assert who_loads(*portrait) == {"Ana"}
    afield.do(showing.show_npc, npc=ogre)
    assert who_loads(*portrait) == {"Ana", "Bob", "screen"}
    afield.undo()
    afield.undo()
    assert who_loads(*portrait) == set()


def test_everybody_sees_the_face_of_an_npc_in_the_fight(afield, phones, ogre, pages):
    afield.do(combat.engage, npcs=[ogre])
    seen = pages()
    for client, page in [(phones[1], seen["Bob"]), (Client(), seen["screen"])]:
        (address,) = re.findall(r'class="emblem photo" src="(.*?)"', page)
        assert client.get(html.unescape(address)).content == JPEG


def test_the_screen_has_the_squads_faces_but_not_the_reserves(afield, campaign, squad, who_loads):
    spare = make(campaign, status="reserve")
    for one in (squad[0], spare):
        afield.do(sheets.set_portrait, character=one, jpeg=JPEG)
    assert "screen" in who_loads("play:npc_portrait", "screen_portrait", squad[0].pk)
    assert who_loads("play:npc_portrait", "screen_portrait", spare.pk) == set()


def exhibits(page):
    return re.findall(r'<section class="file exhibit(.*?)</section>', page, re.DOTALL)


def test_a_phone_has_the_latest_for_everybody_and_the_latest_for_itself(afield, phones, pages):
    ana, bob = (phone.seat for phone in phones)
    for text, seats in [("Stale", []), ("Earlier", [ana, bob]), ("Public", []), ("Private", [ana])]:
        afield.do(showing.show_passage, text=text, seats=seats)
    private, public = exhibits(pages()["Ana"])
    assert "Private" in private
    assert "For your eyes only" in private
    assert "Public" in public
    assert "For your eyes only" not in public


def test_it_folds_while_dice_are_on_the_table_and_its_words_stay_text(afield, pages):
    afield.do(showing.show_passage, text="**Beware** <i>of</i> this")
    assert 'class="folded"' not in pages()["Ana"]
    afield.throw(call=True)
    folded = re.search(r'class="folded".*?</button>', pages()["Ana"], re.DOTALL)[0]
    assert "Beware &lt;i&gt;of&lt;/i&gt; this" in folded


def test_only_public_clocks_show(afield, pages):
    afield.mission.clocks.create(name="Dawn", segments=4, is_public=True)
    afield.mission.clocks.create(name="Treason", segments=4)
    assert having("Dawn", pages) == {"Ana", "Bob", "screen"}
    assert having("Treason", pages) == set()


def test_a_players_other_pages_say_that_something_is_shown_to_them(afield, campaign, phones):
    afield.do(showing.show_passage, text="Psst", seats=[phones[0].seat])
    assert "for your eyes only" in phones[0].get("/summons/").text
    assert "summons-shown" not in phones[1].get("/summons/").text


def mourned(pages):
    return re.findall(r'obituary" id="news\d+">\s*<h2>(.*?)</h2>', pages()["screen"])


def test_the_screen_mourns_with_dice_on_the_table_and_with_something_shown(afield, squad, pages):
    afield.throw(squad[0], faces="333")
    afield.kill(squad[2])
    afield.kill(squad[3])
    afield.do(showing.show_passage, text="Silence")
    assert mourned(pages) == ["Cid", "Dot"]
    afield.settle()
    assert mourned(pages) == []


def test_the_screen_takes_a_later_epitaph_and_forgets_an_undone_death(afield, squad, pages):
    afield.do(deaths.write_epitaph, death=afield.kill(squad[0]), epitaph="Quack")
    assert "<q>Quack</q>" in pages()["screen"]
    afield.undo()
    afield.undo()
    assert mourned(pages) == []


@pytest.mark.parametrize("is_confided", [False, True])
def test_the_recap_on_the_screen_has_no_picture_that_was_confided(afield, campaign, phones, is_confided):
    picture = campaign.pictures.create(jpeg=JPEG, digest="map", width=8, height=8)
    dossier, session = campaign.dossiers.create(name="Map", picture=picture), afield.mission.sessions.get()
    afield.do(showing.show_dossier, dossier=dossier, seats=[phones[0].seat] if is_confided else [])
    afield.do(missions.close_session)
    afield.do(recaps.write, session=session, recap="They looked for a map.")
    afield.do(recaps.play, session=session)
    screen = Client().get(campaign.screen_path).text
    assert "They looked for a map." in screen
    assert (reverse("screen_picture", args=[campaign.screen_token, "map"]) in screen) != is_confided
