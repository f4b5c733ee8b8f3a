import re

import pytest

from campaigns.models import Campaign
from sessions.engine.declaration import MOVES
from sessions.moves import notes
from tests.api.support import Program, check_against, code_of, description
from tests.support import Game, make, scores


def kinds(response):
    assert response.status_code == 200, response.text
    check_against("Made", response.json())
    return [entry["kind"] for entry in response.json()["entries"]]


def test_every_move_is_there_but_those_that_take_a_file():
    offered = {path.rpartition("/")[2] for path in description()["paths"] if "/moves/" in path}
    with_a_file = {"portrait", "dossier-picture", "import-characters", "file-outline", "add-document"}
    assert offered == MOVES.keys() - with_a_file


def test_a_program_plays_from_what_it_reads(bot, campaign):
    assert kinds(bot.play("recruit", name="Zog", family="imp", to="squad", **scores()))[-1] == "joined"
    assert kinds(bot.post(bot.base + "moves/start-mission", content_type="application/json")) == ["mission_started"]
    (zog,) = bot.read("table")["squad"]
    bot.play("throw", characteristic="strength", threshold=5, participants=[zog["id"]], faces=[1, 2, 4])
    action = bot.read("table")["action"]
    (roll,) = bot.play("settle", action=action["id"], step=action["step"]).json()["entries"]
    assert (roll["faces"], roll["success"], bot.read("table")["cemetery"]) == ([1, 2, 4], True, 2)
    assert kinds(bot.play("undo", entry=bot.read("table")["to_undo"])) == ["undo"]
    assert bot.read("table")["cemetery"] == 0
    assert campaign.entries.last().by_user == campaign.owner


def test_an_entry_is_named_by_its_number_and_not_its_id(afield):
    other = Campaign.objects.create(name="Other")
    note = Game(other).do(notes.note, text="First here")
    assert note.pk != note.sequence
    (star,) = Program(other, is_gm=True).play("star", entry=note.sequence).json()["entries"]
    assert star["target"] == note.sequence


def test_drafting_answers_with_no_entry(bot, afield):
    assert kinds(bot.play("add-scene", mission=afield.mission.pk, title="Gate")) == []
    assert bot.read("missions")[0]["preparation"]["scenes"][0]["title"] == "Gate"


def test_a_repeated_request_gets_the_same_answer_and_does_nothing(bot, game, squad):
    bot.play("draft", title="Pie")
    draft = game.campaign.missions.get()
    draft.scenes.create(position=1, title="Gate")
    first = bot.play("start-scenario", key="k", draft=draft.pk)
    bot.play("note", text="Between")
    assert kinds(first) == ["mission_started", "scene"]
    assert bot.play("start-scenario", key="k", draft=draft.pk).json() == first.json()
    assert game.campaign.entries.count() == 4


def test_a_key_is_one_tokens_and_one_requests(bot, campaign):
    bot.play("note", key="k", text="One")
    assert code_of(bot.play("note", key="k", text="Two")) == (422, "key_reused")
    assert kinds(Program(campaign, is_gm=True).play("note", key="k", text="One")) == ["note"]
    assert campaign.entries.count() == 2


def test_each_refusal_has_its_code(bot, overlay, afield, squad):
    stranger = make(Campaign.objects.create(name="Other"))
    afield.throw(squad[0], faces="123")
    assert code_of(overlay.play("note")) == (403, "forbidden")
    assert code_of(bot.play("settle", action=afield.action.pk, step=1)) == (409, "stale")
    assert code_of(bot.play("die", character=stranger.pk)) == (422, "invalid")
    assert code_of(bot.play("star", entry=999)) == (422, "invalid")
    assert code_of(bot.play("start-mission")) == (422, "rule")
    assert code_of(bot.play("note", text="x" * 2001)) == (422, "invalid")
    notes_on = {"subject": f"mission-{afield.mission.pk}", "gm_notes": "Mine"}
    assert code_of(bot.play("gm-notes", **notes_on, seen={"gm_notes": "Old"})) == (409, "conflict")


@pytest.mark.parametrize(
    ("move", "body", "named"),
    [
        ("note", {"text": "Hi", "secrett": True}, "secrett"),
        ("note", {"text": {"a": 1}}, "text"),
        ("note", {}, "text"),
        ("die", {"character": True}, "character"),
        ("free-roll", {"faces": [12]}, "faces"),
    ],
)
def test_a_wrong_field_is_named(bot, campaign, squad, move, body, named):
    refused = bot.play(move, **body)
    assert code_of(refused) == (422, "invalid")
    assert refused.json()["detail"].startswith(named)
    assert not campaign.entries.exists()


@pytest.mark.parametrize("body", ['{"text": "Hi"', "[]", '{"text": "\\ud800"}', '{"text": NaN}', "[" * 9999, "text=Hi"])
def test_a_body_that_is_no_json_object_is_refused(bot, body):
    assert code_of(bot.post(bot.base + "moves/note", body, content_type="application/json")) == (400, "malformed")


def test_a_huge_body_is_refused(bot):
    assert code_of(bot.play("note", text="x" * 3_000_000)) == (413, "too_large")


def test_the_reference_needs_no_token_and_nothing_from_elsewhere(client, game):
    page = client.get("/api/v1/docs").text
    assert "POST moves/throw" in page
    assert 'id="Entry.Settled"' in page
    assert set(re.findall(r'href="#([^"]+)"', page)) <= set(re.findall(r' id="([^"]+)"', page))
    assert not re.search(r'(src|href)="(https?:)?//', page)
