"""The archives' pages, for the GM and for each player."""

import re

import pytest
from django.utils.html import strip_tags

from review.archives import shelves
from sessions.moves import combat, notes
from story.known import key_of
from story.moves import scenes, showing, threads
from tests.review.test_records import fight, npc
from tests.story.test_mentions import dossier, rename
from tests.story.writing import add_scene
from tests.support import fresh
from tests.table.forms import forms, table
from transfer import campaign_file


def listed(client, game, **query):
    return re.findall(r'<span class="title">(.*?)</span>', client.get(game.url("play:archives"), query).text)


def page(client, game, row):
    return client.get(game.url("play:record", key_of(row)), follow=True)


def part(client, game, row, name):
    html = re.search(rf'<section [^>]*id="{name}">(.*?)</section>', page(client, game, row).text, re.S)[1]
    return " ".join(strip_tags(html).split())


@pytest.fixture
def abbey(afield):
    return dossier(afield, "Abbey", kind="place", text="Damp", gm_notes="Mined", is_public=True)


def test_each_sees_their_own_with_open_threads_first(afield, gm, phones, abbey):
    afield.do(threads.close, thread=dossier(afield, "A debt", kind="thread", is_public=True))
    afield.do(showing.show_dossier, dossier=dossier(afield, "Mole", kind="thread"), seats=[phones[0].seat])
    npc(afield, "Spy")
    assert listed(gm, afield) == ["Mole", "A debt", "Spy", "Abbey"]
    assert listed(phones[0], afield) == ["Mole", "A debt", "Abbey"]
    assert listed(phones[1], afield) == ["A debt", "Abbey"]


def test_the_list_is_narrowed_by_kind_name_and_mission(afield, gm, abbey):
    fight(afield, npc(afield, "Œil"))
    assert listed(gm, afield, shelf="place") == ["Abbey"]
    assert listed(gm, afield, q="OEIL") == ["Œil"]
    assert listed(gm, afield, mission=afield.mission.pk) == ["Œil"]
    assert listed(gm, afield, shelf="?", page="x", mission="9" * 30, q="\0") == ["Œil", "Abbey"]


def test_a_long_shelf_shows_its_latest_and_has_pages(afield, gm, monkeypatch):
    monkeypatch.setattr(shelves, "GLIMPSE", 1)
    monkeypatch.setattr(shelves, "PAGE", 2)
    for name in "ACB":
        dossier(afield, name)
    assert listed(gm, afield) == ["B"]
    assert listed(gm, afield, shelf="clue", page=2) == ["C"]


def test_a_hidden_page_answers_as_one_that_does_not_exist(afield, gm, phones):
    for row in (dossier(afield, "Mole"), npc(afield, "Spy")):
        assert page(gm, afield, row).status_code == 200
        assert page(phones[0], afield, row).status_code == 404
    assert gm.get(afield.url("play:record", "npc-" + "9" * 30)).status_code == 404


def test_notes_and_sheets_are_the_gms(afield, gm, phones):
    ogre = npc(afield, "Ogre", description="Ticklish")
    fight(afield, ogre)
    dossier(afield, "Ogre", kind="person", text="Vegan", gm_notes="Lies")
    for secret in ("Ticklish", "Vegan", "Lies"):
        assert secret in page(gm, afield, ogre).text
        assert secret not in page(phones[0], afield, ogre).text


def test_a_page_tells_of_a_fight_and_a_getaway_until_they_are_undone(afield, phones):
    ogre = npc(afield, "Ogre")
    fight(afield, ogre, name="Brawl")
    afield.do(combat.put_out, npc=ogre, fled=True)
    assert re.search("Cheese A fight · Brawl #.* A getaway", part(phones[0], afield, ogre, "history"))
    assert "At large" in page(phones[0], afield, ogre).text
    afield.undo()
    assert "getaway" not in part(phones[0], afield, ogre, "history")
    assert "At large" not in page(phones[0], afield, ogre).text


def test_mentions_come_from_what_the_reader_may_read(afield, gm, phones, abbey):
    afield.do(notes.note, text="To the [[abbey]], quick.")
    afield.do(showing.show_passage, text="Night falls. The Abbey looms.")
    afield.do(showing.show_passage, text="The Abbey winks.", seats=[phones[1].seat])
    afield.do(notes.note, text="The Abbey is a trap.", secret=True)
    add_scene(afield, afield.mission, "Monks guard the [[Abbey]].")
    dossier(afield, "Deed", text="Sells the [[Abbey]].")
    dossier(afield, "Map", gm_notes="Omits the Abbey.", is_public=True)
    mine, whole = (part(client, afield, abbey, "citations") for client in (phones[0], gm))
    assert "quick" in mine
    assert "Cheese" in mine
    assert "The Abbey looms." in mine
    for secret in ("winks", "trap", "Monks", "Sells", "Omits"):
        assert secret in whole
        assert secret not in mine


def test_a_mention_gives_away_no_name_behind_a_label(afield, phones, abbey):
    dossier(afield, "Abbey ghost")
    afield.do(notes.note, text="We hear [[Abbey ghost|a noise]].")
    afield.do(notes.note, text="In the Abbey, [[Abbey ghost|a draught]].")
    cited = part(phones[0], afield, abbey, "citations")
    assert "In the Abbey, a draught." in cited
    assert "noise" not in cited
    assert "ghost" not in cited


def test_a_dossier_that_is_named_after_it_is_a_mention(afield, phones, abbey):
    dossier(afield, "Who burnt the Abbey?", kind="thread", text="Not us.", is_public=True)
    assert "Who burnt the Abbey?Not us." in part(phones[0], afield, abbey, "citations")


def test_a_part_of_a_word_and_an_undone_note_are_no_mention(afield, phones, abbey):
    afield.do(notes.note, text="Abbeyville has an abbey.")
    afield.do(notes.note, text="[[Abbey]]")
    afield.undo()
    assert "Nothing yet" in part(phones[0], afield, abbey, "citations")


def test_a_page_keeps_its_address_and_its_mentions_through_a_rename(afield, gm, abbey):
    afield.do(notes.note, text="To the [[Abbey]].")
    add_scene(afield, afield.mission, "Monks guard the [[Abbey]].")
    rename(afield, abbey, "Priory")
    cited = part(gm, afield, abbey, "citations")
    assert "To the Priory." in cited
    assert "Monks guard the Priory." in cited


def test_typed_words_stay_text(afield, gm):
    row = dossier(afield, "<i>(x", text="<script>")
    afield.do(notes.note, text="<script> <i>(x")
    for response in (page(gm, afield, row), gm.get(afield.url("play:archives"), {"q": "<i>(x"})):
        assert "&lt;i&gt;(x" in response.text
        assert "<i>(x" not in response.text
        assert "<script>" not in response.text


def test_a_thread_is_closed_and_reopened_on_its_page(afield, gm):
    debt = dossier(afield, "Debt", kind="thread")
    forms(page(gm, afield, debt), "close-thread")[0].send(gm)
    assert fresh(debt).is_closed
    forms(page(gm, afield, debt), "reopen-thread")[0].send(gm)
    assert not fresh(debt).is_closed


def test_an_npc_is_introduced_with_its_dossier_and_one_undo_hides_both(afield, gm, phones):
    ogre = npc(afield, "Ogre")
    dossier(afield, "Ogre", kind="person", text="Vegan")
    afield.do(scenes.go_to, scene=add_scene(afield, afield.mission, "[[Ogre]]"))
    forms(table(gm, afield), "show-npc")[0].send(gm, npc=ogre.pk)
    assert "Vegan" in page(phones[0], afield, ogre).text
    afield.undo()
    assert listed(phones[0], afield) == []


def test_a_search_hit_and_the_bar_lead_to_the_archives(afield, phones):
    fight(afield, npc(afield, "Ogre"))
    dossier(afield, "Ogre", kind="person", text="Vegan", is_public=True)
    found = phones[0].get(afield.url("play:search"), {"q": "ogre"}).text
    assert f'href="{afield.url("play:archives")}"' in found
    addresses = re.findall(r'href="([^"]*/archives/[^"]+)"', found)
    assert addresses
    assert all("Vegan" in phones[0].get(address, follow=True).text for address in addresses)


def test_the_archives_come_back_from_a_campaign_file(afield, gm, owner, abbey):
    ogre = npc(afield, "Ogre")
    fight(afield, ogre, name="Brawl")
    afield.do(notes.note, text="[[Ogre]] robs the [[Abbey]].")
    afield.do(threads.close, thread=dossier(afield, "Debt", kind="thread"))
    rename(afield, abbey, "Priory")
    copy = type(afield)(campaign_file.import_campaign(campaign_file.export(afield.campaign).encode(), owner))
    assert listed(gm, copy) == ["Debt", "Ogre", "Priory"]
    assert "Ogre robs the Priory." in part(gm, copy, copy.campaign.dossiers.get(name="Priory"), "citations")
    assert "The thread is closed" in part(gm, copy, copy.campaign.dossiers.get(name="Debt"), "history")
    assert "Brawl" in part(gm, copy, copy.campaign.characters.get(name="Ogre"), "history")


def test_a_hidden_dossier_is_stamped_secret_although_its_npc_was_fought(afield, gm, phones):
    ogre = npc(afield, "Ogre")
    dossier(afield, "Ogre", kind="person", text="Vegan")
    fight(afield, ogre)
    assert "Secret" in gm.get(afield.url("play:archives")).text
    assert "Confidential" not in phones[0].get(afield.url("play:archives")).text
