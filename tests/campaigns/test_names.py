import getpass

import pytest

from campaigns.models import Campaign, User
from core.text import slug
from tests.office.test_commands import fails, run
from tests.support import fresh, make
from transfer import campaign_file

PASSWORD = "a long password"
SPELLINGS = ["élodie", "ÉLODIE", "e\u0301lodie"]


@pytest.fixture
def elodie(db):
    return User.objects.create_user("Élodie", password=PASSWORD)


def sign_up(client, name):
    return client.post("/accounts/signup/", {"username": name, "password1": PASSWORD, "password2": PASSWORD})


def logged_in_as(client, name):
    client.post("/accounts/login/", {"username": name, "password": PASSWORD})
    return client.get("/").context["user"]


@pytest.mark.parametrize("name", SPELLINGS)
def test_a_name_is_taken_in_any_case(client, elodie, name):
    assert "already exists" in sign_up(client, name).text
    assert User.objects.count() == 1


def test_a_name_without_the_accent_is_another_name(client, elodie):
    sign_up(client, "elodie")
    assert User.objects.count() == 2


@pytest.mark.parametrize("name", SPELLINGS)
def test_a_co_gm_is_found_in_any_case(gm, game, elodie, name):
    gm.post(game.url("add_co_gm"), {"username": name})
    assert list(game.campaign.co_gms.all()) == [elodie]


def test_an_imports_owner_is_found_in_any_case(campaign, elodie, tmp_path):
    (tmp_path / "file").write_text(campaign_file.export(campaign), encoding="utf-8")
    run("import_campaign", tmp_path / "file", "--owner", "élodie")
    assert elodie.campaigns.count() == 1


def test_a_password_is_reset_in_any_case(elodie, monkeypatch):
    monkeypatch.setattr(getpass, "getpass", lambda prompt: "another password")
    run("changepassword", "élodie")
    assert fresh(elodie).check_password("another password")


def test_resetting_nobodys_password_says_so(elodie):
    assert fails("changepassword", "Zoé") == "There is no account called “Zoé”.\n"


@pytest.mark.parametrize("name", ["Élodie", "élodie"])
def test_older_accounts_that_differ_only_by_case_both_keep_working(gm, game, elodie, name):
    User.objects.create_user("élodie", password=PASSWORD)
    gm.post(game.url("add_co_gm"), {"username": name})
    assert game.campaign.co_gms.get().username == name
    assert logged_in_as(gm, name).username == name


@pytest.mark.parametrize(
    ("name", "expected"),
    [
        ("Le Château d'Œuf", "le-chateau-d-oeuf"),
        ("L’Ægir — acte 1/2", "l-aegir-acte-1-2"),
        ("Źdźbło Straße Ørn", "zdzblo-strasse-orn"),
        ("T.R.A.S.H !", "trash"),
        ("💀", ""),
    ],
)
def test_a_name_becomes_readable_ascii(name, expected):
    assert slug(name) == expected


def test_addresses_and_file_names_are_spelled_alike(gm, game, owner):
    name = "Le Château d'Œuf"
    assert Campaign.objects.create(owner=owner, name=name).slug == "le-chateau-d-oeuf"
    sheet = gm.get(game.url("characters:sheet_pdf", make(game.campaign, name).pk))
    assert 'filename="le-chateau-d-oeuf.pdf"' in sheet["Content-Disposition"]
