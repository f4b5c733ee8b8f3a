"""A player's phone, the room's screen, and the banner that calls a player back to the table."""

from collections.abc import Iterator
from dataclasses import dataclass

from campaigns.models import Seat
from characters.models import Status
from core.regions import MAIN, Region, group, region
from sessions.moves.draws import hand_of
from sessions.rules.action import UNROLLED
from table.pages import action, requisitions, shared
from table.pages.shared import part
from table.state import Table
from table.values import ActionValue, Sheet


def phone(table: Table, seat: Seat | None) -> Region:
    turns = [turn for turn, _is_awaited in _turns(table, seat)] if seat else []
    return region(
        MAIN,
        "table/phone.html",
        briefing=shared.briefing(table),
        pools=shared.pools(table) or "",
        stage=group("stage", _stage(table)),
        seat=group("seat", _own_cards(table, seat)) if seat else "",
        roster=_roster(table),
        log=shared.log(table),
        turns=turns,
    )


def screen(table: Table) -> Region:
    return region(
        MAIN,
        "table/screen.html",
        briefing=shared.briefing(table, with_link=False),
        pools=shared.pools(table) or "",
        stage=group("stage", _stage(table)),
        roster=_roster(table),
        log=shared.log(table),
    )


def summons(table: Table, seat: Seat, *, is_away: bool) -> Region:
    """Above a player's other pages. They are away when the page is no part of the campaign: Têtrô, say."""
    mine, is_open = _mine(table, seat), bool(table.session and table.session.is_open)
    return part(
        table,
        "summons",
        "summons.html",
        has_a_turn=any(is_awaited for _turn, is_awaited in _turns(table, seat)),
        is_declaring=bool(table.action and table.action.is_declaring),
        is_away=is_away,
        in_play=mine[0].name if mine and is_open else "",
    )


def shut_out() -> Region:
    return region("summons", "table/shut_out.html")


def _stage(table: Table) -> Iterator[Region | None]:
    if table.action:
        yield action.open_action(table, table.action)
        return
    if table.mission and not table.pool.pot:
        yield region("empty-pot", "table/parts/public.html#empty_pot")
    news = table.news and region("news", "table/parts/public.html#news", entry=table.news)
    yield action.result(table) or news or shared.previously(table) or _idle(table)


def _idle(table: Table) -> Region:
    if table.mission:
        return region(
            "idle",
            "table/parts/public.html#idle",
            is_open=bool(table.session and table.session.is_open),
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


def _mine(table: Table, seat: Seat) -> list[Sheet]:
    return [one for one in table.squad + table.absent if one.seat_id == seat.pk]


def _own_cards(table: Table, seat: Seat) -> Iterator[Region]:
    mine, dead = _mine(table, seat), table.waiting_of(seat.pk, seat.name)
    ready = None if mine else next((one for one in table.reserve if one.seat_id == seat.pk), None)
    for death in dead:
        yield part(table, f"own-death{death.pk}", "parts/seat.html#death", death=death, ready=ready)
    yield from requisitions.signals(table, seat.pk)
    for one in mine:
        health = region(f"own-health{one.pk}", "table/parts/seat.html#health", tracks=one.tracks)
        kit = part(table, f"own-kit{one.pk}", "parts/seat.html#kit", character=one)
        yield part(table, f"own{one.pk}", "parts/seat.html#own", character=one, health=health, kit=kit)
    if not (mine or dead):
        yield part(table, "no-character", "parts/seat.html#nobody", name=seat.name, ready=ready)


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


def _turns(table: Table, seat: Seat) -> Iterator[tuple[Region, bool]]:
    """A region for each of the player's characters that the action concerns, and whether it has something to do."""
    if (now := table.action) is None:
        return
    mine = _mine(table, seat)
    for one in mine:
        turn, powers = _turn(table, now, one), action.powers_of(table, now, one.pk)
        if now.is_declaring or turn.to_roll or powers:
            values = {"character": one.badge, "turn": turn, "powers": powers, "says_whose": len(mine) > 1}
            yield part(table, f"turn{one.pk}", "parts/turn.html", **values), turn.is_awaited or bool(powers)
