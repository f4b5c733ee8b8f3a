"""What a PDF gives a screen reader and a keyboard, and what its page keeps of it."""

import io
import re

import pypdf
import pytest
from django.urls import URLResolver, get_resolver
from django.utils import translation

from characters import printing
from tests.paper import DOCUMENTS, tags_of
from tests.support import make

pytestmark = pytest.mark.any_database


def pdf_routes(patterns, prefix=""):
    for one in patterns:
        if isinstance(one, URLResolver):
            yield from pdf_routes(one.url_patterns, prefix + (f"{one.namespace}:" if one.namespace else ""))
        elif ".pdf" in str(one.pattern):
            yield prefix + one.name


def test_every_pdf_route_is_compared_with_its_page():
    """By tests/browser/test_paper.py."""
    assert set(pdf_routes(get_resolver().url_patterns)) == set(DOCUMENTS)


def test_a_sheet_is_tagged(campaign):
    with translation.override("fr"):
        content = printing.sheets(campaign, [make(campaign, 'Zoé "<&>"')], "a4").pdf()
    reader, tags = pypdf.PdfReader(io.BytesIO(content)), tags_of(content)
    assert reader.metadata.title == 'Zoé "<&>"'
    assert reader.root_object["/Lang"] == "fr"
    assert [kind for kind, _alt in tags if re.fullmatch(r"/H\d", kind)] == ["/H1"] + ["/H2"] * 11
    assert [alt for kind, alt in tags if kind == "/Figure"] == ['Portrait de Zoé "<&>"', "6", "1", "2"]


def test_blank_sheets_can_be_filled_in(campaign):
    with translation.override("fr"):
        content = printing.sheets(campaign, [None, make(campaign), None], "a4").pdf()
    reader = pypdf.PdfReader(io.BytesIO(content))
    first, filled, second = ([one.get_object() for one in page.get("/Annots", [])] for page in reader.pages)
    labels = [field["/TU"] for field in first if field["/FT"] == "/Tx"]
    assert labels[:5] == ["Nom", "Joueur", "Physique", "Force", "Agilité"]
    assert labels[-3:] == ["Équipement 6", "Description 1", "Description 2"]
    assert filled == []
    assert len({field["/T"] for field in first + second}) == 2 * len(first), "No two share a value."
    assert [kind for kind, _alt in tags_of(content)].count("/Form") == 2 * len(first)
    font = reader.root_object["/AcroForm"]["/DR"]["/Font"][first[0]["/DA"].split()[0]]
    assert font["/Encoding"] == "/WinAnsiEncoding", "It holds French accents."


def test_a_pdf_has_no_policy_that_would_shrink_safaris_viewer(gm, game):
    assert gm.get(game.url("characters:blank_pdf"))["Content-Security-Policy"] == "frame-ancestors 'none'"


def test_the_page_has_the_sites_own_policy(gm, game):
    page, other = (gm.get(url) for url in (game.url("characters:blank_pdf") + "?html", "/"))
    assert page["Content-Security-Policy"] == other["Content-Security-Policy"]


def test_the_other_paper_keeps_the_rest_of_the_address(gm, game, squad):
    url = game.url("characters:squad_pdf")
    assert f'href="{url}?reserve=1&amp;html=&amp;paper=letter"' in gm.get(f"{url}?reserve=1&html").text


def test_a_page_is_refused_as_its_pdf_is(gm, game):
    assert "no living character" in gm.get(game.url("characters:squad_pdf") + "?html").text
