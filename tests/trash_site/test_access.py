"""Every route, as everybody, by GET and by POST."""

import re

import pytest
from django.db import transaction
from django.test import Client
from django.urls import URLResolver, get_resolver, reverse

from campaigns.models import Campaign, User
from sessions.permissions import PLAYER_MOVES
from sessions.views.moves import MOVES
from tests.support import give, present

OWNER = {"owner"}
GMS = OWNER | {"co-GM"}
THIS_PLAYER = GMS | {"this player"}
MEMBERS = THIS_PLAYER | {"another player"}
ACCOUNTS = GMS | {"another GM"}
ANYBODY = MEMBERS | {"screen", "another GM", "stranger"}

# Who gets through. A link's token is its own right, so anybody who has it does.
EXPECTED = {
    "home": ACCOUNTS,
    **dict.fromkeys(["login", "logout", "sign_up", "set_language"], ANYBODY),
    **dict.fromkeys(["join", "return_to_seat", "screen", "screen_stream"], ANYBODY),
    **dict.fromkeys(["add_co_gm", "change_co_gm"], OWNER),
    **dict.fromkeys(
        ["campaign", "people", "renew_invitation", "renew_screen", "show_odds", "renew_seat", "remove_seat"], GMS
    ),
    **dict.fromkeys(["characters:files", "play:table", "play:odds", "play:new_npc"], GMS),
    **dict.fromkeys(["characters:sheet", "characters:loot", "characters:tally"], MEMBERS),
    **dict.fromkeys(["characters:sheet_pdf", "characters:squad_pdf", "characters:blank_pdf"], MEMBERS),
    **dict.fromkeys(
        ["play:phone", "play:stream", "play:new_character", "play:log", "play:jsonl", "play:session"], MEMBERS
    ),
    "play:edit_character": THIS_PLAYER,
    **{f"play:{name}": GMS for name in MOVES},
    **{
        f"play:{name}": THIS_PLAYER
        for name in ["declare", "withdraw", "roll-hand", "power", "use", "hand-item", "hand-griffes"]
    },
}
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
    assert {f"play:{name}" for name in PLAYER_MOVES} == {
        f"play:{name}" for name in MOVES if EXPECTED[f"play:{name}"] != GMS
    }


@pytest.fixture
def scene(afield, campaign, owner, phones, squad):
    co_gm, rival = User.objects.create(username="co"), User.objects.create(username="rival")
    campaign.co_gms.add(co_gm)
    Campaign.objects.create(owner=rival, name="Rival")
    clients = {"this player": phones[0], "another player": phones[1], "screen": Client(), "stranger": Client()}
    clients["screen"].get(campaign.screen_path)
    for role, user in {"owner": owner, "co-GM": co_gm, "another GM": rival}.items():
        clients[role] = Client()
        clients[role].force_login(user)
    ana, ladle, seat = squad[0], give(squad[0]), phones[0].seat
    afield.throw(call=True)

    def url(name, parameters):
        tokens = {"join": campaign.invitation_token, "return_to_seat": seat.return_token}
        ids = {
            "change_co_gm": co_gm.pk,
            "renew_seat": seat.pk,
            "remove_seat": seat.pk,
            "play:session": afield.mission.sessions.get().pk,
        }
        values = {"slug": campaign.slug, "token": tokens.get(name, campaign.screen_token), "pk": ids.get(name, ana.pk)}
        return reverse(name, kwargs={parameter: values[parameter] for parameter in parameters})

    data = {"action": afield.action.pk, "step": 1, "character": ana.pk, "holder": ana.token, "item": ladle.pk}
    return clients, url, data | {"giver": ana.pk, "to": squad[1].pk, "amount": 1}


def is_turned_away(name, response):
    if name == "play:stream":
        return not response.streaming and response.content.startswith(b"event: bye")
    sent_to = response.get("Location", "")
    return (
        response.status_code in (403, 404) or "?next=" in sent_to or (name in REDIRECTED and sent_to.endswith("/play/"))
    )


def test_each_route_lets_through_exactly_those_it_should(scene):
    clients, url, data = scene
    wrong, before = [], present()
    for name, parameters in routes():
        for role, client in clients.items():
            codes = []
            for method in ("get", "post"):
                cookies = {key: morsel.value for key, morsel in client.cookies.items()}
                with transaction.atomic():
                    response = getattr(client, method)(url(name, parameters), data if method == "post" else None)
                    if (role not in EXPECTED[name] or method == "get") and present() != before:
                        wrong.append((name, role, method, "changed something"))
                    transaction.set_rollback(True)
                client.cookies.load(cookies)
                codes.append(response.status_code)
                if response.status_code != 405 and is_turned_away(name, response) == (role in EXPECTED[name]):
                    wrong.append((name, role, method, response.status_code))
            assert codes != [405, 405]
    assert wrong == []


def test_every_form_needs_the_csrf_token(owner, afield):
    client = Client(enforce_csrf_checks=True)
    client.force_login(owner)
    assert client.post(afield.url("play:note"), {"text": "Hi"}).status_code == 403
    token = re.search(r'csrfmiddlewaretoken" value="(\w+)', client.get(afield.url("play:table")).text)[1]
    assert client.post(afield.url("play:note"), {"text": "Hi", "csrfmiddlewaretoken": token}).status_code == 303
