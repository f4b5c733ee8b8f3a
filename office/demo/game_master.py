"""A GM and four players, good enough to fill a log that reads like a real one."""

from collections.abc import Callable
from datetime import UTC, datetime, timedelta
from itertools import count, cycle
from random import Random
from typing import Any

from django.utils.translation import gettext as _

from campaigns.access import Role, Viewer
from campaigns.models import Campaign
from campaigns.powers import Effect, Reach
from campaigns.words import Family, Secondary
from characters import names, rules
from characters.models import Character
from office.demo.stories import Story, epitaphs, interludes, secret_notes, stories
from sessions.engine.move import Move
from sessions.models import Entry, Mission, Reinforcement
from sessions.moves import actions, combat, deaths, draws, gear, missions, notes, pools, roster, sheets, undo
from table.state import Playable, Table

FIRST_EVENING = datetime(2025, 1, 9, 19, 30, tzinfo=UTC)
PLAYERS = 4
MARK = "CONFIDENTIEL"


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
        self.table = Table(Viewer(campaign, Role.OWNER))

    def play(self, rolls: int) -> None:
        """Whole missions until there are enough rolls, then one left under way."""
        self.muster()
        plots = cycle(stories())
        for played in count(1):
            self.whole_mission(next(plots), is_first=played == 1)
            if played >= 2 and self.rolls >= rolls:
                break
        story = next(plots)
        self.set_out(story)
        for scene in story.scenes[:3]:
            self.action(*scene)
        self.keep_secrets()

    def do(self, function: Callable[..., Entry], **arguments: Any) -> Entry:
        self.now += timedelta(seconds=self.dice.randint(20, 200))
        move = Move(self.campaign, dice=self.dice, now=self.now)
        entry = function(move, **arguments)
        self.table = Table(Viewer(move.campaign, Role.OWNER))
        return entry

    @property
    def mission(self) -> Mission:
        assert self.table.mission
        return self.table.mission

    # Between missions

    def muster(self) -> None:
        for number in range(1, PLAYERS + 1):
            self.campaign.seats.create(name=_("Seat %s") % number)

    def new_sheet(self) -> dict[str, Any]:
        in_play = {character.family for character in self.table.squad}
        family = self.dice.choice([family for family in Family.values if family not in in_play])
        name = names.random_name(family, self.dice, list(self.campaign.characters.values_list("name", flat=True)))
        return {"name": name, "family": family, **rules.random_build(self.campaign.house, self.dice).secondaries}

    def keep_secrets(self) -> None:
        """One of each thing that only the GM may see. They, and nothing else, bear the mark."""

        def marked(text: str) -> str:
            return f"{MARK} — {text}"

        subjects = [self.campaign, self.mission, self.table.session, self.table.squad[0]]
        for subject, text in zip(subjects, secret_notes(), strict=True):
            self.do(notes.write_gm_notes, subject=subject, gm_notes=marked(text))
        for _spare in range(2):
            sheet = self.new_sheet()
            self.do(roster.recruit, to_squad=False, **sheet | {"name": f"{sheet['name']} ({MARK})"})
        boss = {"name": marked(_("Tax inspector")), "description": marked(_("Has been following the squad all along."))}
        self.do(roster.create_npcs, **boss, **dict.fromkeys(Secondary.values, 5))
        self.do(notes.free_roll, dice=2, secret=True, description=marked(_("Did anybody hear them?")))
        self.do(notes.note, secret=True, text=marked(_("Somebody heard them.")))

    def set_out(self, story: Story) -> None:
        seated = {character.seat_id for character in self.table.squad}
        for seat in self.campaign.seats.exclude(pk__in=seated):
            self.do(roster.recruit_for_seat, seat=seat, **self.new_sheet())
        armoury = list(self.campaign.house.gear.values())
        for character in self.table.squad:
            found = self.dice.choice(armoury)
            if character.load + found.weight <= character.carry_capacity and len(character.items.all()) < 3:
                self.do(gear.add, carrier=character, gear=found)
        sequel = self.campaign.missions.count() // len(stories())
        self.do(missions.start, title=story.title + (f" ({sequel + 1})" if sequel else ""), objective=story.objective)

    # A mission

    def whole_mission(self, story: Story, *, is_first: bool) -> None:
        """The first one always has two deaths and a refusal, so that every demo shows them."""
        self.set_out(story)
        causes = self.dice.sample(story.causes, 3)
        for scene in story.scenes[:3]:
            self.persist(*scene)
        self.interludes()
        self.do(notes.annotate, entry=self.do(notes.note, text=story.note))
        self.fight(story.foe)
        self.death(causes[0], refuse=False)
        self.do(missions.close_session)
        self.now = next(self.evenings)
        self.do(missions.open_session, refill=not is_first and self.dice.random() < 0.5)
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
            missions.end,
            outcome=Mission.Status.SUCCESS if is_first or last.facts["success"] else self.dice.choice(outcomes),
        )
        self.do(
            sheets.adjust_griffes,
            character=self.dice.choice(self.table.squad),
            amount=self.dice.randint(2, 9),
        )
        self.now = next(self.evenings)

    @staticmethod
    def is_short(roll: Entry) -> bool:
        return any(hand["dice"] < hand["score"] for hand in roll.facts["participants"])

    def interludes(self) -> None:
        for scene in self.dice.sample(interludes(), 3):
            self.action(*scene)

    def persist(self, description: str, characteristic: str) -> Entry:
        roll = self.action(description, characteristic)
        return roll if roll.facts["success"] else self.action(_("Try again, with conviction"), characteristic)

    def action(self, description: str, characteristic: str, *, everybody: bool = False) -> Entry:
        if self.mission.pot < (1 if everybody else 5):
            self.do(pools.rest)
        squad = self.table.squad
        picked = (
            squad
            if everybody or self.dice.random() < 0.5
            else self.dice.sample(squad, self.dice.randint(2, len(squad)))
        )
        drawn = draws.draw(picked, characteristic, self.mission.pool).dice
        typed = [self.dice.randint(1, 6) for _die in range(drawn)] if self.rolls % 4 == 1 else []
        self.do(
            draws.throw,
            characteristic=characteristic,
            difficulty=self.dice.choice(_fair_difficulties(drawn)),
            participants=picked,
            faces=typed,
            description=description,
            allow_loners=True,
        )
        roll = self.finish()
        if not roll.facts["success"]:
            self.hurt(self.dice.choice(picked), 1)
        return roll

    def finish(self) -> Entry:
        """Plays a power when the squad is losing, or if nobody has yet, then settles."""
        table = self.table
        assert table.roll
        if not table.roll.success or not self.rolls:
            ready = [one for _hand, _dice, playable in table.sides[0]["hands"] for one in playable]
            self.dice.shuffle(ready)
            for one in ready:
                if (aim := self.aim(one)) is not None:
                    self.do(actions.play_power, action=table.action, holder=one.holder, **aim)
                    break
        self.rolls += 1
        roll = self.table.roll
        return self.do(actions.settle, action=table.action, ruling=False if roll and roll.success is None else None)

    @staticmethod
    def aim(playable: Playable) -> dict[str, Any] | None:
        """The worst die of one's own, or the best of the enemy's. None if the power would be wasted."""
        power = playable.power
        if not power.touches_dice:
            return {}
        hostile = power.reach == Reach.OTHER
        dice = sorted((face, position) for _hand, dealt in playable.targets for position, face in dealt)
        face, position = dice[-1] if hostile else dice[0]
        goal = power.amount if power.effect == Effect.SET else 1 if hostile else 6
        return {"positions": [position], "down": hostile} if (face > goal if hostile else face < goal) else None

    def fight(self, foe: str) -> None:
        if self.mission.pot < 5:
            self.do(pools.rest)
        scores = dict.fromkeys(Secondary.values, 3)
        self.do(roster.create_npcs, name=foe, number=2, griffes=3, to_combat=True, **scores)
        for _round in range(6):
            if not (npcs := self.table.npcs):
                break
            self.do(
                draws.throw_round,
                characteristic="physique",
                npc_characteristic="strength",
                allow_loners=True,
            )
            roll = self.finish()
            points = max(1, abs(roll.facts["total"] - roll.facts["threshold"]) // 5)
            if not roll.facts["success"]:
                self.hurt(self.dice.choice(self.table.squad), points)
            elif self.do(sheets.adjust_health, character=npcs[0], track="physical", points=-points).facts["after"] == 0:
                self.do(combat.put_out, npc=npcs[0])
                self.do(gear.hand_griffes, giver=npcs[0], to=self.dice.choice(self.table.squad), amount=3)
        for npc in self.table.npcs:
            self.do(combat.put_out, npc=npc, fled=True)
            self.do(roster.remove, character=npc)
        self.do(combat.end)

    def hurt(self, character: Character, points: int) -> None:
        """Never to death: the story decides those."""
        character.refresh_from_db()
        if points := min(points, character.physical_health - 1):
            self.do(sheets.adjust_health, character=character, track="physical", points=-points)

    def mistake(self) -> None:
        self.do(sheets.adjust_health, character=self.table.squad[0], track="social", points=-1)
        self.do(undo.undo)

    def death(self, cause: str, *, refuse: bool) -> None:
        victim = min(self.table.squad, key=lambda character: character.physical_health)
        self.do(sheets.adjust_health, character=victim, track="physical", points=-victim.physical_health)
        self.do(deaths.die, character=victim, cause=cause, epitaph=self.dice.choice(epitaphs()))
        heir = min(self.table.squad, key=lambda character: character.load)
        for item in victim.items.all()[:1]:
            if heir.load + item.weight <= heir.carry_capacity and len(heir.items.all()) < 4:
                self.do(gear.hand_over, item=item, to=heir)
        death = victim.deaths.get()
        self.do(deaths.request, death=death)
        request = death.reinforcements.get()
        if request.status == Reinforcement.Status.PENDING:
            self.do(deaths.answer, request=request, granted=not refuse)
        if not refuse:
            self.do(roster.recruit_for_seat, seat=victim.seat, **self.new_sheet())
