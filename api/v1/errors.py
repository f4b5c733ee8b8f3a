"""What the API raises, as problems. The rest is answered as for any page, by `core.http.refusal`."""

from typing import Any

from django.http import Http404, HttpRequest, HttpResponse
from django.utils.translation import gettext as _
from ninja import NinjaAPI, errors

from core import problems
from core.errors import Refusal
from core.problems import problem


def _refused(request: HttpRequest, refusal: Any) -> HttpResponse:
    return problem(refusal.status, " ".join(refusal.messages), refusal.code)


def _unknown_token(request: HttpRequest, error: Any) -> HttpResponse:
    response = problem(401, _("Send “Authorization: Bearer” with a token of this campaign that is not revoked."))
    response["WWW-Authenticate"] = "Bearer"
    return response


def _not_found(request: HttpRequest, error: Any) -> HttpResponse:
    return problem(404, _("There is nothing at this address that this token may see."))


def _not_json(request: HttpRequest, error: Any) -> HttpResponse:
    return problem(400, _("The body must be a JSON object: %s.") % error.__cause__)


def _wrong_type(request: HttpRequest, error: Any) -> HttpResponse:
    faults = (f"{'.'.join(map(str, one['loc'][2:] or one['loc'][1:]))}: {one['msg']}." for one in error.errors[:10])
    return problem(422, " ".join(faults))


def answer_with_problems(api: NinjaAPI) -> None:
    api.add_exception_handler(Refusal, _refused)
    api.add_exception_handler(Http404, _not_found)
    api.add_exception_handler(errors.AuthenticationError, _unknown_token)
    api.add_exception_handler(errors.HttpError, _not_json)
    api.add_exception_handler(errors.ValidationError, _wrong_type)


def codes() -> list[str]:
    def of(kind: type[Refusal]) -> list[str]:
        return [kind.code, *(code for one in kind.__subclasses__() for code in of(one))]

    return sorted({*problems.CODES.values(), *of(Refusal)})


def schema() -> dict[str, Any]:
    text = {"type": "string"}
    members = {
        "type": text,
        "title": text,
        "status": {"type": "integer"},
        "detail": text,
        "code": text | {"enum": codes()},
    }
    return {"type": "object", "properties": members, "required": list(members)}
