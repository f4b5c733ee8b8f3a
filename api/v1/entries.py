"""The entries' schemas, made from their classes."""

from collections.abc import Iterator
from typing import Any

from pydantic.json_schema import models_json_schema

from sessions.engine.facts import Facts

_REFERENCE = "#/components/schemas/{model}"
_NUMBER_OR_NULL = {"type": ["integer", "null"]}
# What `review.export.Row.record` puts before an entry's own fields.
_COMMON = {
    "sequence": {"type": "integer"},
    "time": {"type": "string", "format": "date-time"},
    "undone": {"type": "boolean"},
    "secret": {"type": "boolean"},
    "mission": _NUMBER_OR_NULL,
    "session": _NUMBER_OR_NULL,
}


def reference(name: str) -> dict[str, str]:
    return {"$ref": _REFERENCE.format(model=name)}


def answer(name: str, content_type: str = "application/json") -> dict[str, Any]:
    """For an operation's `openapi_extra`. As a response model, the entries would be built again for each move."""
    return {"responses": {200: {"content": {content_type: {"schema": reference(name)}}}}}


def classes(base: type[Facts] = Facts) -> Iterator[type[Facts]]:
    """With those that stand in for another of their kind before players."""
    for one in base.__subclasses__():
        if hasattr(one, "kind"):
            yield one
        yield from classes(one)


def schemas() -> dict[str, Any]:
    """`Entry`, each kind of it, and the answers that hold some. A prefix keeps them apart from the API's others."""
    found = sorted(set(classes()), key=lambda one: (one.kind, one.__name__))
    references, whole = models_json_schema(
        [(one, "serialization") for one in found], ref_template=_REFERENCE.format(model="Entry.{model}")
    )
    named = {f"Entry.{name}": schema for name, schema in whole["$defs"].items()}
    for one in found:
        schema = named[references[one, "serialization"]["$ref"].rpartition("/")[2]]
        common = {"kind": {"const": one.kind}, **_COMMON}
        schema["properties"] = common | schema["properties"]
        schema["required"] = list(dict.fromkeys([*common, *schema.get("required", ())]))
    listed = {"type": "array", "items": reference("Entry")}
    return named | {
        "Entry": {"oneOf": list(references.values())},
        "Made": _object(entries=listed),
        "LogPage": _object(entries=listed, next=_NUMBER_OR_NULL),
        "Events": {"type": "string"},
    }


def _object(**properties: Any) -> dict[str, Any]:
    return {"type": "object", "properties": properties, "required": list(properties), "additionalProperties": False}
