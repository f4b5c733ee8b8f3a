from django.urls import path

from characters import views

app_name = "characters"
urlpatterns = [
    path("characters/", views.files, name="files"),
    path("characters/tally/", views.tally, name="tally"),
    path("characters/<int:pk>/", views.sheet, name="sheet"),
    path("characters/<int:pk>/sheet.pdf", views.sheet_pdf, name="sheet_pdf"),
    path("characters/<int:pk>/portrait.jpg", views.portrait, name="portrait"),
    path("sheets.pdf", views.squad_pdf, name="squad_pdf"),
    path("blank-sheet.pdf", views.blank_pdf, name="blank_pdf"),
    path("loot/", views.loot, name="loot"),
]
