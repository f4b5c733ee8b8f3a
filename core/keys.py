"""Request keys, which let the server recognise a write that it has already done."""

import hashlib
import json

from django.http import HttpRequest

# Where a form's CSRF token and key go. Remembered and pushed HTML is the same for everybody, so they are added last:
# by `FormKeysMiddleware` to a response, by the script to a request.
KEYS_MARK = "<!--keys-->"


def request_key(request: HttpRequest) -> str:
    """Covers the content too, so that a form changed after Back is not taken for a resend."""
    if not request.POST.get("key"):
        return ""
    fields = sorted(field for field in request.POST.lists() if field[0] != "csrfmiddlewaretoken")
    return hashlib.sha256(json.dumps([request.path, fields]).encode()).hexdigest()
