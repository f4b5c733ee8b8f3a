"""The worker, and the page that stands in for it."""

import sys

import pytest

from core import pdf

pytestmark = pytest.mark.any_database


def test_without_weasyprint_a_pdf_address_leads_to_the_page(gm, game, monkeypatch):
    monkeypatch.setitem(sys.modules, "weasyprint", None)
    response = gm.get(game.url("characters:blank_pdf") + "?paper=letter", follow=True)
    assert response.redirect_chain == [(game.url("characters:blank_pdf") + "?paper=letter&html=", 302)]
    assert "Intimidation" in response.text


def test_a_caller_is_told_of_each_page():
    told = []
    pdf.printer.render('<p class="page">One<p class="page">Two', told.append)
    assert told == [1, 2]
