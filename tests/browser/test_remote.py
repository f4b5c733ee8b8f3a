"""Friends who are not in the room: a tunnel that holds streams back, links to copy, and being called."""

from urllib.parse import urlsplit

import pytest
from playwright.sync_api import expect

from tests.browser import access
from tests.browser.conftest import LAN_NAME, PHONE
from tests.browser.steps import look, tap
from tests.hosting.nginx import needs_nginx, nginx

pytestmark = pytest.mark.slow

# It passes on neither the name nor the scheme, and keeps a stream until it has enough to compress.
UNHELPFUL = """
proxy_set_header X-Forwarded-For $remote_addr;
proxy_ignore_headers X-Accel-Buffering;
gzip on;
gzip_types text/event-stream;
"""
# A headless browser has no speaker, no motor, and never hides a tab.
SENSES = """
window.felt = { notes: 0, buzzes: 0 };
const start = OscillatorNode.prototype.start;
OscillatorNode.prototype.start = function (...when) { felt.notes++; start.apply(this, when); };
navigator.vibrate = () => felt.buzzes++;
window.sources = [];
window.EventSource = class extends EventSource { constructor(url) { super(url); sources.push(this); } };
window.hide = () => {
  Object.defineProperty(document, "hidden", { value: true });
  document.dispatchEvent(new Event("visibilitychange"));
};
"""
IS_LISTENING = "() => sources.at(-1).readyState !== EventSource.CLOSED"


def seat(gm, phone, invitation):
    phone.goto(invitation)
    phone.get_by_label("Votre nom").fill("Zoé")
    tap(phone, "Prendre place")
    tap(gm.locator("#seat1"), "Personnage")
    tap(gm, "Ana")
    expect(phone.locator("#seat")).to_contain_text("Ana")
    gm.goto("/c/jeudi/table/")


def call(gm):
    tap(gm, "Force", "radio")
    tap(gm, "Appeler les joueurs")


def copied(page, name):
    tap(page, f"Copier ({name})")
    expect(page.locator("#announcer")).to_have_text("Copié")
    page.locator("#announcer").evaluate("(announcer) => announcer.replaceChildren()")
    page.evaluate("document.body.append(Object.assign(document.createElement('textarea'), {id: 'pasted'}))")
    page.locator("#pasted").press("ControlOrMeta+v")
    return page.locator("#pasted").evaluate("(field) => (field.remove(), scrollTo(0, 0), field.value)")


@needs_nginx
def test_a_game_goes_on_through_a_tunnel_that_holds_streams_back(gm_afield, new_page, site, tmp_path, request):
    request.addfinalizer(site.stop)  # The next test's server must know of no tunnel, whatever happens here.
    request.addfinalizer(lambda: (site.folder / "data/tunnel-address").unlink(missing_ok=True))
    gm, phone = gm_afield(), new_page(PHONE, ignore_https_errors=True)
    with nginx(tmp_path, site.port, instead=UNHELPFUL) as origin:
        gm.goto("/c/jeudi/people/")
        tap(gm, "Jouer par Internet", "link")
        gm.get_by_text("Comment ouvrir un tunnel").click()
        assert copied(gm, "cloudflared") == f"cloudflared tunnel --url {site.url}"
        gm.locator("#internet").scroll_into_view_if_needed()
        look(gm, "tunnel-recipe")
        assert access.faults(gm, "#internet") == []
        gm.get_by_label("Adresse du tunnel").fill(origin)
        tap(gm, "Utiliser cette adresse")
        expect(gm.locator("#internet")).to_contain_text("Rien n’est encore passé")
        phone.goto(origin)
        expect(gm.locator("#internet")).to_contain_text("Le tunnel fonctionne")
        look(gm, "tunnel-open")
        assert access.faults(gm, "#internet") == []

        gm.goto("/c/jeudi/people/")
        invitation = copied(gm, "Invitation")
        assert invitation.startswith(f"{origin}/join/")
        look(gm, "tunnel-invitation")
        with phone.expect_request(lambda asked: "held=" in asked.url, timeout=60_000):
            seat(gm, phone, invitation)
        expect(gm.locator("#attendance .presence:has(.on) bdi")).to_have_text("Zoé")
        call(gm)
        tap(phone, "J’y vais")
        tap(gm, "Distribuer les dés")
        phone.get_by_label("Vrais dés").fill("555")
        tap(phone, "Lancer 3 dés")
        tap(gm, "Valider")
        expect(phone.locator("#turn")).to_have_count(0)
        expect(phone.locator("#offline")).to_be_hidden()

        gm.goto("/computer/")
        gm.once("dialog", lambda dialog: dialog.accept())
        tap(gm, "Ne plus utiliser cette adresse")
        expect(gm.get_by_label("Adresse du tunnel")).to_have_value(origin)


@pytest.mark.lan
def test_links_and_tokens_are_copied_over_plain_http(gm_afield, new_page, site):
    cookies = [cookie | {"domain": LAN_NAME} for cookie in gm_afield().context.cookies()]
    gm = new_page(PHONE, base_url=f"http://{LAN_NAME}:{site.port}")
    gm.context.add_cookies(cookies)
    gm.goto("/c/jeudi/people/")
    assert gm.evaluate("navigator.clipboard") is None
    assert copied(gm, "Invitation") == gm.locator(".address").first.inner_text()
    assert copied(gm, "L’écran de la salle") == gm.locator("#screen-link").get_attribute("href")
    gm.locator("#room-screen").scroll_into_view_if_needed()
    look(gm, "copy-links")
    gm.goto("/c/jeudi/connections/")
    gm.locator("#token-name").fill("Bot")
    tap(gm, "Créer un jeton")
    assert copied(gm, "Jeton") == gm.locator("#secret").inner_text()
    look(gm, "copy-token")


def test_a_called_player_is_told_once_even_in_a_hidden_tab_and_can_mute_it(gm_afield, new_page):
    gm, phone = gm_afield(), new_page(PHONE)
    phone.context.add_init_script(SENSES)
    gm.goto("/c/jeudi/people/")
    seat(gm, phone, urlsplit(gm.locator(".address").first.inner_text()).path)
    title = phone.title()
    phone.get_by_role("heading", name="Journal").click()
    phone.evaluate("hide()")
    call(gm)
    expect(phone).to_have_title(f"🔔 À vous\N{NO-BREAK SPACE}! · {title}")
    phone.wait_for_function("() => felt.notes === 2 && felt.buzzes === 1")

    phone.goto("/c/jeudi/log/")
    expect(phone.locator("#summons-call")).to_be_visible()
    assert "À vous" in phone.title()
    assert phone.evaluate("felt") == {"notes": 0, "buzzes": 0}
    phone.get_by_label("Sonner quand on m’appelle").uncheck()
    look(phone, "called")
    phone.locator("#summons-call").click()
    tap(phone, "J’y vais")
    expect(phone).to_have_title(title)
    tap(gm, "Distribuer les dés")
    phone.wait_for_function("() => felt.buzzes === 1")
    assert phone.evaluate("felt.notes") == 0

    phone.evaluate("hide()")
    other = phone.context.new_page()
    other.goto("/c/jeudi/log/")
    phone.wait_for_function(f"() => !({IS_LISTENING})()")
    other.goto("about:blank")
    phone.wait_for_function(IS_LISTENING)
