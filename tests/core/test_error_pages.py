import pytest
from django.test import Client

from office.views import campaigns


def is_ours(response):
    return "Back to the front desk" in response.text and 'lang="en"' in response.text


@pytest.mark.parametrize(
    ("path", "host", "status", "cause"),
    [
        ("/nowhere/", "localhost", 404, "leads nowhere"),
        ("/join/wrong/", "localhost", 404, "Ask the GM for a new one"),
        ("/screen/wrong/", "localhost", 404, "Ask the GM for a new one"),
        ("/accounts/logout/", "localhost", 405, "use the button"),
        ("/", "192.168.1.20", 400, "TRASH_HOSTS"),
    ],
)
def test_an_address_that_fails_gets_our_page_with_the_cause(gm, path, host, status, cause):
    response = gm.get(path, headers={"Host": host})
    assert (response.status_code, cause in response.text, is_ours(response)) == (status, True, True)


def test_an_expired_form_says_so_in_a_page_or_in_the_alert(db):
    client = Client(enforce_csrf_checks=True)
    page, alert = (client.post("/accounts/login/", headers=headers) for headers in ({}, {"HX-Request": "true"}))
    assert (page.status_code, "has expired" in page.text, is_ours(page)) == (403, True, True)
    assert 'name="csrfmiddlewaretoken"' in page.text, "the language button would fail in its turn"
    assert (alert["X-Refusal"], "has expired" in alert.text, "<html" in alert.text) == ("refused", True, False)


def test_a_text_too_large_to_send_names_the_limit(gm):
    response = gm.post("/", {"name": "x" * 3_000_000})
    assert (response.status_code, "the limit is 2.5" in response.text, is_ours(response)) == (413, True, True)


def test_a_crash_gets_our_page_in_the_readers_language(gm, monkeypatch):
    monkeypatch.setattr(campaigns, "CampaignForm", None)
    gm.raise_request_exception = False
    response = gm.get("/", headers={"Accept-Language": "fr"})
    assert (response.status_code, 'lang="fr"' in response.text, "Tout ce qui précède" in response.text) == (
        500,
        True,
        True,
    )
