from django.http import Http404, HttpRequest
from django.utils.translation import gettext as _
from ninja.security import HttpBearer

from api.models import Token
from campaigns.access import Viewer
from core.errors import Answer
from core.problems import problem


class Bearer(HttpBearer):
    """Decides everything about access, before a request's parameters are read."""

    def authenticate(self, request: HttpRequest, token: str) -> Viewer | None:
        found = Token.of_secret(token.strip())
        if not (found and (viewer := found.viewer())):
            return None
        found.spend()
        if not request.resolver_match or request.resolver_match.kwargs["slug"] != viewer.campaign.slug:
            raise Http404
        if request.method == "POST" and not viewer.is_gm:
            raise Answer(problem(403, _("This token can only read. A GM can make one that plays.")))
        request.token = found  # type: ignore[attr-defined]
        return viewer


def viewer_of(request: HttpRequest) -> Viewer:
    return request.auth  # type: ignore[attr-defined, no-any-return]


def token_of(request: HttpRequest) -> Token:
    return request.token  # type: ignore[attr-defined, no-any-return]
