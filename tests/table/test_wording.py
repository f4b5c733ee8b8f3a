"""Words that misled: each of these says what the thing is, in French as people speak it."""

import datetime

import pytest
from django.utils import translation

from campaigns.powers import Effect, Power, Reach
from sessions.moves import missions, preparation

FRENCH = {"Accept-Language": "fr"}


@pytest.mark.parametrize(
    ("effect", "amount", "reach", "summary"),
    [
        (Effect.SET, 6, Reach.OWN, "Transforme un de ses dés en 6"),
        (Effect.NUDGE, 1, Reach.SIDE, "Ajoute ou retire 1 à un des dés de son camp"),
        (Effect.REROLL, 2, Reach.OTHER, "Relance jusqu’à 2 des dés adverses"),
    ],
)
def test_a_power_is_summed_up_in_a_sentence(effect, amount, reach, summary):
    with translation.override("fr"):
        assert Power("Magie", effect, amount, reach).summary == summary


@pytest.mark.parametrize(
    ("faces", "said", "unsaid"),
    [("123", "2 dés au Cimetière", "revien"), ("633", "1 dé revient", "au Cimetière")],
)
def test_a_roll_speaks_only_of_dice_that_move(gm, afield, squad, faces, said, unsaid):
    afield.roll(squad[0], faces="111")
    afield.throw(squad[0], faces=faces)
    outcome = gm.get(afield.url("play:table"), headers=FRENCH).text.partition('class="outcome"')[2].partition("</p>")[0]
    assert said in outcome
    assert unsaid not in outcome


def test_a_date_is_written_as_its_language_writes_it(gm, afield):
    afield.mission.sessions.update(opened_at=datetime.datetime(2026, 12, 25, 12, tzinfo=datetime.UTC))
    assert "25 décembre 2026" in gm.get(afield.campaign.get_absolute_url(), headers=FRENCH).text


def test_the_tools_name_what_their_drawers_hold(gm, afield):
    tools = (
        gm.get(afield.url("play:table"), headers=FRENCH).text.partition('id="tools"')[2].partition('id="drawers"')[0]
    )
    assert [word for word in ("Défaire", "Jet libre", "Repos") if word not in tools] == []


def test_a_prepared_mission_takes_the_red_button_from_a_blank_one(gm, afield):
    afield.do(missions.end, outcome="success")
    assert '<button class="primary">Start the mission' in gm.get(afield.url("play:table")).text
    afield.do(preparation.draft, title="Ambush")
    page = gm.get(afield.url("play:table")).text
    assert "Start “Ambush”" in page
    assert '<button class="primary">Start the mission' not in page


def test_the_characters_page_leads_to_the_squad_too(gm, game, squad):
    assert f'href="{squad[0].get_absolute_url()}"' in gm.get(game.url("play:files")).text
