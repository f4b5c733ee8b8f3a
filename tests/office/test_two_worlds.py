"""One evening is played twice, with different secrets. Whoever is no GM must get the same bytes from both.

A figure is too short to search for, and this also catches what is only derived from one: a gauge, an order, a count.
"""

import re
from collections import defaultdict
from dataclasses import dataclass, replace
from random import Random

import pytest
from django.core.cache import caches
from django.db import transaction
from django.test import Client
from django.urls import reverse
from django.utils import timezone

from api.models import Subject
from campaigns.access import Role, Viewer
from campaigns.models import Campaign
from campaigns.powers import Effect, Gear, Power, Reach
from characters.models import Item
from core import pdf
from sessions.engine.declaration import MOVES, execute
from sessions.models import Mission
from sessions.moves import combat, deaths, gear, griffes, health, missions, notes, npcs, preparation, sheets, uses
from sessions.moves.undo import undo
from story.models import Dossier
from story.models.dossier import new_reference
from story.moves import clocks, dossiers, scenes, showing, shredding, threads, whispers, writing
from story.moves.notes import write_gm_notes
from table.live import Page, Wanted
from tests.api.discord_stand_in import Discord
from tests.api.discord_turns import connect, deliver
from tests.api.support import Program
from tests.paper import DOCUMENTS
from tests.support import AVERAGE, BRUTE, JPEG, give, make, move_fields, scores, text_of
from tests.table.listening import as_gm, as_screen, as_seat, pushed
from tests.trash_site.test_access import EXPECTED, routes

# On PostgreSQL, the second evening would get other ids.
pytestmark = pytest.mark.any_database


@dataclass(frozen=True)
class Secrets:
    word: str
    score: int
    damage: int
    uses: int
    griffes: int
    face: int
    build: str
    # How many of each thing that is drafted outside the log, and never shown.
    drafted: int


WORLDS = Secrets("Aardvark", 23, 3, 7, 731, 1, AVERAGE, 1), Secrets("Zucchini", 29, 17, 9, 842, 6, BRUTE, 3)
SEARCHES = ["aardvark", "22/25", "731", "23", "ogre", "a"]
# Those of the pictures: one for everybody, one for the confidant, one shown by mistake, and one never shown.
DIGESTS = ["map", *(f"{kind}-{secret.word}" for secret in WORLDS for kind in ("clue", "slip", "hidden"))]
# A dossier's reference is drawn by lot, so it is fixed here for those whose addresses are tried.
REFERENCES = {"map": "a" * 12, "clue": "b" * 12, "slip": "c" * 12}


def story(game, confidant, secret):
    """What stays hidden is written first, so that the ids and the ranks of what is shown differ too."""
    campaign, mission, word = game.campaign, game.mission, secret.word

    def dossier(name, digest, text=word):
        picture = campaign.pictures.create(jpeg=JPEG + digest.encode(), digest=digest, width=8, height=8)
        reference = REFERENCES.get(digest.split("-")[0], new_reference())
        return campaign.dossiers.create(name=name, text=text, gm_notes=word, picture=picture, reference=reference)

    for number in range(secret.drafted):
        game.do(writing.add, mission=mission, title=f"{word} {number}", text=f"> {word}\n\n[[Cunning {secret.score}]]")
        dossier(f"{word} {number}", f"hidden-{word}")
        mission.clocks.create(name=f"{word} {number}", segments=secret.uses)
    text = f"> The moon\n\n{word} [[Map]] [[Midnight]] [[{word} 0]] [[Ogre]] [[{word} crown]] [[Strength, Easy]]"
    game.do(writing.add, mission=mission, title=word, text=text)
    # In a table, a mark's bar could be taken for a cell's edge, which would leave the name in sight.
    directions = f"North of the [[Crypt]]\n\n| Who | When |\n| - | - |\n| [[{word} 0|a cook]] | Noon |"
    known, slip = dossier("Map", "map", text=directions), dossier(word, f"slip-{word}")
    midnight, ticking = mission.clocks.create(name="Midnight"), mission.clocks.first()
    spy = make(campaign, f"{word} spy", is_npc=True, status="reserve")
    game.do(sheets.set_portrait, character=spy, jpeg=JPEG + word.encode())

    game.do(scenes.go_to, scene=mission.scenes.first())
    game.do(notes.star, entry=game.do(scenes.go_to, scene=mission.scenes.last()))
    game.do(showing.show_passage, text="The moon")
    game.do(showing.show_dossier, dossier=known)
    game.do(clocks.reveal, clock=midnight)
    game.do(clocks.advance, clock=midnight)
    game.do(clocks.advance, clock=ticking, by=secret.face)
    for mistake in (
        lambda: game.do(scenes.go_to, scene=mission.scenes.first()),
        lambda: game.do(showing.show_passage, text=word),
        lambda: game.do(showing.show_dossier, dossier=slip),
        lambda: game.do(showing.show_npc, npc=spy),
        lambda: game.do(clocks.reveal, clock=ticking),
        lambda: game.do(shredding.shred, subject=slip),
    ):
        game.do(undo, entry=mistake())
    # In one world a name is a hidden thread, since renamed and closed. In the other it is nothing.
    game.do(notes.note, text=f"[[Map]], [[Crypt]] and [[{word} 0|a rumour]]")
    crypt = campaign.dossiers.create(name="Crypt" if secret.drafted > 1 else "Cellar", kind="thread", text="[[Map]]")
    game.do(dossiers.edit, dossier=crypt, name=f"{word} crypt", text="[[Map]]", gm_notes="[[Ogre]]")
    game.do(threads.close, thread=crypt)
    if confidant:
        game.do(showing.show_npc, npc=spy, seats=[confidant])
        game.do(notes.star, entry=game.do(showing.show_passage, text=word, seats=[confidant]))
        game.do(showing.show_dossier, dossier=dossier(f"{word} clue", f"clue-{word}"), seats=[confidant])
        game.do(whispers.whisper, text=word, seat=confidant)
        execute(Viewer(campaign, Role.PLAYER, confidant), "whisper", {"text": word})
        execute(Viewer(campaign, Role.PLAYER, confidant), "write-notebook", {"text": word})


def evening(game, squad, confidant, secret):
    """Stops at each moment that is worth a look."""
    (ana, bob, cid, _dot), word = squad, secret.word

    def magic(name):
        return Gear(name, 1, secret.griffes, Power(name, Effect.ADD, 2, Reach.OWN, secret.uses))

    game.recruit(to_squad=False, name=f"{word} spare", family="imp", **scores(secret.build))
    game.create_npc(name="Ogre", description=word, **dict.fromkeys(scores(), secret.score))
    ogre = game.campaign.characters.get(name="Ogre")
    for thing, carrier in [("Club", ogre), (f"{word} ring", ogre), (f"{word} crown", None)]:
        game.do(gear.add, gear=magic(thing), carrier=carrier)
    club, ring, crown = Item.objects.all()
    game.do(griffes.adjust, character=ogre, amount=secret.griffes)
    game.do(preparation.draft, title=word, objective=word, briefing=word)
    game.do(preparation.plan, mission=game.mission, name=word, npcs=[ogre], numbers=[secret.uses])
    for subject in (game.campaign, game.mission, game.mission.sessions.get(), ana):
        game.do(write_gm_notes, subject=subject, gm_notes=word)
    game.do(notes.star, entry=game.do(notes.note, text=word, secret=True))
    game.do(notes.free_roll, faces=[secret.face], description=word, secret=True)
    game.do(notes.comment, entry=game.roll(ana, faces="345"), text=word, secret=True)
    if confidant:
        game.do(lambda move: move.log(notes.Note(text=word), secret=True, seat_ids=[confidant.pk]))
    for slip in (
        lambda: game.do(notes.note, text=word),
        lambda: game.do(notes.comment, entry=game.roll(bob, faces="345"), text=word),
        lambda: game.do(notes.free_roll, faces=[3], description=word),
        lambda: game.roll(ana, faces="345", description=word),
        lambda: game.do(deaths.die, character=cid, cause=word, epitaph=word),
        lambda: game.do(missions.edit, mission=game.mission, title="Cheese", objective=word, briefing=word),
        lambda: game.do(gear.reveal, item=crown),
    ):
        game.do(undo, entry=slip())
    starred = game.do(notes.note, text=word)
    game.do(notes.star, entry=starred)
    game.do(undo, entry=starred)
    story(game, confidant, secret)
    yield "a scene"
    game.do(npcs.send_in, npcs=[ogre], numbers=[1])
    game.do(uses.use, holder=ring)
    for item in (club, crown):
        game.do(uses.set_uses, holder=item, uses=secret.uses - 2)
    game.do(health.adjust, character=ogre, track="physical", points=-secret.damage)
    game.do(undo, entry=game.do(health.adjust, character=ogre, track="physical", points=secret.face))
    game.round(ana, call=True)
    yield "a call"
    game.cancel()
    game.round(ana, bob, faces="345345", npc_faces="3456", source=Random(1))
    game.play(club)
    yield "dice on the table"
    game.settle()
    game.do(health.adjust, character=ogre, track="physical", points=-secret.face)
    yield "damage"
    game.do(combat.put_out, npc=ogre)
    game.kill(cid)
    game.do(missions.close_session)
    yield "adjourned"
    game.do(missions.end, outcome="success")
    yield "the Realms"


def addresses(game, *, members_only):
    """Each page of the campaign, with each id that it could take and each option that asks for more."""
    campaign = game.campaign
    characters = campaign.characters.exclude(name__in=["Bob", "Dot"])
    ids = dict.fromkeys(["play:session", "play:replay", "play:recap"], game.mission.sessions.all())
    ids |= dict.fromkeys(
        ["play:mission", "play:mission_report", "play:scenario", "play:booklet"], Mission.objects.all()
    )
    ids["play:dossier"] = [Dossier(pk=pk) for pk in range(1, 7)]
    posts_only = {f"play:{name}" for name in move_fields()} | {"play:stream"}
    for name, parameters in routes():
        if members_only and "this player" not in EXPECTED[name]:
            continue
        if "slug" in parameters and "sequence" not in parameters and name not in posts_only:
            rows = [[row.pk] for row in ids.get(name, characters)] if "pk" in parameters else [[]]
            if "digest" in parameters:
                rows = [[digest] for digest in DIGESTS]
            if name == "play:record":
                rows = [[f"dossier-{one}"] for one in REFERENCES.values()] + [[f"npc-{one.pk}"] for one in characters]
            yield from ((game.url(name, *row), {"reserve": 1, "gm": 1, "titles": 1, "step": 999}) for row in rows)
            if name in DOCUMENTS:
                yield from (
                    (game.url(name, *row), {"reserve": 1, "gm": 1, "titles": 1, "html": "page"}) for row in rows
                )
    yield game.url("play:entry", campaign.entries.filter(secret=True).last().sequence), {}
    for name in ("play:log", "play:jsonl", "play:search"):
        yield from ((game.url(name), {"q": words}) for words in SEARCHES)
    yield game.url("play:log"), {"scene": 3}
    yield "/summons/", {}


def screen_addresses(campaign):
    token = campaign.screen_token
    yield campaign.screen_path, {}
    yield from ((reverse("screen_picture", args=[token, digest]), {}) for digest in DIGESTS)
    yield from ((reverse("screen_portrait", args=[token, one.pk]), {}) for one in campaign.characters.all())


def steady(response):
    """Without what changes from one request to the next."""
    text = re.sub(r'(name="(csrfmiddlewaretoken|key)" value|data-version)="\w+"', "", text_of(response))
    return f"{response.status_code} {response.get('Location')} {text}"


@dataclass
class Onlooker:
    client: Client
    ticket: object = None
    query: dict | None = None
    # The screen has only its own addresses.
    is_screen: bool = False

    def look(self, game, *, at_every_page):
        caches["limits"].clear()
        # The GM's own pages are no part of a preview, but the way out of it.
        pages = addresses(game, members_only=bool(self.query)) if at_every_page else []
        seen = {
            f"{url} {query.get('q') or query.get('scene') or query.get('html')}": steady(
                self.client.get(url, query | (self.query or {}))
            )
            for url, query in (screen_addresses(game.campaign) if self.is_screen else pages)
        }
        open_sheets = [{"page": Page.SHEET, "character": one.pk} for one in game.campaign.characters.all()]
        wanted = [*({"page": page} for page in Page), *open_sheets] if self.ticket else []
        streams = pushed(*(self.ticket(**one) for one in wanted)) if wanted else {}
        return seen | {str(ticket.wanted): html for ticket, html in streams.items()}


class ReadingProgram(Onlooker):
    def look(self, game, *, at_every_page):
        answers = self.client.everything(game.campaign) | {one: self.client.ask(f"pictures/{one}") for one in DIGESTS}
        return {address: steady(response) for address, response in answers.items()}


@pytest.fixture
def onlookers(gm, afield, campaign, phones, monkeypatch):
    now = timezone.now()
    monkeypatch.setattr(timezone, "now", lambda: now)
    # A PDF is compared by the HTML that it is made from, which is quicker and holds at least as much.
    for printer in pdf.PRINTERS:
        monkeypatch.setattr(printer, "render", lambda html, *_: pdf.Printed(html.encode(), defaultdict(int)))
    Campaign.objects.update(players_see_odds=True)
    ana, bob, gone = phones[0].seat, phones[1].seat, Client()
    gone.post(campaign.invitation_path, {"name": "Gone"})
    removed = campaign.seats.last()
    removed.remove()

    def seat(which):
        return lambda **wanted: as_seat(which, **wanted)

    def screen(**wanted):
        return replace(as_screen(campaign), wanted=Wanted(**wanted))

    def preview(**wanted):
        return as_gm(gm, campaign, seat=ana.pk, is_preview=True, **wanted)

    return {
        "GM": Onlooker(gm, lambda **wanted: as_gm(gm, campaign, **wanted)),
        "this player": Onlooker(phones[0], seat(ana)),
        "another player": Onlooker(phones[1], seat(bob)),
        "previewing GM": Onlooker(gm, preview, {"as": ana.pk}),
        "screen": Onlooker(Client(), screen, is_screen=True),
        "removed player": Onlooker(gone, seat(removed)),
        "stranger": Onlooker(Client()),
        "token": ReadingProgram(Program(campaign)),
    }


def both_worlds(game, squad, onlooker, confidant, every_page_at):
    for secrets in WORLDS:
        with transaction.atomic():
            yield {
                (moment, road): text
                for moment in evening(game, squad, confidant, secrets)
                for road, text in onlooker.look(game, at_every_page=moment in every_page_at).items()
            }
            transaction.set_rollback(True)


def differing(first, second):
    return sorted(road for road in first.keys() | second.keys() if first.get(road) != second.get(road))


MOMENTS = ["a scene", "a call", "dice on the table", "damage", "adjourned", "the Realms"]
# Everybody's live pages are compared at every moment. Asking for all the other pages is what takes time, so only one
# player does that at every moment, counting the quick case. The same views answer the others, who ask less often.
EVERY_PAGE_AT = {
    "this player": [moment for moment in MOMENTS if moment != "adjourned"],
    "another player": ["a call", "the Realms"],
    "previewing GM": ["dice on the table", "adjourned"],
    "screen": MOMENTS,
    "removed player": ["damage"],
    "stranger": ["damage"],
}


@pytest.mark.parametrize(
    ("role", "every_page_at"),
    [
        pytest.param("this player", ["adjourned"], id="quick"),
        *(pytest.param(role, moments, id=role, marks=pytest.mark.slow) for role, moments in EVERY_PAGE_AT.items()),
    ],
)
def test_no_secret_makes_any_difference_to(afield, squad, phones, onlookers, role, every_page_at):
    confidant = phones[0 if role == "another player" else 1].seat
    first, second = both_worlds(afield, squad, onlookers[role], confidant, every_page_at)
    assert differing(first, second) == []
    assert any("Ogre takes a hit." in text for text in first.values()) == (role not in ("removed player", "stranger"))
    assert any("The moon" in text for text in first.values()) == (role not in ("removed player", "stranger"))


@pytest.mark.slow
def test_no_secret_makes_any_difference_to_a_reading_token(afield, squad, phones, onlookers):
    first, second = both_worlds(afield, squad, onlookers["token"], phones[1].seat, MOMENTS)
    assert differing(first, second) == []
    assert "The moon" in first["damage", "log"]
    assert "Ogre" in first["damage", "table"]


@pytest.mark.slow
def test_no_secret_makes_any_difference_to_discord(afield, squad, phones):
    worlds = []
    for secrets in WORLDS:
        with transaction.atomic(), Discord() as discord:
            connect(afield.campaign, discord, Subject.values)
            for _moment in evening(afield, squad, phones[1].seat, secrets):
                deliver()
            worlds.append([(one.method, one.path, one.payload, one.files) for one in discord.requests])
            transaction.set_rollback(True)
    assert worlds[0] == worlds[1]
    for words in ("The moon", "North of the Crypt", "Ogre takes a hit.", "Where things stand", "files[0]"):
        assert words in str(worlds[0])


@pytest.mark.slow
def test_the_secrets_do_make_a_difference_to_the_gm(afield, squad, onlookers):
    first, second = both_worlds(afield, squad, onlookers["GM"], None, ["damage"])
    roads = " ".join(road for _moment, road in differing(first, second))
    assert "report.pdf page" in roads
    for road in ("log.jsonl None", "log/ 22/25", "log/ aardvark", "loot/", "report.pdf", "Page.GM:", "Page.SHEET"):
        assert road in roads
    for road in (
        "booklet.pdf",
        "kit.pdf",
        "chronicle.pdf",
        "chronicle.zip",
        "scenario/",
        "dossiers/ ",
        "dossiers/1/",
        "pictures/hidden-",
        "portrait.jpg",
    ):
        assert road in roads


@pytest.mark.slow
def test_what_is_confided_does_make_a_difference_to_the_confidant(afield, squad, phones, onlookers):
    first, second = both_worlds(afield, squad, onlookers["this player"], phones[0].seat, ["a scene"])
    roads = " ".join(road for _moment, road in differing(first, second))
    for road in ("log/ None", "dossiers/ ", "pictures/clue-", "portrait.jpg", "Page.PHONE:"):
        assert road in roads
    assert not re.search("pictures/(hidden|slip)|report.pdf|chronicle", roads)


@pytest.mark.parametrize("move", [name for name in move_fields() if MOVES[name].players])
def test_a_secret_row_is_refused_just_as_one_that_does_not_exist(afield, squad, phones, move):
    guard, _other = afield.guards()
    afield.do(gear.add, gear=Gear("Crown"))
    afield.throw(call=True)
    spare, sword = make(afield.campaign, status="reserve"), give(guard)

    def refusal(character, item):
        rows = dict.fromkeys(["character", "carrier", "to"], character) | {"item": item, "giver": squad[0].pk}
        rest = {"action": afield.action.pk, "step": afield.action.step, "amount": 1, "gear": "Bent fork"}
        return steady(phones[0].post(afield.url(f"play:{move}"), rows | rest | {"holder": f"item-{item}"}))

    for character, item in [(guard.pk, sword.pk), (spare.pk, Item.objects.get(name="Crown").pk)]:
        assert refusal(character, item) == refusal(9999, 9999)
