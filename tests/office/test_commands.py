import io
import json
from datetime import datetime, timedelta

import pytest
from asgiref.sync import async_to_sync
from django.core.management import call_command

from campaigns.models import Campaign, User
from sessions.moves import notes
from tests.marks import slow


def run(*arguments):
    out = io.StringIO()
    call_command(*arguments, stdout=out)
    return out.getvalue()


def fails(*arguments):
    out, err = io.StringIO(), io.StringIO()
    with pytest.raises(SystemExit, match="1"):
        call_command(*arguments, stdout=out, stderr=err)
    assert not out.getvalue()
    return err.getvalue()


def demo_log(*flags):
    run("demo", *flags)
    return [json.loads(line) for line in run("export_log", "demo", "--format", "jsonl").splitlines()]


@pytest.mark.parametrize("seed", ["1", slow("2"), slow("3")])
def test_the_demo_shows_everything_and_obeys_the_rules(db, seed):
    log = demo_log("--seed", seed, "--rolls", "40")
    rolls = [entry for entry in log if entry["kind"] == "roll"]
    assert [entry["sequence"] for entry in log] == list(range(1, len(log) + 1))
    assert {datetime.fromisoformat(entry["time"]).utcoffset() for entry in log} == {timedelta(0)}
    assert len(rolls) >= 40
    assert {"death", "reinforcement", "power", "encounter_started", "undo", "mission_ended"} <= {
        entry["kind"] for entry in log
    }
    assert any(entry["undone"] for entry in log)
    assert any(entry.get("granted") is False for entry in log)
    assert {roll["typed"] for roll in rolls} == {True, False}
    assert any(hand["dice"] < hand["score"] for roll in rolls for hand in roll["participants"])
    for roll in rolls:
        faces = roll["faces"]
        change = min(faces.count(6), roll["cemetery_before"]) - faces.count(1) - faces.count(2)
        assert (roll["pot_after"], roll["cemetery_after"]) == (
            roll["pot_before"] + change,
            roll["cemetery_before"] - change,
        )
        assert len(faces) == sum(hand["dice"] for hand in roll["participants"])
        assert roll["total"] == sum(faces) + roll["modifier"]


@pytest.mark.slow
def test_the_demo_is_the_same_for_a_seed_and_replaces_only_itself(client, campaign):
    User.objects.create(username="demo")
    assert demo_log("--seed", "5") == demo_log("--seed", "5")
    account = json.loads(run("demo", "--json"))
    assert account["username"] == "demo2"
    assert client.login(username=account["username"], password=account["password"])
    assert set(Campaign.objects.values_list("slug", flat=True)) == {"demo", campaign.slug}


def test_the_demo_leaves_a_real_campaign_called_demo_alone(owner):
    Campaign.objects.create(owner=owner, name="Mine", slug="demo")
    assert "left alone" in fails("demo")


def test_the_page_exports_what_the_command_does(gm, afield):
    afield.do(notes.note, text="Deux\nlignes\u2028é")

    async def read(response):
        return b"".join([chunk async for chunk in response])

    exported = run("export_log", afield.campaign.slug)
    assert async_to_sync(read)(gm.get(afield.url("play:jsonl"))).decode() == exported
    assert json.loads(exported.splitlines()[1])["text"] == "Deux\nlignes\u2028é"


def test_bad_input_gets_one_clear_line(campaign, squad, tmp_path):
    assert fails("export_log", "nope") == "There is no campaign “nope”. Campaigns here: thursdays.\n"
    assert "cannot be written" in fails("sheets", "thursdays", "-o", tmp_path / "no" / "x.pdf")
    assert "0 to 200 dice" in fails("odds", "201", "--threshold", "3")


@pytest.mark.parametrize(
    ("arguments", "above", "tie"),
    [
        ("2 --threshold 7", "5/12", "1/6"),
        ("1 --against 1", "5/12", "1/6"),
        ("3 --threshold 2", "1", "0"),
        ("0 --against 0", "0", "1"),
    ],
)
def test_odds_are_exact_fractions(arguments, above, tie):
    assert json.loads(run("odds", *arguments.split(), "--json")) == {"above": above, "tie": tie}
