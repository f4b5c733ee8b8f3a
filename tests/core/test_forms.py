"""What the server tells a form: why it is refused, and that it is saved."""

import re

import pytest
from django.test import Client

from campaigns.words import SECONDARIES
from characters.models import Character

ZOG = {"name": "Zog", "family": "goblin", **dict(zip(SECONDARIES, "322222322", strict=True))}


def author_of(client, url):
    return re.search(r'data-author="(\w+)"', client.get(url).text)[1]


def test_a_backstory_is_kept_whole(gm, game):
    gm.post(game.url("play:new_character"), ZOG | {"description": "a" * 5000})
    assert len(Character.objects.get().description) == 5000


@pytest.mark.parametrize(
    ("field", "length", "said"),
    [
        ("description", 5320, "Description — 320 characters too many"),
        ("name", 51, "Name — 1 character too many"),
        ("other_gear", 53, "3 characters too many"),
    ],
)
def test_a_text_that_is_too_long_comes_back_with_its_excess(gm, game, field, length, said):
    page = gm.post(game.url("play:new_character"), ZOG | {field: "a" * length}).text
    assert said in page
    assert "a" * length in page


def test_a_missing_hidden_field_is_named(gm, afield):
    afield.throw()
    assert "Field “step” — " in gm.post(afield.url("play:settle"), {"action": afield.action.pk}).text


@pytest.mark.parametrize(
    ("route", "lands_on"), [("borrow_rules", "rules"), ("apply_rules", "rules"), ("play:note", "campaign")]
)
def test_switching_language_on_a_page_reached_by_post_opens_the_page_above(gm, game, route, lands_on):
    here = {"Referer": f"http://testserver{game.url(route)}"}
    response = gm.post("/language/", {"language": "fr"}, headers=here, follow=True)
    assert response.status_code == 200
    assert response.request["PATH_INFO"] == game.url(lands_on)


def test_make_another_says_once_whom_it_saved_and_stays_ticked(gm, game):
    url = game.url("play:new_character")
    page = gm.post(url, ZOG | {"again": "on", "to": "reserve"}, follow=True).text
    assert "The file of Zog is saved." in page
    assert re.search(r'name="again"\s+checked', page)
    assert "Zog" not in gm.get(url).text


@pytest.mark.parametrize(("name", "is_saved"), [("Zog", True), ("", False)])
def test_the_browser_is_told_of_a_draft_only_if_it_was_saved(gm, game, name, is_saved):
    response = gm.post(game.url("play:new_character"), ZOG | {"name": name, "key": "draft-1"})
    assert ("saved_draft" in response.cookies) == is_saved


def test_being_sent_to_log_in_does_not_count_as_saving(client, game):
    assert "saved_draft" not in client.post(game.url("play:new_character"), ZOG | {"key": "draft-1"}).cookies


def test_each_account_and_each_seat_has_drafts_of_its_own(gm, game, phones, django_user_model):
    co_gm = Client()
    co_gm.force_login(user := django_user_model.objects.create_user("other"))
    game.campaign.co_gms.add(user)
    authors = [author_of(one, game.url("play:log")) for one in (gm, co_gm, *phones)]
    assert len(set(authors)) == len(authors)
