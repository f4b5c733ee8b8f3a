"""The floor: a bare Django view with one query and one template, on uvicorn. None of the app's code runs in it."""

import socket
import sys

import uvicorn
from django.conf import settings
from django.core.asgi import get_asgi_application
from django.db import connection
from django.http import HttpRequest, HttpResponse
from django.template import Context, Engine
from django.urls import path

PAGE = Engine().from_string("<!doctype html><title>Floor</title><p>{{ found }}</p>")


def floor(request: HttpRequest) -> HttpResponse:
    with connection.cursor() as cursor:
        return HttpResponse(PAGE.render(Context({"found": cursor.execute("SELECT 1").fetchone()})))


urlpatterns = [path("", floor)]

if __name__ == "__main__":
    settings.configure(
        ROOT_URLCONF=__name__,
        ALLOWED_HOSTS=["127.0.0.1"],
        DATABASES={"default": {"ENGINE": "django.db.backends.sqlite3", "NAME": sys.argv[1]}},
    )
    with socket.create_server(("127.0.0.1", 0)) as listener:
        print(f"http://127.0.0.1:{listener.getsockname()[1]}/", flush=True)
        uvicorn.Server(uvicorn.Config(get_asgi_application(), log_level="warning", lifespan="off")).run([listener])
