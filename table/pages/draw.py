"""The GM's form for the next roll."""

from campaigns.words import Difficulty
from core.regions import Region, group, region
from sessions.moves.draws import on_their_feet
from table.choices import Choices
from table.forecast import Forecast, forecast
from table.pages.shared import part
from table.state import Table
from table.values import Sheet


def form(table: Table, choices: Choices) -> Region:
    able = on_their_feet(table.squad)
    has_loners = len(able) > 1 and not all(one.social_health for one in able)
    odds = forecast(table, choices)
    # The browser keeps the order and the odds that it has worked out, for as long as this stays the same.
    basis = f"{choices.in_combat}-{table.taken_back and table.taken_back.pk}"
    return part(
        table,
        "draw",
        "parts/draw.html",
        choices=choices,
        after=table.last_action.pk if table.last_action else 0,
        basis=basis,
        has_seats=bool(table.seats),
        what=_in_combat(table, choices) if choices.in_combat else _plain(table, choices, odds, basis),
        loners=region("loners", "table/parts/draw_choices.html#loners", shown=has_loners, checked=choices.allow_loners),
        odds=region("odds", "table/parts/forecast.html", forecast=odds),
    )


def _plain(table: Table, choices: Choices, odds: Forecast, basis: str) -> Region:
    levels = tuple(
        (key, str(Difficulty(key).label), table.threshold(key), chance) for key, chance in odds.by_difficulty
    )
    values = {"levels": levels, "dice": odds.squad.dice, "choices": choices, "basis": basis}
    return part(
        table,
        "draw-choices",
        "parts/draw_choices.html#plain",
        choices=choices,
        difficulties=region("difficulties", "table/parts/difficulties.html", **values),
        squad=_people("participants", table.squad, choices.participants),
    )


def _in_combat(table: Table, choices: Choices) -> Region:
    squad, npcs = _people("participants", table.squad, choices.participants), _people("npcs", table.npcs, choices.npcs)
    return part(table, "draw-choices", "parts/draw_choices.html#combat", choices=choices, squad=squad, npcs=npcs)


def _people(field: str, present: tuple[Sheet, ...], picked: tuple[int, ...]) -> Region:
    template, ranks = "table/parts/draw_choices.html", {pk: rank for rank, pk in enumerate(picked, 1)}
    boxes = [
        region(f"pick{one.pk}", f"{template}#person", field=field, one=one.badge, rank=ranks.get(one.pk, ""))
        for one in on_their_feet(present)
    ]
    return region(f"pick-{field}", f"{template}#people", boxes=group(f"pickable-{field}", boxes))
