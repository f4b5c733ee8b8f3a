"""Form fields for what is particular to moves: a campaign's rows, its armoury, and typed dice."""

from collections.abc import Callable, Mapping, Sequence
from typing import Annotated, Any

from django import forms
from django.core.exceptions import ValidationError
from django.db.models import Model, QuerySet
from django.utils.translation import gettext, gettext_lazy

from campaigns.access import Viewer
from campaigns.models import Campaign, Seat
from campaigns.powers import Gear
from core.errors import Stale
from core.forms import Seen
from sessions.models import Action, Death, Plan, Reinforcement
from sessions.rules.dice import parse_faces
from sessions.rules.pool import MAX_DICE

# Every other model has a `visible_to`.
_ROWS: dict[type, Callable[[Viewer], QuerySet[Any]]] = {
    Campaign: lambda viewer: Campaign.objects.filter(pk=viewer.campaign.pk),
    Seat: lambda viewer: viewer.campaign.present_seats,
    Plan: lambda viewer: Plan.objects.filter(mission__campaign=viewer.campaign),
    Action: lambda viewer: Action.objects.filter(mission__campaign=viewer.campaign),
    Death: lambda viewer: Death.objects.filter(character__campaign=viewer.campaign),
    Reinforcement: lambda viewer: Reinforcement.objects.filter(mission__campaign=viewer.campaign),
}


class ViewersField(forms.Field):
    """Its form tells it who is asking."""

    viewer: Viewer


class RowField(ViewersField):
    """A row that the viewer may see, by id. Any other id can only come from a stale page."""

    def __init__(self, model: Any) -> None:
        super().__init__()
        self.model = model

    def to_python(self, value: Any) -> Any:
        return self.rows([value])[0] if value else None

    def rows(self, values: Sequence[object]) -> list[Any]:
        ids = [str(value) for value in values]
        if not all(pk.isascii() and pk.isdecimal() and len(pk) < 18 for pk in ids):
            raise Stale
        visible_to = _ROWS.get(self.model) or self.model.visible_to
        found = visible_to(self.viewer).in_bulk(map(int, ids)) if ids else {}
        if len(found) < len(set(ids)):
            raise Stale
        return [found[int(pk)] for pk in ids]


class RowsField(RowField):
    widget = forms.MultipleHiddenInput

    def to_python(self, value: Any) -> list[Any]:
        return self.rows(list(value or ())[:MAX_DICE])


class TokenField(RowField):
    """A row of one of several models, as in "item-12"."""

    def __init__(self, models: Sequence[type[Model]]) -> None:
        super().__init__(models[0])
        self.models = {model._meta.model_name: model for model in models}

    def to_python(self, value: Any) -> Any:
        name, _dash, pk = (value or "").partition("-")
        self.model = self.models.get(name, self.model)
        return super().to_python(pk)


class ListedGearField(ViewersField, forms.CharField):
    def clean(self, value: Any) -> Gear:
        name, house = super().clean(value), self.viewer.campaign.house
        # By the name that the page showed, or by the one that is stored, which may be in another language.
        if gear := house.gear.get(name) or next((one for one in house.armoury or () if one.name == name), None):
            return gear
        raise ValidationError(gettext("That item is not on the list."))


class FacesField(forms.Field):
    def to_python(self, value: Any) -> tuple[int, ...]:
        return parse_faces(value or "")


class WholeNumbers(forms.Field):
    """Several fields of one name. An empty one is 0."""

    widget = forms.MultipleHiddenInput

    def __init__(self, max_value: int) -> None:
        super().__init__()
        self.each = forms.IntegerField(min_value=0, max_value=max_value, required=False)

    def to_python(self, value: Any) -> list[int]:
        return [self.each.clean(one) or 0 for one in value or ()]


class AlreadyRead(forms.Field):
    """What the move's own page has read from a file, so as not to hold the campaign's lock meanwhile."""


# What the form showed when it was opened, for `Move.edit`.
AsShown = Annotated[Mapping[str, Any] | None, Seen()]
ListedGear = Annotated[Gear, ListedGearField()]
RealDice = Annotated[Sequence[int], FacesField(label=gettext_lazy("Real dice"))]
