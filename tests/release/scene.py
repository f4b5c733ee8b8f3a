"""A small campaign that holds every kind of log entry, and a game of Têtrô. Changing it needs a new folder of files."""

from campaigns.house import HouseRules
from campaigns.models import Campaign, User
from campaigns.powers import Effect, Gear, Power
from sessions.models import Entry, Kind
from sessions.moves import (
    actions,
    awards,
    calls,
    combat,
    deaths,
    gear,
    griffes,
    health,
    house,
    missions,
    notes,
    npcs,
    pools,
    preparation,
    roster,
    sheets,
    uses,
)
from story.moves.notes import write_gm_notes
from tests.support import BRUTE, JPEG, Game, fresh, scores
from tests.tetro.support import SAMPLE
from tetro import deck_file
from tetro import play as tetro

MALLET = Gear("Mallet", 2, 6, Power("Mallet", Effect.ADD, 2))
RULES = HouseRules(
    secondary_names={"strength": "Brawn"},
    min_score=0,
    max_score=6,
    rounding="down",
    ties_succeed=True,
    thresholds={"easy": {3: 7}},
    family_powers={"goblin": Power("Bite", Effect.REROLL, 2, uses=2, text="Chomp.")},
    armoury=(),
)


def recruit(game):
    game.do(house.change_rules, rules=RULES)
    game.do(house.list_item, gear=MALLET)
    game.recruit(name="Éloïse d'Œuf", family="goblin", **scores(BRUTE))
    for name, family in [("Bob", "fairy"), ("Cid", "imp"), ("Dot", "yokai")]:
        game.recruit(name=name, family=family, to_squad=name != "Dot", **scores())
    eloise, bob, cid, dot = game.campaign.characters.order_by("pk")
    game.do(roster.seat, character=eloise, seat=game.campaign.seats.create(name="Seat 1"))
    game.do(sheets.set_portrait, character=eloise, jpeg=JPEG)
    game.do(griffes.adjust, character=eloise, amount=10)
    game.do(gear.buy, gear=MALLET, carrier=eloise)
    game.do(griffes.hand_over, giver=eloise, to=cid, amount=1)
    game.do(write_gm_notes, subject=game.campaign, gm_notes="The goose did it.")
    return eloise, bob, cid, dot


def first_mission(game, eloise, bob, cid, dot):
    game.do(missions.start, title="Cheese")
    game.do(missions.edit, mission=game.mission, title="Cheese", objective="Bring it back")
    game.throw(call=True, threshold=None, difficulty="easy")
    game.do(calls.step_forward, action=game.action, character=eloise)
    game.do(calls.step_forward, action=game.action, character=cid)
    game.do(calls.deal, action=game.action)
    game.do(calls.roll_hand, action=game.action, character=eloise, faces=[1, 1, 2, 4, 6])
    game.do(calls.roll_rest, action=game.action, faces=[3, 3, 3])
    game.play(eloise, positions=[0], faces=[5])
    roll = game.settle()
    game.do(notes.star, entry=roll)
    game.do(notes.comment, entry=roll, text="Bravo")
    game.throw(bob, faces="111")
    game.cancel()
    game.do(notes.free_roll, faces=[4], secret=True)
    game.do(gear.add, gear=Gear("Rope"), carrier=bob)
    game.do(pools.move_dice, to_pot=-10)
    game.do(actions.fail_for_want_of_dice)
    game.do(pools.rest)
    game.do(pools.resize, size=13)
    game.do(pools.resize_squad, players=1)
    game.do(missions.close_session)
    game.do(missions.open_session, refill=True)
    death = game.kill(bob)
    game.do(deaths.write_epitaph, death=death, cause="A goose", epitaph="Honk")
    game.do(deaths.arrive, request=game.request(death), newcomer=dot)
    game.do(gear.hand_over, item=bob.items.get(), to=dot)
    game.do(gear.discard, item=dot.items.get())
    game.do(deaths.answer, request=game.request(game.kill(dot)), granted=False)
    guard, _other = game.guards()
    game.do(combat.put_out, npc=guard)
    game.do(combat.end)
    game.do(missions.end, outcome="success")


def second_mission(game, eloise, cid):
    game.do(awards.award, characters=[eloise], points=2, capacity=1, rank="Corporal")
    game.do(sheets.edit, character=eloise, values=scores("6 5 4  1 1 1  1 1 1"))
    game.do(roster.leave, character=cid)
    game.do(roster.join, character=cid)
    for name in ("Goose", "Mistake"):
        game.create_npc(name=name, **scores())
    game.do(roster.remove, character=game.campaign.characters.get(name="Mistake"))
    game.do(preparation.draft, title="Pond", briefing="It is **wet**.")
    draft = game.campaign.missions.get(title="Pond")
    game.do(
        preparation.plan, mission=draft, name="Ambush", npcs=[game.campaign.characters.get(name="Goose")], numbers=[1]
    )
    game.do(missions.start, draft=draft)
    game.do(uses.use, holder=eloise.items.get())
    game.do(uses.set_uses, holder=eloise.items.get(), uses=1)
    game.do(health.adjust, character=cid, track="physical", points=-1)
    game.do(notes.note, text="Taken back")
    game.undo()
    game.do(preparation.start_plan, plan=draft.plans.get())
    game.do(npcs.improvise, name="Duck", number=1, score=1)
    game.round(fresh(cid), faces="126", npc_faces="1111")  # Left open.


def play():
    owner, helper = (User.objects.create_user(name, password="a long password") for name in ("gm", "helper"))
    game = Game(Campaign.objects.create(owner=owner, name="Club"))
    game.campaign.co_gms.add(helper)
    eloise, bob, cid, dot = recruit(game)
    first_mission(game, eloise, bob, cid, dot)
    second_mission(game, eloise, cid)
    assert set(Kind.values) - set(Entry.objects.values_list("kind", flat=True)) == set()

    troll = tetro.start(
        device="a", name="Seat 1", deck=deck_file.read(SAMPLE.read_bytes()), recovery="easy", gentle=True
    )
    with tetro.locked(troll.token, "a") as move:
        tetro.attack(move, expected=0, human=troll.state.standing[0], faces=[6])
