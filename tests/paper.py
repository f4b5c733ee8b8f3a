"""Reading PDFs as a printer would."""

import io

import pdfplumber

from tests.characters.test_printing import MM, SIZES, pages_of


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
