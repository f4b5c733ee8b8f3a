"""The worker, and what stands in for it when it is missing, broken or busy."""

import io
import os
import sys
import tempfile
from collections import defaultdict

import pdfplumber
import pytest

from characters import printing
from core import pdf, pdf_worker, printer, queues
from tests.characters.test_printing import check_layout
from tests.office.test_commands import fails, run

pytestmark = pytest.mark.any_database

# It stands for WeasyPrint, so that a worker starts at once.
STUB = """
import os, tempfile
from types import SimpleNamespace as Bag
from xml.etree.ElementTree import Element
URLFetcher, CSS, text = object, Bag, Bag(fonts=Bag(FontConfiguration=tempfile.mkdtemp))
def HTML(string, **_):
    if "Intimidation" in string:
        os._exit(1)
    return Bag(etree_element=Element("html"), render=lambda **_: Bag(pages=[], write_pdf=lambda **_: string.encode()))
"""


@pytest.fixture
def replace_module(tmp_path, monkeypatch):
    """For the workers that start from now on, whose folders are in `tmp_path`."""
    monkeypatch.setenv("PYTHONPATH", str(tmp_path))
    monkeypatch.setattr(tempfile, "tempdir", str(tmp_path))
    pdf.guest_printer.stop()
    yield lambda code, name="weasyprint": (tmp_path / f"{name}.py").write_text(code)
    pdf.guest_printer.stop()


@pytest.fixture
def stub(replace_module):
    replace_module(STUB)
    return pdf.guest_printer


@pytest.fixture
def no_weasyprint(monkeypatch):
    monkeypatch.setitem(sys.modules, "weasyprint", None)


def folders(place):
    return list(place.glob(f"{printer.FOLDER_PREFIX}*"))


def test_without_weasyprint_a_pdf_address_leads_to_the_page(gm, game, no_weasyprint):
    response = gm.get(game.url("characters:blank_pdf") + "?paper=letter", follow=True)
    assert response.redirect_chain == [(game.url("characters:blank_pdf") + "?paper=letter&html=", 302)]
    assert "Intimidation" in response.text


def test_without_pango_a_pdf_address_leads_to_the_page(client, db, replace_module):
    replace_module("print('noise'); raise OSError('cannot load library')")
    assert client.get("/tetro/cards.pdf").url == "/tetro/cards.pdf?html="


def test_a_missing_pango_is_looked_for_again_only_after_a_while(replace_module):
    replace_module("raise OSError")
    with pytest.raises(pdf.PrintingFailed):
        pdf.guest_printer.render("One")
    replace_module(STUB)
    with pytest.raises(pdf.PrintingFailed):
        pdf.guest_printer.render("Two")
    pdf.guest_printer._retry_at -= printer.RETRY_SECONDS
    assert pdf.guest_printer.render("Three").content == b"Three"


def test_a_worker_that_crashes_fails_one_document_only(stub):
    with pytest.raises(pdf.PrintingFailed):
        stub.render("Intimidation")
    assert stub.render("Next").content == b"Next"


def test_a_busy_printer_gives_the_page(client, db, monkeypatch):
    monkeypatch.setattr(pdf.guest_printer, "queue", 0)
    with pdf.guest_printer._lock:
        assert client.get("/tetro/cards.pdf").url == "/tetro/cards.pdf?html="


def test_a_table_prints_while_the_guests_printer_is_busy(gm, game):
    with pdf.guest_printer._lock:
        assert gm.get(game.url("characters:blank_pdf")).content.startswith(b"%PDF")


@pytest.mark.parametrize("large", [pdf.kit_printer, pdf.book_printer], ids=["kit", "book"])
def test_a_sheet_does_not_wait_for_a_larger_document(gm, game, large):
    with large._lock:
        assert gm.get(game.url("characters:blank_pdf")).content.startswith(b"%PDF")


def test_a_document_goes_to_a_printer_by_its_size_and_only_the_smallest_stays(campaign, squad):
    def printer_for(characters):
        return pdf.printer_for(printing.sheets(campaign, characters, "a4").source())

    chosen = [printer_for(characters) for characters in ([None], squad[:1], squad * 3, squad * 20)]
    assert chosen == [pdf.printer, pdf.printer, pdf.kit_printer, pdf.book_printer]
    assert [one.idle is None for one in pdf.PRINTERS] == [True, False, False]
    assert pdf.printer_for(f'<img src="data:image/jpeg;base64,{"A" * 200_000}">') is pdf.printer
    assert pdf.printer_for(f'<img src="data:image/jpeg;base64,{"A" * 3_000_000}">') is pdf.kit_printer


def test_one_person_has_one_place_in_the_queue(campaign, stub, monkeypatch):
    sheet = printing.sheets(campaign, [None], "a4")
    monkeypatch.setattr(stub, "queue", 0)
    monkeypatch.setattr(stub, "render", lambda *_: pdf.Printed(b"%PDF", defaultdict(int)))
    with queues.turn(stub, "Ana"):
        assert sheet.pdf(stub, asker="Bob") == b"%PDF"
        with pytest.raises(pdf.PrintingFailed):
            sheet.pdf(stub, asker="Ana")
    assert sheet.pdf(stub, asker="Ana") == b"%PDF"


def test_an_idle_worker_leaves(stub, monkeypatch):
    monkeypatch.setattr(stub, "idle", 0.05)
    stub.render("One")
    stub._dismissal.join()
    assert stub._worker is None


def test_a_caller_is_told_of_each_page():
    told = []
    pdf.printer.render('<p class="page">One<p class="page">Two', told.append)
    assert told == [1, 2]


@pytest.mark.slow
def test_a_document_given_up_does_not_reach_the_next_caller():
    def give_up(_page):
        raise RuntimeError

    with pytest.raises(RuntimeError):
        pdf.printer.render('<p id="secret">One', give_up)
    assert pdf.printer.render('<p id="mine">Two').page_of == {"mine": 0}


def test_a_killed_worker_leaves_no_folder(stub, tmp_path):
    stub.render("One")
    (folder,) = folders(tmp_path)
    assert list(folder.iterdir()), "The fonts are in it."
    stub.stop()
    assert not folder.exists()


def test_a_worker_whose_server_is_gone_leaves_no_folder(stub, tmp_path):
    stub.render("One")
    stub._worker.stdin.close()
    stub._worker.wait()
    assert folders(tmp_path) == []


def test_only_an_old_folder_is_swept_away(stub, tmp_path):
    old, in_use = (tmp_path / f"{printer.FOLDER_PREFIX}{name}" for name in ("old", "in-use"))
    old.mkdir()
    in_use.mkdir()
    os.utime(old, (0, 0))
    stub.render("One")
    assert set(folders(tmp_path)) == {in_use, stub._folder}


def test_a_worker_whose_fonts_may_have_been_swept_away_is_replaced(stub):
    stub.render("One")
    first = stub._worker
    os.utime(stub._folder, (0, 0))
    stub.render("Two")
    assert stub._worker is not first


@pytest.mark.slow
def test_our_fonts_are_used_where_weasyprint_cannot_rename_them(campaign, replace_module):
    """As on Windows, when the path in its rule for Fontconfig is not spelled as Fontconfig spells it."""
    replace_module(
        "import xml.etree.ElementTree as tree\nwrite = tree.tostring\n"
        "tree.tostring = lambda *some, **more: write(*some, **more).replace(b'weasyprint-', b'elsewhere-')",
        "sitecustomize",
    )
    content = printing.sheets(campaign, [None], "a4").pdf(pdf.guest_printer)
    check_layout(content, "a4")
    with pdfplumber.open(io.BytesIO(content)) as document:
        fonts = {char["fontname"].split("+")[1] for char in document.pages[0].chars}
    assert fonts == {"Atkinson-Hyperlegible-Next", "Atkinson-Hyperlegible-Next-Bold", "Grenze-Semi-Bold"}


def test_a_mac_looks_for_pango_where_homebrew_puts_it(monkeypatch):
    monkeypatch.setattr(sys, "platform", "darwin")
    monkeypatch.setitem(sys.modules, "weasyprint", sys)
    monkeypatch.setenv("DYLD_FALLBACK_LIBRARY_PATH", "/mine")
    pdf_worker.load_weasyprint()
    assert os.environ["DYLD_FALLBACK_LIBRARY_PATH"].startswith("/mine:/opt/homebrew/lib:")


def test_a_command_that_can_make_no_pdf_writes_the_page_and_says_so(campaign, squad, tmp_path, no_weasyprint):
    assert str(tmp_path / "a.pdf.html") in fails("sheets", campaign.slug, "-o", tmp_path / "a.pdf")
    assert "Ana" in (tmp_path / "a.pdf.html").read_text("utf-8")
    assert not (tmp_path / "a.pdf").exists()


def test_a_command_writes_the_page_when_asked_for_one(campaign, squad, tmp_path):
    run("sheets", campaign.slug, "-o", tmp_path / "a.HTML")
    assert "<!DOCTYPE html>" in (tmp_path / "a.HTML").read_text("utf-8")
