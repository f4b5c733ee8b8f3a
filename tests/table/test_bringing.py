"""A character made with no account comes to a campaign."""

from urllib.parse import urlencode

import pytest
from django.test import Client

from campaigns.models import Campaign
from characters.models import Character
from tests.support import BRUTE, make, scores

ZOG = {"name": "Zog & Fils", "family": "goblin", "face": 7, "quirk": "Bites", "description": "Smells", **scores(BRUTE)}
QUERY = urlencode(ZOG)
FORM = "/c/thursdays/characters/new/"


@pytest.fixture
def player(campaign):
    client = Client()
    client.post(campaign.invitation_path, {"name": "Camille"})
    return client


def house(**settings):
    Campaign.objects.update(house_settings=settings)


def enlist(client, response, **changes):
    shown = {field.name: field.value() for field in response.context["form"] if field.value() is not None}
    return client.post(FORM, shown | changes)


def test_an_invitation_that_carries_a_character_leads_to_its_form_then_to_the_squad(client, campaign):
    response = client.post(f"{campaign.invitation_path}?{QUERY}", {"name": "Camille"}, follow=True)
    assert "This character meets this table" in response.text
    assert not Character.objects.exists()
    enlist(client, response)
    assert Character.objects.filter(**ZOG, status="squad", seat__name="Camille").exists()


def test_a_second_tap_on_that_invitation_leads_to_the_form_too(player, campaign):
    assert player.post(f"{campaign.invitation_path}?{QUERY}", {"name": "Camille"}).url == f"{FORM}?{QUERY}"


def test_picking_an_offer_instead_leads_to_the_table(client, campaign):
    offer = make(campaign, is_offered=True)
    assert client.post(f"{campaign.invitation_path}?{QUERY}", {"name": "Cam", "offer": offer.pk}).url.endswith("/play/")


@pytest.mark.parametrize(
    "pasted",
    [
        f"https://elsewhere.example/build/?{QUERY}",
        f" <http://elsewhere.example:8000/build/sheet.pdf?paper=letter&{QUERY}&fbclid=1> ",
        f"elsewhere.example/build/?{QUERY.replace('&', '&amp;')}#main",
        QUERY,
    ],
)
def test_an_address_from_any_server_can_be_pasted(player, pasted):
    enlist(player, player.post(FORM, {"address": pasted}, follow=True))
    assert Character.objects.filter(**ZOG).exists()


@pytest.mark.parametrize(
    ("pasted", "fault"),
    [
        ("https://elsewhere.example/build/", "There is no character in this address"),
        ("/build/?name=%C3", "This address is damaged"),
        ("/build/?name=" + "a" * 40_000, "for a limit of 16000"),
    ],
    ids=["empty", "damaged", "oversized"],
)
def test_a_bad_paste_is_named_and_stays_in_its_box(player, pasted, fault):
    page = player.post(FORM, {"address": pasted}).text
    assert fault in page
    assert f'value="{pasted}"' in page


def test_all_that_must_change_is_named_at_once_and_the_rest_is_kept(player, campaign):
    make(campaign, "zog & fils")
    house(max_score=4, secondary_names={"strength": "Muscle"})
    response = player.get(FORM, ZOG)
    assert response.context["faults"] == [
        "Muscle is 5: the maximum is 4 (house rule).",
        "Agility is 5: the maximum is 4 (house rule).",
        "Name — A living character is already called Zog & Fils.",
    ]
    enlist(player, response, name="Zog", strength=4, agility=4, cunning=3)
    assert Character.objects.filter(name="Zog", face=7, quirk="Bites", description="Smells", endurance=4).exists()


def test_a_name_in_the_hidden_reserve_is_not_given_away(player, campaign):
    make(campaign, ZOG["name"], status="reserve")
    assert player.get(FORM, ZOG).context["faults"] == []


def test_what_the_table_changes_by_itself_is_said(player):
    power = {"name": "Howl", "effect": "add", "amount": 2}
    house(rounding="down", secondary_names={"patter": "Blarney"}, family_powers={"goblin": power})
    renamed, physique, health, howl = player.get(FORM, ZOG).context["differences"]
    assert renamed == "Patter is called Blarney."
    assert physique.startswith("Physique is 4 instead of 5")
    assert health.startswith("Physical health is 4 instead of 5")
    assert howl.startswith("The family's power is “Howl”")


def test_a_players_gear_is_noted_for_the_gm_rather_than_given_or_lost(player):
    enlist(player, player.get(FORM, ZOG | {"gear": "Ladle of Wrath", "other_gear": "Sock", "griffes": 9}))
    zog = Character.objects.get()
    assert zog.description == "Smells\n\nGear asked of the GM: Ladle of Wrath, Sock, Griffes × 9."
    assert not zog.items.exists()
    assert zog.griffes == 0


def test_a_gm_brings_the_gear_too_and_keeps_the_posting(gm, campaign):
    house(armoury=[{"name": "Anvil", "weight": 2}])
    pasted = urlencode(ZOG | {"gear": ["Anvil", "Bent fork"]}, doseq=True)
    response = gm.post(f"{FORM}?to=reserve", {"address": pasted}, follow=True)
    assert response.context["differences"][0].startswith("“Bent fork” is not in this table's armoury")
    assert response.context["destination"] == "reserve"
    enlist(gm, response)
    assert [(item.name, item.weight) for item in Character.objects.get().items.all()] == [
        ("Anvil", 2),
        ("Bent fork", 1),
    ]


def test_a_player_whose_next_character_is_waiting_is_told_so(player, campaign):
    make(campaign, status="reserve", seat=campaign.seats.get())
    assert player.get(FORM, ZOG).context["faults"] == ["Your next character is already waiting in the reserve."]
