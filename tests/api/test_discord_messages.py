"""What the channel gets, and how it reads."""

import pytest

from api.discord import text
from review import moves as recaps
from sessions.moves import actions, deaths, health, missions, notes, pools
from sessions.moves.undo import undo
from story.moves import showing, shredding
from tests.api.discord_turns import connect, deliver
from tests.support import JPEG, give, make


def shown(channel):
    deliver()
    return channel.texts


@pytest.fixture
def clue(campaign):
    picture = campaign.pictures.create(jpeg=JPEG, digest="map", width=8, height=8)
    return campaign.dossiers.create(name="Map", kind="clue", text="Go **north**", gm_notes="A trap", picture=picture)


def test_a_roll_is_one_message_once_settled_with_its_dice_and_the_bowls(afield, squad, channel):
    ladle = give(squad[0])
    afield.throw(*squad[:2], faces="125346", threshold=22, description="Climb the wall")
    afield.play(ladle)
    assert shown(channel) == []
    afield.settle()
    assert [message.splitlines() for message in shown(channel)] == [
        [
            "✅ **Success.** Climb the wall",
            "Ana and Bob roll Strength: 23 against 22.",
            "🎲 Ana `1` `2` `5` · Bob `3` `4` `6` · **+2**",
            "✨ Ana uses “Ladle”. From 21 against 22 to 23 against 22.",
            "-# Pot 16 → **14**, Cemetery 0 → **2**",
        ]
    ]


def test_a_round_has_both_sides(afield, squad, channel):
    afield.guards()
    afield.round(squad[0], faces="333", npc_faces="1455")
    afield.settle()
    (message,) = shown(channel)
    assert message.startswith("❌ **Failure.**")
    assert "👹 Guard 1 `1` `4` · Guard 2 `5` `5`" in message
    assert message.endswith("NPCs' Pot 8 → **7**, Cemetery 0 → **1**")


def test_messages_are_in_the_chosen_language_whatever_that_of_the_move(afield, squad, discord):
    connect(afield.campaign, discord, language="fr")
    afield.roll(squad[0], faces="345")
    assert shown(discord)[0].startswith("✅ **Réussite.**\nAna fait un jet en Force")


def test_a_death_and_its_reinforcement(afield, squad, channel):
    afield.do(deaths.die, character=squad[0], cause="A goose", epitaph="Honk")
    request = afield.request(squad[0].deaths.get())
    afield.do(deaths.arrive, request=request, newcomer=make(afield.campaign, "Zog", status="reserve"))
    assert shown(channel) == [
        "💀 **Ana dies.**\nCause: A goose\n> “Honk”",
        "📯 The squad signals the Realms to replace Ana. It is the first request: they must grant it.",
        "🪂 Zog (Goblin) arrives to replace Ana, with a social health of 1.",
    ]


def test_what_is_shown_comes_with_its_picture(afield, channel, clue):
    afield.do(showing.show_passage, text="The moon.\n\nA *howl*.")
    afield.do(showing.show_dossier, dossier=clue)
    assert shown(channel) == ["> The moon.\n> \n> A *howl*.", "🔎 **Map** · Clue\nGo **north**"]
    assert [request.files for request in channel.requests] == [{}, {"files[0]": JPEG}]


def test_nothing_secret_or_confided_is_sent(afield, channel, clue, phones):
    afield.do(notes.note, text="Psst", secret=True)
    afield.do(notes.free_roll, dice=1, secret=True)
    afield.do(showing.show_passage, text="Psst", seats=[phones[0].seat])
    afield.do(showing.show_dossier, dossier=clue, seats=[phones[0].seat])
    deliver()
    assert channel.requests == []


def test_a_hidden_name_in_a_dossiers_table_gives_only_its_other_words(afield, channel):
    afield.campaign.dossiers.create(name="Traitor")
    rota = afield.campaign.dossiers.create(name="Rota", text="| Who | When |\n| - | - |\n| [[Traitor|a cook]] | Noon |")
    afield.do(showing.show_dossier, dossier=rota)
    assert shown(channel)[0].endswith("a cook · Noon")


def test_the_recap_comes_once_when_the_session_ends(afield, squad, channel):
    afield.kill(squad[0])
    afield.do(missions.close_session)
    afield.do(missions.end, outcome="success")
    _death, recap, end = shown(channel)
    assert recap.startswith("## 📖 Cheese\n-# The story so far\n")
    assert "The fallen: **Ana**." in recap
    assert end == "🏁 **The mission “Cheese” is accomplished.**"


@pytest.mark.parametrize(("subjects", "signs"), [(None, "✅📝"), (["fights", "supplies"], "🩹🥣"), ([], "")])
def test_only_the_chosen_subjects_are_sent(afield, squad, discord, subjects, signs):
    connect(afield.campaign, discord, subjects)
    afield.roll(squad[0], faces="166")
    afield.do(health.adjust, character=squad[0], track="physical", points=-1)
    afield.do(notes.note, text="Ouch")
    afield.do(pools.move_dice, to_pot=-1)
    assert "".join(message[0] for message in shown(discord)) == signs


def test_an_undo_deletes_its_message_and_no_other(afield, squad, channel):
    slip = afield.do(notes.note, text="Oops")
    afield.do(notes.note, text="Kept")
    afield.roll(squad[0], faces="345")
    assert len(shown(channel)) == 3
    afield.undo()
    afield.do(undo, entry=slip)
    assert shown(channel) == ["📝 **Note**\nKept"]


def test_what_is_undone_while_it_waits_never_leaves(afield, channel):
    afield.do(notes.note, text="Oops")
    afield.undo()
    deliver()
    assert channel.requests == []


def test_a_ruling_that_is_taken_back_gives_way_to_the_dice(afield, squad, channel):
    afield.throw(squad[0], faces="345")
    afield.settle(ruling=False)
    assert shown(channel)[0].startswith("❌ **The GM rules it a failure.**")
    afield.undo()
    afield.do(actions.settle, action=afield.action, step=afield.action.step)
    assert [message[0] for message in shown(channel)] == ["✅"]


def test_a_late_epitaph_corrects_the_death_and_so_does_its_undo(afield, squad, channel):
    death = afield.kill(squad[0])
    deliver()
    afield.do(deaths.write_epitaph, death=death, epitaph="Honk")
    assert shown(channel) == ["💀 **Ana dies.**\n> “Honk”"]
    afield.undo()
    assert shown(channel) == ["💀 **Ana dies.**"]
    assert [request.method for request in channel.requests] == ["POST", "PATCH", "PATCH"]


def test_an_undo_takes_its_words_out_of_a_recap_too(afield, channel):
    slip = afield.do(notes.note, text="The butler did it")
    afield.do(missions.close_session)
    assert "butler" in shown(channel)[-1]
    afield.do(undo, entry=slip)
    (recap,) = shown(channel)
    assert "butler" not in recap


@pytest.mark.parametrize(("move", "field"), [(showing.hide_dossier, "dossier"), (shredding.shred, "subject")])
def test_a_dossier_that_is_taken_back_leaves_the_channel(afield, channel, clue, move, field):
    afield.do(showing.show_dossier, dossier=clue)
    assert len(shown(channel)) == 1
    afield.do(move, **{field: clue})
    assert shown(channel) == []


def test_a_long_text_is_split_and_its_parts_follow_a_correction(afield, channel):
    afield.do(missions.close_session)
    deliver()
    paragraphs = [f"Part {number}. " + "honk " * 150 + "end." for number in range(6)]
    afield.do(recaps.write, session=afield.mission.sessions.get(), recap="\n\n".join(paragraphs))
    assert len(shown(channel)) == 3
    assert [line for line in "\n".join(channel.texts).splitlines() if line.startswith("Part")] == paragraphs
    afield.undo()
    assert len(shown(channel)) == 1


def test_users_text_pings_nobody_when_posted_or_edited(afield, squad, channel):
    words = "@everyone @here <@123> <@&456>"
    zog = squad[0]
    zog.name = "@everyone"
    zog.save()
    afield.roll(zog, faces="345", description=words)
    afield.do(notes.note, text=words)
    death = afield.kill(zog)
    deliver()
    afield.do(deaths.write_epitaph, death=death, epitaph=words)
    assert [message.count("\\<@123\\>") for message in shown(channel)] == [1, 1, 1]
    assert [request.payload["allowed_mentions"] for request in channel.requests] == [{"parse": []}] * 4
    assert "@everyone" not in "".join(channel.texts)


@pytest.mark.parametrize(
    ("typed", "sent"),
    [
        ("**a** _b_ ~~c~~ ||d|| `e`", r"\*\*a\*\* \_b\_ \~\~c\~\~ \|\|d\|\| \`e\`"),
        ("# Big\n> quote", r"\# Big \> quote"),
        ("-# small", r"\-# small"),
        ("1. first", r"1\. first"),
        ("[gift](https://a.test/x_y)", r"\[gift\](<https://a.test/x_y>)"),
        ("<t:0:R> :skull: at 12:30", r"\<t\:0:R\> \:skull: at 12:30"),
        ("end\\", "end\\\\"),
    ],
)
def test_a_name_or_a_description_stays_text(typed, sent):
    assert text.plain(typed) == sent


@pytest.mark.parametrize(
    ("typed", "sent"),
    [
        ("**Bold**, *slanted*\n\n- one\n- two", "**Bold**, *slanted*\n\n- one\n- two"),
        ("2*3 Griffes, then 4*5", r"2\*3 Griffes, then 4\*5"),
        ("||spoiler||\n-# small", "\\|\\|spoiler\\|\\|\n\\-# small"),
        ("[gift](https://a.test/)", "gift (<https://a.test/>)"),
    ],
)
def test_a_note_keeps_only_the_formatting_that_our_pages_show(typed, sent):
    assert text.from_markdown(typed) == sent


@pytest.mark.parametrize("long", ["a" * 4500, "💀" * 2001, "a" + "\\*" * 2200, "word " * 900], ids=len)
def test_no_part_is_too_long_and_nothing_is_lost(long):
    parts = text.split(long)
    assert max(len(part.encode("utf-16-le")) for part in parts) <= 2 * 2000
    assert "".join(parts).replace(" ", "") == long.replace(" ", "")
    assert not any(part.endswith("\\") for part in parts)


def test_a_text_that_would_flood_the_channel_is_shortened():
    parts = text.split("word " * 4000)
    assert len(parts) == text.MAX_PARTS
    assert "the rest is in the app" in parts[-1]
