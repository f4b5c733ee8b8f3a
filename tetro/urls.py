from django.urls import URLPattern

app_name = "tetro"
urlpatterns: list[URLPattern] = []
