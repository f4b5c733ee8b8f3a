"""Our pages in place of Django's bare ones. Each names the cause and a way out."""

from django.conf import settings
from django.core.exceptions import DisallowedHost, RequestDataTooBig
from django.http import HttpRequest, HttpResponse
from django.template.defaultfilters import filesizeformat
from django.utils.translation import gettext as _

from core.http import error_page, refusal


def bad_request(request: HttpRequest, exception: Exception) -> HttpResponse:
    if isinstance(exception, RequestDataTooBig):
        return too_large(request, settings.DATA_UPLOAD_MAX_MEMORY_SIZE)
    if isinstance(exception, DisallowedHost):
        advice = _(
            "Use the address on the GM's invitation. If this is a tunnel's address, the GM must first paste it on the "
            "page “This computer”. A hosted server takes its names from TRASH_HOSTS."
        )
        return error_page(request, 400, _("The server does not answer to this name"), advice, offline=True)
    return refusal(request, [_("The request arrived damaged. Reload the page and try again.")], 400, offline=True)


def too_large(request: HttpRequest, limit: int) -> HttpResponse:
    return refusal(
        request, [_("That is too much to send at once: the limit is %s.") % filesizeformat(limit)], 413, offline=True
    )


def length_unknown(request: HttpRequest) -> HttpResponse:
    return refusal(request, [_("The request must give its size, in a Content-Length header.")], 411, offline=True)


def expired_form(request: HttpRequest, reason: str = "") -> HttpResponse:
    return refusal(request, [_("This form has expired. Reload its page and try again. Cookies must be allowed.")], 403)


def not_found(request: HttpRequest, exception: Exception) -> HttpResponse:
    advice = _("This address leads nowhere, or to something that is not yours to see. A campaign's GM can invite you.")
    return error_page(request, 404, _("Page not found"), advice)


def expired_link(request: HttpRequest) -> HttpResponse:
    advice = _("It has been used or renewed, or was not copied whole. Ask the GM for a new one.")
    return error_page(request, 404, _("This link no longer works"), advice)


def wrong_method(request: HttpRequest) -> HttpResponse:
    advice = _("It belongs to a button of another page. Nothing was done: go back and use the button.")
    return error_page(request, 405, _("This address does not open by itself"), advice)


def server_error(request: HttpRequest) -> HttpResponse:
    advice = _(
        "What you asked for may not have been done. Everything before it is safe. The server's log has the details."
    )
    return error_page(request, 500, _("The server has failed"), advice, offline=True)
