"""The addresses of a request under /api/."""

import functools
import json
from typing import Any

import pydantic_core
from django.conf import settings
from django.http import HttpRequest
from django.urls import include, path
from ninja import NinjaAPI
from ninja.parser import Parser

from api.v1 import entries, errors, log, manual, moves, reading
from api.v1.access import Bearer
from core import error_views, problems

_REFUSALS = {
    401: "The token is missing, wrong or revoked.",
    404: "There is no such thing, or it is not this token's to see.",
    422: "A parameter is missing or wrong, an id is unknown, or a rule refuses the move.",
    429: "Too many requests. `Retry-After` gives the seconds to wait.",
    503: "The database does not answer. Try again.",
}
_REFUSALS_OF_MOVES = {
    400: "The body is not a JSON object.",
    403: "The token can only read, or the move is a player's own.",
    409: "The table has moved on, or somebody else edited the same text.",
    413: "The body is too large.",
}


class StrictJson(Parser):
    def parse_body(self, request: HttpRequest) -> dict[str, Any]:
        """Unlike the standard library, it refuses NaN and half a character."""
        body = pydantic_core.from_json(request.body, allow_inf_nan=False)
        if not isinstance(body, dict):
            raise TypeError(type(body).__name__)
        return body


class Api(NinjaAPI):
    def get_openapi_schema(self, **_path: Any) -> Any:
        return self.description_document

    @functools.cached_property
    def description_document(self) -> Any:
        document = super().get_openapi_schema(path_prefix="/api/v1/")
        document["components"]["schemas"] |= entries.schemas() | {"Problem": errors.schema()}
        content = {problems.CONTENT_TYPE: {"schema": entries.reference("Problem")}}
        for methods in document["paths"].values():
            for method, operation in methods.items():
                for status, meaning in (_REFUSALS | (_REFUSALS_OF_MOVES if method == "post" else {})).items():
                    operation["responses"][status] = {"description": meaning, "content": content}
        return json.loads(json.dumps(document))


api = Api(
    title="T.R.A.S.H", version="1", urls_namespace="api", auth=Bearer(), parser=StrictJson(), docs=manual.Manual()
)
errors.answer_with_problems(api)
for module in (reading, log, moves):
    api.add_router("campaigns/{slug}/", module.router)

urlpatterns = [path("api/v1/", api.urls), path("", include(settings.ROOT_URLCONF))]
handler400, handler404, handler500 = error_views.bad_request, error_views.not_found, error_views.server_error
