"""What the table page shows, read in a fixed number of queries."""

from dataclasses import dataclass
from functools import cached_property
from typing import Any

from django.db.models import Q

from campaigns.access import Viewer
from campaigns.models import Seat
from campaigns.powers import Power
from campaigns.words import Difficulty
from characters.models import Character, Item, Status
from characters.models.character import LIVING
from core.text import fold
from review import story
from review.recap import recap
from sessions.engine import lines
from sessions.models import Action, Death, Encounter, Entry, Kind, Mission, Plan, Reinforcement, Session
from sessions.rules import powers
from sessions.rules.action import Roll, Side
from sessions.rules.pool import Pool, doomed

RECENT_ENTRIES = 24


@dataclass(frozen=True)
class Playable:
    holder: Character | Item
    power: Power
    # The hands whose dice it may touch, each with (position, face) pairs.
    targets: list[tuple[Any, list[tuple[int, int]]]]


class Table:
    def __init__(self, viewer: Viewer, beside: "Table | None" = None) -> None:
        """`beside` is the same table as somebody else sees it, whose reading of what is no secret is reused."""
        self.viewer = viewer
        self.campaign = viewer.campaign
        shared = ("mission", "session", "encounter", "last_action", "roll", "_deaths")
        vars(self).update({name: value for name, value in vars(beside).items() if name in shared} if beside else {})

    @cached_property
    def mission(self) -> Mission | None:
        return (
            None
            if self.campaign.in_realms
            else Mission.visible_to(self.viewer).filter(status=Mission.Status.RUNNING).first()
        )

    @cached_property
    def last_mission(self) -> Mission | None:
        return Mission.visible_to(self.viewer).exclude(status=Mission.Status.DRAFT).last()

    @property
    def last_losses(self) -> list[Death]:
        return list(self.last_mission.deaths.select_related("character")) if self.last_mission else []

    @cached_property
    def drafts(self) -> list[Mission]:
        return list(Mission.visible_to(self.viewer).filter(status=Mission.Status.DRAFT).order_by("pk"))

    @cached_property
    def plans(self) -> list[Plan]:
        return list(self.mission.plans.all()) if self.mission and self.viewer.is_gm else []

    @cached_property
    def session(self) -> Session | None:
        """The latest one, open or not."""
        return self.mission.sessions.last() if self.mission else None

    @cached_property
    def encounter(self) -> Encounter | None:
        return self.mission.encounters.filter(is_running=True).first() if self.mission else None

    @cached_property
    def last_action(self) -> Action | None:
        return self.mission.actions.last() if self.mission else None

    @property
    def action(self) -> Action | None:
        return self.last_action if self.last_action and self.last_action.is_open else None

    @cached_property
    def roll(self) -> Roll | None:
        return self.action.roll if self.action else None

    # People

    @cached_property
    def _living(self) -> list[Character]:
        return list(
            Character.visible_to(self.viewer).filter(status__in=[*LIVING, Status.ENGAGED]).prefetch_related("items")
        )

    def _with(self, status: Status, *, is_npc: bool = False) -> list[Character]:
        return [one for one in self._living if one.status == status and one.is_npc == is_npc]

    @property
    def squad(self) -> list[Character]:
        return self._with(Status.SQUAD)

    @property
    def absent(self) -> list[Character]:
        return self._with(Status.ABSENT)

    @property
    def reserve(self) -> list[Character]:
        return self._with(Status.RESERVE)

    @property
    def npcs(self) -> list[Character]:
        return self._with(Status.ENGAGED, is_npc=True)

    @property
    def npcs_in_the_wings(self) -> list[Character]:
        return self._with(Status.RESERVE, is_npc=True)

    @property
    def loners(self) -> list[Character]:
        return [character for character in self.squad if not character.social_health]

    @cached_property
    def _deaths(self) -> list[Death]:
        return (
            list(self.mission.deaths.select_related("character").prefetch_related("reinforcements"))
            if self.mission
            else []
        )

    @property
    def waiting(self) -> list[Death]:
        return [
            death
            for death in self._deaths
            if not (request := death.latest_request) or request.status != Reinforcement.Status.ARRIVED
        ]

    @property
    def next_request_is_guaranteed(self) -> bool:
        return not any(death.latest_request for death in self._deaths)

    @property
    def is_wiped_out(self) -> bool:
        return bool(self._deaths) and not self.squad

    # Dice

    @property
    def difficulties(self) -> list[dict[str, Any]]:
        assert self.mission
        return [
            {"key": key, "name": label, "threshold": self.mission.threshold(key)} for key, label in Difficulty.choices
        ]

    @property
    def bowls(self) -> dict[str, Any]:
        assert self.mission
        return self._bowls(self.mission.pool, self.roll.squad if self.roll else None, self._last_facts)

    @property
    def npc_bowls(self) -> dict[str, Any]:
        assert self.encounter
        return self._bowls(self.encounter.pool, self.roll.npcs if self.roll else None, self._last_facts.get("npcs", {}))

    @property
    def _last_facts(self) -> dict[str, Any]:
        return self.entries[0].facts.stored() if self.entries else {}

    @staticmethod
    def _bowls(pool: Pool, side: Side | None, facts: dict[str, Any]) -> dict[str, Any]:
        """Dice on the table are out of the Pot. `change` is what the last entry did to a bowl."""
        moved = {
            bowl: facts[f"{bowl}_after"] - facts[f"{bowl}_before"] if f"{bowl}_before" in facts else 0
            for bowl in ("pot", "cemetery")
        }
        return {
            "pool": pool,
            "pot": pool.pot - (side.dice if side else 0),
            "pot_change": moved["pot"],
            "cemetery_change": moved["cemetery"],
        }

    @cached_property
    def sides(self) -> list[dict[str, Any]]:
        """The open action, side by side and hand by hand, with what settling will do."""
        assert self.roll
        assert self.mission
        sides = [(self.roll.squad, self.mission.pool)]
        if self.roll.npcs and self.encounter:
            sides.append((self.roll.npcs, self.encounter.pool))
        return [
            {
                "side": side,
                "hands": [
                    (hand, dice, self.playable(hand.character) if dice and self.viewer.is_gm else [])
                    for hand, dice in side.dealt
                ],
                "revived": pool.revived_by(side.faces),
                "buried": doomed(side.faces),
                "pot_before": pool.pot,
                "pot_after": pool.settle(side.faces).pot,
            }
            for side, pool in sides
        ]

    def playable(self, pk: int) -> list[Playable]:
        if not (self.roll and self.action and self.action.is_rolled and self.roll.sides_of(pk)):
            return []
        playable = []
        for owner in (one for one in self.squad + self.npcs if one.pk == pk):
            holders: list[Character | Item] = [owner, *owner.items.all()]
            for holder in holders:
                power = holder.power
                if power is None or holder.uses == 0:
                    continue
                side, allowed = (
                    powers.touched_side(self.roll, power, pk),
                    powers.reachable(self.roll, power, pk),
                )
                targets = [(hand, dice) for hand, dice in side.dealt if dice and dice[0][0] in allowed] if side else []
                if targets or not power.touches_dice:
                    playable.append(Playable(holder, power, targets))
        return playable

    @property
    def undeclared(self) -> list[Character]:
        declared = {hand.character for hand in self.roll.squad.hands} if self.roll else set()
        return [character for character in self.squad if character.pk not in declared]

    # Players

    @cached_property
    def seats(self) -> list[Seat]:
        return list(self.campaign.present_seats)

    @property
    def at_the_door(self) -> list[tuple[Seat, Character]]:
        """Players with nobody in play, each with the character that they made or whose sheet has their name."""
        busy = {one.seat_id for one in self.squad + self.absent} | {death.character.seat_id for death in self.waiting}
        return [
            (seat, one)
            for seat in self.seats
            if seat.pk not in busy
            for one in self.reserve + self.squad
            if one.seat_id == seat.pk or (not one.seat_id and not one.is_secret and fold(one.player) == fold(seat.name))
        ]

    @cached_property
    def revealed_npcs(self) -> list[dict[str, Any]]:
        return Character.revealed_npcs(self.campaign) if self.encounter else []

    # The log

    @cached_property
    def entries(self) -> list[Any]:
        return lines.read(
            self.viewer, lines.without_told_steps(Entry.visible_to(self.viewer)).reverse()[:RECENT_ENTRIES]
        )

    @cached_property
    def recap(self) -> dict[str, Any] | None:
        """Of the last session, from its end until the next one's first roll."""
        session = self.session
        if session is None or (session.is_open and not self._is_fresh(session)):
            return None
        earlier = Session.visible_to(self.viewer).filter(is_open=False).select_related("mission")
        previous = earlier.order_by("mission__number", "number").last()
        return (
            vars(recap(lines.seen_by(self.viewer, story.read_whole(self.campaign, session=previous))))
            | {"session": previous}
            if previous
            else None
        )

    def _is_fresh(self, session: Session) -> bool:
        own = [entry for entry in self.entries if entry.session_id == session.pk]
        return len(own) < RECENT_ENTRIES and not any(entry.action_id for entry in own)

    @cached_property
    def to_undo(self) -> Any:
        shown = next((entry for entry in self.entries[:1] if entry.can_be_undone), None)
        return shown or next(
            iter(lines.read(self.viewer, Entry.visible_to(self.viewer).in_force().reverse()[:1])), None
        )

    @cached_property
    def result(self) -> Any:
        """The roll just settled, for as long as only its damage has followed."""
        aftermath = (Kind.HEALTH, Kind.NPC_OUT)
        latest = next((entry for entry in self.entries if entry.can_be_undone and entry.kind not in aftermath), None)
        return latest if latest and latest.kind == Kind.ROLL else None

    @property
    def news(self) -> Any:
        """The death, the Realms' answer or the arrival that has just happened."""
        latest = next((entry for entry in self.entries if entry.can_be_undone), None)
        if latest and (
            latest.kind in (Kind.DEATH, Kind.ANSWER, Kind.REINFORCEMENT) or getattr(latest.facts, "guaranteed", False)
        ):
            return latest
        return None

    @property
    def losers(self) -> list[Character]:
        """Who may take damage from the combat round just settled."""
        if not (self.viewer.is_gm and self.result and self.last_action and (roll := self.last_action.roll).npcs):
            return []
        side, standing = (roll.npcs, self.npcs) if self.result.facts.success else (roll.squad, self.squad)
        declared = {hand.character for hand in side.hands}
        return [character for character in standing if character.pk in declared]

    @cached_property
    def taken_back(self) -> Action | None:
        """The action that has just been cancelled or undone, which the GM may want to put right."""
        if not self.mission or not self.entries or self.entries[0].kind not in (Kind.CANCELLED, Kind.UNDO):
            return None
        latest = self.entries[0]
        wanted = Q(pk=latest.action_id) if latest.action_id else Q(void=True, entries__sequence__in=latest.facts.undoes)
        return Action._base_manager.filter(wanted, mission=self.mission).first()
