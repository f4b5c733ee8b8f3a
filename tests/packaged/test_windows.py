"""The zip under Wine, started by its launcher and used through Chromium. The tests share one running app."""

import io
import json
import re
import socket
import struct
from datetime import datetime
from types import SimpleNamespace
from urllib.parse import urlsplit
from zoneinfo import ZoneInfo

import openpyxl
import pillow_heif
import pypdf
import pytest
from PIL import Image
from playwright.sync_api import expect

from tests.browser.conftest import LAPTOP, PHONE, browser  # noqa: F401
from tests.browser.steps import create_account, look, tap
from tests.devices import COMPUTER, computer_and_phone
from tests.hosting.visitor import Visitor
from tests.packaged.wine import LAUNCHER, PROGRAM, Windows, wait_for
from tests.servers import ROOT

FOLDER = "Documents/Jeux de rôle & dés/trash-jdr (1) !"
ZONE = "Pacific/Chatham"  # 45 minutes off the hour, so no other zone can pass for it.


@pytest.fixture(scope="module", autouse=True)
def phone():
    """Puts Wine and the browser on a computer that has no internet. Gives the only other device of its network."""
    try:
        with computer_and_phone() as (computer, phone), computer:
            yield phone
    except pytest.skip.Exception as reason:
        pytest.fail(str(reason))


@pytest.fixture(scope="module")
def windows(tmp_path_factory):
    windows = Windows(tmp_path_factory.mktemp("windows"))
    try:
        windows.set_up()
        yield windows
    finally:
        windows.close_everything()


@pytest.fixture(scope="module")
def leftovers(windows):
    """The variables of another program's Python, whose modules would stop ours."""
    (windows.drive / "Other").mkdir()
    for module in ("django", "json", "python_calamine", "sitecustomize"):
        (windows.drive / f"Other/{module}.py").write_text("raise SystemExit('the wrong Python')")
    return {"PYTHONHOME": r"C:\Other", "PYTHONPATH": r"C:\Other", "DATABASE_URL": "mysql://other/other"}


@pytest.fixture(scope="module")
def app(windows, leftovers, browser):  # noqa: F811
    """Started by a double click, with a first account and a ready mission under way."""
    app = SimpleNamespace(folder=windows.extract(FOLDER))
    app.console, app.url = windows.start(app.folder, **leftovers)
    options = {"locale": "fr-FR", "reduced_motion": "reduce", "base_url": app.url, "timezone_id": ZONE}
    app.gm, app.phone = browser.new_page(viewport=LAPTOP, **options), browser.new_page(viewport=PHONE, **options)
    app.gm.goto("/")
    create_account(app.gm)
    tap(app.gm.locator("#ready-goldfish"), "La jouer maintenant")
    expect(app.gm.locator("#scene")).to_contain_text("Scène 1 sur")
    app.campaign = urlsplit(app.gm.url).path.removesuffix("table/")
    yield app
    browser.close()


@pytest.fixture
def gm(app):
    """At the table. A fault on the console fails the test."""
    console, before = app.console, len(app.console.text)
    app.gm.goto(f"{app.campaign}table/")
    yield app.gm
    assert "Traceback" not in console.text[before:]


def choose_file(scope, name, content):
    scope.locator("[type=file]").set_input_files({"name": name, "mimeType": "", "buffer": content})


def test_the_console_says_in_french_how_to_stop(app):
    assert "Pour arrêter, fermez cette fenêtre" in app.console.text


def test_the_data_is_in_the_users_folder(app, windows):
    assert (windows.data / "trash.sqlite3").exists()
    assert list(app.folder.glob("**/*.sqlite3")) == []


def test_every_module_of_the_app_loads(app, windows):
    """The build prunes libraries, and some of Python's modules do not exist on Windows."""
    packages = [path.parent.name for path in (app.folder / PROGRAM).glob("lib/*/__init__.pyc")]
    ours = [name for name in packages if (ROOT / name).is_dir()]
    script = (
        "import importlib, pkgutil\n"
        f"for package in map(importlib.import_module, {ours}):\n"
        "    for found in pkgutil.walk_packages(package.__path__, package.__name__ + '.'):\n"
        "        importlib.import_module(found.name)\n"
        "print('all loaded')\n"
    )
    (app.folder / "load.txt").write_text(script)
    console = windows.open(
        "cmd", "/c", rf"{PROGRAM}\trash-jdr.cmd", "shell", "-c", "exec(open('load.txt').read())", folder=app.folder
    )
    console.wait()
    assert "all loaded" in console.text


def test_scripts_keep_their_type_whatever_the_registry_says(gm):
    script = gm.locator("script[src$='live.js']").get_attribute("src")
    assert gm.request.get(script).headers["content-type"].startswith("text/javascript")


def test_a_player_joins_and_sees_a_roll_as_it_is_made(app, gm):
    invitation = re.search(r"/join/[\w-]+/", gm.request.get(f"{app.campaign}people/").text())[0]
    app.phone.goto(invitation)
    app.phone.locator("[name=name]").fill("Zoé")
    app.phone.locator("[name=offer]").first.click()
    expect(app.phone.locator("#pot-squad")).to_have_text("16")
    gm.locator(".cue-roll").first.click()
    tap(gm.locator("#stage"), "Lancer")
    tap(gm, "Valider")
    expect(app.phone.get_by_role("region", name="Dernier jet")).to_contain_text("Marge")
    look(gm, "windows-table")


def test_another_device_gets_through_once_phones_are_allowed(app, gm, phone):
    visitor = Visitor(f"http://{COMPUTER}:{urlsplit(app.url).port}")
    with phone, pytest.raises(OSError, match="refused"):
        visitor.ask("/")
    gm.goto(f"{app.campaign}people/")
    tap(gm, "Autoriser les téléphones")
    expect(gm.locator("main")).to_contain_text("On attend le premier")
    invitation = re.search(rf"{visitor.origin}(/join/[\w-]+/)", gm.content())[1]
    with phone:
        assert visitor.ask(invitation)[0] == 200
    expect(gm.locator("main")).to_contain_text("Un téléphone est passé")


def test_times_are_in_the_browsers_zone(app, gm):
    first = json.loads(gm.request.get(f"{app.campaign}log.jsonl").text().splitlines()[0])
    local = datetime.fromisoformat(first["time"]).astimezone(ZoneInfo(ZONE))
    assert f"{local:%H:%M}" in gm.request.get(f"{app.campaign}log.md").text()


@pytest.mark.parametrize(("document", "words"), [("sheets.pdf", "Santé Physique"), ("kit.pdf", "Cimetière")])
def test_the_browser_prints(app, gm, document, words):
    gm.goto(app.campaign + document)
    expect(gm.get_by_role("button", name="Imprimer")).to_be_visible()
    look(gm, f"windows-{document}")
    assert words in "".join(page.extract_text() for page in pypdf.PdfReader(io.BytesIO(gm.pdf())).pages)


def test_a_workbook_is_imported(app, gm):
    book, file = openpyxl.Workbook(), io.BytesIO()
    for line in (ROOT / "tests/transfer/samples/squad.csv").read_text("utf-8").splitlines()[:3]:
        book.active.append(line.split(","))
    book.save(file)
    gm.goto(f"{app.campaign}characters/import/")
    choose_file(gm, "équipe.xlsx", file.getvalue())
    tap(gm, "Aperçu")
    tap(gm, "Les importer")
    expect(gm.locator("main")).to_contain_text("Œil-Crevé")


def test_a_campaign_is_exported_and_imported_with_its_pictures(app, gm):
    photo = io.BytesIO()
    pillow_heif.from_pillow(Image.new("RGB", (300, 300), "green")).save(photo)
    sheet = re.search(rf"{app.campaign}characters/\d+/", gm.content())[0]
    token = next(cookie["value"] for cookie in gm.context.cookies() if cookie["name"] == "csrftoken")
    upload = {"name": "iPhone.heic", "mimeType": "image/heic", "buffer": photo.getvalue()}
    assert gm.request.post(f"{sheet}portrait/", multipart={"csrfmiddlewaretoken": token, "file": upload}).ok
    exported = gm.request.get(f"{app.campaign}campaign.json").body()
    gm.goto("/")
    gm.get_by_text("Importer une campagne").click()
    choose_file(gm, "campagne.json", exported.ljust(3_000_000))  # Large enough to go through a temporary file.
    tap(gm, "L’importer")
    gm.wait_for_url(re.compile(r"/c/[^/]+/(table/)?$"), timeout=120_000)  # past the job's page
    assert not urlsplit(gm.url).path.startswith(app.campaign)
    copy = gm.request.get(f"{gm.url.removesuffix('table/')}campaign.json").json()
    assert len(copy["pictures"]) > 0
    assert copy["pictures"] == json.loads(exported)["pictures"]
    assert copy["portraits"] == json.loads(exported)["portraits"]


def test_a_backup_is_downloaded_and_restored_in_the_pages(app, windows, gm):
    """Windows refuses to rename or delete a file that is still open."""
    gm.goto("/computer/backups/")
    with gm.expect_download() as download:
        tap(gm, "Télécharger une sauvegarde", "link")
    gm.goto("/")
    gm.get_by_label("Nom de la campagne").fill("Trop tard")
    tap(gm, "Ouvrir la campagne")
    gm.goto("/computer/backups/")
    choose_file(gm, "clé USB.zip", download.value.path().read_bytes())
    tap(gm, "Ouvrir ce fichier")
    gm.get_by_label("Oui, tout remplacer").check()
    tap(gm, "Tout restaurer")
    expect(gm.get_by_role("heading", name="Sauvegarde restaurée")).to_be_visible()
    assert gm.request.get("/c/trop-tard/").status == 404
    assert gm.request.get(app.campaign).ok


def test_a_backup_is_written_and_restored_by_the_commands(app, windows):
    command, elsewhere = ("cmd", "/c", rf"{PROGRAM}\trash-jdr.cmd"), {"TRASH_DATA_DIR": r"C:\Autre dossier"}
    assert windows.open(*command, "backup", "été.zip", folder=app.folder).wait() == 0
    assert windows.open(*command, "restore", "été.zip", folder=app.folder, **elsewhere).wait() == 0


def test_a_forgotten_password_is_replaced_in_a_new_tab(app, windows, browser):  # noqa: F811
    page = browser.new_page(locale="fr-FR", base_url=app.url)
    page.goto("/accounts/password/")
    tap(page, "Choisir un nouveau mot de passe")
    page.goto(wait_for(lambda: [url for url in windows.opened if "/password/" in url], lambda: app.console.text)[0])
    expect(page.get_by_role("radio", name="mj")).to_be_visible()


def test_dropped_connections_lock_nobody_out(app, gm):
    for _phone in range(100):
        with socket.create_connection(("127.0.0.1", urlsplit(app.url).port), timeout=30) as connection:
            connection.setsockopt(socket.SOL_SOCKET, socket.SO_LINGER, struct.pack("ii", 1, 0))  # Closing resets it.
    assert Visitor(app.url).ask("/health/") == (200, "ok\n")


def test_a_second_double_click_only_opens_the_browser(app, windows):
    second, url = windows.start(app.folder)
    assert second.wait() == 0
    assert url == app.url
    assert app.console.process.poll() is None


def test_another_copy_of_the_zip_finds_the_same_data(app, windows, gm):
    gm.goto("about:blank")
    windows.close_everything()
    app.console, url = windows.start(windows.extract("Bureau/Nouvelle version"))
    gm.goto(f"{url}{app.campaign}table/")
    expect(gm.locator("#scene")).to_contain_text("Scène 1 sur")
    wait_for(lambda: list(windows.data.glob("backups/*_start.zip")), lambda: app.console.text)


def test_from_inside_the_zip_it_says_to_extract(windows):
    """Windows then extracts the launcher alone, to a temporary folder."""
    console = windows.double_click(windows.extract("AppData/Local/Temp/Temp1_trash-jdr.zip", [LAUNCHER]))
    assert console.wait() == 1
    assert "Extraire tout" in console.text


def test_a_missing_file_is_explained_and_the_console_stays_open(windows):
    folder = windows.extract("Antivirus")
    next(folder.glob("**/_pydantic_core*.pyd")).unlink()
    console = windows.double_click(folder)
    wait_for(lambda: "LISEZ-MOI" in console.text, lambda: console.text)
    assert console.process.poll() is None
    assert "extrayez de nouveau le zip" in console.text


def test_a_folder_too_deep_for_windows_is_explained(windows):
    console = windows.double_click(windows.extract("Dossier très profond/" * 6))
    assert console.wait() == 1
    assert "trop long pour Windows" in console.text
