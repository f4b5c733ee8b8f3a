"""The scene editor: its toolbar, its autosave in bad weather, and pasting."""

import pytest
from playwright.sync_api import expect

from tests.browser.conftest import LAPTOP, PHONE
from tests.browser.steps import post, tap
from tests.browser.test_drafts import log_in
from tests.servers import ROOT
from tests.support import JPEG

SCENARIO = "/c/jeudi/missions/1/scenario/"
SAMPLE = ROOT / "tests/story/samples/scenario.md"
PASTE = """(area, data) => {
    const clipboardData = new DataTransfer();
    for (const [type, content] of Object.entries(data)) clipboardData.setData(type, content);
    area.dispatchEvent(new ClipboardEvent("paste", { clipboardData, bubbles: true, cancelable: true }));
}"""
GOOGLE_DOCS = """<b style="font-weight:normal" id="docs-internal-guid-1">
    <p><span style="font-size:26pt">La Tarte</span></p><h1><span style="font-weight:700">Le mur</span></h1>
    <p style="margin-left: 36pt"><span>La lune.</span></p>
    <ul><li><p><span style="font-weight:700">Haut </span><span>mur</span></p></li></ul>
    <h1><span>La cour</span></h1></b>"""
WORD = """<html><head><style>p { margin: 0 }</style></head><body><p class=MsoNormal>Le
    mur<o:p></o:p></p><p class=MsoQuote>La lune.</p>
    <p style='mso-list:l0 level1'><span style='mso-list:Ignore'>·&nbsp;</span>Un</p></body></html>"""


@pytest.fixture
def editing(gm_afield):
    def open_editor(text="", viewport=LAPTOP):
        page = gm_afield(viewport)
        post(page, "moves/add-scene", mission=1, text=text)
        page.goto(SCENARIO)
        page.locator("#scene-text").focus()
        page.keyboard.press("Control+End")
        return page, page.locator("#scene-text")

    return open_editor


def is_saved(page, words):
    expect(page.locator("#proof")).to_contain_text(words)
    expect(page.locator(".saving")).to_have_attribute("data-state", "saved")


def scene_titles(page):
    return page.locator("#outline [id^=scene-link]")


def test_the_toolbar_writes_marks_that_the_browser_can_undo(editing):
    page, text = editing("La lune.", PHONE)
    post(page, "moves/add-dossier", name="Sœur Brioche")
    tap(page, "À lire")
    expect(text).to_have_value("> La lune.")
    page.keyboard.press("Control+z")
    expect(text).to_have_value("La lune.")
    page.keyboard.press("Control+End")
    tap(page, "Jet préparé")
    tap(page, "Ruse", "radio")
    tap(page, "Insérer")
    is_saved(page, "Ruse, Moyenne 16")
    page.keyboard.type(" [[soeur")
    page.keyboard.press("Enter")
    expect(text).to_have_value("La lune.[[Ruse, Moyenne]] [[Sœur Brioche]]")
    is_saved(page, "Sœur Brioche Indice")


@pytest.mark.slow
def test_a_link_is_made_something_and_a_rename_reaches_the_open_editor(editing):
    page, text = editing()
    tap(page, "Lien")
    page.keyboard.type("Minuit")
    tap(page.locator(".unnamed"), "Horloge")
    tap(page.locator("#proof"), "Minuit")
    page.locator("#clock-name1").fill("Aube")
    tap(page, "Enregistrer")
    expect(text).to_have_value("[[Aube]]")


@pytest.mark.slow
def test_the_last_words_are_saved_on_leaving(editing):
    page, _text = editing()
    page.keyboard.type("Vite")
    page.goto("/c/jeudi/")
    assert any("Vite" in page.request.get(SCENARIO).text() for _attempt in range(50))
    page.go_back()
    is_saved(page, "Vite")
    expect(page.locator("#scene-text")).to_have_value("Vite")


@pytest.mark.slow
def test_words_typed_offline_are_saved_when_the_network_is_back(editing):
    page, _text = editing()
    page.context.set_offline(True)
    page.keyboard.type("Tunnel")
    expect(page.locator(".saving")).to_contain_text("Hors ligne")
    page.context.set_offline(False)
    is_saved(page, "Tunnel")


@pytest.mark.slow
def test_a_lost_answer_does_not_make_the_gm_clash_with_themself(editing):
    page, text = editing("Le")

    def lose_the_answer(route):
        route.fetch()
        route.abort()

    page.route("**/scenes/save/", lose_the_answer, times=1)
    page.keyboard.type(" mur")
    expect(page.locator(".saving")).to_contain_text("Hors ligne")
    page.keyboard.type(" haut")
    is_saved(page, "Le mur haut")
    expect(text).to_have_value("Le mur haut")


@pytest.mark.slow
def test_words_outlast_the_log_in(editing):
    page, _text = editing()
    page.context.clear_cookies(name="trash_session")
    page.keyboard.type("Minuit sonne")
    tap(page.locator(".saving"), "Se connecter", "link")
    log_in(page)
    is_saved(page, "Minuit sonne")


@pytest.mark.slow
def test_words_left_unsaved_in_one_scene_are_saved_from_another_page(editing):
    page, _text = editing()
    page.route("**/scenes/save/", lambda route: route.abort())
    page.keyboard.type("Oubli")
    expect(page.locator(".saving")).to_contain_text("Hors ligne")
    page.goto("/c/jeudi/")
    page.unroute("**/scenes/save/")
    page.goto(f"{SCENARIO}?orders")
    page.wait_for_function("() => !Object.keys(localStorage).some((name) => name.startsWith('autosave'))")
    page.goto(SCENARIO)
    is_saved(page, "Oubli")


@pytest.mark.slow
def test_a_drafts_order_and_notes_are_saved_by_following_a_link(gm_afield):
    page, orders = gm_afield(), "/c/jeudi/missions/2/scenario/?orders"
    post(page, "moves/draft", title="La suite")
    page.goto(orders)
    page.get_by_label("Objectif").fill("Voler la tarte")
    page.locator("#mission-notes").fill("Elle est piégée")
    tap(page, "Bureau", "link")
    expect(page.locator(".mission").first).to_contain_text("Voler la tarte")
    page.goto(orders)
    expect(page.locator("#mission-notes")).to_have_value("Elle est piégée")
    expect(page.locator(".draft-notice")).to_have_count(0)


@pytest.mark.slow
def test_another_gms_lines_come_in_and_the_caret_stays(editing):
    page, text = editing("mur\ncour\nfour")
    post(page, "moves/edit-scene", scene=1, text="Un très haut mur\ncour\nfour à pain")
    page.keyboard.press("ArrowUp")
    page.keyboard.press("End")
    page.keyboard.type(" des")
    is_saved(page, "cour des")
    page.keyboard.type(" oies")
    expect(text).to_have_value("Un très haut mur\ncour des oies\nfour à pain")


@pytest.mark.slow
def test_a_text_that_is_too_long_stays_and_is_saved_once_cut(editing):
    page, text = editing()
    text.fill("x" * 20_001)
    expect(page.locator(".saving")).to_contain_text("1 caractère de trop")
    text.fill("Bref")
    is_saved(page, "Bref")


@pytest.mark.slow
def test_a_document_pasted_into_a_new_scene_is_cut_then_reordered_by_keyboard(editing):
    page, text = editing()
    text.evaluate(PASTE, {"text/plain": SAMPLE.read_text()})
    expect(scene_titles(page)).to_have_count(4)
    page.wait_for_load_state()
    expect(page.locator("#pasted")).to_have_value("")
    scene_titles(page).first.focus()
    for rank in (2, 3):
        page.keyboard.press("Alt+ArrowDown")
        expect(scene_titles(page).nth(rank - 1)).to_contain_text("Le mur du potager")
    expect(scene_titles(page).nth(2)).to_be_focused()
    tap(page, "Supprimer la scène")
    tap(page, "La récupérer")
    text.fill("Revenue")
    is_saved(page, "Revenue")


@pytest.mark.slow
def test_rich_text_keeps_its_headings_and_quotations(editing):
    page, text = editing()
    text.evaluate(PASTE, {"text/html": WORD})
    expect(text).to_have_value("Le mur\n\n> La lune.\n\n- Un")
    text.fill("Déjà.\n")
    text.evaluate(PASTE, {"text/html": GOOGLE_DOCS})
    tap(page, "Le mettre tel quel")
    expect(text).to_have_value("Déjà.\n# La Tarte\n\n## Le mur\n\n> La lune.\n\n- **Haut** mur\n\n## La cour")


@pytest.mark.slow
def test_a_file_is_loaded_as_soon_as_it_is_chosen(gm_afield):
    page = gm_afield()
    page.goto(SCENARIO)
    page.locator("#document-file").set_input_files(SAMPLE)
    expect(scene_titles(page)).to_have_count(4)


@pytest.mark.slow
def test_a_dossier_is_opened_written_and_given_a_picture(gm_afield):
    page = gm_afield(PHONE)
    tap(page, "Archives", "link")
    tap(page, "Ouvrir un dossier")
    page.keyboard.type("Plan\n")
    page.locator("#dossier [name=name]").fill("Carte")
    page.locator("#dossier [name=text]").fill("Au nord")
    page.locator("#picture").set_input_files({"name": "a.jpg", "mimeType": "image/jpeg", "buffer": JPEG})
    expect(page.get_by_role("img", name="Carte")).to_be_visible()
    tap(page, "Le voir dans les archives", "link")
    tap(page, "Retour aux archives", "link")
    expect(page.locator(".cover")).to_have_text("Carte Au nord")
