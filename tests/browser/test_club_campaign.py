"""A club's long campaign, in English and on PostgreSQL, from the manual's figures to a move to a laptop."""

import re

import openpyxl
import pytest
from playwright.sync_api import expect

from tests.browser.steps import bowls_are, look, member, tap

NAMES = {"strength": "Brawn", "patter": "Gab"}
SQUAD = [
    ["Name", "Race", "Brawn", "Agility", "Endurance", "Knowledge", "Perception", "Cunning", "Charisma", "Gab"],
    ["Mudlark", "Goblin", 3, 2, 2, 2, 2, 2, 3, 2],
    ["Nettle", "Fairy", 3, 3, 2, 2, 2, 2, 2, 2],
    ["Spare", "Imp", 3, 2, 2, 2, 2, 2, 3, 2],
]


@pytest.fixture
def site(install):
    return install("postgresql").start()


def open_account(page, name):
    page.goto("/accounts/signup/")
    page.locator("[name=username]").fill(name)
    for field in ("password1", "password2"):
        page.locator(f"[name={field}]").fill("a long password")
    tap(page, "Create the account")
    page.on("dialog", lambda dialog: dialog.accept())
    return page


def roll(page, faces):
    for name, role in [("Brawn", "radio"), ("Easy", "radio"), ("Mudlark", "checkbox")]:
        tap(page, name, role)
    page.locator("#faces").fill(faces)
    tap(page, re.compile("^Roll$"))  # not "Free roll"


def enter_the_manual(gm):
    tap(gm, "House rules", "link")
    for key, name in NAMES.items():
        gm.locator(f"#id_{key}").fill(name)
    tap(gm, "Review")
    tap(gm, "Go on editing")
    expect(gm.locator("#id_strength")).to_have_value("Brawn")
    gm.get_by_label("Easy, 2", exact=True).fill("9")
    tap(gm, "Review")
    look(gm, "3-rules")
    tap(gm, "Apply")
    tap(gm, "Armoury", "link")
    tap(gm, "Take all the starter items off the list")
    tap(gm, "Apply")
    tap(gm, "Armoury", "link")
    gm.get_by_text("Add an item").click()
    for field, value in {"name": "Mallet", "price": "5", "amount": "2"}.items():
        gm.locator(f"#list-item [name={field}]").fill(value)
    gm.locator("#list-item [name=effect]").select_option("add")
    tap(gm, "Save")
    expect(gm.locator("#stock > li")).to_contain_text(["Mallet"])
    expect(gm.locator("#stock > li")).to_have_count(1)
    look(gm, "3-armoury")


def import_the_squad(gm, path):
    book = openpyxl.Workbook()
    for row, more in zip(SQUAD, [["Intimidation", "Snacks"], *[[2, "yes"]] * 3], strict=True):
        book.active.append(row + more)
    book.save(path)
    tap(gm, "Characters", "link")
    tap(gm, "Import characters", "link")
    gm.locator("[name=file]").set_input_files(path)
    tap(gm, "Preview")
    expect(gm.locator("main")).to_contain_text("The column “Snacks” is left out.")
    tap(gm, "Waits in the reserve (Spare)", "checkbox")
    look(gm, "3-import")
    tap(gm, "Import them")


def finish(gm):
    tap(gm, "Settle")
    tap(gm, "Mission")
    tap(gm, "The objective is met")


def advance(gm):
    tap(gm, "Reward the squad")
    gm.locator("#award-points").fill("1")
    gm.locator("#award-griffes").fill("6")
    look(gm, "3-award")
    tap(gm, "Grant")
    tap(gm, "Armoury", "link")
    tap(gm, "Buy")
    tap(gm, "Buy (5)")
    tap(gm, "Close")
    tap(gm, "Table", "link")
    tap(member(gm, "Mudlark"), "Points to spend", "link")
    tap(gm, "Brawn +1")
    look(gm, "3-points")
    tap(gm, "Save")
    look(gm, "3-sheet")
    tap(gm, "Table", "link")


@pytest.mark.slow
def test_a_clubs_campaign(new_page, site, install, tmp_path):
    gm = open_account(new_page(locale="en-GB"), "first")
    gm.get_by_label("Campaign name").fill("Club")
    tap(gm, "Open the campaign")
    enter_the_manual(gm)
    import_the_squad(gm, tmp_path / "squad.xlsx")

    tap(gm, "Send it on a mission", "link")
    tap(gm, "Start the mission")
    bowls_are(gm, 8, 0)
    roll(gm, "333")
    expect(gm.locator("#verdict")).to_contain_text("Failure")
    finish(gm)
    advance(gm)

    tap(gm, "Start the mission")
    tap(gm, "Office", "link")
    tap(gm, "House rules", "link")
    gm.locator("#id_ties_succeed").select_option("True")
    tap(gm, "Review")
    tap(gm, "Apply")
    tap(gm, "Table", "link")
    roll(gm, "3321")
    expect(gm.locator("#verdict")).to_contain_text("Success")
    finish(gm)

    heir = open_account(new_page(locale="en-GB"), "heir")
    tap(gm, "Office", "link")
    tap(gm, "Players", "link")
    gm.get_by_label("Their username").fill("heir")
    for button in ("Add a co-GM", "Make the owner", "Leave this campaign"):
        tap(gm, button)
    expect(gm.locator("main")).to_contain_text("No campaign")
    heir.reload()
    tap(heir, "Club", "link")
    tap(heir, "Send it on a mission", "link")
    tap(heir, "Start the mission")
    roll(heir, "3311")
    tap(heir, "Office", "link")
    tap(heir, "Manage")
    with heir.expect_download() as download:
        tap(heir, "Export the whole campaign", "link")

    laptop = install().start()
    home = open_account(new_page(locale="en-GB", base_url=laptop.url), "heir")
    home.get_by_text("Import a campaign").click()
    home.locator("[name=file]").set_input_files(download.value.path())
    tap(home, "Import it")
    home.wait_for_url("**/c/club/")
    assert laptop.run("export_log", "club").stdout == site.run("export_log", "club").stdout
    tap(home, "Back to the table", "link")
    home.locator("#show-powers").check()
    tap(home, "Mallet")
    expect(home.locator("#total")).to_have_text("10")
    look(home, "3-laptop")
    finish(home)
    tap(home, "Office", "link")
    expect(home.locator(".mission .stamp")).to_have_text(["Accomplished"] * 3)
    look(home, "3-office")
    assert "Traceback" not in site.log + laptop.log
