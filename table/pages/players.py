"""A player's page, on a phone or a laptop."""

from collections.abc import Iterator
from dataclasses import dataclass

from campaigns.models import Seat
from characters.models import Status
from core.regions import MAIN, Region, group, region
from sessions.moves.draws import hand_of
from sessions.rules.action import UNROLLED
from story.models.showing import WHISPER_LENGTH
from table.pages import action, offers, recap, requisitions, shared
from table.pages.shared import part
from table.state import Table
from table.values import ActionValue, Sheet


def phone(table: Table, seat: Seat | None) -> Region:
    turns = [turn for turn, _is_awaited in turns_of(table, seat)] if seat else []
    return region(
        MAIN,
        "table/phone/page.html",
        briefing=shared.briefing(table),
        pools=shared.pools(table) or "",
        clocks=region("clocks", "table/phone/story.html#clocks", clocks=table.clocks),
        told=group("told", _told(table)),
        stage=group("stage", _stage(table)),
        seat=group("seat", _own_cards(table, seat)) if seat else "",
        whisper=_whisper(table) if seat else "",
        roster=_roster(table),
        log=shared.log(table),
        turns=turns,
        call=call_to(table, seat) if seat else "",
        dock=part(table, "dock", "phone/page.html#dock", has_a_seat=bool(seat)),
        pause=region("pause", "table/phone/page.html#pause", is_paused=table.is_paused),
    )


def _told(table: Table) -> Iterator[Region]:
    """The GM's whispers, then the latest thing shown to this seat and the latest shown to everybody."""
    if answers := tuple(one.text for one in table.whispers if one.from_gm):
        yield part(table, "answers", "phone/whisper.html#answers", answers=answers)
    latest = {bool(one.seat_ids): one for one in reversed(table.shown)}
    happened = table.result or table.news
    for one in sorted(latest.values(), key=lambda one: -one.sequence):
        # It folds into a line, to leave the room to the dice or to what has happened since.
        is_folded = bool(table.action or (happened and happened.sequence > one.sequence))
        name, template = f"shown{one.sequence}", "phone/story.html"
        whole = part(table, f"{name}-whole", f"{template}#whole", shown=one)
        card = part(table, f"{name}-card", f"{template}#{'folded' if is_folded else 'unfolded'}", shown=one)
        yield part(table, name, f"{template}#shown", shown=one, card=card, whole=whole)


def _whisper(table: Table) -> Region:
    sent = tuple(one.text for one in table.whispers if not one.from_gm)
    return part(table, "whisper", "phone/whisper.html#form", sent=sent, length=WHISPER_LENGTH)


def _stage(table: Table) -> Iterator[Region | None]:
    if table.action:
        yield action.open_action(table, table.action)
        return
    if table.mission and not table.pool.pot:
        yield region("empty-pot", "table/parts/public.html#empty_pot")
    news = table.news and region("news", "table/parts/public.html#news", entry=table.news, newcomer=table.newcomer)
    yield action.result(table) or news or recap.card(table) or idle(table)


def idle(table: Table) -> Region:
    if table.mission:
        return region(
            "idle",
            "table/parts/public.html#idle",
            is_open=table.is_in_session,
            is_wiped_out=table.is_wiped_out and not table.absent,
            next_round=table.encounter.rounds + 1 if table.encounter and table.opponents else 0,
            waiting=table.waiting,
        )
    return shared.ending(table) if table.last_mission else part(table, "idle", "parts/public.html#in_the_realms")


def _roster(table: Table) -> Region:
    template = "table/parts/company.html"
    squad = [
        region(f"fellow{one.pk}", f"{template}#fellow", character=one.badge, health=_health(one)) for one in table.squad
    ]
    fight = table.encounter and table.encounter.name
    return region("roster", template, squad=squad, waiting=table.waiting, opponents=table.opponents, fight=fight)


def _health(one: Sheet) -> Region:
    return region(f"health{one.pk}", "table/parts/company.html#health", tracks=one.tracks)


def _own_cards(table: Table, seat: Seat) -> Iterator[Region]:
    mine, dead = table.characters_of(seat.pk), table.waiting_of(seat.pk, seat.name)
    ready = table.spare_of(seat.pk)
    for death in dead:
        yield part(table, f"own-death{death.pk}", "parts/seat.html#death", death=death, ready=ready)
    yield from requisitions.signals(table, seat.pk)
    for one in mine:
        health = region(f"own-health{one.pk}", "table/parts/seat.html#health", tracks=one.tracks)
        kit = part(table, f"own-kit{one.pk}", "parts/seat.html#kit", character=one)
        yield part(table, f"own{one.pk}", "parts/seat.html#own", character=one, health=health, kit=kit)
    if mine and ready and not dead:
        yield part(table, "spare", "parts/seat.html#spare", ready=ready)
    to_pick = list(offers.to_pick(table, seat))
    yield from to_pick
    if not (mine or dead):
        yield part(table, "no-character", "parts/seat.html#nobody", name=seat.name, ready=ready, may_pick=bool(to_pick))


@dataclass(frozen=True)
class Turn:
    action: int
    is_declaring: bool
    is_on_leave: bool
    is_down: bool
    has_passed: bool
    # Its place in the order, or 0.
    rank: int
    # What it holds or, if it has not stepped forward, what it would draw now.
    dice: int
    to_roll: int

    @property
    def is_awaited(self) -> bool:
        return bool(self.to_roll) or (self.is_declaring and not (self.is_on_leave or self.is_down or self.has_passed))


def _turn(table: Table, now: ActionValue, one: Sheet) -> Turn:
    squad = now.roll.squad
    rank, held = next(
        ((at, dice) for at, (hand, dice) in enumerate(squad.dealt, 1) if hand.character == one.pk), (0, [])
    )
    return Turn(
        action=now.pk,
        is_declaring=now.is_declaring,
        is_on_leave=one.status == Status.ABSENT,
        is_down=not one.physical_health,
        has_passed=one.pk in table.passed,
        rank=rank,
        dice=len(held) if rank else table.pool.draw([squad.dice, hand_of(one, now.characteristic).score])[1],
        to_roll=sum(face == UNROLLED for _position, face in held),
    )


def call_to(table: Table, seat: Seat) -> str:
    """Names what the table is waiting for from this player, if anything. Their page rings when it changes."""
    if (now := table.action) is None:
        return ""
    turns = [_turn(table, now, one) for one in table.characters_of(seat.pk)]
    if now.is_declaring:
        return f"{now.pk} answer" if any(turn.is_awaited and not turn.rank for turn in turns) else ""
    return f"{now.pk} roll" if any(turn.to_roll for turn in turns) else ""


def turns_of(table: Table, seat: Seat) -> Iterator[tuple[Region, bool]]:
    """A region for each of the player's characters that the action concerns, and whether it has something to do."""
    if (now := table.action) is None:
        return
    mine = table.characters_of(seat.pk)
    for one in mine:
        turn, powers = _turn(table, now, one), action.powers_of(table, now, one.pk)
        if now.is_declaring or turn.to_roll or powers:
            values = {"character": one.badge, "turn": turn, "powers": powers, "says_whose": len(mine) > 1}
            yield part(table, f"turn{one.pk}", "parts/turn.html", **values), turn.is_awaited or bool(powers)
