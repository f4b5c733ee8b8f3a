"""The convention kit: everything for a table without a screen, in one PDF."""

from itertools import islice

from campaigns import stock
from campaigns.access import Viewer
from campaigns.words import Difficulty
from characters import names, printing
from characters.models import Character, Item, Status
from office.house_rules.form import SQUAD_SIZES

CARDS_A_PAGE = 12
SPARES = 2


def _without_copies(npcs: list[Character]) -> list[Character]:
    """Guards 1 to 6 need one sheet."""
    kinds: dict[object, Character] = {}
    for npc in npcs:
        kinds.setdefault(
            (names.without_number(npc.name), *npc.secondaries.values(), *(item.name for item in npc.items.all())), npc
        )
    return list(kinds.values())


def render(viewer: Viewer, paper: str) -> bytes:
    campaign = viewer.campaign
    everybody = list(Character.visible_to(viewer).select_related("portrait").prefetch_related("items"))

    def having(*statuses: Status, is_npc: bool = False) -> list[Character]:
        return [one for one in everybody if one.status in statuses and one.is_npc == is_npc]

    reserve, npcs = having(Status.RESERVE), _without_copies(having(Status.RESERVE, Status.ENGAGED, is_npc=True))
    players = [*having(Status.SQUAD, Status.ABSENT), *reserve, *[None] * (SPARES - len(reserve))]
    # A card for each item that a player holds, then one for each of the armoury's others.
    held = [item.gear for item in Item.visible_to(viewer).filter(carrier__in=[one for one in players if one])]
    carried = {stock.translated(gear).name for gear in held} | {gear.name for gear in held}
    cards = iter(held + [gear for name, gear in campaign.house.gear.items() if name not in carried])
    return printing.sheets(
        campaign,
        [*players, *npcs],
        paper,
        template="office/kit.html",
        first_npc=len(players),
        card_pages=list(iter(lambda: list(islice(cards, CARDS_A_PAGE)), [])),
        levels=Difficulty.labels,
        thresholds=[(size, [campaign.house.threshold(level, size) for level in Difficulty]) for size in SQUAD_SIZES],
    )
