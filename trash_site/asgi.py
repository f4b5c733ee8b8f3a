import os
from concurrent.futures import ThreadPoolExecutor
from typing import Any

from asgiref.sync import ThreadSensitiveContext
from django.core.asgi import get_asgi_application

os.environ.setdefault("DJANGO_SETTINGS_MODULE", "trash_site.settings")

_django = get_asgi_application()
# Django keeps a thread for each request until it ends, and a stream lasts all evening: streams share one.
_streams = ThreadPoolExecutor(1, "streams")


async def application(scope: Any, receive: Any, send: Any) -> None:
    if scope["path"].endswith("/stream/"):
        async with ThreadSensitiveContext(executor=_streams):
            await _django(scope, receive, send)
    else:
        await _django(scope, receive, send)
