import pytest

from characters.models import Character
from sessions.moves import health
from tests.support import BRUTE, fresh, make, scores

ZOG = {"name": "Zog", "family": "goblin", **scores()}


def test_the_form_makes_a_character_with_gear_and_griffes(gm, game):
    data = {**ZOG, "gear": ["Ladle of Wrath"], "other_gear": "Sock\r\n\r\n Bone ", "griffes": 5, "key": "a"}
    assert [gm.post(game.url("play:new_character"), data).status_code for _each in range(2)] == [302, 302]
    zog = Character.objects.get()
    assert (zog.status, zog.griffes) == ("squad", 5)
    assert [(item.name, item.uses) for item in zog.items.all()] == [
        ("Ladle of Wrath", 3),
        ("Sock", None),
        ("Bone", None),
    ]


def test_an_illegal_build_names_every_fault_and_keeps_what_was_typed(gm, game):
    data = {**scores("9 0 2  2 2 2  2 2 2"), "player": "Seat 9", "description": "Smells", "gear": ["Bent fork"]}
    response = gm.post(game.url("play:new_character"), data)
    assert response.context["faults"] == [
        "Name — This field is required.",
        "Family — Choose one of the six families: Imp, Fairy, Gnome, Goblin, Sprite or Yokai.",
        "3 points too many: the scores add up to 23 instead of 20.",
        "Agility is 0: the minimum is 1 (house rule).",
    ]
    page = " ".join(response.text.split())
    assert all(
        kept in page for kept in ['value="Seat 9"', "Smells", 'name="strength" value="9"', 'value="Bent fork" checked']
    )


def test_line_breaks_count_as_the_browser_counts_them(gm, game):
    gm.post(game.url("play:new_character"), {**ZOG, "description": "abcd\r\n" * 999 + "abcde"})
    assert len(Character.objects.get().description) == 5000


def test_rolling_fills_in_a_legal_character_and_saves_nothing(gm, game):
    form = gm.post(game.url("play:new_character"), {"roll": "all", "player": "Seat 9"}).context["form"]
    assert not Character.objects.exists()
    gm.post(game.url("play:new_character"), form.initial | {"roll": []})
    assert Character.objects.get().player == "Seat 9"


def test_the_tally_follows_half_typed_scores(gm, game):
    form = gm.post(game.url("characters:tally"), {**scores(BRUTE), "patter": "x"}).context["form"]
    assert (form.points_left, form.build.max_physical_health) == (1, 5)


def test_a_replacement_built_on_the_spot_arrives_at_social_health_one(gm, afield, squad):
    request = afield.request(afield.kill(squad[0]))
    data = {**ZOG, "to": f"request-{request.pk}", "key": "a"}
    assert [gm.post(afield.url("play:new_character"), data).status_code for _each in range(2)] == [302, 302]
    assert (fresh(request).newcomer.name, fresh(request).newcomer.social_health) == ("Zog", 1)


def test_during_a_mission_a_new_character_cannot_just_walk_in(gm, afield):
    assert gm.post(afield.url("play:new_character"), {**ZOG, "to": "squad"}).status_code == 422
    gm.post(afield.url("play:new_character"), ZOG)
    assert Character.objects.get(name="Zog").status == "reserve"


def test_three_guards_at_once(gm, game):
    data = {
        "name": "Guard",
        "number": 3,
        "carry_capacity": 4,
        "effect": "add",
        "amount": 4,
        "max_uses": 2,
        **scores("4 " * 9),
    }
    gm.post(game.url("play:new_npc"), data)
    assert [(npc.name, npc.power.amount, npc.uses) for npc in Character.objects.all()] == [
        (f"Guard {n}", 4, 2) for n in (1, 2, 3)
    ]


class Tab:
    """An edit form, opened now and saved later."""

    def __init__(self, client, game, character):
        self.client, self.url = client, game.url("play:edit_character", character.pk)
        self.load(client.get(self.url))

    def load(self, response):
        self.data = {field.name: field.value() or "" for field in response.context["form"]} | {
            "seen": response.context["seen"]
        }

    def save(self, **changes):
        response = self.client.post(self.url, self.data | changes)
        if response.status_code == 422:
            self.load(response)
        return response


@pytest.fixture
def tabs(gm, afield, squad):
    return Tab(gm, afield, squad[0]), Tab(gm, afield, squad[0])


def test_two_stale_tabs_keep_each_others_fields(tabs, squad):
    tabs[0].save(name="Anastasia")
    tabs[1].save(description="Tall")
    assert (fresh(squad[0]).name, fresh(squad[0]).description) == ("Anastasia", "Tall")


def test_the_same_field_shows_a_conflict_with_both_values(tabs, squad):
    tabs[0].save(name="Anastasia", player="Seat 1")
    assert "It now reads “Anastasia”; you wrote “Annie”." in tabs[1].save(name="Annie").text
    assert fresh(squad[0]).name == "Anastasia"
    tabs[1].save()
    assert (fresh(squad[0]).name, fresh(squad[0]).player) == ("Annie", "Seat 1")


def test_two_changes_of_scores_conflict_rather_than_mix(tabs, squad):
    tabs[0].save(strength=2, agility=3)
    assert tabs[1].save(charisma=2, patter=3).status_code == 422
    assert fresh(squad[0]).secondaries == scores("2 3 2  2 2 2  3 2 2")


def test_saving_a_sheet_never_brings_back_health(tabs, afield, squad):
    afield.do(health.adjust, character=squad[0], track="physical", points=-3)
    tabs[0].save(**scores(BRUTE))
    assert (fresh(squad[0]).strength, fresh(squad[0]).physical_health) == (5, 1)


def test_retouching_in_the_realms_keeps_an_unhurt_character_unhurt(gm, game, campaign):
    zog = make(campaign)
    Tab(gm, game, zog).save(**scores(BRUTE))
    assert fresh(zog).physical_health == 5


def test_an_npc_can_be_edited(gm, afield):
    guard, _other = afield.guards()
    Tab(gm, afield, guard).save(strength=9, effect="set", amount=6)
    assert (fresh(guard).strength, fresh(guard).power.summary) == (9, "Set a die to 6 (own dice)")
