import pytest
from django.core.exceptions import ValidationError

from campaigns.models import Campaign, User
from tests.support import set_house

NEW_GM = {"username": "gm", "password1": "a long password", "password2": "a long password"}


def test_the_first_visitor_creates_the_first_gm(client, db):
    assert "Create the first GM account" in client.get("/", follow=True).text
    assert "New campaign" in client.post("/accounts/signup/", NEW_GM, follow=True).text


def test_the_demo_account_is_not_the_first_gm(client, db):
    User.objects.create(username="demo", is_demo=True)
    assert "Create the first GM account" in client.get("/accounts/login/").text


def test_a_gm_sees_only_their_own_campaigns(client, campaign):
    client.post("/accounts/signup/", NEW_GM)
    assert campaign.name not in client.get("/").text
    assert client.get(campaign.get_absolute_url()).status_code == 404


def test_an_expired_log_in_sends_htmx_to_the_log_in_page_then_back(client, game):
    headers = {"HX-Request": "true", "HX-Current-URL": f"http://testserver{game.url('play:table')}"}
    response = client.post(game.url("play:rest"), headers=headers)
    assert response["HX-Redirect"] == f"/accounts/login/?next={game.url('play:table')}"


def test_french_is_the_default_and_english_follows_the_browser_or_the_switch(gm, settings):
    settings.LANGUAGE_CODE = "fr"
    assert "Mes campagnes" in gm.get("/", headers={"Accept-Language": "xx"}).text
    assert "My campaigns" in gm.get("/", headers={"Accept-Language": "en-GB"}).text
    gm.post("/language/", {"language": "en"})
    assert "My campaigns" in gm.get("/", headers={"Accept-Language": "fr"}).text


@pytest.mark.parametrize("zone", ["Europe/Paris", "../etc", "Europe", "x" * 999])
def test_any_time_zone_cookie_is_survived(gm, zone):
    gm.cookies["zone"] = zone
    assert gm.get("/").status_code == 200


def test_a_double_tap_makes_one_campaign(gm):
    assert len({gm.post("/", {"name": "Jeudi", "key": "a"}).url for _each in range(2)}) == 1


def test_slugs_are_readable_unique_and_never_the_demos(owner):
    names = ["Cœur d'Été", "Cœur d'Été", "Demo", "💀"]
    slugs = [Campaign.objects.create(owner=owner, name=name).slug for name in names]
    assert slugs == ["coeur-d-ete", "coeur-d-ete-2", "demo-2", "campagne"]


@pytest.mark.parametrize("settings_", [{"max_score": 2}, {"min_score": 2}, {"rounding": "even"}, {"typo": 1}])
def test_house_settings_are_checked(campaign, settings_):
    with pytest.raises(ValidationError, match=next(iter(settings_))):
        set_house(campaign, **settings_)


def test_the_stand_ins_are_six_different_powers_and_about_twenty_items(campaign):
    house = campaign.house
    assert (
        len({house.power_of(family).effect for family in ("imp", "fairy", "gnome", "goblin", "sprite", "yokai")}) == 6
    )
    assert len(house.gear) == 22


def test_a_hosted_server_takes_accounts_by_invitation_each_good_once(client, gm, settings):
    settings.HOSTS = ["trash.example.org"]
    link, stranger = gm.post("/accounts/me/invite/").context["link"], type(client)()
    assert stranger.post("/accounts/signup/", NEW_GM).status_code == 403
    assert [stranger.post(link, NEW_GM | {"username": name}).status_code for name in "ab"] == [302, 403]
    settings.OPEN_SIGN_UP = True
    assert stranger.post("/accounts/signup/", NEW_GM).status_code == 302


def test_a_gm_changes_their_password_then_deletes_their_account(gm, afield):
    gm.post(
        "/accounts/me/",
        {"old_password": "a long password", "new_password1": "another one", "new_password2": "another one"},
    )
    assert [
        gm.post("/accounts/me/delete/", {"password": word}).status_code for word in ("a long password", "another one")
    ] == [422, 302]
    assert User.objects.count() == 0
    assert Campaign.objects.count() == 0


def test_a_name_logs_in_whatever_its_case(client, db):
    User.objects.create_user("Éloi", password="a long password")
    assert client.post("/accounts/login/", {"username": "éLOI", "password": "a long password"}).status_code == 302


def test_a_co_gm_can_leave_but_the_owner_cannot(gm, game, campaign):
    assert "owner cannot leave" in gm.post(game.url("resign")).text
    helper = User.objects.create_user("helper")
    campaign.co_gms.add(helper)
    gm.force_login(helper)
    gm.post(game.url("resign"))
    assert gm.get(campaign.get_absolute_url()).status_code == 404
