from django.urls import path

from office.views import armoury, campaigns, computer, guides, kit, rules, tonight

urlpatterns = [
    path("", campaigns.home, name="home"),
    path("tonight/", tonight.start, name="play_tonight"),
    path("computer/", computer.computer, name="computer"),
    path("guide/gm/", guides.guide, {"reader": "gm"}, name="gm_guide"),
    path("guide/player/", guides.guide, {"reader": "player"}, name="player_guide"),
    path("guide/player.pdf", guides.player_guide_pdf, name="player_guide_pdf"),
    path("c/<slug:slug>/", campaigns.campaign, name="campaign"),
    path("c/<slug:slug>/archive/", campaigns.archive, name="archive"),
    path("c/<slug:slug>/delete/", campaigns.delete, name="delete_campaign"),
    path("c/<slug:slug>/rules/", rules.rules, name="rules"),
    path("c/<slug:slug>/rules/borrow/", rules.borrow_rules, name="borrow_rules"),
    path("c/<slug:slug>/rules/apply/", rules.apply_rules, name="apply_rules"),
    path("c/<slug:slug>/rules.json", rules.rules_file, name="rules_file"),
    path("c/<slug:slug>/armoury/", armoury.armoury, name="armoury"),
    path("c/<slug:slug>/kit/", kit.kit_page, name="kit"),
    path("c/<slug:slug>/kit.pdf", kit.kit_pdf, name="kit_pdf"),
]
