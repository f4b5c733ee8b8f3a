"""The sender, in a real server."""

import pytest

from tests.api.discord_stand_in import TOKEN, Discord, fail, limit, refuse, stall
from tests.hosting.visitor import Visitor

pytestmark = pytest.mark.slow
ACCOUNT = {"username": "gm", "password": "a long password"}
SET_UP = """
from django.core.management import call_command
from campaigns.models import Campaign, User
call_command("migrate")
Campaign.objects.create(name="Demo", slug="demo", owner=User.objects.create_user(**{account}))
call_command("webhook", "demo", "{address}")
"""


def gm_of(site, discord, *flags):
    site.run("shell", "--no-imports", "-c", SET_UP.format(account=ACCOUNT, address=discord.address))
    return Visitor(site.start(*flags).url).log_in(ACCOUNT)


def notes_in(discord):
    return [text.splitlines()[-1] for text in discord.texts if text.startswith("📝")]


@pytest.mark.parametrize(("database", "workers"), [("sqlite", "1"), ("postgresql", "2")])
def test_play_goes_on_while_discord_stalls_and_each_message_then_arrives_once_in_order(install, database, workers):
    site, words = install(database), [f"Note {number}" for number in range(12)]
    with Discord(bucket=(5, 0.5)) as discord:
        discord.script += [stall, limit(0.3), lambda _discord: None, refuse, fail(502)]
        gm = gm_of(site, discord, "--workers", workers)
        discord.wait_until(lambda: discord.requests)
        assert [gm.move("note", text=word) for word in words] == [204] * 12
        assert discord.requests[0].status == 0, "the moves waited for Discord"
        discord.release()
        discord.wait_until(lambda: words[-1] in notes_in(discord))
        site.stop()
    assert notes_in(discord) == words[1:]
    assert [request.status for request in discord.requests] == [504, 429, 200, 400, 502, *[200] * 11]
    assert discord.requests[2].time - discord.requests[1].time >= 0.29
    assert TOKEN not in site.log
    assert "Traceback" not in site.log


def test_a_restart_sends_what_was_waiting_and_a_restore_does_not_send_it_again(install, discord):
    site = install()
    gm = gm_of(site, discord)
    discord.wait_until(lambda: discord.texts)
    discord.script.append(stall)
    gm.move("note", text="Waiting")
    discord.wait_until(lambda: not discord.script)
    site.stop(kill=True)
    site.run("backup", "backup.zip")
    site.start()
    discord.wait_until(lambda: notes_in(discord))
    site.stop()
    site.run("restore", "backup.zip", "--force")
    site.start()
    gm.move("note", text="Later")
    discord.wait_until(lambda: "Later" in notes_in(discord))
    assert notes_in(discord) == ["Waiting", "Later"]
