"""The API's reference, as a page made from its OpenAPI description."""

from collections import defaultdict
from collections.abc import Iterator
from typing import Any, NamedTuple

from django.http import HttpRequest, HttpResponse
from django.shortcuts import render
from ninja import NinjaAPI
from ninja.openapi.docs import DocsBase

Schema = dict[str, Any]


class Row(NamedTuple):
    name: str
    # Markdown, with a link to each named schema.
    type: str
    is_required: bool
    description: str


class Manual(DocsBase):
    def render_page(self, request: HttpRequest, api: NinjaAPI, **kwargs: Any) -> HttpResponse:
        document = api.get_openapi_schema()
        schemas, groups, bodies = document["components"]["schemas"], defaultdict(list), set()
        for path, methods in document["paths"].items():
            for method, operation in methods.items():
                rows = [
                    Row(f"{one['name']} ({one['in']})", _type(one["schema"]), one["required"], "")
                    for one in operation["parameters"]
                    if one["in"] != "path"
                ]
                if body := operation.get("requestBody"):
                    bodies.add(name := _named_in(body["content"]["application/json"]["schema"]))
                    rows = list(_rows(schemas[name]))
                ((content_type, content),) = operation["responses"]["200"]["content"].items()
                answer = _type(content["schema"]) if content_type == "application/json" else content_type
                values = {
                    "method": method.upper(),
                    "path": path.partition("{slug}/")[2],
                    "rows": rows,
                    "answer": answer,
                }
                groups[operation["tags"][0]].append(operation | values)
        shapes = [
            {
                "name": name,
                "description": schema.get("description", ""),
                "rows": list(_rows(schema)),
                "type": _type(schema),
            }
            for name, schema in schemas.items()
            if name not in bodies
        ]
        ordered = sorted(groups.items(), key=lambda group: group[0] if group[0].startswith("Moves") else "")
        return render(request, "api/manual.html", {"groups": ordered, "shapes": shapes})


def _named_in(schema: Schema) -> str:
    return str(schema.get("allOf", [schema])[0]["$ref"].rpartition("/")[2])


def _rows(schema: Schema) -> Iterator[Row]:
    for name, field in schema.get("properties", {}).items():
        yield Row(name, _type(field), name in schema.get("required", ()), field.get("description", ""))


def _type(schema: Schema) -> str:
    if "$ref" in schema:
        return f"[{_named_in(schema)}](#{_named_in(schema)})"
    if values := schema.get("enum") or ([schema["const"]] if "const" in schema else []):
        return ", ".join(f"`{value}`" for value in values if value)
    if options := schema.get("anyOf") or schema.get("oneOf") or schema.get("allOf"):
        return " or ".join(map(_type, options))
    if "items" in schema:
        return f"list of {_type(schema['items'])}"
    kinds = schema.get("type", "any")
    return " or ".join(kinds) if isinstance(kinds, list) else str(kinds)
