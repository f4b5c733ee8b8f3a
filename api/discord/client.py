"""One request to Discord, and what its answer means. httpx is loaded only once there is something to send."""

import asyncio
import functools
import json
import logging
import math
import ssl
from dataclasses import dataclass
from enum import Enum, auto
from typing import TYPE_CHECKING, Any

from django.conf import settings

from api.discord.addresses import is_discords, versioned
from api.discord.wording import Part

if TYPE_CHECKING:
    import httpx

SECONDS, SECONDS_WITH_A_PICTURE = 10.0, 60.0
LONGEST_WAIT = 24 * 3600
_UNKNOWN_WEBHOOK = 10015
_NO_LINK_PREVIEWS = 1 << 2

logger = logging.getLogger(__name__)


class Outcome(Enum):
    DONE = auto()
    # This message will never go through, but the next may.
    REFUSED = auto()
    # Somebody has deleted it in the channel.
    MISSING = auto()
    DEAD = auto()
    LIMITED = auto()
    # A 5xx or a time-out, which may be this message's fault.
    FAILED = auto()
    OFFLINE = auto()


@dataclass(frozen=True)
class Answer:
    outcome: Outcome
    status: int = 0
    # In seconds: how long Discord wants to be left alone.
    wait: float = 0
    message_id: str = ""


def patience(part: Part | None) -> float:
    return SECONDS_WITH_A_PICTURE if part and part.jpeg else SECONDS


def request(address: str, message_id: str, part: Part | None) -> Answer:
    """With no id it posts the part. With one it edits that message or, given no part, deletes it."""
    import httpx

    try:
        return _understood(asyncio.run(_exchange(address, message_id, part)), is_new=not message_id)
    except (httpx.ConnectError, httpx.ConnectTimeout, httpx.ProxyError):
        return Answer(Outcome.OFFLINE)
    except (httpx.HTTPError, TimeoutError):
        return Answer(Outcome.FAILED)
    except Exception as error:
        # Only its name: its text may quote the address.
        logger.error("A request to Discord could not be made: %s", type(error).__name__)
        return Answer(Outcome.REFUSED)


async def _exchange(address: str, message_id: str, part: Part | None) -> "httpx.Response":
    """Asynchronous only for its deadline: httpx's own are for each read, so a trickle would outlast the lease."""
    import httpx

    url = httpx.URL(versioned(address)).copy_remove_param("wait")
    if message_id:
        method, url = "PATCH" if part else "DELETE", url.copy_with(path=f"{url.path.rstrip('/')}/messages/{message_id}")
    else:
        method, url = "POST", url.copy_set_param("wait", "true")  # Or a lost message gives no error, and none an id.
    async with httpx.AsyncClient(
        verify=_certificates(),
        headers={"User-Agent": _user_agent()},
        follow_redirects=False,
        timeout=httpx.Timeout(None, connect=SECONDS / 2),
        trust_env=is_discords(address),  # A proxy is for the internet, not for an operator's own address.
    ) as client:
        return await asyncio.wait_for(client.request(method, url, **(_body(part) if part else {})), patience(part))


@functools.cache
def _certificates() -> ssl.SSLContext:
    import httpx

    return httpx.create_ssl_context()


@functools.cache
def _user_agent() -> str:
    """Discord may block a client that does not name itself in this form."""
    return f"DiscordBot (trash-jdr, {settings.RELEASE})"


def _body(part: Part) -> dict[str, Any]:
    # An edit needs all of these too: it would ping otherwise, and keep an old picture.
    payload = {"content": part.text, "allowed_mentions": {"parse": []}, "flags": _NO_LINK_PREVIEWS, "attachments": []}
    if not part.jpeg:
        return {"json": payload}
    payload["attachments"] = [{"id": 0, "filename": "picture.jpg"}]
    return {
        "data": {"payload_json": json.dumps(payload)},
        "files": {"files[0]": ("picture.jpg", part.jpeg, "image/jpeg")},
    }


def _understood(response: "httpx.Response", *, is_new: bool) -> Answer:
    status, headers = response.status_code, response.headers
    try:
        body = dict(response.json())
    except (ValueError, TypeError):
        body = {}
    wait = _seconds(headers.get("X-RateLimit-Reset-After")) if headers.get("X-RateLimit-Remaining") == "0" else 0
    if response.is_success:
        message_id = str(body.get("id", ""))
        return Answer(Outcome.DONE, status, wait, message_id if message_id.isalnum() else "")
    if status == 429:
        return Answer(
            Outcome.LIMITED, status, _seconds(body.get("retry_after")) or _seconds(headers.get("Retry-After"))
        )
    if status == 404 and not is_new and body.get("code") != _UNKNOWN_WEBHOOK:
        return Answer(Outcome.MISSING, status, wait)
    if status in (401, 404):
        return Answer(Outcome.DEAD, status)
    return Answer(Outcome.FAILED if status >= 500 or status == 408 else Outcome.REFUSED, status, wait)


def _seconds(value: Any) -> float:
    try:
        seconds = float(value)
    except (TypeError, ValueError):
        return 0
    return min(max(seconds, 0), LONGEST_WAIT) if math.isfinite(seconds) else 0
