"""Which addresses are accepted. No refusal quotes one, since it is a secret."""

import re
from urllib.parse import urlsplit

from django.core.exceptions import ValidationError
from django.utils.translation import gettext as _

from api.models.webhook import ADDRESS_LENGTH

_DISCORDS = re.compile(
    r"https://(?:(?:ptb|canary)\.)?discord(?:app)?\.com/api(?:/v\d{1,2})?/webhooks/\d{1,25}/[\w-]{1,200}/?"
    r"(?:\?(?:thread_id=\d{1,25}|wait=true)(?:&(?:thread_id=\d{1,25}|wait=true))?)?",
    re.ASCII,
)


def is_discords(address: str) -> bool:
    return bool(_DISCORDS.fullmatch(address))


def versioned(address: str) -> str:
    """What Discord hands out names no version. That means the deprecated 6, whose waits were in milliseconds."""
    return re.sub(r"/api(/v\d+)?/", "/api/v10/", address, count=1) if is_discords(address) else address


def check_discords(address: str) -> None:
    """For the page: any GM could otherwise make the server call whatever it can reach."""
    if not is_discords(address):
        raise ValidationError(
            _("That is not a Discord webhook's address. One starts with https://discord.com/api/webhooks")
        )


def check_any(address: str) -> None:
    """For the command, which is the operator's."""
    try:
        parts = urlsplit(address)
        is_whole = parts.scheme in ("http", "https") and parts.hostname and parts.port != 0
    except ValueError:
        is_whole = False
    if not is_whole or len(address) > ADDRESS_LENGTH or " " in address or not address.isprintable():
        raise ValidationError(
            _("A webhook's address starts with https:// or http://, and has no space and at most %s characters.")
            % ADDRESS_LENGTH
        )
