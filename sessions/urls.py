from django.urls import path

from sessions.views import builder, log, moves, table

app_name = "play"
urlpatterns = [
    path("table/", table.table, name="table"),
    path("table/odds/", table.odds, name="odds"),
    path("characters/new/", builder.new_character, name="new_character"),
    path("characters/new-npc/", builder.new_npc, name="new_npc"),
    path("characters/<int:pk>/edit/", builder.edit, name="edit_character"),
    path("log/", log.whole_log, name="log"),
    path("log.jsonl", log.jsonl, name="jsonl"),
    path("sessions/<int:pk>/", log.session, name="session"),
    *(path(f"moves/{name}/", moves.make, {"name": name}, name=name) for name in moves.MOVES),
]
