from django.urls import path

from review.views import archives, career, chronicle, log, memorial, missions, numbers, recap, replay, search

in_a_campaign = [
    path("missions/", missions.every_mission, name="missions"),
    path("missions/<int:pk>/", missions.mission, name="mission"),
    path("archives/", archives.every_record, name="archives"),
    path("dossiers/", archives.every_record, name="dossiers"),
    path("archives/<slug:key>/", archives.record, name="record"),
    path("search/", search.page, name="search"),
    path("log/", log.whole_log, name="log"),
    path("log/<int:sequence>/", log.entry, name="entry"),
    *(path(f"log.{form}", log.download, {"form": form}, name=form) for form in ("jsonl", "csv", "md")),
    path("sessions/<int:pk>/recap/", recap.recap, name="recap"),
    path("sessions/<int:pk>/replay/", replay.page, name="replay"),
    path("missions/<int:pk>/report.pdf", missions.report, name="mission_report"),
    path("report.pdf", missions.report, name="report"),
    path("chronicle/", chronicle.page, name="chronicle"),
    path("chronicle.pdf", chronicle.as_book, name="chronicle_pdf"),
    path("chronicle.zip", chronicle.as_vault, name="chronicle_zip"),
    path("numbers/", numbers.page, name="numbers"),
    path("memorial/", memorial.page, name="memorial"),
    path("characters/<int:pk>/career/", career.page, name="career"),
    path("characters/<int:pk>/certificate.pdf", memorial.certificate, name="certificate"),
    path("sessions/<int:pk>/", log.session, name="session"),
]
