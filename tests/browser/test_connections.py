"""The server here is a real one: never give its page an address of Discord's, which it would call."""

import pytest
from playwright.sync_api import expect

from tests.api.discord_stand_in import stall
from tests.browser.conftest import PHONE
from tests.browser.steps import look, post, tap


@pytest.mark.slow
def test_the_page_follows_the_webhook_and_keeps_a_new_token_in_sight(site, gm_afield, discord):
    gm = gm_afield(PHONE)
    discord.script.append(stall)
    site.run("webhook", "jeudi", discord.address)
    gm.goto("/c/jeudi/connections/")
    gm.get_by_label("Adresse d’un autre webhook").fill("  ")
    gm.get_by_label("Les jets").uncheck()
    tap(gm, "Enregistrer")
    expect(gm.locator("#discord-form [role=status]")).to_have_text("Enregistré")
    expect(gm.locator("#discord-address")).to_have_value("")
    expect(gm.get_by_label("Les jets")).not_to_be_checked()
    gm.get_by_label("À quoi il sert").fill("OBS")
    tap(gm, "Créer un jeton")
    look(gm, "connections-token")
    expect(gm.locator("#secret")).to_be_in_viewport()
    discord.release()
    expect(gm.locator("#discord-state")).to_contain_text("Branché", timeout=60_000)
    expect(gm.locator("#secret")).to_be_visible()
    assert "Essai de la ligne" in discord.texts[0]

    discord.is_deleted = True
    gm.goto("/c/jeudi/table/")
    post(gm, "moves/note", text="Allô ?")
    expect(gm.locator("#lost-discord")).to_be_visible()
    tap(gm.locator("#lost-discord"), "Branchements", "link")
    expect(gm.locator("#discord-state")).to_contain_text("Coupé")
