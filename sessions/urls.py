from django.urls import path

from sessions import views

in_a_campaign = [path(f"moves/{name}/", views.make, {"name": name}, name=name) for name in views.MOVES]
