"""Random moves, legal or not, against the real models."""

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
from campaigns.house import HouseRules
from campaigns.models import Campaign, User
from campaigns.words import CHARACTERISTICS
from characters.models import Character, Item
from review import export, replay, story
from sessions.engine.facts import Facts
from sessions.models import Action, Death, Encounter, Entry, Kind, Mission, Plan, Reinforcement, Session
from sessions.moves import (
    actions,
    awards,
    calls,
    combat,
    deaths,
    draws,
    gear,
    griffes,
    health,
    house,
    missions,
    notes,
    npcs,
    pools,
    preparation,
    recruits,
    roster,
    sheets,
    uses,
)
from sessions.moves.undo import undo
from tests.support import AVERAGE, BRUTE, JPEG, Game, give, make, present, scores
from transfer import campaign_file

RESIZING = {
    Kind.POOL_RESIZED,
    Kind.SQUAD_RESIZED,
    Kind.JOINED,
    Kind.LEFT,
    Kind.NPC_JOINED,
    Kind.UNDO,
}


class Chooser:
    """Picks a move and its arguments. They are usually plausible, so that games get somewhere."""

    def __init__(self, campaign, source):
        self.campaign, self.source = campaign, source

    def row(self, model, **likely):
        rows = list(model.objects.filter(**likely)) if self.source.random() < 0.85 else []
        rows = rows or list(model._base_manager.all())
        if not rows:
            raise LookupError
        return self.source.choice(rows)

    def member(self):
        return self.row(Character, status="squad")

    def holder(self):
        return self.row(Item, effect__gt="", carrier__status="squad") if self.flip() else self.member()

    def flip(self):
        return self.source.random() < 0.5

    def number(self, low=-3, high=6):
        return self.source.randint(low, high)

    def draw(self):
        picked = [self.member() for _each in range(self.source.choice([0, 0, 1, 2]))]
        characteristic = self.source.choice(list(CHARACTERISTICS))
        return {"characteristic": characteristic, "participants": picked, "allow_loners": self.flip()}

    def moves(self):
        """(weight, function, arguments)"""
        row, member, flip, number, pick = self.row, self.member, self.flip, self.number, self.source.choice
        action = lambda: {"action": row(Action, status="open")}  # noqa: E731
        step = lambda: {"action": (found := row(Action, status="open")), "step": found.step}  # noqa: E731
        listed = lambda: pick(list(self.campaign.house.gear.values()))  # noqa: E731
        in_realms = Campaign.objects.get().in_realms
        on_the_table = Action.objects.filter(status="open").first()
        is_open = on_the_table and on_the_table.is_rolled
        is_called = on_the_table and not is_open
        return [
            (15 if in_realms else 1, missions.start, dict),
            (1, missions.edit, lambda: {"mission": row(Mission), "title": str(number())}),
            (1, missions.end, lambda: {"outcome": pick(Mission.Status.values)}),
            (1, missions.close_session, dict),
            (1 if Session.objects.filter(is_open=True) else 15, missions.open_session, lambda: {"refill": flip()}),
            (6, draws.throw, lambda: {**self.draw(), "threshold": number(0, 30), "call": number() > 3}),
            (8, draws.throw_round, lambda: {**self.draw(), "npc_characteristic": "physique", "call": number() > 3}),
            (
                30 if is_open else 1,
                actions.play_power,
                lambda: {**step(), "holder": self.holder(), "positions": [number(0, 3)], "down": flip()},
            ),
            (30 if is_open else 1, actions.settle, lambda: {**step(), "ruling": pick([None, None, True])}),
            (6 if is_open else 1, actions.cancel, step),
            (25 if is_called else 1, calls.step_forward, lambda: {**action(), "character": member()}),
            (5 if is_called else 1, calls.withdraw, lambda: {**action(), "character": member()}),
            (15 if is_called else 1, calls.deal, action),
            (30 if is_called else 1, calls.roll_hand, lambda: {**action(), "character": member()}),
            (15 if is_called else 1, calls.roll_rest, action),
            (1, roster.seat, lambda: {"character": member(), "seat": self.campaign.seats.get()}),
            (1, notes.write_gm_notes, lambda: {"subject": pick([member(), row(Session)]), "gm_notes": str(number())}),
            (
                1,
                house.change_rules,
                lambda: {"rules": HouseRules(rounding=pick(["up", "down"]), max_score=pick([None, 3]))},
            ),
            (1, house.unlist_item, lambda: {"gear": listed()}),
            (1, preparation.draft, lambda: {"title": "Draft"}),
            (10 if in_realms else 1, missions.start, lambda: {"draft": row(Mission, status="draft")}),
            (1, preparation.drop_draft, lambda: {"mission": row(Mission, status="draft")}),
            (
                2,
                preparation.plan,
                lambda: {
                    "mission": row(Mission),
                    "name": "Plan",
                    "npcs": [row(Character, is_npc=True)],
                    "numbers": [number(1, 2)],
                },
            ),
            (1, preparation.start_plan, lambda: {"plan": row(Plan)}),
            (1, npcs.stock_bestiary, dict),
            (
                8 if in_realms else 1,
                awards.award,
                lambda: {"characters": [member()], "points": number(0, 2), "capacity": number(-1, 1), "griffes": 20},
            ),
            (8 if in_realms else 1, gear.buy, lambda: {"gear": listed(), "carrier": member()}),
            (8 if in_realms else 1, gear.sell, lambda: {"item": row(Item)}),
            (1, sheets.set_portrait, lambda: {"character": member(), "jpeg": pick([None, JPEG])}),
            (1, notes.star, lambda: {"entry": row(Entry)}),
            (1, notes.comment, lambda: {"entry": row(Entry), "text": "Ha"}),
            (2, actions.fail_for_want_of_dice, dict),
            (2, pools.rest, lambda: {"dice": pick([None, number()]), "npcs": flip()}),
            (2, pools.move_dice, lambda: {"to_pot": number(-8), "npcs": flip()}),
            (2, pools.resize, lambda: {"size": pick([0, number(-1, 20)]), "npcs": flip()}),
            (1, pools.resize_squad, lambda: {"players": number(-1, 1)}),
            (3, npcs.improvise, lambda: {"name": "Guard", "number": number(0, 2), "score": number(0, 4)}),
            (1, combat.engage, lambda: {"npcs": [row(Character, is_npc=True)]}),
            (1, combat.put_out, lambda: {"npc": row(Character, status="engaged"), "fled": flip()}),
            (1, combat.end, dict),
            (2, recruits.roll_reserve, lambda: {"number": number(0, 2)}),
            (1, npcs.copy, lambda: {"npc": row(Character, is_npc=True), "number": 1}),
            (1, roster.remove, lambda: {"character": row(Character, status="reserve")}),
            (
                2,
                roster.join,
                lambda: {"character": row(Character, status__in=["reserve", "absent"]), "recount": flip()},
            ),
            (1, roster.leave, lambda: {"character": member(), "for_good": flip(), "recount": flip()}),
            (
                2,
                sheets.edit,
                lambda: {
                    "character": member(),
                    "values": {"name": pick("ABCD"), **scores(pick([AVERAGE, BRUTE, "9 " * 9]))},
                },
            ),
            (
                4,
                health.adjust,
                lambda: {"character": member(), "track": pick(["physical", "social"]), "points": number(-4, 3)},
            ),
            (2, griffes.adjust, lambda: {"character": member(), "amount": number()}),
            (
                2,
                gear.add,
                lambda: {"gear": pick(list(self.campaign.house.gear.values())), "carrier": pick([None, member()])},
            ),
            (3, gear.hand_over, lambda: {"item": row(Item), "to": pick([None, member(), member()])}),
            (1, gear.discard, lambda: {"item": row(Item)}),
            (
                2,
                griffes.hand_over,
                lambda: {"giver": row(Character, griffes__gt=0), "to": member(), "amount": number(-1, 2)},
            ),
            (2, uses.use, lambda: {"holder": self.holder()}),
            (1, uses.set_uses, lambda: {"holder": self.holder(), "uses": number(-1, 4)}),
            (4, deaths.die, lambda: {"character": member()}),
            (1, deaths.write_epitaph, lambda: {"death": row(Death), "epitaph": str(number())}),
            (7, deaths.request, lambda: {"death": row(Death)}),
            (7, deaths.answer, lambda: {"request": row(Reinforcement, status="pending"), "granted": flip()}),
            (
                5,
                deaths.arrive,
                lambda: {"request": row(Reinforcement, status="granted"), "newcomer": row(Character, status="reserve")},
            ),
            (1, notes.note, lambda: {"text": "Hm"}),
            (1, notes.free_roll, lambda: {"dice": number()}),
            (2, undo, lambda: {"entry": pick(list(Entry.objects.in_force().reverse()[:1]))}),
            (8, undo, lambda: {"entry": pick(list(Entry.objects.reverse()[:8]))}),
        ]

    def choose(self):
        while True:
            moves = self.moves()
            ((_weight, function, arguments),) = self.source.choices(moves, [move[0] for move in moves])
            try:
                return function, arguments()
            except LookupError:
                continue


def jsonl(campaign):
    return "".join(export.batches(Viewer(campaign, Role.OWNER), Entry.objects.filter(campaign=campaign), "jsonl"))


def pool_sizes():
    return {
        (type(row), row.pk): row.pool.size
        for model in (Mission, Encounter)
        for row in model.objects.all()
        if not getattr(row, "is_draft", False)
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
            give(make(self.campaign, name, family=family), magic[3 * index])
        make(self.campaign, "Spare", status="reserve")
        self.campaign.seats.create(name="Seat")
        self.start = present()

    @initialize(seed=st.integers(0, 2**32))
    def seed(self, seed):
        self.source = Random(seed)

    @rule()
    def play(self):
        function, arguments = Chooser(self.campaign, self.source).choose()
        before, sizes, entries = present(), pool_sizes(), Entry.objects.count()
        try:
            entry = Game(self.campaign).do(function, self.source, **arguments)
        except ValidationError:
            self.seen["refused"] += 1
            assert (present(), Entry.objects.count()) == (before, entries)
            return
        self.seen.update(Entry.objects.filter(sequence__gt=entries).values_list("kind", flat=True))
        if entry.kind not in RESIZING:
            assert sizes.items() <= pool_sizes().items()
        for language in ("fr", "en"):
            with translation.override(language):
                assert Facts.of(entry).sentence

    @invariant()
    def characters_are_legal(self):
        self.campaign.refresh_from_db()
        in_realms = self.campaign.in_realms
        characters = list(self.campaign.characters.prefetch_related("items"))
        living = [one.name for one in characters if not one.is_npc and one.status in ("squad", "absent", "reserve")]
        assert len(living) == len(set(living))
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
            while Entry.objects.in_force().exists():
                Game(imported).undo()
            assert [one.name for one in imported.characters.all()] == ["A", "B", "C", "D", "Spare"]
            transaction.set_rollback(True)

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
            self.check_round_trip()
            while Entry.objects.in_force().exists():
                game.undo()
            assert present() == self.start
            assert list(Entry.objects.values_list("sequence", flat=True)) == list(range(1, Entry.objects.count() + 1))
        finally:
            transaction.set_rollback(True)
            self.atomic.__exit__(None, None, None)


# Seeds. Between them they must make every kind of entry: 23 is the first to fail an action for want of dice.
GAMES = [*range(3), *(pytest.param(number, marks=pytest.mark.slow) for number in [*range(3, 16), 23])]


@pytest.mark.django_db
@pytest.mark.parametrize("number", GAMES)
def test_no_sequence_of_moves_breaks_a_rule_and_all_of_it_can_be_undone(number, gather):
    class OneGame(Table):
        seen = Counter()

        @initialize()
        def seed(self):
            self.source = Random(number)

    # Moves come from the seed, which shrinking cannot simplify.
    run_state_machine_as_test(
        OneGame, settings=settings(max_examples=1, stateful_step_count=120, phases=[Phase.generate])
    )
    assert OneGame.seen.total() >= 100, "the game was cut short"
    if games := gather(list(OneGame.seen), cases=len(GAMES)):
        assert set().union(*games) == {*Kind.values, "refused"}, "the games together must make every kind of entry"
