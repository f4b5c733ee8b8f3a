"""With nothing prepared: the lesson, a ready mission and a drawn one, each played to its end and printed."""

import re

import pytest
from playwright.sync_api import expect

from tests.browser.steps import create_account, kill, look, printed, settled, tap, taps_at_most

LAPTOP = {"width": 1366, "height": 768}


def press(control):
    control.page.mouse.move(0, 0)
    control.click()
    settled(control.page)


def start(new_page, mission):
    gm = new_page(LAPTOP)
    gm.goto("/")
    with taps_at_most(gm, 6):
        create_account(gm)
        look(gm, "6-home")
        tap(gm.locator(f"#ready-{mission}"), "La jouer maintenant")
        expect(gm.locator("#scene")).to_contain_text("Scène 1 sur")
    expect(gm.locator("#members > li")).to_have_count(4)
    return gm


def roll(gm):
    """With the app's dice. A dry Pot gets the rest that the table offers."""
    tap(gm.locator("#stage"), "Lancer")
    tap(gm, "Valider")
    if gm.locator("#empty-pot").count():
        tap(gm.locator("#empty-pot"), "Repos")


def play_scene(gm, picture):
    """Everything that its text offers: each passage, handout, loot and clock, each roll, and a round of each fight."""
    scene = gm.locator(".scene-text")
    expect(scene.locator(".cue-unknown")).to_have_count(0)
    look(gm, picture)
    for passage in scene.locator("[form=cue-passage]").all():
        press(passage)
        expect(passage.locator("..")).to_contain_text("montré")
    for form in ("dossier", "loot", "clock"):
        if (button := scene.locator(f"[form=cue-{form}]")).count():
            press(button.first)
    for prepared in scene.locator(".cue-roll").all():
        press(prepared)
        roll(gm)
        expect(prepared.locator(".made, .missed")).to_have_count(1)
    if (fight := scene.locator("[form=cue-plan]")).count():
        press(fight.first)
        look(gm, f"{picture}-fight")
        roll(gm)
        tap(gm.locator("#stage"), "Terminer le combat")
    expect(gm.locator("#alert")).to_be_hidden()


def play_to_the_end(gm, name, after_scene=lambda number: None):
    titles = []
    while True:
        titles.append(gm.locator("#scene-title").inner_text())
        play_scene(gm, f"6-{name}-{len(titles)}")
        after_scene(len(titles))
        if not gm.locator("#next-scene").count():
            break
        tap(gm, "Scène suivante")
        expect(gm.locator("#scene-title")).not_to_have_text(titles[-1])
    scenario = gm.locator("#scene").get_by_role("link", name="Modifier").get_attribute("href")
    press(gm.locator("#last-scene summary"))
    tap(gm.locator("#scene"), "L’objectif est atteint")
    expect(gm.locator("#stage .stamp-success")).to_be_visible()

    gm.goto(scenario)
    tap(gm, "Imprimer ou exporter")
    booklet = re.sub(r"\s", "", "".join(printed(gm.get_by_role("link", name="Livret").first)))
    assert [title for title in titles if re.sub(r"\s", "", title) not in booklet] == []
    return titles


def test_an_empty_installation_is_running_a_ready_mission_within_six_taps(new_page):
    gm = start(new_page, "lesson")
    expect(gm.locator("#pot-squad")).to_have_text("16")


@pytest.mark.slow
def test_the_lesson(new_page):
    gm = start(new_page, "lesson")

    def death_and_reinforcement(scene):
        if scene == 5:
            kill(gm, gm.locator(".member .title").first.inner_text(), "La boîte aux lettres")
            tap(gm, "Contacter les Royaumes")
            tap(gm.locator(".requisition"), "En tirer un au sort")
            press(gm.locator("[name=newcomer]").first)
            expect(gm.locator("#members > li")).to_have_count(4)

    assert len(play_to_the_end(gm, "lesson", death_and_reinforcement)) == 6


@pytest.mark.slow
def test_a_ready_mission(new_page):
    gm = start(new_page, "goldfish")
    assert len(play_to_the_end(gm, "ready")) == 5


@pytest.mark.slow
def test_a_drawn_mission(new_page):
    gm = new_page(LAPTOP)
    gm.goto("/")
    create_account(gm)
    gm.get_by_label("Nom de la campagne").fill("Jeudi")
    tap(gm, "Ouvrir la campagne")
    tap(gm, "Table", "link")
    tap(gm, "Tirer toute une escouade")
    tap(gm, "Piocher une mission", "link")
    look(gm, "6-cards")
    tap(gm, "En faire un brouillon")
    tap(gm, "La lancer depuis la table", "link")
    tap(gm, "Partir pour")
    assert len(play_to_the_end(gm, "drawn")) >= 3
