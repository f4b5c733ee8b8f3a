from django.urls import include, path

from sessions.views import builder, log, moves, table

in_a_campaign = [
    path("table/", table.table, name="table"),
    path("table/odds/", table.odds, name="odds"),
    path("play/", table.phone, name="phone"),
    path("stream/", table.stream, name="stream"),
    path("characters/new/", builder.new_character, name="new_character"),
    path("characters/new-npc/", builder.new_npc, name="new_npc"),
    path("characters/<int:pk>/edit/", builder.edit, name="edit_character"),
    path("log/", log.whole_log, name="log"),
    path("log.jsonl", log.jsonl, name="jsonl"),
    path("sessions/<int:pk>/", log.session, name="session"),
    *(path(f"moves/{name}/", moves.make, {"name": name}, name=name) for name in moves.MOVES),
]

urlpatterns = [
    path("c/<slug:slug>/", include((in_a_campaign, "play"))),
    path("screen/<slug:token>/", table.screen, name="screen"),
    path("screen/<slug:token>/stream/", table.screen_stream, name="screen_stream"),
]
