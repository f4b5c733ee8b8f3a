"""One operation for each declared move."""

import hashlib
import inspect
from collections.abc import Callable
from typing import Annotated, Any

from django.http import HttpRequest
from django.utils.translation import gettext as _
from ninja import Body, Header, Path, Router
from pydantic import BaseModel

from api.v1 import entries, inputs
from api.v1.access import token_of, viewer_of
from core.errors import Refusal
from review import export
from sessions.engine.declaration import MOVES, Declaration, execute
from sessions.models import Entry

router = Router()
_Key = Annotated[str, Header(alias="Idempotency-Key", max_length=255)]


class KeyReused(Refusal):
    code = "key_reused"


def _make(request: HttpRequest, name: str, body: BaseModel, key: str) -> dict[str, Any]:
    viewer = viewer_of(request)
    stored_key = key and _stored_key(request, key, f"{name} {body.model_dump_json()}")
    made = execute(viewer, name, inputs.as_form(viewer, MOVES[name], body), stored_key)
    if not made:
        return {"entries": []}
    # A repeated request gets only its last entry back. Those of one move have the same time.
    last, log = made[-1], Entry.visible_to(viewer)
    before = log.filter(sequence__lt=last.sequence).exclude(time=last.time).values_list("sequence", flat=True).last()
    first = made[0].sequence if len(made) > 1 or not key else (before or 0) + 1
    return {"entries": [row.record for row in export.rows(viewer, log.filter(sequence__range=(first, last.sequence)))]}


def _stored_key(request: HttpRequest, key: str, content: str) -> str:
    """Half stands for the token and its key, and half for the request, so that a key used for another is noticed."""
    who, what = (hashlib.sha256(text.encode()).hexdigest()[:32] for text in (token_of(request).digest + key, content))
    # `key__gt=""` is the condition of the index.
    same = viewer_of(request).campaign.entries.filter(key__gt="", key__range=(who + "0" * 32, who + "f" * 32))
    if same.exclude(key=who + what).exists():
        raise KeyReused(_("That Idempotency-Key was already used for another request."))
    return who + what


def _operation(name: str, move: Declaration) -> Callable[..., dict[str, Any]]:
    model = inputs.body_of(name, move)
    is_required = any(field.is_required() for field in model.model_fields.values())
    in_the_body: Any = Body(... if is_required else None)  # type: ignore[type-arg]

    def operation(request: HttpRequest, slug: Path[str], body: Any = in_the_body, key: _Key = "") -> dict[str, Any]:
        return _make(request, name, body or model(), key)

    operation.__annotations__["body"] = model
    return operation


for _name, _move in sorted(MOVES.items()):
    if inputs.takes_json(_move):
        router.post(
            f"moves/{_name}",
            operation_id=f"move_{_name.replace('-', '_')}",
            url_name=_name,
            summary=_name,
            description=inspect.getdoc(_move.function) or "",
            tags=[f"Moves: {_move.function.__module__.rpartition('.')[2].replace('_', ' ')}"],
            openapi_extra=entries.answer("Made"),
        )(_operation(_name, _move))
