from django.urls import path

from tetro.views import decks, games

app_name = "tetro"
urlpatterns = [
    path("", games.home, name="home"),
    path("cards.pdf", decks.cards, name="cards"),
    path("deck/", decks.edit, name="deck"),
    path("deck/load/", decks.load, name="load_deck"),
    path("g/<slug:token>/", games.game, name="game"),
    path("g/<slug:token>/stream/", games.stream, name="stream"),
    path("g/<slug:token>/log/", games.log, name="log"),
    path("g/<slug:token>/again/", games.again, name="again"),
    *(path(f"g/<slug:token>/{name}/", games.make, {"name": name}, name=name) for name in games.MOVES),
]
