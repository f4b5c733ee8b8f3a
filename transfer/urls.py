from django.urls import path

from transfer import backup_views, views

urlpatterns = [
    path("import/", views.import_campaign, name="import_campaign"),
    path("c/<slug:slug>/characters/import/", views.import_characters, name="import_characters"),
    path("c/<slug:slug>/characters.csv", views.export_characters, name="export_characters"),
    path("c/<slug:slug>/campaign.json", views.export_campaign, name="export_campaign"),
    path("c/<slug:slug>/missions/import/", views.import_mission, name="import_mission"),
    path("c/<slug:slug>/missions/ready/", views.ready_missions, name="ready_missions"),
    path("c/<slug:slug>/missions/<int:pk>/mission.zip", views.export_mission, name="export_mission"),
    path("computer/backups/", backup_views.every_backup, name="backups"),
    path("computer/backups/now.zip", backup_views.download, name="download_backup"),
    path("computer/backups/import/", backup_views.upload, name="import_backup"),
    path("computer/backups/restored/", backup_views.restored, name="restored"),
    path("computer/backups/<slug:backup>/", backup_views.one_backup, name="backup"),
    path("computer/backups/<slug:backup>.zip", backup_views.download, name="download_kept_backup"),
    path("computer/backups/<slug:backup>/restore/", backup_views.restore, name="restore_backup"),
    path("computer/backups/<slug:backup>/bring-back/", backup_views.bring_back, name="bring_back_campaign"),
    path("computer/backups/<slug:backup>/delete/", backup_views.delete, name="delete_backup"),
]
