"""Every route, as everybody, by GET and by POST."""

import re
from collections import defaultdict
from itertools import product

import pytest
from django.core.cache import caches
from django.db import connection, transaction
from django.test import Client
from django.urls import URLResolver, get_resolver, reverse

from campaigns.models import Campaign, User
from core import pdf
from sessions.engine.declaration import MOVES
from sessions.moves import sheets
from story.known import key_of
from tests.api.support import Program, description
from tests.marks import slow
from tests.paper import DOCUMENTS
from tests.support import give, make, move_fields, present
from tetro import play as tetro

OWNER = {"owner"}
GMS = OWNER | {"co-GM"}
THIS_PLAYER = GMS | {"this player"}
MEMBERS = THIS_PLAYER | {"another player"}
ACCOUNTS = GMS | {"another GM"}
TOKENS = {"GM's token", "reading token"}
ANYBODY = MEMBERS | TOKENS | {"screen", "another GM", "stranger", "another campaign's token"}

GM_MOVES = """start-mission draft drop-draft plan drop-plan start-plan stock-bestiary award list-item unlist-item
    edit-mission end-mission open-session close-session rest move-dice resize-pool resize-squad throw
    throw-round deal roll-rest settle cancel no-dice engage improvise put-out end-combat roll-reserve
    copy-npc remove join seat leave health griffes add-listed-item add-typed-item discard-item set-uses
    die epitaph request answer arrive note gm-notes free-roll undo star comment edit-plan put-off-signal"""
PLAYER_MOVES = "declare withdraw pass roll-hand power use hand-item hand-griffes buy sell"

# Who gets through. A link's token is its own right, so anybody who has it does.
EXPECTED = {
    "home": ACCOUNTS,
    "play_tonight": ACCOUNTS,
    "computer": ACCOUNTS,
    **dict.fromkeys(["switch_phones", "switch_tunnel", "phones_stream"], ACCOUNTS),
    "forgotten_password": ANYBODY,
    "new_password": set(),  # without the link from the data folder
    **dict.fromkeys(["login", "logout", "sign_up", "set_language"], ANYBODY),
    **dict.fromkeys(["join", "return_to_seat", "screen", "screen_stream"], ANYBODY),
    **dict.fromkeys(["add_co_gm", "change_co_gm"], OWNER),
    **dict.fromkeys(
        ["campaign", "people", "renew_invitation", "renew_screen", "show_odds", "renew_seat", "remove_seat"], GMS
    ),
    "rename_seat": GMS,
    **dict.fromkeys(["play:files", "play:table", "play:odds", "play:new_npc"], GMS),
    **dict.fromkeys(["play:sheet", "play:loot", "characters:tally"], MEMBERS),
    **dict.fromkeys(["characters:sheet_pdf", "characters:squad_pdf", "characters:blank_pdf"], MEMBERS),
    **dict.fromkeys(
        ["play:phone", "play:stream", "play:new_character", "play:log", "play:jsonl", "play:session"], MEMBERS
    ),
    **dict.fromkeys(["play:edit_character", "play:set_portrait"], THIS_PLAYER),
    **dict.fromkeys(["import_campaign", "account", "invite", "delete_account"], ACCOUNTS),
    **dict.fromkeys(["health", "summons", "summons_stream", "gm_guide", "player_guide", "player_guide_pdf"], ANYBODY),
    **dict.fromkeys(["resign", "set_door", "dismiss_seat"], GMS),
    **dict.fromkeys(["archive", "delete_campaign"], OWNER),
    **dict.fromkeys(["rules", "borrow_rules", "apply_rules", "rules_file", "kit_pdf"], GMS),
    **dict.fromkeys(["kit", "play:booklet", "play:rehearsal"], GMS),
    **dict.fromkeys(["import_characters", "export_characters", "export_campaign"], GMS),
    **dict.fromkeys(["armoury", "characters:portrait", "play:mission", "play:entry", "play:csv", "play:md"], MEMBERS),
    **dict.fromkeys(["import_mission", "export_mission", "ready_missions"], GMS),
    **dict.fromkeys(["draw_mission", "file_drawn_mission"], GMS),
    **dict.fromkeys(["backups", "backup", "download_backup", "download_kept_backup", "import_backup"], OWNER),
    **dict.fromkeys(["restore_backup", "bring_back_campaign", "delete_backup"], OWNER),  # as the first GM
    "restored": ANYBODY,
    "play:missions": MEMBERS,
    **dict.fromkeys(["connections", "revoke_token", "discord", "test_discord", "disconnect_discord"], GMS),
    **dict.fromkeys(["play:chronicle", "play:chronicle_pdf", "play:chronicle_zip"], MEMBERS),
    **dict.fromkeys(["job", "job_file"], frozenset()),  # Only whoever asked: see tests/core/test_jobs.py.
    "play:recap": MEMBERS,
    "play:search": MEMBERS,
    "play:picture": MEMBERS,
    **dict.fromkeys(["play:dossiers", "play:archives", "play:record"], MEMBERS),
    **dict.fromkeys(["play:notebooks", "play:career"], MEMBERS),
    **dict.fromkeys(["play:save_notebook", "play:write-notebook", "play:share-notebook"], MEMBERS - GMS),
    **dict.fromkeys(["play:save_scene", "play:shred_dossier"], GMS),
    **dict.fromkeys(["play:dossier", "play:new_dossier", "play:save_dossier", "play:dossier_picture"], GMS),
    **dict.fromkeys(
        ["play:scenario", "play:new_mission", "play:new_scene", "play:add_document", "play:save_scene"], GMS
    ),
    "screen_picture": ANYBODY,
    **dict.fromkeys(["build", "build_tally", "build_pdf"], ANYBODY),
    **dict.fromkeys(["face", "offered_portrait"], ANYBODY),
    "play:redraw-face": THIS_PLAYER,
    "play:npc_portrait": MEMBERS,
    **dict.fromkeys(["screen_portrait", "pair_screen"], ANYBODY),
    **dict.fromkeys(["issue_screen_code", "show_invitation"], GMS),
    **dict.fromkeys(
        ["play:replay", "play:report", "play:mission_report", "play:numbers", "play:memorial", "play:certificate"],
        MEMBERS,
    ),
    **{
        f"tetro:{name}": ANYBODY
        for name in ["home", "deck", "cards", "load_deck", "game", "log", "stream", "join", "claim"]
    },
    **{f"tetro:{name}": ANYBODY for name in ["leave", "skip", "again", "attack", "roll", "pick", "tell"]},
    **{f"play:{name}": GMS for name in GM_MOVES.split()},
    **{f"play:{name}": THIS_PLAYER for name in PLAYER_MOVES.split()},
}
# Any other move is held to its declaration. Its own test says which player may make it.
UNLISTED = {
    f"play:{name}": MEMBERS if MOVES[name].players else GMS for name in move_fields() if f"play:{name}" not in EXPECTED
}
EXPECTED |= UNLISTED
# Where a player is sent to their own page instead.
REDIRECTED = {"home", "campaign", "play:table"}


def routes(patterns=None, prefix="", parameters=()):
    for pattern in get_resolver().url_patterns if patterns is None else patterns:
        found = (*parameters, *pattern.pattern.converters)
        if isinstance(pattern, URLResolver):
            yield from routes(
                pattern.url_patterns, prefix + (f"{pattern.namespace}:" if pattern.namespace else ""), found
            )
        else:
            yield f"{prefix}{pattern.name}", found


def test_every_route_has_a_stated_expectation():
    assert {name for name, _parameters in routes()} == set(EXPECTED)


@pytest.fixture
def scene(afield, campaign, owner, phones, squad, monkeypatch):
    co_gm, rival = User.objects.create(username="co"), User.objects.create(username="rival")
    campaign.co_gms.add(co_gm)
    elsewhere = Campaign.objects.create(owner=rival, name="Rival")
    clients = {"this player": phones[0], "another player": phones[1], "screen": Client(), "stranger": Client()}
    clients |= {"GM's token": Program(campaign, is_gm=True), "reading token": Program(campaign)}
    clients["another campaign's token"] = Program(elsewhere, is_gm=True)
    for role in (*TOKENS, "another campaign's token"):
        clients[role].handler.enforce_csrf_checks = False
    clients["screen"].get(campaign.screen_path)
    for role, user in {"owner": owner, "co-GM": co_gm, "another GM": rival}.items():
        clients[role] = Client()
        clients[role].force_login(user)
    ana, ladle, seat = squad[0], give(squad[0]), phones[0].seat
    afield.do(sheets.set_portrait, character=ana, jpeg=b"jpeg")
    afield.kill(squad[3])
    picture = campaign.pictures.create(jpeg=b"jpeg", digest="a" * 32, width=1, height=1)
    campaign.dossiers.create(name="Map", picture=picture, is_public=True)
    afield.throw(call=True)
    troll = tetro.start(device="x", recovery="none", gentle=False)
    for printer in pdf.PRINTERS:  # Only to save time.
        monkeypatch.setattr(printer, "render", lambda *_: pdf.Printed(b"%PDF", defaultdict(int)))

    offered = make(campaign, "Eve", status="reserve", is_offered=True, portrait=campaign.portraits.get())
    tokens = {
        **dict.fromkeys(["join", "offered_portrait"], campaign.invitation_token),
        "return_to_seat": seat.return_token,
    }
    ids = {
        "export_mission": afield.mission.pk,
        "change_co_gm": co_gm.pk,
        "offered_portrait": offered.pk,
        **dict.fromkeys(["play:dossier", "play:dossier_picture"], campaign.dossiers.first().pk),
        **dict.fromkeys(["play:scenario", "play:new_scene", "play:add_document"], afield.mission.pk),
        "play:certificate": squad[3].pk,
        **dict.fromkeys(["renew_seat", "remove_seat", "dismiss_seat", "rename_seat"], seat.pk),
        **dict.fromkeys(["play:session", "play:replay", "play:recap"], afield.mission.sessions.get().pk),
        **dict.fromkeys(["play:mission", "play:mission_report"], afield.mission.pk),
        "play:booklet": afield.mission.pk,
        "play:rehearsal": afield.mission.pk,
    }

    def url(name, parameters):
        token = troll.token if name.startswith("tetro:") else tokens.get(name, campaign.screen_token)
        values = {"sequence": 1, "slug": campaign.slug, "token": token, "pk": ids.get(name, ana.pk)}
        values |= {
            "digest": picture.digest,
            "drawing": "imp-1",
            "backup": "none",
            "key": key_of(campaign.dossiers.first()),
        }
        return reverse(name, kwargs={parameter: values[parameter] for parameter in parameters})

    data = {"action": afield.action.pk, "step": 1, "character": ana.pk, "holder": ana.token, "item": ladle.pk}
    return (
        clients,
        url,
        data | {"giver": ana.pk, "to": squad[1].pk, "amount": 1, "carrier": ana.pk, "gear": "Bent fork"},
    )


def is_turned_away(name, response):
    if name == "play:stream":
        return not response.streaming and response.content.startswith(b"event: bye")
    sent_to = response.get("Location", "")
    return (
        response.status_code in (403, 404) or "?next=" in sent_to or (name in REDIRECTED and sent_to.endswith("/play/"))
    )


QUICK_ROLES = {"owner", "this player", "another GM", "stranger", "reading token"}


@pytest.mark.any_database
@pytest.mark.parametrize("role", [*sorted(QUICK_ROLES), *map(slow, sorted(ANYBODY - QUICK_ROLES))])
def test_each_route_lets_through_exactly_those_it_should(scene, role):
    clients, url, data = scene
    client = clients[role]
    wrong, before, statements = [], present(), []

    def record(execute, sql, *rest):
        statements.append(sql)
        return execute(sql, *rest)

    def has_changed():  # Reading every table again takes longer than the request.
        return any(not re.match("SELECT|SAVEPOINT|RELEASE|ROLLBACK", sql) for sql in statements) and present() != before

    for name, parameters in routes():
        if UNLISTED.get(name) == MEMBERS and role.endswith("player"):
            continue
        codes = []
        caches["limits"].clear()
        for method in ("get", "post"):
            cookies = {key: morsel.value for key, morsel in client.cookies.items()}
            statements.clear()
            with transaction.atomic(), connection.execute_wrapper(record):
                response = getattr(client, method)(url(name, parameters), data if method == "post" else None)
                if (role not in EXPECTED[name] or method == "get") and has_changed():
                    wrong.append((name, role, method, "changed something"))
                transaction.set_rollback(True)
            client.cookies.load(cookies)
            codes.append(response.status_code)
            if response.status_code != 405 and is_turned_away(name, response) == (role in EXPECTED[name]):
                wrong.append((name, role, method, response.status_code))
        assert codes != [405, 405], name
    assert wrong == []


@pytest.mark.any_database
def test_each_route_of_the_api_lets_through_exactly_those_it_should(scene, campaign, squad):
    clients, _url, _data = scene
    through = defaultdict(set)
    for path, methods in description()["paths"].items():
        address = path.format(slug=campaign.slug, id=squad[0].pk, digest="a" * 32)
        for method, (role, client) in product(methods, clients.items()):
            # With a body that no move takes.
            response = client.generic(method, address, '{"x": 1}', "application/json")
            if response.status_code not in (401, 403, 404):
                through[method, path].add(role)
        assert through[method, path] == (TOKENS if method == "get" else {"GM's token"}), path


@pytest.mark.any_database
def test_a_document_as_a_page_lets_through_the_same_people_as_its_pdf(scene):
    clients, url, _data = scene
    wrong = [
        (name, role)
        for name, parameters in routes()
        if name in DOCUMENTS
        for role in ("stranger", "another player")
        if is_turned_away(name, clients[role].get(url(name, parameters), {"html": ""})) == (role in EXPECTED[name])
    ]
    assert wrong == []


def test_pages_allow_no_inline_or_foreign_script(gm, afield):
    response = gm.get(afield.url("play:table"))
    assert "default-src 'self'" in response["Content-Security-Policy"]
    assert "unsafe" not in response["Content-Security-Policy"]
    assert not re.search(r"<script(?![^>]* src=\"/static/)", response.text)


def test_every_form_needs_the_csrf_token(owner, afield):
    client = Client(enforce_csrf_checks=True)
    client.force_login(owner)
    assert client.post(afield.url("play:note"), {"text": "Hi"}).status_code == 403
    token = re.search(r'csrfmiddlewaretoken" value="(\w+)', client.get(afield.url("play:table")).text)[1]
    assert client.post(afield.url("play:note"), {"text": "Hi", "csrfmiddlewaretoken": token}).status_code == 303
