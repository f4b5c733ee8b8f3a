from playwright.sync_api import expect

from tests.browser.conftest import PHONE
from tests.browser.steps import log_of, member, open_sheet, post, settled, tap, taps_at_most


def latest(page):
    return page.locator("#log .entry").first


def test_the_tap_budget(gm_afield):
    page = gm_afield(PHONE)

    with taps_at_most(page, 4):
        for name, role in [("Force", "radio"), ("Facile", "radio"), ("Lancer", "button"), ("Valider", "button")]:
            tap(page, name, role)
        expect(latest(page)).to_contain_text("Toute l’escouade fait un jet en Force")
    with taps_at_most(page, 1):
        tap(page, "Défaire")
        expect(page.locator("#pot-squad")).to_have_text("16")
    with taps_at_most(page, 4 + 2):
        for name, role in [("Ruse", "radio"), ("Suicidaire", "radio"), ("Cid", "checkbox"), ("Ana", "checkbox")]:
            tap(page, name, role)
        expect(page.locator("#forecast")).to_contain_text("Cid ×2, Ana ×2")
        tap(page, "Lancer")
        tap(page, "Valider")
        expect(latest(page)).to_contain_text("Cid et Ana font un jet en Ruse")
    tap(page, "Lancer")
    with taps_at_most(page, 2):
        page.locator("#show-powers").check()
        tap(page, "Crise de hargne")
        expect(latest(page)).to_contain_text("Ana utilise")
    tap(page, "Annuler l’action")
    for button, result in [("−1", "perd 1"), ("+1", "regagne 1")]:
        with taps_at_most(page, 1):
            tap(member(page, "Bob"), f"Santé Physique {button}")
            expect(latest(page)).to_contain_text(result)
    with taps_at_most(page, 2):
        tap(page, "Bols")
        tap(page, "Un dé au Cimetière")
        expect(latest(page)).to_contain_text("envoie 1 dé")
    tap(page, "Fermer")

    for name in ("Cid", "Dot"):
        with taps_at_most(page, 2):
            tap(member(page, name), "Dégâts, mort ou absence")
            tap(page, "Enregistrer le décès")
            expect(latest(page)).to_contain_text(f"{name} meurt")
    cid, dot = (page.locator(".requisition", has_text=f"† {name}") for name in ("Cid", "Dot"))
    tap(cid, "Contacter les Royaumes")
    with taps_at_most(page, 2):
        tap(dot, "Contacter les Royaumes")
        tap(dot, "Refuser")
        expect(dot.locator(".stamp")).to_have_text("Refusé")
    with taps_at_most(page, 3):
        tap(dot, "Contacter les Royaumes")
        tap(dot, "Accorder")
        dot.locator("[name=newcomer]").first.click()
        expect(latest(page)).to_contain_text("arrive pour remplacer Dot")

    tap(page, "Combat")
    tap(page, "Les créer et combattre")
    for name in ("Bob", "Ana", "Garde 2"):
        tap(page, name, "checkbox")
    page.locator("#characteristic").select_option("strength")
    page.locator("#faces").fill("555555")
    page.locator("#npc-faces").fill("33")
    tap(page, "Lancer")
    tap(page, "Valider")
    with taps_at_most(page, 1):
        tap(page.locator(".result"), "Garde 2 −1")
        expect(latest(page)).to_contain_text("Garde 2 perd 1")
    with taps_at_most(page, 2):
        tap(page, "Lancer")
        tap(page, "Valider")
        expect(latest(page)).to_contain_text("Tour 2, Force contre Physique")
    expect(latest(page).locator(".dealt .muted")).to_have_text(["Bob", "Ana", "Garde 2"])

    with (
        taps_at_most(page, 2),
        page.context.expect_event("response", lambda response: "sheets.pdf" in response.url) as printed,
    ):
        tap(page, "Mission")
        page.get_by_role("link", name="Imprimer les fiches").click()
    assert printed.value.headers["content-type"] == "application/pdf"
    tap(page, "Fermer")
    with taps_at_most(page, 3):
        tap(member(page, "Ana"), "Ana")
        member(page, "Ana").get_by_text("Donner ou poser").click()
        tap(member(page, "Ana"), "Bob")
        expect(latest(page)).to_contain_text("Louche du Courroux")


def test_a_double_tap_rolls_once_and_spends_one_use(gm_afield, site):
    page = gm_afield()
    for name, delay in [("Lancer", 0), ("Louche du Courroux", 150), ("Valider", 150)]:
        for powers in page.locator("#show-powers").all():
            powers.check()
        page.get_by_role("button", name=name).first.dblclick(delay=delay)
        settled(page)
    assert [entry["kind"] for entry in log_of(site)[-4:]] == ["mission_started", "throw", "power", "roll"]


def test_an_item_counts_down_then_is_refused_then_is_full_again(gm_afield):
    page = gm_afield(PHONE)
    open_sheet(page, "Ana")
    ladle = page.locator("li", has_text="Louche du Courroux")
    for left in (2, 1, 0):
        tap(ladle, "Utiliser")
        expect(ladle.locator(".box.full")).to_have_count(left)
    tap(ladle, "Utiliser")
    expect(page.locator("#alert")).to_contain_text("n’a plus de charge")
    post(page, "moves/end-mission", outcome="success")
    page.reload()
    expect(ladle.locator(".box.full")).to_have_count(3)


def test_choices_survive_another_move_and_an_open_action_survives_a_restart(gm_afield, site):
    page = gm_afield()
    for name, role in [("Force", "radio"), ("Dot", "checkbox"), ("Bob", "checkbox")]:
        tap(page, name, role)
    page.locator("#faces").fill("111 333")
    tap(member(page, "Ana"), "Santé Sociale −1")
    expect(page.locator(".people .rank")).to_have_text(["", "2", "", "1"])
    tap(page, "Lancer")
    site.stop(kill=True)
    tap(page, "Valider")
    expect(page.locator("#alert")).to_contain_text("Le serveur ne répond pas")
    site.start()
    page.reload()
    tap(page, "Poudre éventée")
    drawer = page.locator(".drawer:popover-open")
    for position in (0, 1):
        drawer.get_by_role("checkbox").nth(position).check()
    drawer.get_by_label("Vrais dés").fill("65")
    tap(drawer, "Relancer")
    expect(page.locator("#verdict")).to_contain_text("21 contre 16")


def test_an_answer_that_comes_after_a_push_removed_its_form_is_still_merged(gm_afield):
    """As happens to a move sent before the stream has opened."""
    page = gm_afield()

    def answer_late(route):
        route.fetch()
        page.wait_for_selector("#settle-button")
        route.fulfill(response=page.request.get(page.url))

    page.route("**/moves/throw/", answer_late)
    with page.expect_response("**/moves/throw/"):
        page.locator("#throw").click()
    page.wait_for_timeout(300)  # Nothing changes when all is well, so there is nothing to wait for.
    assert page.locator("header.top").count() == 1
