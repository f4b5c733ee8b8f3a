import html
import logging
import os
import re
import time
from urllib.parse import urlsplit

import pytest
from django.test import Client

from campaigns import recovery
from campaigns.models import User
from core import desktop
from core.logs import WithoutTokens
from tests.support import fresh

pytestmark = pytest.mark.any_database

ASK, WORDS = "/accounts/password/", {"new_password1": "remembered", "new_password2": "remembered"}
ELSEWHERE = [{"REMOTE_ADDR": "192.168.1.20"}, {"HTTP_X_FORWARDED_FOR": "192.0.2.1"}]


@pytest.fixture(autouse=True)
def opened(monkeypatch, settings, tmp_path, db):
    """What the computer's browser was asked to open."""
    settings.DATA_DIR, addresses = tmp_path, []
    monkeypatch.setattr(desktop, "open_in_browser", addresses.append)
    return addresses


def link_in_the_folder():
    return html.unescape(re.search(r'href="([^"]+)"', recovery.file().read_text())[1])


@pytest.fixture
def link():
    Client().post(ASK)
    return urlsplit(link_in_the_folder()).path


def test_a_gm_who_forgot_even_the_name_is_let_back_in_and_other_log_ins_end(gm, campaign, owner, link):
    User.objects.create(username="demo", is_demo=True)
    browser = Client()
    assert ASK in browser.get("/accounts/login/").text
    page = browser.get(link).text
    assert re.findall(r"<b>(\w+)</b>", page) == ["owner"]
    assert campaign.name in page
    assert "Your password is changed" in browser.post(link, {"account": owner.pk, **WORDS}, follow=True).text
    assert fresh(owner).check_password("remembered")
    assert gm.get("/").status_code == 302


def test_whoever_asks_learns_nothing_so_a_proxy_that_passes_for_the_browser_gains_nothing(client, owner, opened):
    asked = client.post(ASK, follow=True)
    token = link_in_the_folder().split("/")[-2]
    assert token not in f"{asked.text} {asked.headers} {asked.redirect_chain} {client.cookies}"
    assert owner.username not in asked.text
    assert client.post(f"{ASK}{'a' * 43}/", {"account": owner.pk, **WORDS}).status_code == 404
    assert client.get(f"{ASK}é/").status_code == 404
    assert not fresh(owner).check_password("remembered")


def test_nor_does_it_get_at_the_passwords_through_the_backups_with_an_account_of_its_own(client, owner):
    client.post("/accounts/signup/", {"username": "intruder", "password1": "remembered", "password2": "remembered"})
    assert client.get("/computer/").status_code == 200
    assert "first GM account, “owner”" in client.get("/computer/backups/").text
    assert client.post("/computer/backups/import/").status_code == 403


def test_the_computers_other_users_cannot_read_the_link(link, opened):
    assert opened == [recovery.file().as_uri()], "a program's arguments are public"
    assert recovery.file().stat().st_mode & 0o077 == 0


def test_on_windows_the_link_itself_is_opened_and_its_host_is_not_the_askers_choice(client, monkeypatch, opened):
    monkeypatch.setattr(recovery, "sys", type("Windows", (), {"platform": "win32"}))
    client.post(ASK, HTTP_HOST="[::1]")
    assert opened == [link_in_the_folder()]
    assert opened[0].startswith("http://127.0.0.1:80/")


@pytest.mark.parametrize("sign", ELSEWHERE, ids=str)
def test_another_device_is_sent_to_the_computer(client, opened, sign):
    assert "Go to the computer" in client.get(ASK, **sign).text
    assert client.post(ASK, **sign).status_code == 403
    assert not recovery.file().exists()


@pytest.mark.parametrize("sign", ELSEWHERE, ids=str)
def test_the_link_itself_works_only_at_the_computer(client, owner, link, sign):
    assert client.post(link, {"account": owner.pk, **WORDS}, **sign).status_code == 403


def test_a_hosted_server_has_only_its_command(client, owner, link, settings):
    settings.HOSTS = ["club.example"]
    assert "changepassword" in client.get(ASK).text
    assert client.post(ASK).status_code == 403
    assert client.get(link).status_code == 403


def test_another_site_cannot_ask(opened):
    assert Client(enforce_csrf_checks=True).post(ASK).status_code == 403
    assert opened == []


def test_the_link_works_once(client, owner, link):
    client.post(link, {"account": owner.pk, **WORDS})
    assert "has been used" in Client().get(link).text


def test_the_link_expires_and_is_not_revived(client, link):
    os.utime(recovery.file(), (time.time() - 16 * 60,) * 2)
    assert client.get(link).status_code == 404
    client.post(ASK)
    assert client.get(link).status_code == 404


def test_asking_again_voids_nothing_and_opens_only_so_many_tabs(client, link, opened):
    for _again in range(12):
        client.post(ASK)
    assert client.get(link).status_code == 200
    assert len(opened) <= 10  # Five, or twice that as the limit's period turns.


@pytest.mark.parametrize(
    ("change", "fault"),
    [
        ({"new_password2": "misremembered"}, "didn’t match"),
        ({"new_password1": "short", "new_password2": "short"}, "too short"),
        ({"account": ""}, "required"),
    ],
)
def test_a_fault_is_named_and_does_not_spend_the_link(client, owner, link, change, fault):
    assert fault in client.post(link, {"account": owner.pk, **WORDS, **change}).text
    assert client.post(link, {"account": owner.pk, **WORDS}).status_code == 302


def test_the_link_stays_out_of_the_log(link):
    assert WithoutTokens().format(logging.makeLogRecord({"msg": link})) == f"{ASK}…/"
