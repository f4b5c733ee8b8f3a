"""Form fields for a campaign's rows and for typed dice."""

from collections.abc import Callable
from typing import Any

from django import forms
from django.db.models import Model, QuerySet

from campaigns.access import Viewer
from campaigns.models import Campaign, Seat
from characters.models import Character, Item
from core.errors import Stale
from sessions.models import Action, Death, Entry, Mission, Plan, Reinforcement, Session
from sessions.rules.dice import parse_faces
from sessions.rules.pool import MAX_DICE

_ROWS: dict[type, Callable[[Viewer], QuerySet[Any]]] = {
    Campaign: lambda viewer: Campaign.objects.filter(pk=viewer.campaign.pk),
    Seat: lambda viewer: viewer.campaign.present_seats,
    Character: Character.visible_to,
    Item: Item.visible_to,
    Entry: Entry.visible_to,
    Mission: Mission.visible_to,
    Session: Session.visible_to,
    Plan: lambda viewer: Plan.objects.filter(mission__campaign=viewer.campaign),
    Action: lambda viewer: Action.objects.filter(mission__campaign=viewer.campaign),
    Death: lambda viewer: Death.objects.filter(character__campaign=viewer.campaign),
    Reinforcement: lambda viewer: Reinforcement.objects.filter(mission__campaign=viewer.campaign),
}


class RowField(forms.Field):
    """A row that the viewer may see, by id. Any other id can only come from a stale page."""

    viewer: Viewer

    def __init__(self, model: type, **kwargs: Any) -> None:
        super().__init__(**kwargs)
        self.model = model

    def to_python(self, value: Any) -> Any:
        return self.rows([value])[0] if value else None

    def rows(self, ids: list[str]) -> list[Any]:
        if not all(pk.isascii() and pk.isdecimal() and len(pk) < 18 for pk in ids):
            raise Stale
        found = _ROWS[self.model](self.viewer).in_bulk(map(int, ids)) if ids else {}
        if len(found) < len(set(ids)):
            raise Stale
        return [found[int(pk)] for pk in ids]


class RowsField(RowField):
    widget = forms.MultipleHiddenInput

    def to_python(self, value: Any) -> list[Any]:
        return self.rows(list(value or ())[:MAX_DICE])


class TokenField(RowField):
    """A row of one of several models, as in "item-12"."""

    def __init__(self, *models: type[Model]) -> None:
        super().__init__(models[0])
        self.models = {model._meta.model_name: model for model in models}

    def to_python(self, value: Any) -> Any:
        name, _dash, pk = (value or "").partition("-")
        self.model = self.models.get(name, self.model)
        return super().to_python(pk)


class FacesField(forms.Field):
    def to_python(self, value: Any) -> tuple[int, ...]:
        return parse_faces(value or "")
