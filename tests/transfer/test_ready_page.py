"""The page that offers the ready missions."""

import pytest

from sessions.moves import missions
from tests.support import present
from transfer import ready

FRENCH = {"Accept-Language": "fr"}


@pytest.fixture
def url(game):
    return game.url("ready_missions")


def test_it_offers_each_in_the_readers_language_as_ours(gm, url):
    page = gm.get(url, headers=FRENCH).text
    assert page.count('name="mission"') == len(ready.missions())
    assert "Le comte est bon" in page
    assert "de notre invention" in page


def test_the_office_and_the_idle_table_lead_to_it(gm, game, squad, url):
    assert url in gm.get(game.campaign.get_absolute_url()).text
    assert url in gm.get(game.url("play:table")).text


def test_choosing_one_files_it_in_the_readers_language_and_opens_its_scenario(gm, game, url):
    response = gm.post(url, {"mission": "goldfish"}, headers=FRENCH)
    draft = game.campaign.missions.get()
    assert draft.title == "Qui a tué Bubulle\u202f?"
    assert response.url == game.url("play:scenario", draft.pk)


def test_choosing_it_again_in_any_language_opens_the_same_draft(gm, game, url):
    first = gm.post(url, {"mission": "lesson", "key": "one"}, headers=FRENCH)
    assert gm.post(url, {"mission": "lesson", "key": "another"}).url == first.url
    page = gm.get(url).text
    assert first.url in page
    assert 'value="lesson"' not in page


def test_a_request_sent_again_after_a_rename_files_nothing(gm, game, url):
    gm.post(url, {"mission": "lesson", "key": "one"})
    game.campaign.missions.update(title="Ours now")
    gm.post(url, {"mission": "lesson", "key": "one"})
    assert game.campaign.missions.count() == 1


def test_one_that_was_played_can_be_taken_again(gm, game, squad, url):
    gm.post(url, {"mission": "lesson"})
    gm.post(game.url("play:start-scenario"), {"draft": game.campaign.missions.get().pk})
    game.do(missions.end, outcome="success")
    gm.post(url, {"mission": "lesson"})
    assert game.campaign.missions.count() == 2


def test_undo_takes_it_all_away(gm, game, url):
    gm.post(url, {"mission": "lesson"})
    game.undo()
    assert not game.campaign.characters.exists()
    assert 'value="lesson"' in gm.get(url).text


def test_an_unknown_mission_is_refused_in_words(gm, url):
    before, response = present(), gm.post(url, {"mission": "../lesson"})
    assert response.status_code == 422
    assert "There is no such ready mission." in response.text
    assert present() == before
