"""Each document as WeasyPrint makes it, against its page as Chromium prints it."""

import contextlib
import io
import json
import re
import sqlite3
from collections import Counter

import pypdf
import pypdfium2
import pytest
from playwright.sync_api import expect

from tests.browser import access
from tests.browser.steps import look
from tests.characters.test_backstories import PARAGRAPH
from tests.characters.test_printing import MM, SIZES
from tests.paper import DOCUMENTS, sheets_with, tags_of
from tests.servers import copy_database

pytestmark = pytest.mark.slow

IDS = {
    "living": "SELECT min(id) FROM characters_character WHERE status = 'squad'",
    "dead": "SELECT min(id) FROM characters_character WHERE status = 'dead' AND NOT is_npc",
    "played": "SELECT min(mission_id) FROM play_entry",
    "written": "SELECT mission_id FROM story_scene GROUP BY 1 ORDER BY count(*) DESC",
}
SHEET = DOCUMENTS["characters:sheet_pdf"]
# Their text flows over as many pages as it takes, or they hold blank pages.
FLOWING = {"kit_pdf", "play:booklet", "play:chronicle_pdf", "play:report", "play:mission_report"}
# Page references, the foot of a GM's page, and bullets, which Chromium draws.
NOT_COMPARED = r"\sp\.\s\d+|•|" + r"[\s\d]*".join("MJSEULEMENT") + r" ?\d*"


def sql(site, statement, *values):
    with contextlib.closing(sqlite3.connect(site.database)) as database, database:
        return database.execute(statement, values).fetchone()


@pytest.fixture
def gm(site, new_page):
    """The demo's GM. The first test makes the demo, and the others get a copy."""
    database, cookies = site.folder / "paper.sqlite3", site.folder / "paper.json"
    if cookies.exists():
        copy_database(database, site.database)
        return new_page(storage_state=cookies)
    account, page = json.loads(site.run("demo", "--rolls", "20", "--json").stdout), new_page()
    page.goto("/accounts/login/")
    page.fill("[name=username]", account["username"])
    page.fill("[name=password]", account["password"])
    page.press("[name=password]", "Enter")
    page.wait_for_url(site.url + "/")
    copy_database(site.database, database)
    page.context.storage_state(path=cookies)
    return page


@pytest.fixture
def ids(gm, site):
    return {name: sql(site, query)[0] for name, query in IDS.items()}


def open_page(page, address):
    page.goto(address)
    expect(page.locator("html.is-ready")).to_be_attached()


def printed(page):
    return page.pdf(prefer_css_page_size=True, display_header_footer=True)


def texts(content):
    with pypdfium2.PdfDocument(content) as document:
        return [page.get_textpage().get_text_range() for page in document]


def chapters(content):
    """A book without its running heads and folios, nor the two pages that are lists of page references."""
    with pypdfium2.PdfDocument(content) as document:
        pages = [
            page.get_textpage().get_text_bounded(bottom=21 * MM, top=page.get_height() - 21 * MM) for page in document
        ]
    kept = [text for text in pages if not text.startswith(("Sommaire", "Index des personnes"))]
    assert len(kept) == len(pages) - 2
    return kept


def both_ways(page, address):
    """The PDF, and what the browser prints."""
    made = page.request.get(address, timeout=120_000).body()
    open_page(page, f"{address}{'&' if '?' in address else '?'}html")
    return made, printed(page)


def check_same_text(made, by_browser, read=texts):
    """Each engine breaks lines and orders boxes in its own way, so: the same letters, and every word in both."""
    one, other = (
        " ".join(re.sub(NOT_COMPARED, "", text) for text in read(content)).replace("\ufffe", "-")
        for content in (made, by_browser)
    )
    letters = ["".join(text.split()) for text in (one, other)]
    assert [word for word in re.findall(r"[^\W\d]+", one) if word not in letters[1]] == []
    assert Counter(letters[0]) == Counter(letters[1])


def pictures_in(content):
    with pypdfium2.PdfDocument(content) as document:
        return sum(isinstance(one, pypdfium2.PdfImage) for page in document for one in page.get_objects())


@pytest.mark.parametrize("route", DOCUMENTS)
def test_a_document_is_the_same_both_ways(gm, ids, route):
    made, by_browser = both_ways(gm, DOCUMENTS[route].format(**ids))
    look(gm, f"paper-{route.replace(':', '-')}")
    check_same_text(made, by_browser, chapters if route == "play:chronicle_pdf" else texts)
    assert pictures_in(by_browser) == pictures_in(made)
    assert route in FLOWING or len(texts(by_browser)) == len(texts(made))
    reader, tags = pypdf.PdfReader(io.BytesIO(made)), tags_of(made)
    assert reader.metadata.title == gm.title() != ""
    assert reader.root_object["/Lang"] == "fr"
    assert ("/H1", None) in tags
    assert ("/Figure", None) not in tags


@pytest.mark.parametrize("paper", SIZES)
def test_an_ordinary_sheet_takes_one_page_of_the_paper_chosen(gm, ids, paper):
    open_page(gm, SHEET.format(**ids) + "?html")
    gm.get_by_role("link", name=paper).click()
    expect(gm.locator(f"html.{paper}.is-ready .density-0")).to_be_visible()
    (page,) = pypdf.PdfReader(io.BytesIO(printed(gm))).pages
    assert (round(page.mediabox.width), round(page.mediabox.height)) == SIZES[paper]


@pytest.mark.parametrize(
    ("description", "sign"),
    [
        ("Un mot\n\n" * 14, ".page:not(.density-0)"),
        ("# Un titre\n" * 29 + PARAGRAPH.strip() * 10, "text=titre / # Un"),
        ("WWWWWWWWWWWWWWWWWWW " * 400, "text=page suivante"),
    ],
    ids=["smaller", "on one line", "overleaf"],
)
def test_a_full_sheet_makes_room_the_same_way(gm, site, ids, description, sign):
    sql(site, "UPDATE characters_character SET description = ? WHERE id = ?", description, ids["living"])
    made, by_browser = both_ways(gm, SHEET.format(**ids) + "?paper=letter")
    check_same_text(made, by_browser)
    expect(gm.locator(sign)).to_be_visible()
    sheet, *others = texts(by_browser)
    assert "trash-jdr.fr" in sheet
    assert bool(others) == ("page suivante" in sheet)


@pytest.mark.parametrize("parts", [[], ["sheets", "npcs", "handouts"], ["spares", "handouts"]])
def test_printed_on_both_sides_nothing_secret_backs_anything_else(gm, parts):
    open_page(gm, "/c/demo/kit.pdf?html" + "".join(f"&part={part}" for part in parts))
    pages = texts(printed(gm))
    titles = gm.locator(".handout > h1").all_inner_texts()
    handouts = {at for at, text in enumerate(pages) if text.startswith(tuple(titles)) and "SEULEMENT" not in text}
    assert len(handouts) == len(titles) > 1
    assert [at for at in handouts if pages[at ^ 1 : (at ^ 1) + 1] not in ([], [""])] == [], "Each has a blank back."
    assert all("SEULEMENT" in text for text in pages if "Battoir" in text), "A GM's page says so."
    assert not sheets_with(pages, "SEULEMENT") & sheets_with(pages, "Pot Commun")
    assert all(one or following for one, following in zip(["", *pages], [*pages, ""], strict=True)), "No waste."


def test_the_blank_sheet_is_filled_in_and_printed_on_a_phone(gm):
    gm.set_viewport_size({"width": 320, "height": 640})
    open_page(gm, "/c/demo/blank-sheet.pdf?html")
    # A field is as small as its place on the paper.
    assert [fault for fault in access.faults(gm) if "target-size: <input" not in fault] == []
    gm.get_by_label("Nom", exact=True).fill("Éloïse d’Œuf")
    gm.evaluate("() => { window.print = () => document.body.classList.add('was-printed'); }")
    gm.get_by_role("button", name="Imprimer").click()
    expect(gm.locator(".was-printed")).to_be_attached()
    (text,) = texts(printed(gm))
    assert "Éloïse d’Œuf" in text


def test_a_commands_page_needs_no_server(gm, site):
    site.run("sheets", "demo", "-o", "sheets.html")
    asked = []
    gm.on("request", lambda request: asked.append(request.url))
    open_page(gm, address := (site.folder / "sheets.html").as_uri())
    assert [url for url in asked if not url.startswith("data:")] == [address]
    pages = pypdf.PdfReader(io.BytesIO(printed(gm))).pages
    assert len(pages) == gm.locator(".page").count()
    assert "Grenze" in str([font.get_object() for font in pages[0]["/Resources"]["/Font"].values()])
