import json
import re
import shutil
import subprocess
import sys
import urllib.request
import zipfile

import polib
import pypdf
import pytest
from django.core.management import call_command
from django.templatetags.static import static
from django.utils.translation import to_locale

from tests.servers import ROOT, Installation
from trash_site import environment

PACKAGES = [
    "templates",
    *(path.parent.name for path in ROOT.glob("*/__init__.py") if path.parent.name not in ("tests", "benchmarks")),
]
TRANSLATIONS = [code for code, _name in environment.LANGUAGES if code != "en"]


def catalogue_of(language):
    return f"trash_site/locale/{to_locale(language)}/LC_MESSAGES/django"


def messages(catalogue):
    return {(entry.msgctxt, entry.msgid): entry.msgstr_plural or entry.msgstr for entry in catalogue}


def test_no_migration_is_missing(db):
    call_command("makemigrations", "--check", "--dry-run")


@pytest.mark.parametrize("language", TRANSLATIONS)
def test_every_text_is_translated_and_compiled(language, tmp_path, monkeypatch, settings):
    """If this fails, run scripts/translate and fill in the catalogue."""
    for package in PACKAGES:
        shutil.copytree(ROOT / package, tmp_path / package)
    monkeypatch.chdir(tmp_path)
    settings.LOCALE_PATHS = [tmp_path / "trash_site/locale"]
    call_command("makemessages", "--locale", to_locale(language), "--no-obsolete", verbosity=0)
    extracted = polib.pofile(tmp_path / f"{catalogue_of(language)}.po")
    assert [entry.msgid for entry in extracted if not entry.translated()] == []
    assert messages(polib.mofile(ROOT / f"{catalogue_of(language)}.mo")) == messages(extracted)


def test_french_has_its_own_apostrophes_quotes_and_unbreakable_spaces():
    texts = [
        text
        for entry in polib.pofile(ROOT / f"{catalogue_of('fr')}.po")
        for text in entry.msgstr_plural.values() or [entry.msgstr]
    ]
    texts += [line for guide in ROOT.glob("docs/guides/*.fr.md") for line in guide.read_text("utf-8").splitlines()]
    fault = r"""\w'\w|["“”]|\.\.\.|[ \w)][:;?!](\s|$)| »|\w»|«[ \w%]"""
    assert [text for text in texts if re.search(fault, text)] == []


@pytest.mark.slow
def test_a_wheel_works_outside_the_checkout_in_french(tmp_path):
    subprocess.run([sys.executable, "-m", "hatchling", "build", "-t", "wheel", "-d", tmp_path], cwd=ROOT, check=True)
    with zipfile.ZipFile(next(tmp_path.glob("*.whl"))) as wheel:
        wheel.extractall(tmp_path / "site")
    start = "import trash_site.cli as cli; assert 'site' in cli.__file__.split('trash_site')[0][-6:]; cli.main()"
    installed = Installation(tmp_path, (sys.executable, "-c", start), PYTHONPATH=str(tmp_path / "site"))
    assert json.loads(installed.run("demo", "--json").stdout)["campaign"] == "demo"
    assert installed.run("--version").stdout == f"{next(tmp_path.glob('*.whl')).name.split('-')[1]}\n"
    installed.run("sheets", "demo", "-o", "sheets.pdf")
    assert "Santé Physique" in pypdf.PdfReader(tmp_path / "sheets.pdf").pages[0].extract_text()
    lesson = installed.run("import_mission", "demo", str(tmp_path / "site/transfer/missions/lesson"))
    assert json.loads(lesson.stdout)["title"] == "Période d’essai"
    key = (tmp_path / "data/secret-key").read_text()
    installed.start()
    try:
        font = static("fonts/grenze/grenze-latin-600-normal.woff2")
        for path, expected in [("/", b"Se connecter"), (font, b"wOF2")]:
            with urllib.request.urlopen(installed.url + path) as response:
                assert expected in response.read()
        neighbour = Installation(tmp_path / "neighbour", installed.program, PYTHONPATH=str(tmp_path / "site"))
        busy = neighbour.run("serve", "--port", str(installed.port), check=False)
        assert busy.returncode == 1
        assert busy.stdout == ""
        assert "--port" in busy.stderr
        assert "Traceback" not in busy.stderr
    finally:
        installed.stop()
    assert (tmp_path / "data/secret-key").read_text() == key


def test_an_unusable_data_folder_is_named(tmp_path):
    (tmp_path / "data").write_text("a file")
    result = Installation(tmp_path).run("demo", check=False)
    assert result.returncode == 1
    assert result.stderr.count("\n") == 1
    assert "dossier de données" in result.stderr
