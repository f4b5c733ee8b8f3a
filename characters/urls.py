from django.urls import path

from characters import views

app_name = "characters"
urlpatterns = [
    path("characters/tally/", views.tally, name="tally"),
    path("characters/<int:pk>/sheet.pdf", views.sheet_pdf, name="sheet_pdf"),
    path("characters/<int:pk>/portrait.jpg", views.portrait, name="portrait"),
    path("sheets.pdf", views.squad_pdf, name="squad_pdf"),
    path("blank-sheet.pdf", views.blank_pdf, name="blank_pdf"),
]
