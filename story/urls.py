from django.urls import path

from story.views import booklet, dossiers, drawing, notebooks, pictures, rehearsal, scenario

in_a_campaign = [
    path("missions/new/", scenario.new_mission, name="new_mission"),
    path("missions/<int:pk>/scenario/", scenario.page, name="scenario"),
    path("missions/<int:pk>/scenario/new-scene/", scenario.new_scene, name="new_scene"),
    path("missions/<int:pk>/scenario/document/", scenario.add_document, name="add_document"),
    path("missions/<int:pk>/rehearsal/", rehearsal.page, name="rehearsal"),
    path("scenes/save/", scenario.save_scene, name="save_scene"),
    path("dossiers/new/", dossiers.new, name="new_dossier"),
    path("dossiers/save/", dossiers.save, name="save_dossier"),
    path("dossiers/shred/", dossiers.shred, name="shred_dossier"),
    path("dossiers/<int:pk>/", dossiers.page, name="dossier"),
    path("dossiers/<int:pk>/picture/", dossiers.set_picture, name="dossier_picture"),
    path("notebooks/", notebooks.page, name="notebooks"),
    path("notebooks/save/", notebooks.save, name="save_notebook"),
    path("pictures/<slug:digest>.jpg", pictures.picture, name="picture"),
    path("npcs/<int:pk>/portrait.jpg", pictures.npc_portrait, name="npc_portrait"),
    path("missions/<int:pk>/booklet.pdf", booklet.booklet_pdf, name="booklet"),
]

urlpatterns = [
    path("c/<slug:slug>/missions/draw/", drawing.page, name="draw_mission"),
    path("c/<slug:slug>/missions/draw/file/", drawing.file_it, name="file_drawn_mission"),
    path("screen/<slug:token>/pictures/<slug:digest>.jpg", pictures.screen_picture, name="screen_picture"),
    path("screen/<slug:token>/portraits/<int:pk>.jpg", pictures.screen_portrait, name="screen_portrait"),
]
