"""The campaign's search. What depends on a secret is also caught by tests/office/test_two_worlds.py."""

from html import unescape
from urllib.parse import unquote

import pytest
from django.db import connection
from django.test.utils import CaptureQueriesContext
from django.utils.html import strip_tags

from campaigns.powers import Gear
from review.search.results import FEW, PAGE
from sessions.moves import deaths, gear, missions, notes, preparation
from story.models import Notebook
from story.moves import dossiers, showing, shredding, whispers, writing
from story.moves.notes import write_gm_notes
from tests.support import give, magic, make


def hits(client, game, query, **more):
    found = client.get(game.url("play:search"), {"q": query, **more}).context["found"]
    return [hit for shelf in found for hit in shelf.hits]


def titles(client, game, query, shelf=""):
    return [unescape(strip_tags(hit.title)) for hit in hits(client, game, query, shelf=shelf)]


def passages(client, game, query, shelf=""):
    return [passage.html for hit in hits(client, game, query, shelf=shelf) for passage in hit.passages]


def npc(campaign, name, **fields):
    return make(campaign, name, is_npc=True, status="reserve", **fields)


@pytest.fixture
def planted(afield, campaign, squad, phones):
    """A word in each kind of place: whether Ana's player may find it, and where it leads."""
    (ana, bob, cid, _dot), mission, url = squad, afield.mission, afield.url
    session, seat, other = mission.sessions.get(), phones[0].seat, phones[1].seat

    def saved(row, **fields):
        type(row).objects.filter(pk=row.pk).update(**fields)

    def entry(made):
        return url("play:entry", made.sequence)

    saved(campaign, gm_notes="acorn")
    saved(ana, description="badger", quirk="cactus", gm_notes="dahlia")
    saved(mission, objective="elder", briefing="fennel", gm_notes="gourd")
    saved(session, recap="hazel", gm_notes="iris")
    saved(afield.kill(cid), epitaph="juniper")
    ogre, model = npc(campaign, "Ogre", description="kale"), npc(campaign, "Leek", in_bestiary=True)
    spare, ladle, club = (
        make(campaign, "Mallow", status="reserve"),
        give(bob, magic(name="Nettle")),
        give(ogre, Gear("Olive")),
    )
    loot = campaign.items.create(name="Poppy", is_hidden=True)
    scene = mission.scenes.create(position=1, title="Quince", text="> radish")
    clock, plan = mission.clocks.create(name="Sorrel"), mission.plans.create(name="Thyme", cast=[])
    shown = campaign.dossiers.create(name="Map", text="tulip", gm_notes="vetch", is_public=True)
    hidden = campaign.dossiers.create(name="Willow")
    own = Notebook.objects.create(campaign=campaign, seat=seat, text="yarrow")
    private = Notebook.objects.create(campaign=campaign, seat=other, text="zinnia")
    afield.do(preparation.draft, title="Almond")
    draft, scenario = campaign.missions.get(title="Almond"), url("play:scenario", mission.pk)
    return {
        "acorn": (False, f"{campaign.get_absolute_url()}#notes-on-campaign-{campaign.pk}"),
        "badger": (True, ana.get_absolute_url()),
        "cactus": (True, ana.get_absolute_url()),
        "dahlia": (False, ana.get_absolute_url()),
        "elder": (True, mission.get_absolute_url()),
        "fennel": (True, mission.get_absolute_url()),
        "gourd": (False, mission.get_absolute_url()),
        "hazel": (True, url("play:recap", session.pk)),
        "iris": (False, session.get_absolute_url()),
        "juniper": (True, cid.get_absolute_url()),
        "kale": (False, ogre.get_absolute_url()),
        "leek": (False, model.get_absolute_url()),
        "mallow": (False, spare.get_absolute_url()),
        "nettle": (True, f"{bob.get_absolute_url()}#item{ladle.pk}"),
        "olive": (False, f"{ogre.get_absolute_url()}#item{club.pk}"),
        "poppy": (False, f"{url('play:loot')}#item{loot.pk}"),
        "quince": (False, f"{scenario}?scene={scene.pk}"),
        "radish": (False, f"{scenario}?scene={scene.pk}"),
        "sorrel": (False, f"{scenario}#clock{clock.pk}"),
        "thyme": (False, f"{scenario}#encounter{plan.pk}"),
        "tulip": (True, url("play:record", f"dossier-{shown.reference}")),
        "vetch": (False, url("play:record", f"dossier-{shown.reference}")),
        "willow": (False, url("play:record", f"dossier-{hidden.reference}")),
        "yarrow": (True, own.get_absolute_url()),
        "zinnia": (False, private.get_absolute_url()),
        "almond": (False, f"{url('play:scenario', draft.pk)}?orders="),
        "basil": (True, entry(afield.do(notes.note, text="basil"))),
        "chervil": (False, entry(afield.do(notes.note, text="chervil", secret=True))),
        "daisy": (True, entry(afield.roll(ana, faces="345", description="daisy"))),
        "endive": (True, entry(afield.do(whispers.whisper, text="endive", seat=seat))),
        "fescue": (False, entry(afield.do(whispers.whisper, text="fescue", seat=other))),
        "memorial": (True, url("play:memorial")),
        "house rules": (False, url("rules")),
    }


def test_the_gm_finds_every_kind_of_thing_and_is_led_to_it(gm, afield, planted):
    for word, (_is_public, address) in planted.items():
        first = hits(gm, afield, word)[0]
        assert first.place.url == address
        assert "<mark>" in "".join([first.title, *(passage.html for passage in first.passages)]), word


def test_a_player_finds_only_what_is_theirs_to_see(afield, phones, planted):
    found = {word: [hit.place.url for hit in hits(phones[0], afield, word)] for word in planted}
    assert found == {word: [address] * is_public for word, (is_public, address) in planted.items()}


@pytest.mark.slow
def test_each_hit_leads_to_a_page_that_has_its_anchor_and_its_word(gm, afield, planted):
    for word, (_is_public, address) in planted.items():
        page, anchor = gm.get(address, follow=True).text, address.partition("#")[2]
        assert word in page.lower()
        assert not anchor or f'id="{anchor}"' in page


def test_a_word_in_the_gms_notes_does_not_help_a_players_other_word(gm, afield, campaign, phones):
    campaign.dossiers.create(name="Abbot", text="Kind.", gm_notes="The traitor.", is_public=True)
    assert [passage.is_gm_note for passage in hits(gm, afield, "kind traitor")[0].passages] == [False, True]
    assert hits(phones[0], afield, "kind traitor") == []


def test_players_find_an_npc_whom_they_know_by_its_name_alone(afield, campaign, phones):
    ogre = npc(campaign, "Ogre", description="ticklish")
    assert hits(phones[0], afield, "ogre") == []
    afield.do(showing.show_npc, npc=ogre, seats=[phones[0].seat])
    assert hits(phones[0], afield, "ogre")[0].place.url == afield.url("play:record", f"npc-{ogre.pk}")
    assert hits(phones[0], afield, "ticklish") == []
    assert hits(phones[1], afield, "ogre") == []


def test_a_band_of_extras_is_one_hit_for_players(afield, phones):
    afield.guards(3)
    assert titles(phones[0], afield, "guard", "archives") == ["Guard"]


def test_a_notebook_is_found_by_the_others_while_it_is_shared(afield, campaign, phones):
    Notebook.objects.create(campaign=campaign, seat=phones[1].seat, text="walnut", is_shared=True)
    assert titles(phones[0], afield, "walnut") == ["Seat Bob"]


def test_a_previewing_gm_searches_as_a_player(gm, afield):
    afield.do(notes.note, text="walnut", secret=True)
    assert hits(gm, afield, "walnut", **{"as": 0}) == []


def test_another_campaign_is_not_searched(gm, afield, owner):
    owner.campaigns.create(name="Fridays").dossiers.create(name="Walnut")
    assert hits(gm, afield, "walnut") == []


def test_a_scene_is_found_by_todays_name_of_what_it_mentions(gm, afield, campaign):
    abbot = campaign.dossiers.create(name="Abbot")
    afield.do(writing.add, mission=afield.mission, title="Yard", text="Here sleeps [[Abbot]].")
    afield.do(lambda move: (move.change(abbot, name="Bishop"), move.log(notes.Note(text="-"))))
    assert passages(gm, afield, "bishop", "missions") == ["Here sleeps <mark>Bishop</mark>."]
    assert hits(gm, afield, "abbot") == []
    afield.undo()
    assert titles(gm, afield, "abbot") == ["Abbot", "Yard"]
    assert hits(gm, afield, "bishop") == []


def rename(game, dossier, name):
    game.do(dossiers.edit, dossier=dossier, name=name, text=dossier.text, seen=None)


def test_every_note_is_found_by_todays_name_of_what_it_mentions(gm, afield, campaign, squad, phones):
    abbot, text = campaign.dossiers.create(name="Abbot", is_public=True), "Ask [[Abbot]]."
    campaign.dossiers.create(name="Map", text=text, is_public=True)
    campaign.dossiers.create(name="Key", gm_notes=text)
    Notebook.objects.create(campaign=campaign, seat=phones[0].seat, text=text)
    for subject in (campaign, afield.mission, afield.mission.sessions.get(), squad[0]):
        afield.do(write_gm_notes, subject=subject, gm_notes=text)
    afield.do(notes.note, text=text)
    rename(afield, abbot, "Bishop")
    assert passages(gm, afield, "bishop") == ["Ask <mark>Bishop</mark>."] * 8
    assert passages(phones[0], afield, "bishop") == ["Ask <mark>Bishop</mark>."] * 3
    assert hits(gm, afield, "abbot") == []
    assert len(gm.get(afield.url("play:log"), {"q": "bishop"}).context["entries"]) == 1


def test_a_hidden_things_new_name_is_not_found_by_players(afield, campaign, phones):
    stranger = campaign.dossiers.create(name="Stranger")
    campaign.dossiers.create(name="Map", text="Ask [[Stranger]].", is_public=True)
    afield.do(notes.note, text="Ask [[Stranger]].")
    rename(afield, stranger, "Traitor")
    assert hits(phones[0], afield, "traitor") == []
    assert len(hits(phones[0], afield, "stranger")) == 2


def test_players_find_a_mark_by_its_label_and_the_gm_by_its_name_too(gm, afield, campaign, phones):
    text = "Ask [[Traitor|the monk]]."
    campaign.dossiers.create(name="Map", text=text, is_public=True)
    afield.do(notes.note, text=text)
    assert passages(phones[0], afield, "monk") == ["Ask the <mark>monk</mark>."] * 2
    assert hits(phones[0], afield, "traitor") == []
    assert passages(gm, afield, "traitor") == ["Ask [[<mark>Traitor</mark>|the monk]]."] * 2


def test_what_is_undone_is_no_longer_found(gm, afield, squad):
    for slip in (
        lambda: afield.do(notes.note, text="walnut"),
        lambda: afield.do(write_gm_notes, subject=squad[0], gm_notes="walnut"),
        lambda: afield.do(gear.add, gear=Gear("Walnut")),
        lambda: afield.do(missions.edit, mission=afield.mission, title="Cheese", briefing="walnut"),
        lambda: afield.do(deaths.die, character=squad[0], epitaph="walnut"),
    ):
        slip()
        assert hits(gm, afield, "walnut")
        afield.undo()
        assert hits(gm, afield, "walnut") == []


def test_a_shredded_dossier_is_found_again_once_that_is_undone(gm, afield, campaign):
    afield.do(shredding.shred, subject=campaign.dossiers.create(name="Map", text="walnut"))
    assert hits(gm, afield, "walnut") == []
    afield.undo()
    assert titles(gm, afield, "walnut") == ["Map"]


def test_a_name_comes_before_a_text_and_the_inside_of_a_word_last(gm, game, campaign):
    for name, text in [("Gratin", ""), ("Cellar", "Some rats."), ("King of rats", ""), ("Rat", "")]:
        campaign.dossiers.create(name=name, text=text)
    assert titles(gm, game, "rat", "archives") == ["Rat", "King of rats", "Cellar", "Gratin"]


def test_the_shelf_with_a_thing_of_that_name_comes_first(gm, game, campaign):
    npc(campaign, "Ogre", description="He has the walnut.")
    campaign.dossiers.create(name="Walnut")
    assert titles(gm, game, "walnut") == ["Walnut", "Ogre"]


def test_a_passage_is_plain_text(gm, game, campaign):
    campaign.dossiers.create(name="<i>", text="# Title\n\n> The **walnut** <script>x</script>\n\nThe end.")
    page = gm.get(game.url("play:search"), {"q": "walnut"}).text
    assert ">The <mark>walnut</mark> &lt;script&gt;x&lt;/script&gt;</p>" in page
    assert ">&lt;i&gt;</a>" in page


def test_a_word_in_a_links_address_is_shown(gm, game, campaign):
    campaign.dossiers.create(name="Map", text="[Here](https://walnut.example)")
    assert "<mark>walnut</mark>" in passages(gm, game, "walnut")[0]


def test_a_match_far_into_a_text_is_scrolled_to(gm, game, campaign):
    campaign.dossiers.create(name="Map", text="Nothing.\n\n" * 200 + "A half-eaten walnut.")
    assert unquote(hits(gm, game, "walnut")[0].place.url).endswith("/#:~:text=A half-eaten walnut.")


def test_the_log_is_searched_in_the_readers_language(gm, afield, squad):
    afield.kill(squad[0])
    assert passages(gm, afield, "dies", "log") == ["Ana <mark>dies</mark>."]
    assert hits(gm, afield, "meurt", shelf="log") == []
    gm.defaults["HTTP_ACCEPT_LANGUAGE"] = "fr-CA"
    assert passages(gm, afield, "meurt", "log") == ["Ana <mark>meurt</mark>."]
    assert hits(gm, afield, "dies", shelf="log") == []


def test_sqls_wildcards_are_plain_text(gm, afield):
    afield.do(notes.note, text="100 walnuts")
    assert hits(gm, afield, "1%s") == []


@pytest.mark.parametrize("shelf", ["archives", "log"])
def test_a_shelf_shows_a_few_hits_and_then_each_of_them_once(gm, game, campaign, shelf):
    for number in range(PAGE + 2):
        if shelf == "log":
            game.do(notes.note, text=f"walnut {number}")
        else:
            campaign.dossiers.create(name=f"Walnut {number}")
    assert len(hits(gm, game, "walnut")) == FEW
    assert f'?q=walnut&amp;shelf={shelf}"' in gm.get(game.url("play:search"), {"q": "walnut"}).text
    (first,) = gm.get(game.url("play:search"), {"q": "walnut", "shelf": shelf}).context["found"]
    rest = hits(gm, game, "walnut", shelf=shelf, **{"from": first.following})
    assert len(rest) == 2
    assert len({hit.place.url for hit in [*first.hits, *rest]}) == PAGE + 2


def test_a_search_that_is_too_long_says_so_and_is_kept(gm, game):
    page = gm.get(game.url("play:search"), {"q": "w" * 201}).text
    assert "1 character too many" in page
    assert f'value="{"w" * 201}"' in page


def test_more_hits_take_no_more_queries(gm, afield, campaign, squad):
    def queries_after_adding(name):
        give(npc(campaign, name), Gear(name))
        afield.do(showing.show_dossier, dossier=campaign.dossiers.create(name=name))
        afield.do(writing.add, mission=afield.mission, title=name, text=f"[[{name}]]")
        Notebook.objects.create(campaign=campaign, seat=campaign.seats.create(name=name), text=name)
        with CaptureQueriesContext(connection) as queries:
            hits(gm, afield, "walnut")
        return len(queries)

    assert queries_after_adding("Walnut A") == queries_after_adding("Walnut B")
