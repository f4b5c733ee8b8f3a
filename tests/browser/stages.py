"""A campaign for each thing that the room's screen must hold. `set_all` runs in the server's own shell."""

import json

from campaigns.models import Campaign
from review import moves as recaps
from sessions.moves import deaths, missions, notes, npcs, pools, sheets
from story.models import Picture
from story.moves import showing, whispers
from tests.support import JPEG, Game, make, picture

FAMILIES = ["goblin", "fairy", "imp", "sprite", "gnome", "yokai"]
NAMES = ["Ana Mal-Lunée", "Bob", "Cid Pue-des-Pieds", "Dot", "Éloïse", "Fay Trois-Dents"]
WORDS = "La cave sent le fromage et la peur, et quelque chose respire derrière les tonneaux. "


def prose(length):
    return (WORDS * 300)[: length - 1] + "."


def longest(number):
    """Half of them have no space to break at."""
    return (f"{number}{'W' * 50}" if number % 2 else f"{number} {'Éloïse de Mont-Œuf ' * 3}")[:49] + "x"


def afield(size=4, *, at_the_limits=False):
    game = Game(Campaign.objects.create(name="Jeudi"))
    names = [longest(at) for at in range(size)] if at_the_limits else NAMES[:size]
    player = "W" * 30 if at_the_limits else "Camille"
    game.squad = [make(game.campaign, name, family=FAMILIES[at % 6], player=player) for at, name in enumerate(names)]
    game.do(sheets.set_portrait, character=game.squad[1], jpeg=JPEG)
    title, objective = (prose(80), prose(500)) if at_the_limits else ("Le fromage du baron", "Rapporter la meule.")
    game.do(missions.start, title=title, objective=objective)
    for at in range(12 if at_the_limits else 2):
        name = longest(at) if at_the_limits else ["L’aube", "Les gardes s’éveillent"][at]
        game.mission.clocks.create(name=name, segments=4 + at % 9, filled=3, is_public=True)
    return game


def fight(size, *, at_the_limits=False, is_rolled=True):
    game = afield(size, at_the_limits=at_the_limits)
    game.do(npcs.improvise, name=longest(0)[:46] if at_the_limits else "Garde", number=size, score=4)
    if is_rolled:
        game.round(description=prose(200) if at_the_limits else "")
    return game


def passage(game, text):
    game.do(showing.show_passage, text=text)
    return game


def filed(game, size, text):
    drawn = Picture.of_file(picture(size=size))
    drawn.campaign = game.campaign
    drawn.save()
    return game.campaign.dossiers.create(name="Le plan", text=text, picture=drawn)


def handout(game, size, text=""):
    game.do(showing.show_dossier, dossier=filed(game, size, text))
    return game


def stranger(game):
    ogre = make(game.campaign, "L’ogre du cellier", family="", is_npc=True, status="reserve")
    game.do(sheets.set_portrait, character=ogre, jpeg=JPEG)
    game.do(showing.show_npc, npc=ogre)
    return game


def thrown(game, **more):
    game.throw(**more)
    return game


def settled(game):
    game.settle()
    return game


def bereaved(game, number=1, cause="Une oie", epitaph="Coin"):
    for one in game.squad[:number]:
        game.do(deaths.die, character=one, cause=cause, epitaph=epitaph)
    return game


def inviting(game):
    Campaign.objects.filter(pk=game.campaign.pk).update(shown_invitation=game.campaign.invitation_token)
    return game


def recounted(game, slide, text=""):
    bereaved(handout(stranger(game), (1600, 1200)))
    game.do(missions.close_session)
    if text:
        game.do(recaps.write, session=game.mission.sessions.get(), recap=text)
    return then(game, recaps.play, session=game.mission.sessions.get(), slide=slide)


def then(game, move, **arguments):
    game.do(move, **arguments)
    return game


ORDINARY = {
    "lull": afield,
    "realms": lambda: Game(Campaign.objects.create(name="Jeudi")),
    "call": lambda: thrown(afield(), call=True),
    "dice": lambda: thrown(afield()),
    "result": lambda: settled(thrown(afield())),
    "6-against-6": lambda: fight(6),
    "between-rounds": lambda: fight(6, is_rolled=False),
    "three-words": lambda: passage(afield(), "La porte grince."),
    "2000-characters": lambda: passage(afield(), prose(2000)),
    "tall-picture": lambda: handout(afield(), (600, 2400), prose(200)),
    "wide-picture": lambda: handout(afield(), (2400, 600)),
    "picture-and-dice": lambda: thrown(handout(afield(), (1600, 1200))),
    "npc": lambda: stranger(afield()),
    "death": lambda: bereaved(afield()),
    "death-and-dice": lambda: bereaved(thrown(afield())),
    "death-and-picture": lambda: handout(bereaved(afield()), (1600, 1200)),
    "invitation": lambda: inviting(afield()),
    "adjourned": lambda: then(afield(), missions.close_session),
    "recap": lambda: recounted(afield(), 2),
    "ended": lambda: then(bereaved(afield()), missions.end, outcome="success"),
    "pause": lambda: then(afield(), whispers.pause),
}
EXTREME = {
    "long-recap": lambda: recounted(afield(12, at_the_limits=True), 1, prose(5000)),
    "12-against-12": lambda: fight(12, at_the_limits=True),
    "12-between-rounds": lambda: then(fight(12, at_the_limits=True, is_rolled=False), pools.resize, size=200),
    "longest-passage": lambda: then(passage(afield(), prose(20_000)), notes.note, text=prose(2000)),
    "everything": lambda: inviting(
        bereaved(handout(fight(12, at_the_limits=True), (600, 2400), prose(5000)), 3, prose(120), "W" * 120)
    ),
}


def set_all():
    print(json.dumps({name: make_it().campaign.screen_path for name, make_it in (ORDINARY | EXTREME).items()}))
