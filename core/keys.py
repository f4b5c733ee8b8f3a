"""Request keys, which let the server recognise a write that it has already done."""

import hashlib
import json
import re

from django.http import HttpRequest

# Where a form's CSRF token and key go. Remembered and pushed HTML is the same for everybody, so they are added last:
# by `FormKeysMiddleware` to a response, by the script to a request.
KEYS_MARK = "<!--keys-->"


def request_key(request: HttpRequest, *, but_for: str = "") -> str:
    """A digest of the fields, except `but_for`, so that a form changed after Back is not taken for a resend."""
    if not request.POST.get("key"):
        return ""
    fields = sorted(field for field in request.POST.lists() if field[0] not in ("csrfmiddlewaretoken", but_for))
    return hashlib.sha256(json.dumps([request.path, fields]).encode()).hexdigest()


def draft_key(request: HttpRequest) -> str:
    """The key of a request that sends one of the browser's drafts. See `drafts.js`."""
    # Not `request.POST`, which would raise again on the page that refuses a damaged or oversized request.
    key = getattr(request, "_post", {}).get("key", "")
    return key if re.fullmatch(r"draft-[0-9-]{1,60}", key) else ""
