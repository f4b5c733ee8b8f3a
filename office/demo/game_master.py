"""A GM and four players, good enough to fill a log that reads like a real one."""

from datetime import UTC, datetime, timedelta
from itertools import count, cycle, islice
from random import Random
from typing import Any

from django.db.models import Model
from django.utils.translation import gettext as _

from campaigns.access import Role, Viewer
from campaigns.models import Campaign, Seat
from campaigns.powers import Effect, Power, Reach
from campaigns.words import Emblem, Family, Secondary
from characters import drawn
from characters.models import Character, Item, Status
from core.models import token_of
from office.demo.stories import Story, epitaphs, interludes, marked, marked_name, plots, secret_notes
from sessions.engine.declaration import execute
from sessions.engine.facts import Facts
from sessions.models import Action, Entry, Mission, Reinforcement
from sessions.moves import draws
from sessions.moves.actions import Settled
from sessions.rules import powers
from sessions.rules.action import Roll
from story.marks import PreparedRoll

FIRST_EVENING = datetime(2025, 1, 9, 19, 30, tzinfo=UTC)
PLAYERS = 4
# With fewer dice than this in the Pot, the squad rests.
LOW_POT = 5


def _fair_difficulties(dice: int) -> list[str]:
    if dice < 5:
        return ["easy"]
    return ["easy", "medium", "medium"] if dice < 7 else ["medium", "hard", "hard", "very_hard"]


class GameMaster:
    def __init__(self, campaign: Campaign, dice: Random) -> None:
        self.campaign, self.dice = campaign, dice
        self.evenings = (FIRST_EVENING + timedelta(weeks=week) for week in count())
        self.now = next(self.evenings)
        self.rolls = 0
        self.viewer = Viewer(campaign, Role.OWNER, user_id=campaign.owner_id)

    def play(self, rolls: int) -> None:
        """Whole missions until there are enough rolls."""
        self.muster()
        stories = cycle(plots())
        for played in count(1):
            self.whole_mission(next(stories), is_first=played == 1)
            if played >= 2 and self.rolls >= rolls:
                break

    def do(self, move: str, by: Seat | None = None, /, **data: Any) -> Entry:
        """As the GM, or `by` a player. Returns the last entry."""
        return self.send(move, by, **data)[-1]

    def send(self, move: str, by: Seat | None = None, /, **data: Any) -> list[Entry]:
        self.now += timedelta(seconds=self.dice.randint(20, 200))
        viewer = self.viewer.as_player(by) if by else self.viewer
        return execute(viewer, move, data, dice=self.dice, now=self.now)

    @property
    def mission(self) -> Mission:
        return self.campaign.missions.get(status=Mission.Status.RUNNING)

    @property
    def squad(self) -> list[Character]:
        return list(self.campaign.characters.filter(status=Status.SQUAD))

    @property
    def npcs(self) -> list[Character]:
        return list(self.campaign.characters.filter(status=Status.ENGAGED))

    # Between missions

    def muster(self) -> None:
        for number in range(1, PLAYERS + 1):
            self.campaign.seats.create(name=_("Seat %s") % number)

    def new_sheet(self) -> dict[str, Any]:
        in_play = {character.family for character in self.squad}
        family = self.dice.choice([family for family in Family.values if family not in in_play])
        return drawn.sheet(self.campaign.house, family, self.dice, list(self.campaign.characters.all()))

    def keep_secrets(self) -> None:
        """One of each thing that only the GM may see. The scenario has its own."""
        subjects: list[Model] = [self.campaign, self.mission, self.mission.sessions.get(), self.squad[0]]
        for subject, text in zip(subjects, secret_notes(), strict=True):
            self.do("gm-notes", subject=token_of(subject), gm_notes=marked(text))
        for _spare in range(2):
            sheet = self.new_sheet()
            self.do("recruit", **sheet | {"name": marked_name(sheet["name"])})
        boss = {"name": marked(_("Tax inspector")), "description": marked(_("Has been following the squad all along."))}
        self.do(
            "create-npcs", **boss, emblem=Emblem.CLERK, number=1, carry_capacity=4, **dict.fromkeys(Secondary.values, 5)
        )
        self.do("free-roll", dice=2, secret=True, description=marked(_("Did anybody hear them?")))
        self.do("note", secret=True, text=marked(_("Somebody heard them.")))

    def equip(self) -> None:
        seated = {character.seat_id for character in self.squad}
        for seat in self.campaign.seats.exclude(pk__in=seated):
            self.do("recruit-own", seat, **self.new_sheet())
        armoury = list(self.campaign.house.gear.values())
        for character in self.squad:
            found = self.dice.choice(armoury)
            if character.load + found.weight <= character.carry_capacity and len(character.items.all()) < 3:
                self.do("add-listed-item", carrier=character.pk, gear=found.name)

    def dossier(self, name: str, kind: str, **texts: str) -> int:
        """Writes one, and returns its id."""
        self.send("add-dossier", name=name, kind=kind)
        made = self.campaign.dossiers.filter(name=name).latest("pk").pk
        self.send("edit-dossier", dossier=made, name=name, kind=kind, **texts)
        return made

    def title_for(self, story: Story) -> str:
        earlier = self.campaign.missions.filter(title__startswith=story.title).count()
        return f"{story.title} ({earlier + 1})" if earlier else story.title

    # A mission

    def whole_mission(self, story: Story, *, is_first: bool) -> None:
        """The first one always has two deaths and a refusal, so that every demo shows them."""
        self.equip()
        self.do("start-mission", title=self.title_for(story), objective=story.objective)
        causes = self.dice.sample(story.causes, 3)
        for scene in story.scenes[:3]:
            self.persist(*scene)
        self.interludes()
        self.do("star", entry=self.do("note", text=story.note).pk)
        self.fight(story.foe, story.emblem)
        self.death(causes[0], refuse=False)
        self.do("close-session")
        self.now = next(self.evenings)
        self.do("open-session", refill=not is_first and self.dice.random() < 0.5)
        self.mistake()
        self.interludes()
        # The first squad presses on without a rest until somebody finds the Pot short.
        while is_first and not self.is_short(self.action(story.scenes[3][0], "physique", everybody=True)):
            pass
        for scene in story.scenes[3:]:
            last = self.persist(*scene)
        if is_first or self.dice.random() < 0.5:
            self.death(causes[1], refuse=is_first or self.dice.random() < 0.4)
        outcomes = [Mission.Status.FAILURE, Mission.Status.GIVEN_UP]
        self.do(
            "end-mission",
            outcome=Mission.Status.SUCCESS if is_first or last.success else self.dice.choice(outcomes),
        )
        self.do("griffes", character=self.dice.choice(self.squad).pk, amount=self.dice.randint(2, 9))
        self.now = next(self.evenings)

    @staticmethod
    def is_short(roll: Settled) -> bool:
        return any(hand.dice != hand.score for hand in roll.participants)

    def interludes(self) -> None:
        for scene in self.dice.sample(interludes(), 3):
            self.action(*scene)

    def persist(self, description: str, characteristic: str) -> Settled:
        roll = self.action(description, characteristic)
        return roll if roll.success else self.action(_("Try again, with conviction"), characteristic)

    def action(self, description: str, characteristic: str, *, everybody: bool = False) -> Settled:
        self.rest_below(1 if everybody else LOW_POT)
        squad = self.squad
        picked = (
            squad
            if everybody or self.dice.random() < 0.5
            else self.dice.sample(squad, self.dice.randint(2, len(squad)))
        )
        number = draws.draw(picked, characteristic, self.mission.pool).dice
        typed = "".join(str(self.dice.randint(1, 6)) for _die in range(number)) if self.rolls % 4 == 1 else ""
        thrown = self.do(
            "throw",
            characteristic=characteristic,
            difficulty=self.dice.choice(_fair_difficulties(number)),
            participants=[character.pk for character in picked],
            faces=typed,
            description=description,
            allow_loners=True,
        )
        roll = self.finish(thrown)
        if not roll.success:
            self.hurt(self.dice.choice(picked), 1)
        return roll

    def rest_below(self, dice: int) -> None:
        if self.mission.pot < dice:
            self.do("rest")

    def force(self, roll: PreparedRoll, *, success: bool) -> Entry:
        """With dice that make it so and, should those not do, a ruling: a scenario must go on whatever the seed."""
        self.rest_below(LOW_POT)
        number = draws.draw(self.squad, roll.characteristic, self.mission.pool).dice
        action = self.do(
            "throw",
            characteristic=roll.characteristic,
            difficulty=roll.difficulty,
            participants=[character.pk for character in self.squad],
            faces="".join(islice(cycle("6452536" if success else "1312131"), number)),
            description=roll.label,
            allow_loners=True,
        ).action
        assert action
        return self.do("settle", action=action.pk, step=action.step, ruling=success)

    def finish(self, thrown: Entry) -> Settled:
        """Plays a power when the squad is losing, or if nobody has yet, then settles."""
        action = thrown.action
        assert action
        if not action.roll.success or not self.rolls:
            self.play_a_power(action)
            action.refresh_from_db()
        self.rolls += 1
        ruling = False if action.roll.success is None else None
        roll = Facts.of(self.do("settle", action=action.pk, step=action.step, ruling=ruling))
        assert isinstance(roll, Settled)
        return roll

    def play_a_power(self, action: Action) -> None:
        rolling = [character for character in self.squad if action.roll.sides_of(character.pk)]
        ready: list[tuple[int, Character | Item]] = [(one.pk, one) for one in rolling]
        ready += [(one.pk, item) for one in rolling for item in one.items.all()]
        self.dice.shuffle(ready)
        for owner, holder in ready:
            if holder.power and holder.uses != 0 and (aim := self.aim(action.roll, holder.power, owner)) is not None:
                self.do("power", action=action.pk, step=action.step, holder=holder.token, **aim)
                return

    @staticmethod
    def aim(roll: Roll, power: Power, owner: int) -> dict[str, Any] | None:
        """The worst die of one's own, or the best of the enemy's. None if the power would be wasted."""
        if not power.touches_dice:
            return {}
        side, hostile = powers.touched_side(roll, power, owner), power.reach == Reach.OTHER
        if side is None or not (dice := sorted((side.faces[at], at) for at in powers.reachable(roll, power, owner))):
            return None
        face, position = dice[-1] if hostile else dice[0]
        goal = power.amount if power.effect == Effect.SET else 1 if hostile else 6
        return {"positions": [position], "down": hostile} if (face > goal if hostile else face < goal) else None

    def fight(self, foe: str, emblem: Emblem) -> None:
        self.rest_below(LOW_POT)
        sheet = {"emblem": emblem, **dict.fromkeys(Secondary.values, 3)}
        foes = self.do("create-npcs", name=foe, number=2, griffes=3, carry_capacity=4, **sheet).characters.all()
        self.do("engage", npcs=[npc.pk for npc in foes], numbers=[1, 1])
        for _round in range(6):
            if not (npcs := self.npcs):
                break
            thrown = self.do(
                "throw-round",
                characteristic="physique",
                npc_characteristic="strength",
                allow_loners=True,
            )
            roll = self.finish(thrown)
            points = max(1, abs(roll.margin) // 5)
            if not roll.success:
                self.hurt(self.dice.choice(self.squad), points)
                continue
            self.do("health", character=npcs[0].pk, track="physical", points=-points)
            if points >= npcs[0].physical_health:
                self.do("put-out", npc=npcs[0].pk)
                self.do("hand-griffes", giver=npcs[0].pk, to=self.dice.choice(self.squad).pk, amount=3)
        for npc in self.npcs:
            self.do("put-out", npc=npc.pk, fled=True)
            self.do("remove", character=npc.pk)
        self.do("end-combat")

    def hurt(self, character: Character, points: int) -> None:
        """Never to death: the story decides those."""
        character.refresh_from_db()
        if points := min(points, character.physical_health - 1):
            self.do("health", character=character.pk, track="physical", points=-points)

    def mistake(self) -> None:
        slip = self.do("health", character=self.squad[0].pk, track="social", points=-1)
        self.do("undo", entry=slip.pk)

    def death(self, cause: str, *, refuse: bool) -> None:
        victim = min(self.squad, key=lambda character: character.physical_health)
        self.do("health", character=victim.pk, track="physical", points=-victim.physical_health)
        self.do("die", character=victim.pk, cause=cause, epitaph=self.dice.choice(epitaphs()))
        heir = min(self.squad, key=lambda character: character.load)
        for item in victim.items.all()[:1]:
            if heir.load + item.weight <= heir.carry_capacity and len(heir.items.all()) < 4:
                self.do("hand-item", item=item.pk, to=heir.pk)
        death = victim.deaths.get()
        self.do("request", death=death.pk)
        request = death.reinforcements.get()
        if request.status == Reinforcement.Status.PENDING:
            self.do("answer", request=request.pk, granted=not refuse)
        if not refuse:
            self.do("recruit-own", victim.seat, **self.new_sheet())
