from django.urls import include, path

from sessions.views import builder, log, missions, moves, review, table

in_a_campaign = [
    path("table/", table.table, name="table"),
    path("table/odds/", table.odds, name="odds"),
    path("play/", table.phone, name="phone"),
    path("stream/", table.stream, name="stream"),
    path("characters/new/", builder.new_character, name="new_character"),
    path("characters/new-npc/", builder.new_npc, name="new_npc"),
    path("characters/<int:pk>/edit/", builder.edit, name="edit_character"),
    path("characters/<int:pk>/portrait/", builder.set_portrait, name="set_portrait"),
    path("missions/<int:pk>/", missions.mission, name="mission"),
    path("log/", log.whole_log, name="log"),
    path("log/<int:sequence>/", log.entry, name="entry"),
    *(path(f"log.{form}", log.download, {"form": form}, name=form) for form in ("jsonl", "csv", "md")),
    path("sessions/<int:pk>/replay/", review.replay_page, name="replay"),
    path("missions/<int:pk>/report.pdf", review.report, name="mission_report"),
    path("report.pdf", review.report, name="report"),
    path("numbers/", review.numbers, name="numbers"),
    path("memorial/", review.memorial_page, name="memorial"),
    path("characters/<int:pk>/certificate.pdf", review.certificate, name="certificate"),
    path("sessions/<int:pk>/", log.session, name="session"),
    *(path(f"moves/{name}/", moves.make, {"name": name}, name=name) for name in moves.MOVES),
]

urlpatterns = [
    path("c/<slug:slug>/", include((in_a_campaign, "play"))),
    path("summons/", table.summons, name="summons"),
    path("screen/<slug:token>/", table.screen, name="screen"),
    path("screen/<slug:token>/stream/", table.screen_stream, name="screen_stream"),
]
