"""The builder with no account."""

from urllib.parse import urlencode, urlsplit

import pytest
from django.test import Client

from characters import address
from core import limits, pdf
from tests.paper import pages
from tests.support import scores

# Few tests here ask for the database, so pytest-django fails the others if a page reaches it.
ZOG = {"name": "Éloïse d’Œuf & <Fils>", "family": "goblin", "face": 7, **scores()}
BUILD, SHEET = "/build/", "/build/sheet.pdf"


def carried(response):
    return address.read(urlsplit(response.url).query)


def test_an_address_fills_the_form_in(client):
    page = " ".join(client.get(BUILD, ZOG | {"gear": "Bent fork", "quirk": "Bites", "utm_source": "chat"}).text.split())
    assert 'value="Éloïse d’Œuf &amp; &lt;Fils&gt;"' in page
    assert 'value="goblin" checked' in page
    assert 'name="strength" value="3"' in page
    assert 'value="Bent fork" checked' in page
    assert "Bites</textarea>" in page


@pytest.mark.parametrize("values", [{}, {"name": "Zog"}, {"strength": 9}])
def test_an_unfinished_character_opens_with_no_reproach(client, values):
    assert client.get(BUILD, values).context["faults"] == []


def test_a_drawn_character_gets_an_address_that_prints(client):
    drawn = client.get(BUILD, {"roll": "all"})
    assert (
        carried(drawn)["name"]
        in client.get(f"{SHEET}?html&{urlsplit(drawn.url).query}").context["pages"][0]["character"].name
    )


def test_with_no_script_one_die_changes_one_thing_in_the_address(client):
    after = carried(client.post(BUILD, ZOG | {"roll": "quirk", "csrfmiddlewaretoken": "secret"}))
    assert after.pop("quirk")
    assert after == {name: str(value) for name, value in ZOG.items()}


def test_the_tally_needs_no_campaign(client):
    assert client.post("/build/tally/", scores() | {"strength": 1}).context["form"].points_left == 2


def test_the_sheet_bears_the_whole_character_on_the_paper_asked_for(client):
    kit = {"gear": "Ladle of Wrath", "other_gear": "Sock", "griffes": 17, "player": "Camille", "description": "Smells"}
    sent = client.post(BUILD, ZOG | kit | {"paper": "letter"})
    assert "paper=letter" in sent.url
    (page,) = pages(client.get(sent.url))
    assert [word for word in [ZOG["name"], "Fit of Spite", "2 / 4", *map(str, kit.values())] if word not in page] == []
    assert "×" not in page  # No box of health is crossed out.


def test_with_no_character_the_sheet_is_blank(client):
    assert "Spread 20 points" in client.get(f"{SHEET}?html").text


@pytest.mark.parametrize(
    ("change", "fault"),
    [
        ({"strength": 4}, "1 point too many: the scores add up to 21 instead of 20."),
        ({"name": ""}, "Name — This field is required."),
        ({"other_gear": "a\nb\nc\nd\ne"}, "The gear weighs 5, for a carrying capacity of 4."),
    ],
)
def test_an_illegal_character_is_not_printed_but_shown_in_its_form(client, change, fault):
    response = client.get(SHEET, ZOG | change | {"description": "Smells"})
    assert response.status_code == 422
    assert response.context["faults"] == [fault]
    assert "Smells</textarea>" in response.text


def test_gear_follows_the_readers_language_and_unknown_gear_is_kept(client):
    form = client.get(BUILD, ZOG | {"gear": ["Louche du Courroux", "Anvil"], "other_gear": "Sock"}).context["form"]
    assert [gear.name for gear in form.kit] == ["Ladle of Wrath", "Sock", "Anvil"]


@pytest.mark.parametrize(
    ("change", "named"),
    [({"family": "elf"}, "Family"), ({"strength": "x"}, "Strength"), ({"name": "Z" * 51}, "1 character too many")],
)
def test_what_no_field_can_hold_is_named_and_the_rest_is_kept(client, change, named):
    response = client.get(BUILD, ZOG | {"quirk": "Bites"} | change)
    assert named in response.context["faults"][0]
    assert "Bites</textarea>" in response.text


@pytest.mark.parametrize("path", [BUILD, SHEET])
def test_an_oversized_or_damaged_address_is_refused(client, path):
    oversized = client.get(path, {"description": "a" * address.MAX_LENGTH})
    assert oversized.status_code == 414
    assert "for a limit of 16000" in oversized.text
    damaged = client.get(f"{path}?name=%C3")
    assert damaged.status_code == 400
    assert "This address is damaged" in damaged.text


def test_the_longest_description_fits_in_an_address(client):
    story = ("L’été, à l’aube, il dérobe des œufs près du château. " * 100)[:5000]
    assert carried(client.post(BUILD, ZOG | {"description": story}))["description"] == story


def test_the_longest_address_can_be_redirected_to(client):
    room = address.MAX_LENGTH - len(address.write(ZOG | {"description": "a"})) + 1
    assert client.post(BUILD, ZOG | {"description": "a" * room, "paper": "letter"}).status_code == 302


def test_texts_too_long_for_an_address_stay_in_the_form(client):
    response = client.post(BUILD, ZOG | {"description": "💀" * 3000, "paper": "a4"})
    assert "shorten its texts" in response.context["faults"][0]
    assert "💀" * 3000 in response.text


@pytest.mark.parametrize(
    ("limit", "method", "path"),
    [("BUILDS", "get", BUILD), ("BUILDS", "get", SHEET), ("TALLIES", "post", "/build/tally/")],
)
def test_it_is_rate_limited_by_address(client, monkeypatch, limit, method, path):
    monkeypatch.setattr(limits, limit, limits.Limit(limit, 1, 10**9))
    codes = [
        getattr(client, method)(f"{path}?html", REMOTE_ADDR=who).status_code for who in ("::1", "::1", "127.0.0.1")
    ]
    assert codes == [200, 429, 200]


def test_a_strangers_sheets_never_reach_the_tables_printer(client, monkeypatch):
    monkeypatch.setattr(pdf.printer, "render", lambda *arguments: pytest.fail("the tables' printer was used"))
    assert client.get(SHEET, ZOG)["Content-Type"] == "application/pdf"
    assert client.get(SHEET)["Content-Type"] == "application/pdf"


def test_it_makes_no_query_and_no_session(db, django_assert_num_queries, settings):
    stranger = Client()
    with django_assert_num_queries(0):
        stranger.get(BUILD, {"roll": "all"}, follow=True)
        stranger.post("/build/tally/", ZOG)
        assert stranger.get(f"{SHEET}?html&{urlencode(ZOG)}").status_code == 200
    assert settings.SESSION_COOKIE_NAME not in stranger.cookies


def test_the_first_page_and_the_log_in_page_lead_to_it(db, client, django_user_model):
    first = client.get("/", follow=True).text
    django_user_model.objects.create(username="gm")
    for page in first, client.get("/", follow=True).text:
        assert f'href="{BUILD}"' in page
        assert f'href="{SHEET}"' in page
