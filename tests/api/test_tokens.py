import logging
import re
import time

import pytest
from django.core.management import call_command
from django.test import Client

from api.models import Token, token
from campaigns.models import Campaign, User
from core.logs import WithoutTokens
from tests.api.support import Program, code_of
from transfer import campaign_file

SECRET = r"trash_[\w-]{43}"


def table_with(secret):
    return Client().get("/api/v1/campaigns/thursdays/table", headers={"Authorization": f"Bearer {secret}"})


@pytest.fixture
def co_gm(campaign):
    user = User.objects.create(username="co")
    campaign.co_gms.add(user)
    return user


def test_a_token_is_shown_once_and_stored_nowhere(gm, game):
    page = gm.post(game.url("connections"), {"name": "<b>OBS", "key": "k"})
    secret = re.search(SECRET, page.text)[0]
    assert table_with(secret).status_code == 200
    assert "no-store" in page["Cache-Control"]
    later = gm.get(game.url("connections")).text
    assert "&lt;b&gt;OBS" in later
    assert "Last used on" in later
    stored = str(list(Token.objects.values())) + str(dict(gm.session)) + campaign_file.export(game.campaign)
    assert secret not in later + stored
    assert Token.objects.get().digest not in campaign_file.export(game.campaign)


def test_a_second_tap_makes_no_second_token(gm, game):
    for _tap in range(2):
        page = gm.post(game.url("connections"), {"name": "OBS", "key": "k"})
    assert "shown only once" in page.text
    assert Token.objects.count() == 1


def test_there_are_only_so_many(gm, game, bot, monkeypatch):
    monkeypatch.setattr(token, "MAX_TOKENS", 1)
    assert "at most 1 tokens" in gm.post(game.url("connections"), {"name": "OBS"}).text


def test_a_revoked_token_is_refused(gm, game, bot):
    gm.post(game.url("revoke_token", Token.objects.get().pk))
    refused = bot.ask("table")
    assert code_of(refused) == (401, "unauthorized")
    assert refused["WWW-Authenticate"] == "Bearer"


def test_a_gm_cannot_revoke_another_campaigns(gm, game):
    rival = Program(Campaign.objects.create(name="Rival"))
    gm.post(game.url("revoke_token", Token.objects.get().pk))
    assert rival.ask("table").status_code == 200


def test_it_dies_with_its_makers_access_and_stays_dead(gm, game, co_gm):
    theirs = Program(game.campaign, maker=co_gm)
    gm.post(game.url("change_co_gm", co_gm.pk))
    assert theirs.ask("table").status_code == 401
    game.campaign.co_gms.add(co_gm)
    assert theirs.ask("table").status_code == 401


def test_it_dies_with_its_makers_account(bot):
    User.objects.update(is_active=False)
    assert bot.ask("table").status_code == 401


def test_handing_the_campaign_over_keeps_both_gms_tokens(gm, game, bot, co_gm):
    theirs = Program(game.campaign, maker=co_gm)
    gm.post(game.url("change_co_gm", co_gm.pk), {"hand_over": 1})
    assert Campaign.objects.get().owner == co_gm
    assert [one.ask("table").status_code for one in (bot, theirs)] == [200, 200]


@pytest.mark.parametrize(("flags", "status"), [([], 403), (["--gm"], 200)])
def test_the_command_prints_one(campaign, capsys, flags, status):
    call_command("token", campaign.slug, *flags)
    headers = {"Authorization": f"Bearer {capsys.readouterr().out.strip()}"}
    note = Client().post("/api/v1/campaigns/thursdays/moves/note", {"text": "Hi"}, "application/json", headers=headers)
    assert note.status_code == status


def test_its_rate_limit_is_its_own_and_says_how_long_to_wait(bot, overlay, monkeypatch):
    monkeypatch.setattr(token, "REQUESTS_A_MINUTE", 2)
    monkeypatch.setattr(time, "time", lambda: 6000 + 45)
    assert [bot.ask("stash").status_code for _each in range(2)] == [200, 200]
    refused = bot.ask("stash")
    assert (*code_of(refused), refused["Retry-After"]) == (429, "too_many", "15")
    assert overlay.ask("stash").status_code == 200
    monkeypatch.setattr(time, "time", lambda: 6000 + 60)
    assert bot.ask("stash").status_code == 200


def test_the_log_blanks_one_that_strayed_into_an_address(bot):
    record = logging.makeLogRecord({"msg": f"trash_site/asgi.py: /api/v1/{bot.secret}"})
    assert WithoutTokens().format(record) == "trash_site/asgi.py: /api/v1/trash_…"
