import re

import pytest
from playwright.sync_api import expect

from tests.browser.steps import look, post, roll, tap


@pytest.mark.slow
def test_the_gm_rewrites_the_recap_and_plays_it_until_the_first_roll(gm_afield, new_page, site):
    gm, screen = gm_afield(), new_page({"width": 1280, "height": 720})
    post(gm, "moves/show-passage", text="Une oie barre la route.")
    post(gm, "moves/close-session")
    gm.goto("/c/jeudi/people/")
    screen.goto(gm.locator("a[href*='/screen/']").first.get_attribute("href"))
    gm.goto("/c/jeudi/table/")
    expect(gm.get_by_role("button", name="Reprendre en l’état")).to_be_in_viewport()
    tap(gm.locator(".recap"), "Modifier", "link")
    text = gm.get_by_label("Avec vos mots")
    text.fill(text.input_value().replace("Une oie", "Une oie rancunière"))
    tap(gm, "Enregistrer")
    expect(gm.locator(".slides")).to_contain_text("rancunière")
    look(gm, "recap-edited")
    tap(gm, "Le refaire d’après le journal")
    expect(text).not_to_have_value(re.compile("rancunière"))
    text.fill(text.input_value().replace("Une oie", "Une oie vexée"))
    tap(gm, "Enregistrer")
    tap(gm, "Retour à la table", "link")
    tap(gm, "Le passer à l’écran")
    expect(screen.locator("#previously")).to_contain_text("se mettent en route")
    tap(gm, "Et ensuite ?")
    expect(screen.locator("#previously")).to_contain_text("Une oie vexée")
    tap(gm, "Reprendre en l’état")
    roll(gm, "", "Force", "Facile")
    expect(screen.locator("#previously")).to_have_count(0)
