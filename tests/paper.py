"""Reading PDFs as a printer would."""

import io

import pdfplumber
import pypdf

from tests.characters.test_printing import MM, SIZES, pages_of

# Every route that prints, with an address of it in the demo.
DOCUMENTS = {
    "characters:sheet_pdf": "/c/demo/characters/{living}/sheet.pdf",
    "characters:squad_pdf": "/c/demo/sheets.pdf",
    "characters:blank_pdf": "/c/demo/blank-sheet.pdf",
    "build_pdf": "/build/sheet.pdf?name=Zog&family=goblin&strength=3&agility=2&endurance=2&knowledge=2&perception=2"
    "&cunning=2&charisma=3&patter=2&intimidation=2",
    "kit_pdf": "/c/demo/kit.pdf",
    "play:booklet": "/c/demo/missions/{written}/booklet.pdf",
    "play:mission_report": "/c/demo/missions/{played}/report.pdf",
    "play:report": "/c/demo/report.pdf",
    "play:chronicle_pdf": "/c/demo/chronicle.pdf",
    "play:certificate": "/c/demo/characters/{dead}/certificate.pdf",
    "player_guide_pdf": "/guide/player.pdf",
    "tetro:cards": "/tetro/cards.pdf",
}


def tags_of(content):
    """The kind and the alternative text of each element of the structure tree, in reading order."""

    def walk(tag):
        yield tag["/S"], tag.get("/Alt")
        for kid in (kid.get_object() for kid in tag["/K"]):
            if isinstance(kid, dict) and "/S" in kid:
                yield from walk(kid)

    return list(walk(pypdf.PdfReader(io.BytesIO(content)).root_object["/StructTreeRoot"]["/K"][0].get_object()))


def pages(response):
    """The text of each, on one line."""
    assert response.status_code == 200, response.text
    return [" ".join(text.split()) for text in pages_of(response.content)]


def sheets_with(texts, word):
    """The numbers of the sheets of paper that bear it, printed on both sides."""
    return {at // 2 for at, text in enumerate(texts) if word in text}


def check_margins(content, paper):
    """Every page is of that size, with nothing within 10 mm of an edge. Returns all the letters."""
    letters = ""
    with pdfplumber.open(io.BytesIO(content)) as document:
        for page in document.pages:
            assert (round(page.width), round(page.height)) == SIZES[paper]
            for mark in page.chars + page.images + page.lines:
                assert 10 * MM <= mark["x0"] <= mark["x1"] <= page.width - 10 * MM, page.page_number
                assert 10 * MM <= mark["top"] <= mark["bottom"] <= page.height - 10 * MM, page.page_number
            letters += "".join(char["text"] for char in page.chars)
            page.close()
    return letters
