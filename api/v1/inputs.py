"""A move's JSON body, made from its form's fields. Only types are checked here: the form checks the rest."""

from collections.abc import Mapping
from typing import Annotated, Any, Literal

from django import forms
from pydantic import AfterValidator, BaseModel, BeforeValidator, ConfigDict, Field, create_model

from campaigns.access import Viewer
from core.forms import Seen
from sessions.engine import fields
from sessions.engine.declaration import Declaration
from sessions.models import Entry
from sessions.moves.house import RulesField


def _not_a_flag(value: Any) -> Any:
    """`true` would be read as 1, which is somebody's id."""
    return str(value) if isinstance(value, bool) else value


_Whole = Annotated[int, BeforeValidator(_not_a_flag)]
_Id = Annotated[int, Field(ge=1, le=2**31 - 1), BeforeValidator(_not_a_flag)]
_Faces = Annotated[str | list[Literal[1, 2, 3, 4, 5, 6]], AfterValidator(lambda faces: "".join(map(str, faces)))]
# The first that fits. Any other field takes text.
_TYPES: list[tuple[type[forms.Field] | tuple[type[forms.Field], ...], Any]] = [
    (forms.BooleanField, bool),
    (forms.IntegerField, _Whole),
    (fields.TokenField, str),
    (fields.RowsField, list[_Id]),
    (fields.RowField, _Id),
    (fields.FacesField, _Faces),
    ((fields.WholeNumbers, forms.TypedMultipleChoiceField), list[_Whole]),
    (forms.MultipleChoiceField, list[str]),
    ((Seen, RulesField), dict[str, Any]),
]
_LIMITS = {"min_value": "minimum", "max_value": "maximum", "max_length": "maxLength"}


def takes_json(move: Declaration) -> bool:
    """Not one that takes a file, which its own page reads."""
    return not any(isinstance(field, fields.AlreadyRead) for field in move.inputs.fields.values())


def body_of(name: str, move: Declaration) -> type[BaseModel]:
    described: dict[str, Any] = {key: _described(field) for key, field in move.inputs.fields.items()}
    return create_model(name.title().replace("-", "") + "Move", __config__=ConfigDict(extra="forbid"), **described)


def as_form(viewer: Viewer, move: Declaration, body: BaseModel) -> dict[str, Any]:
    """Programs know an entry by its sequence number, and forms by its id."""
    data = body.model_dump(exclude_none=True)
    for key, field in move.inputs.fields.items():
        if _is_an_entry(field) and key in data:
            data[key] = Entry.visible_to(viewer).filter(sequence=data[key]).values_list("pk", flat=True).first() or "0"
    return data


def _is_an_entry(field: forms.Field) -> bool:
    return isinstance(field, fields.RowField) and field.model is Entry


def _described(field: forms.Field) -> tuple[Any, Any]:
    kind = next((kind for classes, kind in _TYPES if isinstance(field, classes)), str)
    told: dict[str, Any] = {"description": _meaning(field), "json_schema_extra": dict(_limits(field))}
    return (kind, Field(**told)) if field.required else (kind | None, Field(None, **told))


def _limits(field: forms.Field) -> Mapping[str, Any]:
    if isinstance(field, forms.ChoiceField) and not isinstance(field, forms.MultipleChoiceField):
        values = [value for value, _label in field.widget.choices if value]
        return {"enum": values if field.required else [*values, "", None]}
    return {word: limit for name, word in _LIMITS.items() if (limit := getattr(field, name, None)) is not None}


def _meaning(field: forms.Field) -> str | None:
    match field:
        case fields.TokenField():
            return "A model and an id: " + " or ".join(f"`{name}-7`" for name in field.models) + "."
        case fields.RowField() if _is_an_entry(field):
            return "The entry's sequence number."
        case fields.RowField():
            return f"By id: {field.model._meta.model_name}."
        case fields.FacesField():
            return 'Real dice, as `[6, 1, 4]` or `"614"`. With none, the app rolls.'
        case Seen():
            return "The values that the edit started from. A field that has changed since is then a conflict."
    return None
