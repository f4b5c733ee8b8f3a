"""Random play, rich in what the archives could get wrong."""

import functools

from django.core.exceptions import ValidationError
from django.db import transaction

from characters.models import Character
from review import moves as recaps
from sessions.models import Action, Death, Entry, Mission, Reinforcement, Session
from sessions.moves import actions, deaths, draws, health, missions, notes, npcs, pools, recruits, roster, sheets
from sessions.moves.undo import undo
from tests.sessions.random_play import Chooser
from tests.support import scores

NAMES = ["Ana", "Bob", "Cid", "Dot", "Eve", "Fay", "Gus"]


class Eventful(Chooser):
    """Mostly what makes counting hard, and as much of it between sessions as during them."""

    def moves(self):
        return list(self._moves)

    @functools.cached_property
    def _moves(self):
        """Worked out once for each state of the game: a refused move leaves it as it was."""
        row, member, pick = self.row, self.member, self.source.choice
        is_open = Action.objects.filter(status="open").exists()
        in_session = Session.objects.filter(is_open=True).exists()
        running = Mission.objects.filter(status="running").exists()
        few = Character.objects.filter(status="squad").count() < 3
        waiting = Reinforcement.objects.filter(status__in=["pending", "granted"]).exists()
        losses = Death.objects.filter(mission__status="running")
        unreplaced = list(losses.exclude(reinforcements__status__in=["pending", "granted", "arrived"]))
        weights = {
            roster.seat: 0,  # The log does not say who plays whom, so lines of succession follow reinforcements.
            notes.star: 0,
            notes.comment: 0,
            draws.throw: 30 if in_session else 0,
            actions.settle: 250 if is_open else 0,
            missions.start: 0 if running else 40,
            missions.close_session: 14 if in_session else 0,
            missions.open_session: 25 if running and not in_session else 0,
            missions.end: 3,
            deaths.die: 1 if few else 16,
            deaths.answer: 40 if waiting else 0,
            deaths.arrive: 40 if waiting else 0,
            roster.join: 40 if few else 12,
            roster.leave: 2,
            pools.rest: 12,
            health.adjust: 10,
        }
        note = lambda: row(Entry, kind="note")  # noqa: E731
        text = lambda: {"text": f"Word {self.number(0, 999)}", "secret": self.number() > 4}  # noqa: E731
        usual = [(weights.get(function, weight / 3), function, more) for weight, function, more in super().moves()]
        return [
            *usual,
            (0, recaps.write, dict),  # With these two, a page shows other words than the log's, or only one slide.
            (0, recaps.play, dict),
            (16, sheets.edit, lambda: {"character": member(), "values": {"name": pick(NAMES)}}),
            (16, recruits.recruit, lambda: {"sheet": {"name": pick(NAMES), "family": "imp", **scores()}}),
            (0 if few else 8, roster.leave, lambda: {"character": member(), "recount": self.flip()}),
            (10, roster.join, lambda: {"character": row(Character, status="absent")}),
            (50, deaths.request, lambda: {"death": pick(unreplaced)}),
            (2, npcs.improvise, lambda: {"name": pick(NAMES), "number": 1, "score": 2}),
            (3, health.adjust, lambda: {"character": row(Character, is_npc=True), "track": "physical", "points": -1}),
            (6, notes.note, text),
            (4, notes.star, lambda: {"entry": note()}),
            (3, notes.comment, lambda: {"entry": note(), **text()}),
            (8, undo, lambda: {"entry": pick(list(Entry.objects.in_force().reverse()[:6]))}),
        ]


def names_its_subject(function, arguments):
    """Whether a reader of the log, which has no ids, can tell whom this move is about."""
    if function is deaths.write_epitaph:
        return Death.objects.filter(character__name=arguments["death"].character.name).count() == 1
    if function in (notes.star, notes.comment):
        return arguments["entry"].kind == "note"
    subject = arguments.get("character")
    return not subject or (function is health.adjust if subject.is_npc else subject.status != "retired")


def names_stay_clear():
    waiting = Death.objects.filter(mission__status="running").exclude(reinforcements__status="arrived")
    names = list(waiting.values_list("character__name", flat=True))
    hands = [hand for action in Action.objects.filter(status="open") for hand in action.roll.squad.hands]
    squad = set(Character.objects.filter(status="squad").values_list("pk", "name"))
    return len(set(names)) == len(names) and {(hand.character, hand.name) for hand in hands} <= squad


def play(game, source):
    """Yields each move made."""
    for name in NAMES[:5]:
        game.recruit(name=name, family="goblin", **scores())
    game.do(missions.start)
    chooser = Eventful(game.campaign, source)
    while True:
        function, arguments = chooser.choose()
        if not names_its_subject(function, arguments):
            continue
        try:
            with transaction.atomic():
                game.do(function, source, **arguments)
                if not names_stay_clear():
                    raise ValidationError("Rolled back.")
        except ValidationError:
            continue
        yield function
        chooser = Eventful(game.campaign, source)
