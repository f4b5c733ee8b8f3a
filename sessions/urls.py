from django.urls import path

from sessions import views
from sessions.engine.declaration import MOVES

in_a_campaign = [
    path(f"moves/{name}/", views.make, {"name": name}, name=name)
    for name, declared in MOVES.items()
    if not declared.has_own_page
]
