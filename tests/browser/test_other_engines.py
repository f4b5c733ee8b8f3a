"""A short evening in Firefox and in WebKit. Every other browser test is in Chromium."""

import base64
import io
from urllib.parse import urlsplit

import pypdf
import pytest
from selenium.webdriver import Keys
from selenium.webdriver.common.print_page_options import PrintOptions

from tests.browser import engines

pytestmark = pytest.mark.slow

FETCH = "return fetch(arguments[0]).then((answer) => answer.text())"
IS_LOADED = "const picture = document.querySelector(arguments[0]); return picture?.complete && picture.naturalWidth > 0"


def device(browser, origin, *place):
    window = engines.Window(browser, origin, *place)
    window.go("/health/")
    browser.add_cookie({"name": "django_language", "value": "fr"})
    return window


def set_out(gm):
    """Returns the invitation and the address of the room's screen."""
    gm.go("/")
    gm.look("welcome")
    for field, text in {"username": "mj", "password1": "un long secret", "password2": "un long secret"}.items():
        gm.find(f"[name={field}]").send_keys(text)
    gm.tap("Créer le compte")
    gm.tap("La jouer maintenant", within="#ready-goldfish")
    gm.sees("#scene", "Scène 1 sur")
    table = urlsplit(gm.browser.current_url).path
    gm.go(table.replace("/table/", "/people/"))
    addresses = gm.run("return [...document.querySelectorAll('.address')].map((one) => one.textContent.trim())")
    gm.go(table)
    return [next(urlsplit(one).path for one in addresses if kind in one) for kind in ("/join/", "/screen/")]


def build(phone):
    """The address follows the form, and Back undoes a roll."""
    phone.go("/build/")
    phone.find("#id_name").send_keys("Zog")
    phone.until(lambda: "name=Zog" in phone.browser.current_url, "the name in the address")
    phone.tap("Tout tirer au sort")
    phone.until(lambda: "quirk=" in phone.browser.current_url, "the roll in the address")
    phone.look("builder")
    phone.run("history.back()")
    phone.until(lambda: phone.run("return document.getElementById('id_name')?.value") == "Zog", "Zog again")


def join(phone, invitation):
    """Returns the character's name."""
    phone.go(invitation)
    phone.sees("#made-here", "Zog")
    phone.find("#id_name").send_keys("Camille")
    name = phone.text(".candidate .title")
    phone.look("invitation")
    phone.tap("Jouer")
    phone.sees("#seat", name)
    return name


def roll(gm, phone, name):
    gm.tap("Force")
    gm.tap("Appeler les joueurs")
    phone.tap("J’y vais")
    gm.sees("#stage .hands", name)
    gm.tap("Distribuer les dés")
    phone.tap("Lancer")
    gm.tap("Valider")
    phone.find(".entry-roll")
    gm.look("table")


def hand_out_while_typing(gm, phone):
    phone.find("#whisper-text").send_keys("Je vole clé", *[Keys.LEFT] * 3)
    gm.tap("Montrer à tous (Plan des thermes)")
    phone.sees(".exhibit", "Plan des thermes")
    assert phone.run("return document.activeElement.id") == "whisper-text"
    phone.browser.switch_to.active_element.send_keys("la ", Keys.ENTER)
    gm.sees("main", "Je vole la clé")
    phone.until(lambda: phone.run(IS_LOADED, ".plate img"), "the handout's picture")
    phone.look("phone")
    phone.tap("Ouvrir l’image")
    phone.find(".drawer:popover-open .loupe")
    phone.look("handout")
    phone.tap("Fermer")


def reconnect(gm, phone, site):
    site.stop()
    phone.until(lambda: phone.find("#offline").is_displayed(), "the notice of a lost connection")
    site.start()
    gm.tap("Note")
    gm.find("#note-text").send_keys("Le serveur est revenu.")
    gm.tap("Ajouter au journal")
    phone.sees("#recent", "Le serveur est revenu.")
    assert not phone.find("#offline").is_displayed()


def print_sheets(gm, name):
    address = gm.run("return location.pathname").replace("/table/", "/sheets.pdf")
    assert gm.run(FETCH, address).startswith("%PDF")
    gm.go(f"{address}?html")
    gm.sees("body", name)
    gm.look("paper")
    if gm.browser.name == "firefox":  # WebKit's driver cannot print.
        options = PrintOptions()
        options.set_page_size(PrintOptions.A4)
        assert len(pypdf.PdfReader(io.BytesIO(base64.b64decode(gm.browser.print_page(options)))).pages) == 4


# Selenium's WebKitGTK driver calls its own client in a way that it has deprecated.
@pytest.mark.filterwarnings("ignore:setting remote_server_addr:DeprecationWarning")
@pytest.mark.parametrize("engine", [engines.firefox, engines.webkit])
def test_a_short_evening(engine, site, tmp_path):
    with engine(tmp_path) as browser:
        # Two names for the server make two devices, each with its own cookies.
        gm = device(browser, site.url, 1366, 768)
        phone = device(browser, f"http://localhost:{site.port}", 360, 740, 1500)
        invitation, screen = set_out(gm)
        build(phone)
        name = join(phone, invitation)
        roll(gm, phone, name)
        hand_out_while_typing(gm, phone)
        reconnect(gm, phone, site)
        print_sheets(gm, name)
        gm.go(screen)
        gm.sees("main", "Plan des thermes")
        gm.look("screen")
        assert gm.faults + phone.faults == []
