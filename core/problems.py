"""Errors for programs, as RFC 9457 describes them. A `code` never changes."""

from http import HTTPStatus
from typing import Any

from django.http import HttpRequest, JsonResponse

API_PREFIX = "/api/"
CONTENT_TYPE = "application/problem+json"
# A move's refusals have codes of their own: see `core.errors`.
CODES = {
    400: "malformed",
    401: "unauthorized",
    403: "forbidden",
    404: "not_found",
    405: "method_not_allowed",
    411: "length_required",
    413: "too_large",
    422: "invalid",
    429: "too_many",
    500: "server_error",
    503: "unavailable",
}


def are_wanted(request: HttpRequest) -> bool:
    return request.path.startswith(API_PREFIX)


def problem(status: int, detail: str, code: str = "", **members: Any) -> JsonResponse:
    body = {"type": "about:blank", "title": HTTPStatus(status).phrase, "status": status, "detail": detail}
    return JsonResponse(body | {"code": code or CODES[status]} | members, status=status, content_type=CONTENT_TYPE)
