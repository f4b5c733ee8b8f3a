"""The demo marks every GM-only text. No player may get the mark, by any road. For figures, see test_two_worlds."""

import re

import pytest
from django.test import Client

from api.models import Subject, Webhook
from campaigns.models import Campaign
from office import demo
from sessions.models import Entry, Mission, Session
from sessions.moves import combat, missions, notes, preparation
from story.known import key_of
from story.moves import showing, whispers
from table.live import Page
from tests.api.discord_stand_in import TOKEN
from tests.api.discord_turns import connect, deliver
from tests.api.support import Program
from tests.support import JPEG, Game, give, magic, text_of
from tests.table.listening import as_screen, as_seat, pushed
from tests.trash_site.test_access import routes

MARK = "CONFIDENTIEL"


@pytest.fixture
def game(db):
    demo.install(seed=1, rolls=0)
    return Game(Campaign.objects.get())


def everything_seen_by(client, game):
    """Each route of the campaign, with each id that it could take."""
    ids = dict.fromkeys(["play:session", "play:replay", "play:recap"], Session.objects.order_by("-pk")[:2])
    ids |= dict.fromkeys(
        ["play:mission", "play:mission_report", "play:scenario", "play:booklet"], Mission.objects.order_by("-pk")[:2]
    )
    ids["play:dossier"] = game.campaign.dossiers.all()
    ids["play:certificate"] = game.campaign.characters.filter(status="dead", is_npc=False)[:1]
    seen, npcs = {}, game.campaign.characters.filter(is_npc=True, in_bestiary=False)
    for name, parameters in routes():
        if "slug" in parameters and name != "play:stream":
            rows = ids.get(name, game.campaign.characters.exclude(status="dead")) if "pk" in parameters else [None]
            if "sequence" in parameters:
                rows = [Entry(pk=one.sequence) for one in Entry.objects.filter(secret=True).reverse()[:3]]
            arguments = [[row.pk] if row else [] for row in rows]
            if "digest" in parameters:
                arguments = game.campaign.pictures.values_list("digest")
            if name == "play:record":
                arguments = [[key_of(row)] for row in (*ids["play:dossier"], *npcs)]
            for url in (game.url(name, *values) for values in arguments):
                seen[url] = text_of(client.get(url, {"reserve": 1}))
    return seen


@pytest.mark.slow
def test_the_gm_sees_a_secret_of_each_kind(game):
    gm = Client()
    gm.force_login(game.campaign.owner)
    seen = everything_seen_by(gm, game)
    pages = [
        game.url(name)
        for name in ("campaign", "play:table", "play:log", "play:jsonl", "play:files", "characters:squad_pdf")
    ]
    pages += [game.url(name, game.mission.pk) for name in ("play:scenario", "play:booklet", "play:mission")]
    pages += [game.url("play:dossier", one.pk) for one in game.campaign.dossiers.filter(confided_to="")]
    pages += [
        game.mission.sessions.get().get_absolute_url(),
        game.campaign.characters.filter(is_npc=False).exclude(gm_notes="").get().get_absolute_url(),
    ]
    assert [url for url in pages if MARK not in seen[url]] == []
    assert {entry.kind for entry in Entry.objects.all() if MARK in str(entry.facts)} == {
        "prepared",
        "note",
        "free_roll",
        "planned",
        "gm_notes",
        "item_added",
        "scene",
        "clock",
    }
    assert MARK not in gm.get(game.url("play:phone"), {"seat": game.campaign.seats.first().pk}).text


@pytest.mark.slow
def test_no_secret_reaches_a_player_the_screen_or_discord(game, discord):
    campaign, phone = game.campaign, Client()
    connect(campaign, discord, Subject.values)
    Webhook.objects.update(cursor=0)  # As if it had been there from the first day.
    seat = campaign.characters.filter(is_npc=False).exclude(gm_notes="").get().seat
    phone.post(seat.return_path)
    seat.refresh_from_db()
    game.do(preparation.draft, title=MARK, briefing=MARK)
    game.do(notes.comment, entry=Entry.objects.filter(kind="roll").last(), text=MARK, secret=True)
    for starred in (Entry.objects.filter(kind="roll").last(), Entry.objects.filter(kind="note").last()):
        game.do(notes.star, entry=starred)
    game.do(notes.note, text=MARK, secret=True)
    game.undo()  # An undone secret, and the entry that says so, stay secret.
    other = campaign.seats.exclude(pk=seat.pk).first()
    picture = campaign.pictures.create(jpeg=JPEG + MARK.encode(), digest=MARK, width=8, height=8)
    game.do(showing.show_dossier, dossier=campaign.dossiers.create(name=MARK, picture=picture), seats=[other])
    game.do(notes.star, entry=game.do(showing.show_passage, text=MARK, seats=[other]))
    game.do(whispers.whisper, text=MARK, seat=other)
    campaign.notebooks.update_or_create(seat=other, defaults={"text": MARK, "is_shared": False})
    campaign.notebooks.create(seat=campaign.seats.create(name="Gone", is_removed=True), text=MARK, is_shared=True)
    guard, _other = game.guards()
    give(guard, magic(name=MARK))
    guard.description = MARK
    guard.save()
    for step in (
        lambda: game.round(call=True),
        lambda: (game.undo(), game.do(combat.put_out, npc=guard), game.do(missions.close_session)),
    ):
        step()
        seen = everything_seen_by(phone, game) | {"screen": Client().get(campaign.screen_path).text}
        seen |= {address: answer.text for address, answer in Program(campaign).everything(campaign).items()}
        seen["log"] = Program(campaign).ask("log", limit=1000).text
        deliver()
        seen["Discord"] = str(discord.requests).replace(TOKEN, "")
        sheets = [as_seat(seat, Page.SHEET, character=one.pk) for one in campaign.characters.all()]
        tickets = [as_seat(seat), as_seat(seat, Page.SUMMONS_AWAY), as_screen(campaign)]
        streams = pushed(*tickets, *sheets)
        assert set(tickets) < set(streams)
        tokens = [TOKEN, campaign.invitation_token, *campaign.seats.values_list("return_token", flat=True)]
        assert [where for where, text in (seen | streams).items() if re.search("|".join([MARK, *tokens]), text)] == []
    assert {"✅", "💀", "📝", "📖"} <= set(seen["Discord"])


def test_a_refusal_names_no_secret(game):
    phone = Client()
    phone.post(game.campaign.seats.first().return_path)
    for secret in game.campaign.characters.filter(status="reserve"):
        for move in ("use", "hand-griffes", "declare"):
            data = {"holder": secret.token, "giver": secret.pk, "to": secret.pk, "character": secret.pk, "amount": 1}
            response = phone.post(game.url(f"play:{move}"), data)
            assert (response.status_code, MARK in response.text) == (422, False)
