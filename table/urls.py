from django.urls import path

from table.views import builder, joining, live, open_builder, people, screen, sheets

in_a_campaign = [
    path("table/", live.table, name="table"),
    path("table/odds/", live.odds, name="odds"),
    path("play/", live.phone, name="phone"),
    path("stream/", live.stream, name="stream"),
    path("characters/new/", builder.new_character, name="new_character"),
    path("characters/new-npc/", builder.new_npc, name="new_npc"),
    path("characters/<int:pk>/edit/", builder.edit, name="edit_character"),
    path("characters/<int:pk>/portrait/", builder.set_portrait, name="set_portrait"),
    path("characters/", sheets.files, name="files"),
    path("characters/<int:pk>/", live.sheet, name="sheet"),
    path("loot/", sheets.loot, name="loot"),
]

urlpatterns = [
    path("build/", open_builder.build, name="build"),
    path("build/tally/", open_builder.tally, name="build_tally"),
    path("build/sheet.pdf", open_builder.sheet_pdf, name="build_pdf"),
    path("summons/", live.summons, name="summons"),
    path("summons/stream/", live.summons_stream, name="summons_stream"),
    path("screen/<slug:token>/", live.screen, name="screen"),
    path("screen/<slug:token>/stream/", live.screen_stream, name="screen_stream"),
    path("tv/", screen.pair, name="pair_screen"),
    path("join/<slug:token>/", joining.join, name="join"),
    path("join/<slug:token>/<int:pk>.jpg", joining.offered_portrait, name="offered_portrait"),
    path("seat/<slug:token>/", joining.return_to_seat, name="return_to_seat"),
    path("c/<slug:slug>/people/", live.people, name="people"),
    path("c/<slug:slug>/people/renew-invitation/", people.renew_invitation, name="renew_invitation"),
    path("c/<slug:slug>/people/renew-screen/", people.renew_screen, name="renew_screen"),
    path("c/<slug:slug>/people/screen-code/", screen.issue_code, name="issue_screen_code"),
    path("c/<slug:slug>/people/screen-invitation/", screen.show_invitation, name="show_invitation"),
    path("c/<slug:slug>/people/odds/", people.show_odds, name="show_odds"),
    path("c/<slug:slug>/people/seats/<int:pk>/renew/", people.renew_seat, name="renew_seat"),
    path("c/<slug:slug>/people/seats/<int:pk>/rename/", people.rename_seat, name="rename_seat"),
    path("c/<slug:slug>/people/seats/<int:pk>/remove/", people.remove_seat, name="remove_seat"),
    path("c/<slug:slug>/people/seats/<int:pk>/dismiss/", people.dismiss_seat, name="dismiss_seat"),
    path("c/<slug:slug>/people/door/", people.set_door, name="set_door"),
    path("c/<slug:slug>/people/co-gms/", people.add_co_gm, name="add_co_gm"),
    path("c/<slug:slug>/people/resign/", people.resign, name="resign"),
    path("c/<slug:slug>/people/co-gms/<int:pk>/", people.change_co_gm, name="change_co_gm"),
]
