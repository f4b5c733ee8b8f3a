"""Picks moves at random, legal or not."""

import functools
from collections import Counter

from django import forms
from django.core.exceptions import ValidationError

from campaigns.access import Role, Viewer
from campaigns.house import HouseRules
from campaigns.models import Campaign
from campaigns.words import CHARACTERISTICS
from characters.models import Character, Item
from core.models import token_of
from sessions.engine.declaration import MOVES
from sessions.engine.fields import RowField, RowsField, TokenField
from sessions.models import Action, Death, Encounter, Entry, Mission, Plan, Reinforcement, Session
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
    offers,
    pools,
    preparation,
    recruits,
    roster,
    sheets,
    signals,
    uses,
)
from sessions.moves.undo import undo
from story.models import Clock, Dossier, Scene
from story.moves import clocks, naming, scenes, showing, threads, whispers, writing
from story.moves.notes import write_gm_notes
from tests.support import AVERAGE, BRUTE, JPEG, scores

# How much likelier a move is until it has been made, and after how many refusals it loses that favour.
NOVELTY, PATIENCE = 4, 3
NAMED = [{"name": kind.title(), "kind": kind} for kind in ("npc", "encounter", "item", "clue")]
SCENE = "> Hark.\n\n[[Climb: Physique, Easy]] [[Midnight]] [[Map]] [[Npc]] [[Encounter]] [[Item]] [[Clue]]"


class Chooser:
    """Picks a move and its arguments. They are usually plausible, so that games get somewhere.

    A move that needs a rare moment weighs more while that moment lasts, so that no kind of entry depends on luck.
    """

    def __init__(self, campaign, source):
        self.campaign, self.source = campaign, source
        self.made, self.refused = set(), Counter()

    def favour(self, function):
        return 1 if function in self.made or self.refused[function] >= PATIENCE else NOVELTY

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
        last = Action._base_manager.last()
        corrects = last.pk if last and (last.void or last.status == "cancelled") and self.flip() else None
        return {
            "characteristic": characteristic,
            "participants": picked,
            "allow_loners": self.flip(),
            "corrects": corrects,
        }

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
        is_declaring = is_called and on_the_table.is_declaring
        hands = [hand.character for hand in on_the_table.roll.squad.hands] if on_the_table else []
        fight = None if on_the_table else Encounter.objects.filter(is_running=True).first()
        unasked = Death.objects.filter(mission__status="running", reinforcements=None, asker=None).exists()
        asked = Death.objects.exclude(asker=None).exists()
        requests = set(Reinforcement.objects.values_list("status", flat=True))
        is_dry = Mission.objects.filter(status="running", pot=0).exists()
        cast = lambda: {"name": "Plan", "npcs": [row(Character, is_npc=True)], "numbers": [number(1, 2)]}  # noqa: E731
        return [
            (15 if in_realms else 1, missions.start, dict),
            (1, missions.edit, lambda: {"mission": row(Mission), "title": str(number())}),
            (1, missions.end, lambda: {"outcome": pick([*Mission.Status.values, "success"])}),
            (1, missions.close_session, dict),
            (1 if Session.objects.filter(is_open=True) else 15, missions.open_session, lambda: {"refill": flip()}),
            (6, draws.throw, lambda: {**self.draw(), "threshold": number(0, 30), "call": flip()}),
            (8, draws.throw_round, lambda: {**self.draw(), "npc_characteristic": "physique", "call": flip()}),
            (
                30 if is_open else 1,
                actions.play_power,
                lambda: {**step(), "holder": self.holder(), "positions": [number(0, 3)], "down": flip()},
            ),
            (30 if is_open else 1, actions.settle, lambda: {**step(), "ruling": pick([None, None, True])}),
            (6 if is_open else 1, actions.cancel, step),
            (100 if is_declaring else 1, calls.step_forward, lambda: {**action(), "character": member()}),
            (30 if is_declaring else 1, calls.sit_out, lambda: {**action(), "character": member()}),
            (5 if is_declaring else 1, calls.withdraw, lambda: {**action(), "character": member()}),
            (100 if is_declaring and len(hands) > 1 else 20 if is_declaring else 1, calls.deal, action),
            (
                200 if is_called and not is_declaring else 1,
                calls.roll_hand,
                lambda: {**action(), "character": row(Character, pk__in=hands)},
            ),
            (30 if is_called and not is_declaring else 3, calls.roll_rest, action),
            (1, roster.seat, lambda: {"character": member(), "seat": pick(list(self.campaign.seats.all()))}),
            (1, write_gm_notes, lambda: {"subject": pick([member(), row(Session)]), "gm_notes": str(number())}),
            (
                1,
                house.change_rules,
                lambda: {"rules": HouseRules(rounding=pick(["up", "down"]), max_score=pick([None, 3]))},
            ),
            (1, house.unlist_item, lambda: {"gear": listed()}),
            (1, preparation.draft, lambda: {"title": "Draft"}),
            (10 if in_realms else 1, missions.start, lambda: {"draft": row(Mission, status="draft")}),
            (1, preparation.drop_draft, lambda: {"mission": row(Mission, status="draft")}),
            (2, preparation.plan, lambda: {"mission": row(Mission), **cast()}),
            (2, preparation.edit_plan, lambda: {"plan": row(Plan), **cast(), "dice": number(0, 9)}),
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
            (
                30 if is_dry or (fight and not fight.pot) else 1,
                actions.fail_for_want_of_dice,
                lambda: {"npcs": not is_dry},
            ),
            (2, pools.rest, lambda: {"dice": pick([None, None, number()]), "npcs": bool(fight) and flip()}),
            (2, pools.move_dice, lambda: {"to_pot": number(-8), "npcs": bool(fight) and flip()}),
            (2, pools.resize, lambda: {"size": pick([0, number(-1, 20)]), "npcs": bool(fight) and flip()}),
            (1, pools.resize_squad, lambda: {"players": number(-1, 1)}),
            (3, npcs.improvise, lambda: {"name": "Guard", "number": number(0, 2), "score": number(0, 4)}),
            (4 if fight else 1, combat.engage, lambda: {"npcs": [row(Character, is_npc=True, status="reserve")]}),
            (4 if fight else 1, combat.put_out, lambda: {"npc": row(Character, status="engaged"), "fled": flip()}),
            (2 if fight else 1, combat.end, dict),
            (2, recruits.roll_reserve, lambda: {"number": number(0, 2)}),
            (2, offers.offer, lambda: {"characters": [row(Character, is_npc=False, status="reserve")]}),
            (2, sheets.redraw_face, lambda: {"character": member()}),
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
                lambda: {
                    "character": row(Character, status__in=["squad", "engaged"]),
                    "track": pick(["physical", "social"]),
                    "points": number(-4, 3),
                },
            ),
            (2, griffes.adjust, lambda: {"character": member(), "amount": number()}),
            (
                2,
                gear.add,
                lambda: {"gear": pick(list(self.campaign.house.gear.values())), "carrier": pick([None, member()])},
            ),
            (3, gear.hand_over, lambda: {"item": row(Item), "to": pick([None, member(), member()])}),
            (
                6 if Item.objects.filter(is_hidden=True) else 0.2,
                gear.edit,
                lambda: {"item": row(Item, is_hidden=True), "gear": listed()},
            ),
            (1, gear.discard, lambda: {"item": row(Item)}),
            (
                2,
                griffes.hand_over,
                lambda: {"giver": row(Character, griffes__gt=0), "to": member(), "amount": number(-1, 2)},
            ),
            (2, uses.use, lambda: {"holder": self.holder()}),
            (3, uses.set_uses, lambda: {"holder": self.holder(), "uses": number(-1, 2)}),
            (
                20 if requests and not unasked and self.favour(deaths.answer) > 1 else 4,
                deaths.die,
                lambda: {"character": member()},
            ),
            (1, deaths.write_epitaph, lambda: {"death": row(Death), "epitaph": str(number())}),
            (
                6 if unasked else 1,
                signals.ask,
                lambda: {"death": row(Death, reinforcements=None), "character": member()},
            ),
            (15 if asked else 1, signals.put_off, lambda: {"death": row(Death, asker__isnull=False)}),
            (25 if unasked or asked else 2, deaths.request, lambda: {"death": row(Death, reinforcements=None)}),
            (
                40 if "pending" in requests else 0.2,
                deaths.answer,
                lambda: {"request": row(Reinforcement, status="pending"), "granted": flip()},
            ),
            (
                10 if "granted" in requests else 1,
                deaths.arrive,
                lambda: {
                    "request": row(Reinforcement, status="granted"),
                    "newcomer": row(Character, status="reserve", is_npc=False),
                    "hand_over": flip(),
                },
            ),
            (2, writing.add, lambda: {"mission": row(Mission, status="running"), "text": SCENE}),
            (2, naming.make, lambda: {"scene": row(Scene), **pick(NAMED)}),
            (2, naming.make, lambda: {"scene": row(Scene), "name": "Midnight", "kind": "clock"}),
            (2, scenes.go_to, lambda: {"scene": row(Scene, mission__status="running")}),
            (3 if in_realms else 0.2, scenes.start, lambda: {"draft": row(Mission, status="draft")}),
            (
                10 if Clock.objects.filter(mission__status="running") else 0.2,
                clocks.advance,
                lambda: {"clock": row(Clock, mission__status="running"), "by": number(-1, 3)},
            ),
            (2, showing.show_dossier, lambda: {"dossier": row(Dossier)}),
            (
                3 if Dossier.objects.filter(is_public=True) else 0.2,
                showing.hide_dossier,
                lambda: {"dossier": row(Dossier, is_public=True)},
            ),
            (1, threads.close, lambda: {"thread": row(Dossier, kind="thread")}),
            (
                4 if Dossier.objects.exclude(closed_at=None) else 0.2,
                threads.reopen,
                lambda: {"thread": row(Dossier, closed_at__isnull=False)},
            ),
            (1, showing.show_npc, lambda: {"npc": row(Character, is_npc=True)}),
            (1, whispers.whisper, lambda: {"text": "Psst", "seat": self.campaign.seats.first()}),
            (1, notes.note, lambda: {"text": "Hm"}),
            (1, notes.free_roll, lambda: {"dice": number()}),
            (2, undo, lambda: {"entry": pick(list(Entry.objects.in_force().reverse()[:1]))}),
            (8, undo, lambda: {"entry": pick(list(Entry.objects.reverse()[:8]))}),
        ]

    def any_inputs(self, move):
        """For a move that is not listed above, from its declaration. Raises LookupError if they do not fit."""
        data = {
            name: self.any_value(field) for name, field in move.inputs.fields.items() if field.required or self.flip()
        }
        try:
            return move.inputs.read(Viewer(self.campaign, Role.OWNER), data)
        except ValidationError as error:
            raise LookupError from error

    def any_value(self, field):
        if isinstance(field, RowField):
            row = self.row(field.model)
            return (
                [row.pk] if isinstance(field, RowsField) else token_of(row) if isinstance(field, TokenField) else row.pk
            )
        if isinstance(field, forms.ChoiceField):
            return self.source.choice(field.choices)[0]
        number = str(self.number(0, 3))
        return [number] if isinstance(field.widget, forms.MultipleHiddenInput) else number

    def choose(self):
        while True:
            moves = self.moves()
            known = {function for _weight, function, _arguments in moves}
            moves += [
                (1, move.function, functools.partial(self.any_inputs, move))
                for move in MOVES.values()
                if move.function not in known and not move.has_own_page
            ]
            weights = [weight * self.favour(function) for weight, function, _arguments in moves]
            ((_weight, function, arguments),) = self.source.choices(moves, weights)
            try:
                return function, arguments()
            except LookupError:
                continue
