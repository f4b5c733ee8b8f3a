"""Random moves, legal or not, against the real models."""

import json
from collections import Counter
from random import Random

import pytest
from django.core.exceptions import ValidationError
from django.db import transaction
from django.test import Client
from django.utils import translation
from hypothesis import Phase, settings
from hypothesis import strategies as st
from hypothesis.stateful import RuleBasedStateMachine, initialize, invariant, rule, run_state_machine_as_test

from campaigns.access import Role, Viewer
from campaigns.models import Campaign, User
from characters.models import Character, Item
from core import files, shelf
from review import export, replay, story
from sessions.engine.facts import KINDS, Facts
from sessions.models import Action, Death, Encounter, Entry, Kind, Mission, Plan, Reinforcement, Session
from sessions.moves import calls, combat, draws
from story.models import Dossier
from tests.api.support import Program, check_against
from tests.sessions.random_play import Chooser
from tests.support import Game, give, make, present
from transfer import campaign_file
from transfer.campaign_upgrades import UPGRADES

RESIZING = {
    Kind.POOL_RESIZED,
    Kind.SQUAD_RESIZED,
    Kind.JOINED,
    Kind.LEFT,
    Kind.NPC_JOINED,
    Kind.UNDO,
}


def jsonl(campaign):
    return "".join(export.batches(Viewer(campaign, Role.OWNER), Entry.objects.filter(campaign=campaign), "jsonl"))


def pool_sizes():
    return {
        (type(row), row.pk): row.pool.size
        for model in (Mission, Encounter)
        for row in model.objects.all()
        if not getattr(row, "is_draft", False)
    }


def fighters_before(entry):
    """The ids of those who entered the same fight earlier."""
    found = set()
    for earlier in Entry.objects.filter(sequence__lt=entry.sequence).in_force().reverse():
        if isinstance(facts := Facts.of(earlier), combat.Engaged):
            found |= {who.id for who in facts.names}
        if earlier.kind == Kind.ENCOUNTER_STARTED:
            break
    return found


def undo_everything(campaign):
    for model in (Mission, Dossier):  # Or undo would protect what was drafted in them.
        model._base_manager.update(has_unlogged_work=False)
    while Entry.objects.in_force().exists():
        Game(campaign).undo()


def played(rows):
    """Less what no entry records: the pause card, and drafts of which nothing is played."""
    marks_of_play = ("entered_at", "filled", "confided_to", "closed_at")
    drafts = ("story.Scene", "story.Clock", "story.Dossier")
    return rows | {
        "campaigns.Campaign": [row | {"is_paused": False} for row in rows["campaigns.Campaign"]],
        "story.Known": [row for row in rows["story.Dossier"] if row["is_public"]],
        **{name: [row for row in rows[name] if any(map(row.get, marks_of_play))] for name in drafts},
    }


class Table(RuleBasedStateMachine):
    seen = Counter()

    def __init__(self):
        super().__init__()
        self.atomic = transaction.atomic()
        self.atomic.__enter__()
        self.campaign = Campaign.objects.create(owner=User.objects.create(username="gm"), name="Fuzz")
        magic = [one for one in self.campaign.house.gear.values() if one.power]
        for index, (name, family) in enumerate({"A": "goblin", "B": "fairy", "C": "gnome", "D": "imp"}.items()):
            give(make(self.campaign, name, family=family, player=name), magic[3 * index])
        make(self.campaign, "Spare", status="reserve", player="A")
        self.campaign.seats.create(name="Seat")
        self.campaign.dossiers.create(name="Map")
        self.campaign.dossiers.create(name="Debt", kind="thread")
        self.start = present()

    @initialize(seed=st.integers(0, 2**32))
    def seed(self, seed):
        self.chooser = Chooser(self.campaign, Random(seed))

    @rule()
    def play(self):
        function, arguments = self.chooser.choose()
        before, sizes, entries = present(), pool_sizes(), Entry.objects.count()
        try:
            entry = Game(self.campaign).do(function, self.chooser.source, **arguments)
        except ValidationError:
            self.seen["refused"] += 1
            self.chooser.refused[function] += 1
            assert (present(), Entry.objects.count()) == (before, entries)
            return
        self.seen.update(Entry.objects.filter(sequence__gt=entries).values_list("kind", flat=True))
        self.chooser.made.add(function)
        if entry is None:
            self.seen["drafted"] += 1
            assert Entry.objects.count() == entries
            return
        self.check_house_rules(function, entry, sizes)
        if entry.kind not in RESIZING:
            assert sizes.items() <= pool_sizes().items()
        for language in ("fr", "en"):
            with translation.override(language):
                assert Facts.of(entry).sentence

    def check_house_rules(self, function, entry, sizes_before):
        facts, down = Facts.of(entry), set(Character.objects.filter(physical_health=0).values_list("pk", flat=True))
        if function in (draws.throw, draws.throw_round, calls.deal):
            roll = entry.action.roll
            drawn = {hand.character for side in (roll.squad, roll.npcs) if side for hand in side.hands}
            assert not drawn & down, "somebody at 0 health drew dice"
        if isinstance(facts, combat.Engaged):
            assert not {who.id for who in facts.names} & down, "an NPC at 0 health was sent in"
        if function is combat.engage and isinstance(facts, combat.FightJoined):
            fight = Encounter.objects.get(is_running=True)
            added = fight.pool.size - sizes_before[Encounter, fight.pk]
            assert added == (0 if facts.names[0].id in fighters_before(entry) else 4)
        if entry.kind == Kind.JOINED and entry.mission and not facts.back:
            waiting = entry.mission.deaths.exclude(
                pk__in=Reinforcement.objects.filter(status="arrived").values("death")
            )
            player = Character.objects.get(pk=facts.name.id).player
            assert not (player and waiting.filter(character__player=player, character__seat=None)), "came back as late"
        if entry.kind == Kind.MISSION_ENDED and facts.outcome == "wipe_out":
            assert [who.id for who in facts.on_leave] == [one.pk for one in Character.objects.filter(status="absent")]
        if entry.kind == Kind.UNDO and getattr(facts.target, "overruled", False):
            assert Action.objects.filter(status="open").exists(), "undoing a ruling took the dice away"

    @invariant()
    def signals_and_plans_can_be_followed_up(self):
        for death in Death.objects.exclude(asker=None):
            assert not death.reinforcements.exclude(status="refused").exists()
        npcs = set(Character.objects.filter(is_npc=True).values_list("pk", flat=True))
        for plan in Plan.objects.filter(mission__status__in=["draft", "running"]):
            assert {pk for pk, _number in plan.cast} <= npcs

    @invariant()
    def characters_are_legal(self):
        self.campaign.refresh_from_db()
        in_realms = self.campaign.in_realms
        characters = list(self.campaign.characters.prefetch_related("items"))
        in_play = [one.name for one in characters if not one.is_npc and one.status in ("squad", "absent")]
        assert len(in_play) == len(set(in_play))
        for one in characters:
            assert one.is_npc or 20 <= one.build.points <= 20 + one.awarded_points
            assert one.physical_health <= one.max_physical_health
            assert one.social_health <= one.max_social_health
            assert one.load <= one.carry_capacity
            assert one.status != "engaged" or Encounter.objects.filter(is_running=True).exists()
        assert {one.pk for one in characters if one.is_dead and not one.is_npc} == {
            death.character_id for death in Death.objects.all()
        }
        assert not Item.objects.filter(carrier__void=True).exists()
        assert not (in_realms and Item.objects.filter(uses_spent__gt=0).exists())

    @invariant()
    def missions_are_legal(self):
        assert Campaign.objects.get().in_realms != Mission.objects.filter(status="running").exists()
        for mission in Mission.objects.all():
            requests = list(mission.reinforcements.all())
            assert [request.number for request in requests] == list(range(1, len(requests) + 1))
            assert mission.is_running or not any(request.status in Reinforcement.OPEN for request in requests)
            assert not any(
                request.death.void or (request.newcomer and request.newcomer.status == "reserve")
                for request in requests
            )
        for action in Action.objects.filter(status="open"):
            assert Session.objects.filter(mission=action.mission, is_open=True).exists()
            assert action.roll.squad.dice <= action.mission.pot
            assert not action.encounter or (
                action.encounter.is_running and action.roll.npcs.dice <= action.encounter.pot
            )

    def check_replay(self):
        """Replaying to the last entry gives the live state."""
        viewer = Viewer(self.campaign, Role.OWNER)
        replayed = [
            (one["pk"], one["physical_health"], one["social_health"], one["build"])
            for one in replay.squad_at(viewer, 10**6)
        ]
        squad = self.campaign.characters.filter(status="squad")
        assert replayed == [(one.pk, one.physical_health, one.social_health, one.build) for one in squad]
        for mission in Mission.objects.exclude(status="draft"):
            assert replay.pools(story.read_whole(self.campaign, mission=mission))[-1] == mission.pool

    def check_round_trip(self):
        """Exported, imported where it does not exist and exported again, a campaign is the same, and so is its log."""
        exported, log = campaign_file.export(self.campaign), jsonl(self.campaign)
        with transaction.atomic():
            Campaign.objects.all().delete()
            imported = campaign_file.import_campaign(exported.encode(), None)
            assert (campaign_file.export(imported), jsonl(imported)) == (exported, log)
            undo_everything(imported)
            assert [one.name for one in imported.characters.all()] == ["A", "B", "C", "D", "Spare"]
            transaction.set_rollback(True)

    def check_old_entries_are_identified(self):
        """From what 1.0.0 stored, playing the log again finds who each name was."""
        file = json.loads(campaign_file.export(self.campaign))
        known = [  # 1.0.0 did not name those on leave.
            {place: who for place, who in entry.pop("identities").items() if "/on_leave/" not in place}
            for entry in file["entries"]
        ]
        with files.scratch_folder() as folder, shelf.opened(folder) as on_disk:
            UPGRADES[1](file, on_disk)
        assert [entry["identities"] for entry in file["entries"]] == known

    def check_the_api_is_as_described(self):
        for program in (Program(self.campaign, is_gm=True), Program(self.campaign)):
            check_against("LogPage", program.read("log", limit=1000))
            check_against("Table", program.read("table"))

    def teardown(self):
        try:
            client, game = Client(), Game(self.campaign)
            client.force_login(self.campaign.owner)
            for page in (
                "campaign",
                "play:table",
                "play:phone",
                "play:log",
                "play:files",
                "play:loot",
                "play:numbers",
                "play:memorial",
            ):
                assert client.get(game.url(page)).status_code == 200
            self.check_replay()
            self.check_the_api_is_as_described()
            self.check_old_entries_are_identified()
            self.check_round_trip()
            undo_everything(self.campaign)
            assert played(present()) == played(self.start)
            assert list(Entry.objects.values_list("sequence", flat=True)) == list(range(1, Entry.objects.count() + 1))
        finally:
            transaction.set_rollback(True)
            self.atomic.__exit__(None, None, None)


# Seeds. Between them they must make every kind of entry.
GAMES = [0, *(pytest.param(number, marks=pytest.mark.slow) for number in range(1, 17))]


@pytest.mark.django_db
@pytest.mark.parametrize("number", GAMES)
def test_no_sequence_of_moves_breaks_a_rule_and_all_of_it_can_be_undone(number, gather):
    class OneGame(Table):
        seen = Counter()

        @initialize()
        def seed(self):
            self.chooser = Chooser(self.campaign, Random(number))

    # Moves come from the seed, which shrinking cannot simplify.
    run_state_machine_as_test(
        OneGame, settings=settings(max_examples=1, stateful_step_count=120, phases=[Phase.generate])
    )
    assert OneGame.seen.total() >= 100, "the game was cut short"
    if games := gather(list(OneGame.seen), cases=len(GAMES)):
        assert set().union(*games) >= {*KINDS, "refused"}, "the games together must make every kind of entry"
