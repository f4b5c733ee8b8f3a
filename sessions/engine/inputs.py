"""A move's form, made from the keyword arguments of its function. One with no default is required.

| `bool`, `int`, `str`        | a tick box, a whole number, a line of text                           |
| a model, `Sequence[model]`  | the id, or the ids, of rows that the viewer may see                  |
| `Item | Character`          | a model and an id, as in "item-7"                                    |
| `Annotated[type, field]`    | that Django field, for a label or limits                             |
| `Annotated[type, form]`     | all the fields of that `HouseForm` class, whose `value` is the input |
"""

import copy
import inspect
import types
from collections.abc import Callable, Mapping, Sequence
from typing import Annotated, Any, get_args, get_origin

from django import forms
from django.db.models import Model

from campaigns.access import Viewer
from campaigns.house import HouseRules
from characters.forms import HouseForm
from core.errors import Invalid
from core.forms import Line, faults_of
from sessions.engine.fields import RowField, RowsField, TokenField, ViewersField


class Inputs:
    def __init__(self, function: Callable[..., object]) -> None:
        self._subforms: dict[str, type[HouseForm]] = {}
        self._optional: set[str] = set()
        fields = {}
        for name, argument in inspect.signature(function).parameters.items():
            if argument.kind is not argument.KEYWORD_ONLY:
                continue
            field = _field_for(argument.annotation)
            if isinstance(field, type):
                self._subforms[name] = field
                continue
            if argument.default is not argument.empty:
                self._optional.add(name)
            # A browser sends nothing for a box that is not ticked.
            field.required = name not in self._optional and not isinstance(field, forms.BooleanField)
            fields[name] = field
        self._form: type[forms.Form] = type("MoveForm", (forms.Form,), fields)

    @property
    def fields(self) -> dict[str, forms.Field]:
        """Every field, as a request names it."""
        subforms = [form(HouseRules()).fields for form in self._subforms.values()]
        return {name: field for fields in (self._form.base_fields, *subforms) for name, field in fields.items()}

    def read(self, viewer: Viewer, data: Mapping[str, Any]) -> dict[str, Any]:
        """The function's arguments. A number or a row that is left empty takes its default."""
        form = self._form(data)
        for field in form.fields.values():
            if isinstance(field, ViewersField):
                field.viewer = viewer
        subforms = {name: subform(viewer.campaign.house, data) for name, subform in self._subforms.items()}
        if faults := [fault for one in (form, *subforms.values()) for fault in faults_of(one)]:
            raise Invalid(faults)
        given = {
            name: value for name, value in form.cleaned_data.items() if not (name in self._optional and value is None)
        }
        return given | {name: subform.value for name, subform in subforms.items()}


def _field_for(annotation: Any) -> forms.Field | type[HouseForm]:
    if get_origin(annotation) is Annotated:
        return copy.deepcopy(get_args(annotation)[1])  # type: ignore[no-any-return]
    if get_origin(annotation) is Sequence:
        return RowsField(get_args(annotation)[0])
    options = get_args(annotation) if isinstance(annotation, types.UnionType) else (annotation,)
    kinds = [kind for kind in options if kind is not types.NoneType]
    if issubclass(kinds[0], Model):
        return TokenField(kinds) if len(kinds) > 1 else RowField(kinds[0])
    if annotation == bool | None:
        return forms.NullBooleanField(widget=forms.HiddenInput)
    plain: dict[type, type[forms.Field]] = {bool: forms.BooleanField, int: forms.IntegerField, str: Line}
    return plain[kinds[0]]()
