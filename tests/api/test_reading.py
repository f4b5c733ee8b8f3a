import json
from unittest.mock import Mock

import pytest
from django.db import OperationalError
from django.test import Client

from sessions.moves import gear, notes
from story.moves import showing
from table import reader
from tests.api.support import check_against, code_of
from tests.support import JPEG, give, magic, make, text_of


def test_the_table(overlay, afield, squad):
    give(squad[0])
    afield.roll(squad[0], faces="123")
    afield.throw(squad[1], faces="666")
    table = overlay.read("table")
    check_against("Table", table)
    assert (table["pot"], table["cemetery"], table["mission"]["title"]) == (14, 2, "Cheese")
    assert [one["name"] for one in table["squad"]] == ["Ana", "Bob", "Cid", "Dot"]
    assert (table["squad"][0]["scores"]["strength"], table["squad"][0]["items"][0]["uses"]) == (3, 3)
    assert (table["action"]["step"], table["action"]["squad"]["faces"]) == (afield.action.step, [6, 6, 6])
    assert table["sequence"] == afield.campaign.entries.last().sequence
    assert Client().get(table["squad"][0]["face"]).status_code == 200


def test_an_empty_campaign_has_a_table(overlay):
    table = overlay.read("table")
    assert (table["mission"], table["action"], table["squad"], table["sequence"]) == (None, None, [], 0)


def test_only_a_gms_token_gets_what_is_hidden(bot, overlay, afield):
    spare = make(afield.campaign, "Spare", status="reserve")
    afield.guards()
    afield.do(gear.add, gear=magic(name="Crown"))
    afield.mission.scenes.create(position=1, title="Ambush")
    afield.campaign.dossiers.create(name="Plot")
    seen = [json.dumps([one.json() for one in who.everything(afield.campaign).values()]) for who in (bot, overlay)]
    for word in ("Spare", "Crown", "Ambush", "Plot"):
        assert (word in seen[0], word in seen[1]) == (True, False)
    assert [len(who.read("table")["npcs"]) for who in (bot, overlay)] == [2, 0]
    assert overlay.ask(f"characters/{spare.pk}").json() == overlay.ask("characters/9999").json()


def test_the_archives_lead_to_a_picture_once_it_is_shown(overlay, afield):
    picture = afield.campaign.pictures.create(jpeg=JPEG, digest="abc", width=8, height=8)
    dossier = afield.campaign.dossiers.create(name="Map", picture=picture)
    assert code_of(overlay.ask("pictures/abc")) == (404, "not_found")
    afield.do(showing.show_dossier, dossier=dossier)
    (record,) = overlay.read("archives")
    assert (record["dossier"], record["meetings"][0]["mission"]) == (None, 1)
    assert overlay.ask(f"pictures/{record['picture']}").content == JPEG


def test_only_a_gms_token_gets_the_ids_of_the_npcs_in_the_archives(bot, overlay, afield):
    spy = make(afield.campaign, "Spy", is_npc=True, status="reserve")
    afield.do(showing.show_npc, npc=spy)
    assert bot.read("archives")[0]["npcs"] == [spy.pk]
    assert overlay.read("archives")[0]["npcs"] == []


def test_the_archives_give_a_reading_token_only_the_other_words_of_a_hidden_name(bot, overlay, afield):
    afield.campaign.dossiers.create(name="Traitor")
    afield.do(showing.show_dossier, dossier=afield.campaign.dossiers.create(name="Map", text="By [[Traitor|a cook]]"))
    assert overlay.read("archives")[0]["text"] == "By a cook"
    assert bot.read("archives")[0]["text"] == "By [[Traitor|a cook]]"


def test_both_tokens_read_what_is_shown(bot, overlay, afield):
    afield.do(showing.show_dossier, dossier=afield.campaign.dossiers.create(name="Map", text="Here be geese"))
    for program in (bot, overlay):
        assert program.read("table")["shown"][0]["dossier"]["text"] == "Here be geese"


@pytest.mark.parametrize("is_gm", [True, False])
def test_the_logs_pages_make_up_its_export(gm, phones, bot, overlay, afield, squad, is_gm):
    afield.roll(squad[0], faces="123")
    afield.do(notes.note, text="Secret", secret=True)
    afield.do(notes.star, entry=afield.do(notes.note, text="Open"))
    afield.undo()
    entries, after = [], 0
    while after is not None:
        page = (bot if is_gm else overlay).read("log", after=after, limit=2)
        assert page["entries"]
        entries, after = entries + page["entries"], page["next"]
    export = text_of((gm if is_gm else phones[0]).get(afield.url("play:jsonl")))
    assert entries == list(map(json.loads, export.splitlines()))


def test_every_error_is_a_problem(bot, monkeypatch):
    assert code_of(bot.ask("log", after=-1)) == (422, "invalid")
    assert "after" in bot.ask("log", after="x").json()["detail"]
    assert code_of(bot.ask("nothing")) == (404, "not_found")
    assert code_of(bot.ask("moves/note")) == (405, "method_not_allowed")
    assert code_of(bot.get(bot.base + "table", headers={"Host": "elsewhere.example"})) == (400, "malformed")
    bot.raise_request_exception = False
    for error, problem in ((OperationalError, (503, "unavailable")), (KeyError, (500, "server_error"))):
        monkeypatch.setattr(reader, "read", Mock(side_effect=error))
        assert code_of(bot.ask("table")) == problem


def test_a_page_of_another_origin_may_call_the_api_and_nothing_else(overlay, gm, game):
    asking = {"Origin": "http://overlay.example", "Access-Control-Request-Method": "GET"}
    assert "authorization" in Client().options(overlay.base + "table", headers=asking)["Access-Control-Allow-Headers"]
    answer = overlay.get(overlay.base + "table", headers=asking)
    assert answer["Access-Control-Allow-Origin"] == "*"
    assert "Access-Control-Allow-Credentials" not in answer
    assert "Access-Control-Allow-Origin" not in gm.get(game.url("campaign"), headers=asking)
