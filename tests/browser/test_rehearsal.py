import re

import pytest
from playwright.sync_api import expect

from tests.browser import access
from tests.browser.steps import post, settled, tap
from tests.browser.test_access import NARROW


@pytest.mark.slow
def test_choices_apply_at_once_keep_the_focus_and_survive_a_reload(gm_afield):
    gm = gm_afield(NARROW)
    post(gm, "moves/plan", mission=1, name="Oies", new_name="Oie", new_number=2)
    text = "[[Grimper : Force 40]] [[Creuser : Force 40]] [[Oies]]"
    post(gm, "moves/add-scene", mission=1, title="W" * 80, text=text)
    post(gm, "moves/add-scene", mission=1, title="Fin", text="[[Force 9]] " * 20)
    gm.goto("/c/jeudi/missions/1/scenario/")
    tap(gm, "Répéter", "link")
    climbing, digging = (gm.locator("li", has_text=name).locator(".chance") for name in ("Grimper", "Creuser"))
    from_a_full_pot = climbing.text_content()
    expect(digging).not_to_have_text(from_a_full_pot)

    box = gm.get_by_label("Écarter (Grimper)")
    box.press("Space")
    expect(digging).to_have_text(from_a_full_pot)
    expect(box).to_be_focused()
    assert access.faults(gm) == []

    gm.get_by_label("Qui lance").select_option("3")
    gm.wait_for_url(re.compile(r"\?part=3&skip=1-1$"))
    gm.reload()
    expect(box).to_be_checked()
    expect(gm.locator("#troupe")).to_contain_text("les 3 meilleurs participent")

    gm.get_by_role("combobox", name="Qui répète").select_option("3")
    settled(gm)
    expect(gm.get_by_label("Qui lance")).to_have_value("")
    box.press("Space")
    expect(climbing).to_be_visible()
