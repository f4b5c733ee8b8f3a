from django.urls import path

from transfer import views

urlpatterns = [
    path("import/", views.import_campaign, name="import_campaign"),
    path("c/<slug:slug>/characters/import/", views.import_characters, name="import_characters"),
    path("c/<slug:slug>/characters.csv", views.export_characters, name="export_characters"),
    path("c/<slug:slug>/campaign.json", views.export_campaign, name="export_campaign"),
    path("c/<slug:slug>/missions/import/", views.import_mission, name="import_mission"),
    path("c/<slug:slug>/missions/ready/", views.ready_missions, name="ready_missions"),
    path("c/<slug:slug>/missions/<int:pk>/mission.zip", views.export_mission, name="export_mission"),
]
