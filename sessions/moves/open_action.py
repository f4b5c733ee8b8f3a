"""What the moves on an action share: finding it still open, and telling it to the log."""

from itertools import islice
from typing import Annotated, Any, Literal, Self

from django.utils.translation import gettext as _
from django.utils.translation import ngettext
from pydantic import Field

from campaigns.words import CHARACTERISTICS, Difficulty
from characters.models import Status
from core.errors import Stale
from core.prepared import prepared
from sessions.engine.facts import Bowls, Facts, Part, PoolChange, Prose, Who
from sessions.engine.move import Move, aspect
from sessions.engine.phrases import listed
from sessions.models import Action
from sessions.rules.action import Side
from sessions.rules.pool import MAX_DICE

Faces = Annotated[tuple[Annotated[int, Field(ge=0, le=6)], ...], Field(max_length=MAX_DICE)]


class Characteristic(Part):
    characteristic: str
    # The campaign's own name for it on the day, if it had one.
    characteristic_name: str

    @property
    def label(self) -> str:
        return str(self.characteristic_name or CHARACTERISTICS[self.characteristic])


class Participant(Part):
    name: Who
    # None where it is the GM's secret.
    score: int | None
    dice: int


class SideFacts(Characteristic, Bowls):
    participants: tuple[Participant, ...]
    faces: Faces
    faces_thrown: Faces
    typed_positions: tuple[int, ...]
    modifier: int
    total: int

    @property
    def hands(self) -> list[tuple[Who, list[int]]]:
        return self.dealt(self.faces)

    def dealt(self, faces: Faces) -> list[tuple[Who, list[int]]]:
        """The faces, dealt back to those who drew them."""
        left = iter(faces)
        return [(one.name, list(islice(left, one.dice))) for one in self.participants]


class Attempt(SideFacts, Facts):
    """An action as it stands, told from the squad's side."""

    description: Prose
    # The members who drew no die.
    sat_out: tuple[Who, ...]
    difficulty: Difficulty | Literal[""]
    threshold: int
    threshold_thrown: int
    ties_succeed: bool
    typed: bool
    # In combat only.
    npcs: SideFacts | None = None
    encounter: str = ""
    round: int = 0

    def for_players(self) -> Self:
        """House rule: players see the dice that an NPC drew, and not its score."""
        if self.npcs is None:
            return self
        hidden = tuple(one.model_copy(update={"score": None}) for one in self.npcs.participants)
        return self.model_copy(update={"npcs": self.npcs.model_copy(update={"participants": hidden})})

    @property
    def sides(self) -> list[SideFacts]:
        return [self, self.npcs] if self.npcs else [self]

    @property
    def about(self) -> list[Who]:
        return [one.name for side in self.sides for one in side.participants if one.dice]

    @property
    def keywords(self) -> list[str]:
        return [self.description, self.encounter, *(one.name.name for side in self.sides for one in side.participants)]

    @property
    def npc_bowls(self) -> Bowls | None:
        return self.npcs if self.npcs and self.npcs.after else None

    @property
    def margin(self) -> int:
        return self.total - self.threshold

    @property
    def challenge(self) -> str:
        opposition = self.npcs.label if self.npcs else self.threshold
        return _("%(characteristic)s against %(opposition)s") % {"characteristic": self.label, "opposition": opposition}

    @property
    def totals(self) -> str:
        values = {"characteristic": self.label, "total": self.total, "threshold": self.threshold}
        if self.npcs:
            return _(
                "Round %(round)s, %(characteristic)s against %(characteristic_npcs)s: "
                "%(total)s for the squad, %(threshold)s for the NPCs."
            ) % (values | {"round": self.round, "characteristic_npcs": self.npcs.label})
        who = [one.name.name for one in self.participants if one.dice]
        if not self.sat_out and len(who) > 2:
            who = [_("The whole squad")]
        if self.difficulty:
            values["threshold"] = f"{self.threshold} ({self.difficulty.label})"
        return ngettext(
            "%(who)s rolls %(characteristic)s: %(total)s against %(threshold)s.",
            "%(who)s roll %(characteristic)s: %(total)s against %(threshold)s.",
            len(who),
        ) % (values | {"who": listed(who)})


def current(move: Move, action: Action, step: int | None = None) -> Action:
    action = move.fetch(action)
    if not action.is_open:
        raise Stale(_("That action is already over."))
    if step is not None and step != action.step:
        raise Stale(_("The dice have changed meanwhile, so nothing was done. Check, then try again."))
    # Undo may reopen this action: only over the same bowls, session and combat.
    move.open_session()
    move.rely_on(aspect(move.running_mission(), "pool"), "encounter")
    if action.encounter:
        move.rely_on(aspect(action.encounter, "pool"))
    return action


def attempt(move: Move, action: Action, npc_bowls: PoolChange | None = None) -> dict[str, Any]:
    """The fields of an `Attempt`, for one of its subclasses. In combat, `npc_bowls` comes with the round's settling."""
    roll, first = action.roll, action.first_roll
    took_part = tuple(hand.character for hand in roll.squad.hands if hand.dice)
    sat_out = prepared(
        lambda of, ids: of.characters.filter(status=Status.SQUAD).exclude(pk__in=ids), move.campaign, took_part
    )
    fields = dict(
        **_side(move, action.characteristic, roll.squad, first.squad, are_npcs=False),
        description=action.description,
        sat_out=Who.all(sat_out),
        difficulty=action.difficulty,
        threshold=roll.threshold,
        threshold_thrown=first.threshold,
        ties_succeed=roll.ties_succeed,
        typed=roll.typed,
    )
    if roll.npcs and first.npcs:
        encounter = move.running_encounter()
        npcs = _side(move, action.npc_characteristic, roll.npcs, first.npcs, are_npcs=True) | dict(npc_bowls or {})
        fields |= {"npcs": SideFacts(**npcs), "encounter": encounter.name, "round": encounter.rounds + 1}
    return fields


def _side(move: Move, characteristic: str, side: Side, thrown: Side, *, are_npcs: bool) -> dict[str, Any]:
    return {
        "characteristic": characteristic,
        "characteristic_name": move.campaign.house.custom_name(characteristic),
        "participants": tuple(
            Participant(name=Who(hand.name, hand.character, are_npcs), score=hand.score, dice=hand.dice)
            for hand in side.hands
        ),
        "faces": side.faces,
        "faces_thrown": thrown.faces,
        "typed_positions": side.typed_positions,
        "modifier": side.modifier,
        "total": side.total,
    }
