"""What Windows and macOS do otherwise, imitated here. `tests/packaged/` runs the Windows build under Wine."""

import io
import subprocess
import sys
import zipfile

import openpyxl
import pytest
from django.utils import timezone

from core import live
from core.middleware import TimeZoneMiddleware
from tests.servers import ROOT, Installation


def test_page_versions_rise_while_the_clock_stands_still(monkeypatch):
    monkeypatch.setattr(live.time, "time_ns", lambda: 1_000_000)
    assert live.version() < live.version()


def test_a_piped_refusal_is_utf_8_whatever_the_systems_code_page(tmp_path):
    (tmp_path / "data").write_text("a file")
    refused = Installation(tmp_path, PYTHONIOENCODING="cp1252").run("demo", check=False)
    assert "dossier de données" in refused.stderr


def test_a_zone_that_names_a_windows_device_is_not_opened(rf, monkeypatch):
    opened = []
    monkeypatch.setattr(timezone, "activate", opened.append)
    for zone in ("CON", "Europe/Paris"):
        TimeZoneMiddleware(print).process_request(rf.get("/", headers={"Cookie": f"zone={zone}"}))
    assert opened == ["Europe/Paris"]


def xlsx_with_a_far_cell():
    book, output = openpyxl.Workbook(), io.BytesIO()
    book.active["A1"] = book.active["ALL30000"] = "x"
    book.save(output)
    return output.getvalue()


def ods_with_a_far_cell():
    cell = '<table:table-cell office:value-type="string" table:number-columns-repeated="1000"><text:p>x</text:p>'
    rows = f'<table:table-row table:number-rows-repeated="15000">{cell}</table:table-cell></table:table-row>'
    output = io.BytesIO()
    with zipfile.ZipFile(output, "w") as archive:
        archive.writestr("mimetype", "application/vnd.oasis.opendocument.spreadsheet")
        archive.writestr("META-INF/manifest.xml", "<manifest:manifest/>")
        archive.writestr("content.xml", f'<table:table table:name="A">{rows}</table:table>')
    return output.getvalue()


@pytest.mark.slow
@pytest.mark.parametrize("workbook", [xlsx_with_a_far_cell, ods_with_a_far_cell])
def test_the_workbook_reader_is_stopped_where_the_system_has_no_memory_limit(workbook):
    """Left alone, these take 1 and 2 GB."""
    as_on_a_mac = (
        "import sys; from core import workbook_reader as reader; "
        "sys.platform, reader.MAX_MEMORY = 'darwin', 100 * 1024**2; reader.main()"
    )
    measure = (
        "import resource, subprocess, sys; subprocess.run([sys.executable, '-c', sys.argv[1]]); "
        "print(resource.getrusage(resource.RUSAGE_CHILDREN).ru_maxrss // 1024)"
    )
    measured = subprocess.run(
        [sys.executable, "-c", measure, as_on_a_mac], input=workbook(), cwd=ROOT, capture_output=True, check=True
    )
    assert 90 < int(measured.stdout) < 500
