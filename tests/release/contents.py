"""What the files of every release hold, read through the public names and routes."""

import json
from pathlib import Path

from django.utils import timezone

from campaigns.models import Campaign, User
from campaigns.powers import Effect, Gear, Power, Reach
from characters import faces
from characters.models import Character
from sessions.engine.facts import Facts
from sessions.models import Entry
from tests.support import text_of
from tetro.models import Game

FIRST, WITH_A_STORY = (Path(__file__).with_name(release) for release in ("1.0.0", "1.1.0"))


def check_rules(house):
    assert house.name_of("strength") == "Brawn"
    assert house.min_score == 0
    assert house.max_score == 6
    assert house.rounding == "down"
    assert house.ties_succeed is True
    assert [house.threshold("easy", size) for size in (3, 4)] == [7, 8]
    assert house.power_of("goblin") == Power("Bite", Effect.REROLL, 2, Reach.OWN, 2, "Chomp.")
    assert house.gear == {"Mallet": Gear("Mallet", 2, 6, Power("Mallet", Effect.ADD, 2, Reach.OWN, 3))}


def check_deck(deck):
    assert deck.name == "Paquet d'Éloïse"
    assert [place.humans for place in deck.places] == [1, 1, 0, 1, 1, 2, 2, 2, 3, 3]
    assert len(deck.humans) == 12
    assert deck.humans[0].name == "Sœur Cunégonde"
    assert deck.humans[9].faces == (2, 4, 6)
    assert [bonus.effect for bonus in deck.bonuses] == ["add", "more_faces", "keep_die", "words"]
    assert deck.bonuses[0].amount == 1
    assert deck.bonuses[1].faces == (1, 2)
    assert deck.bonuses[3].text[:18] == "Faites une grimace"


def check_campaign(campaign, gm, files):
    check_rules(campaign.house)
    _check_rows(campaign)
    _check_identities(campaign)
    check_log(gm, "club", files / "log.jsonl")
    _check_pages(gm)
    _check_that_play_goes_on(campaign, gm)


def _check_rows(campaign):
    assert campaign.name == "Club"
    assert campaign.gm_notes == "The goose did it."
    eloise, bob, cid, dot = campaign.characters.filter(is_npc=False).order_by("pk")
    assert eloise.face == faces.of_name(eloise.name)
    assert [one.status for one in (eloise, bob, cid, dot)] == ["squad", "dead", "squad", "dead"]
    assert eloise.name == "Éloïse d'Œuf"
    assert eloise.family == "goblin"
    assert eloise.rank == "Corporal"
    assert eloise.seat.name == "Seat 1"
    assert list(eloise.secondaries.values()) == [6, 5, 4, 1, 1, 1, 1, 1, 1]
    assert eloise.awarded_points == 2
    assert eloise.carry_capacity == 5
    assert eloise.griffes == 3
    assert cid.physical_health == 3
    assert [(item.name, item.uses) for item in eloise.items.all()] == [("Mallet", 1)]
    assert bytes(eloise.portrait.jpeg).startswith(b"\xff\xd8")
    cheese, pond = campaign.missions.order_by("number")
    assert cheese.status == "success"
    assert cheese.objective == "Bring it back"
    assert cheese.sessions.count() == 2
    death = bob.deaths.get()
    assert death.cause == "A goose"
    assert death.epitaph == "Honk"
    assert [(one.status, one.newcomer) for one in cheese.reinforcements.all()] == [("arrived", dot), ("refused", None)]
    assert pond.status == "running"
    assert pond.briefing == "It is **wet**."
    assert pond.plans.get().name == "Ambush"


def _check_identities(campaign):
    named = [who for entry in campaign.entries.all() for _place, who in Facts.of(entry).people() if who]
    names = dict(Character._base_manager.values_list("pk", "name"))
    assert len(named) > 60
    assert [who for who in named if names.get(who.id) != who.name] == []
    assert {who.name for who in named if who.is_npc} == {"Guard 1", "Guard 2", "Goose", "Mistake", "Duck"}
    # Players' searches do not find a note that was withdrawn.
    assert "taken back" not in campaign.entries.get(kind="undo").players_search_text
    assert "withdrawn" in campaign.entries.get(kind="undo").players_search_text


def check_log(gm, slug, file):
    written = map(json.loads, file.read_text(encoding="utf-8").splitlines())
    for then, now in zip(written, map(json.loads, text_of(gm.get(f"/c/{slug}/log.jsonl")).splitlines()), strict=True):
        assert then.items() <= now.items(), "a later version may add to a line, and no more"


def _check_pages(gm):
    for language, death in [("fr", "Bob meurt"), ("en", "Bob dies")]:
        assert death in text_of(gm.get("/c/club/log.md", headers={"Accept-Language": language}))
    for page in ("", "table/", "play/", "log/", "numbers/", "memorial/", "characters/"):
        assert gm.get(f"/c/club/{page}").status_code == 200, page


def _check_that_play_goes_on(campaign, gm):
    pond = campaign.missions.get(title="Pond")
    action = pond.actions.get(status="open")
    assert gm.post("/c/club/moves/settle/", {"action": action.pk, "step": action.step}).status_code == 303
    pond.refresh_from_db()
    assert (pond.pot, pond.cemetery) == (6, 2)
    undo_everything(campaign, gm)
    assert not campaign.characters.exists()


def undo_everything(campaign, gm, but=0):
    while last := Entry.objects.in_force().filter(campaign=campaign, sequence__gt=but).last():
        response = gm.post(f"/c/{campaign.slug}/moves/undo/", {"entry": last.pk})
        assert response.status_code == 303, response.text


def check_installation(gm, files):
    campaign = Campaign.objects.get(slug="club")
    assert campaign.owner.username == "gm"
    assert list(campaign.co_gms.all()) == [User.objects.get(username="helper")]
    check_campaign(campaign, gm, files)

    Game.objects.update(played_at=timezone.now())  # Or it would have been closed as abandoned.
    troll = Game.objects.get()
    check_deck(troll.deck)
    assert troll.recovery == "easy"
    assert troll.gentle is True
    assert troll.move_count == 1
    assert troll.players.get().name == "Seat 1"
    assert troll.state.position == 1
    for page in ("", "log/"):
        assert gm.get(f"/tetro/g/{troll.token}/{page}").status_code == 200
