"""The page on which a mission is drawn. All that it knows is in its address."""

import hashlib
from dataclasses import dataclass, replace
from typing import Self
from urllib.parse import urlencode

from django.core.exceptions import ValidationError
from django.http import HttpRequest, HttpResponse, HttpResponseRedirect, QueryDict
from django.shortcuts import render
from django.urls import reverse
from django.utils.translation import gettext as _
from django.views.decorators.http import require_safe

from campaigns.access import Viewer, gm_or_404
from campaigns.models import Campaign
from core.errors import Stale
from core.http import go_to
from core.keys import request_key
from core.text import whole_number
from story import sequels
from story.drawing.cards import Cards, deal, new_seed, redraw
from story.drawing.mission import DrawnMission
from story.drawing.sequel import weave
from story.drawing.tables import Table, figures
from story.moves.filing import file_outline
from story.views.answers import gm_write

# The name, the small print and the text on each table's card.
FACES = {
    Table.PATRON: ("{Patron}", "{Patron.who}", "{patron.read}"),
    Table.OBJECTIVE: ("{Objective.order}", "", "{objective.why}"),
    Table.PLACE: ("{Place}", "{place.land}", "{place.read}"),
    Table.OBSTACLE: ("{obstacle}", "", "{obstacle.read}"),
    Table.OPPONENT: ("{Opponent}", "{Opponent.who}", "{opponent.read}"),
    Table.COMPLICATION: ("{complication}", "", "{complication.read}"),
    Table.REWARD: ("{reward}", "{reward.power}", "{reward.read}"),
}
# The fields that hold the ids of what comes back from earlier missions.
CHOICES = ("thread", "enemy")


@dataclass(frozen=True)
class Spread:
    """The cards on the page."""

    seed: int
    cards: Cards
    kept: frozenset[str]

    @classmethod
    def read(cls, query: QueryDict) -> Self:
        """A card that the address does not give is the seed's."""
        seed = whole_number(str(query["seed"])) if "seed" in query else new_seed()
        named = {table: query[table] for table in Table.values if query.get(table) in figures()[table]}
        return cls(
            seed, deal(seed) | {table: str(key) for table, key in named.items()}, frozenset(query.getlist("kept"))
        )

    @property
    def fields(self) -> list[tuple[str, str]]:
        kept = [("kept", table) for table in Table.values if table in self.kept]
        return [("seed", str(self.seed)), *self.cards.items(), *kept]

    def after(self, asked: str, toggled: str) -> Self:
        """`asked` is a table or "all". A card that is kept stays, unless it is asked for by name."""
        tables = [one for one in Table.values if one == asked or (asked == "all" and one not in self.kept)]
        cards, seed = redraw(self.cards, self.seed, tables) if tables else (self.cards, self.seed)
        return replace(self, seed=seed, cards=cards, kept=(self.kept - {asked}) ^ {toggled})


def _unknown_cards(query: QueryDict) -> list[str]:
    return [
        _("The table “%(table)s” has no card “%(card)s”.") % {"table": table.label, "card": str(query[table])[:40]}
        for table in Table
        if table in query and query[table] not in figures()[table]
    ]


def _choices(query: QueryDict) -> list[tuple[str, int]]:
    return [(name, pk) for name in CHOICES for pk in sorted(set(map(whole_number, query.getlist(name)))) if pk]


def _sequel(campaign: Campaign, query: QueryDict) -> sequels.Sequel:
    chosen = _choices(query)
    threads = [one for one in sequels.open_threads(campaign) if ("thread", one.pk) in chosen]
    enemies = [one for one in sequels.survivors(campaign) if ("enemy", one.pk) in chosen][:1]
    if len(threads) + len(enemies) < len(chosen):
        raise Stale(_("That thread has been closed, or that enemy can no longer come back. Choose again."))
    return sequels.Sequel(tuple(threads), *enemies)


@require_safe
def page(request: HttpRequest, slug: str) -> HttpResponse:
    campaign = gm_or_404(request, slug).campaign
    query = request.GET
    spread = Spread.read(query)
    if "redraw" in query or "keep" in query or "seed" not in query:
        spread = spread.after(query.get("redraw", ""), query.get("keep", ""))
        return HttpResponseRedirect(f"{request.path}?{urlencode([*spread.fields, *_choices(query)])}")
    drawn = DrawnMission(spread.cards)
    cards = [
        {"table": table, "key": spread.cards[table], "is_kept": table in spread.kept}
        | dict(zip(("name", "small", "text"), map(drawn.fill, face), strict=True))
        for table, face in FACES.items()
    ]
    context = {
        "drawn": drawn,
        "cards": cards,
        "fields": spread.fields,
        "has_loose": not spread.kept.issuperset(Table.values),
        "faults": _unknown_cards(query),
        "threads": list(sequels.open_threads(campaign)),
        "enemies": sequels.survivors(campaign),
        "chosen": {name: [whole_number(pk) for pk in query.getlist(name)] for name in CHOICES},
        "most": sequels.MAX_THREADS,
    }
    return render(request, "story/draw.html", context)


@gm_write
def file_it(request: HttpRequest, viewer: Viewer) -> HttpResponse:
    if faults := _unknown_cards(request.POST):
        raise ValidationError(faults)
    spread = Spread.read(request.POST)
    sequel = _sequel(viewer.campaign, request.POST)
    outline, on_file = weave(DrawnMission(spread.cards), sequel, viewer.campaign.house)
    # The draw is its own key, so that coming Back to it and filing it again leads to the same draft.
    key = hashlib.sha256(
        f"drawn {spread.seed} {spread.cards} {outline.title} {_choices(request.POST)}".encode()
    ).hexdigest()
    try:
        mission = file_outline(viewer, outline, key=key, on_file=on_file)
    except Stale:  # That draft was thrown away.
        mission = file_outline(viewer, outline, key=request_key(request), on_file=on_file)
    return go_to(request, reverse("play:scenario", args=[viewer.campaign.slug, mission.pk]))
