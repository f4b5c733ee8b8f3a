import io
import json
from dataclasses import replace

import pdfplumber
import pytest
from django.core.files.uploadedfile import SimpleUploadedFile
from django.urls import reverse

from core.pdf import Paper, Printed, guest_printer
from tests.tetro.support import SAMPLE, Device, plain_deck
from tetro import deck_file, printing
from tetro.cards import Bonus, Effect, Human, Place
from tetro.house_deck import DECK


def changed(path, value):
    data = part = json.loads(SAMPLE.read_bytes())
    for key in path[:-1]:
        part = part[key]
    part[path[-1]] = value
    return json.dumps(data).encode()


def upload(client, content):
    return client.post(reverse("tetro:load_deck"), {"file": SimpleUploadedFile("deck.json", content)})


def form_fields(deck):
    data = deck_file.to_data(deck)
    cards = {"home": data["home"]}
    for prefix, key in {"place": "places", "human": "humans", "bonus": "bonuses"}.items():
        cards |= {f"{prefix}{at}": card for at, card in enumerate(data[key])}
    return {"name": deck.name} | {f"{at}-{key}": value for at, card in cards.items() for key, value in card.items()}


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "cp1252"])
def test_a_version_1_file_opens(encoding):
    deck = deck_file.read(SAMPLE.read_text("utf-8").encode(encoding))
    assert deck.humans[0] == Human("Sœur Cunégonde", (4, 5, 6))
    assert deck.places[-1] == Place("Home-Sweet-Home", 3)
    assert deck.bonuses[0] == Bonus("Gourdin", Effect.ADD, amount=1)


def test_a_written_deck_reads_back():
    assert deck_file.read(deck_file.write(DECK)) == DECK


@pytest.mark.parametrize(
    ("content", "fault"),
    [
        (SAMPLE.read_bytes()[:110], "cut short or is not JSON: it breaks at line 6"),
        (b"\x89PNG\r\n\x1a\n\0", "not a text file"),
        (b'{"format": "other"}', "not a Têtrô deck"),
        (b"[" * 50_000, "not a Têtrô deck"),
        (b"9" * 50_000, "not a Têtrô deck"),
        (b" " * (deck_file.MAX_BYTES + 1), "too large"),
        (b"", "empty"),
        (changed(["version"], 2), "in version 2 of its format"),
        (changed(["version"], "one"), "version: “one” is not allowed"),
        (changed(["humans", 2, "faces"], []), "Human 3 — With no face"),
        (changed(["humans", 2, "faces"], [7]), "Human 3 — A die's faces go from 1 to 6."),
        (changed(["humans", 0, "name"], "a\a"), "Human 1 — This holds a character"),
        (changed(["humans", 0, "name"], "a" * 41), "Human 1 — Name — 1 character too many: 41, for a limit of 40."),
        (changed(["humans", 0, "\ud800"], 1), "a character that is not text"),
        (changed(["name"], " "), "Deck — Its name needs"),
        (changed(["humans"], []), "It needs 12 humans, not 0."),
        (changed(["places"], []), "It needs 9 places besides Home-Sweet-Home, not 0."),
        (changed(["bonuses"], []), "It needs 4 bonuses, not 0."),
        (changed(["home", "humans"], 13), "Home-Sweet-Home — A place has 0 to 12 humans."),
        (changed(["places", 1, "humans"], -1), "Place 2 — A place has 0 to 12 humans."),
        (changed(["places", 0, "humans"], True), "places > 1 > humans: “true” is not allowed"),
        (changed(["bonuses", 0, "amount"], 6), "Bonus 1 — Its effect needs an amount to add, from 1 to 5."),
        (changed(["bonuses", 1, "faces"], []), "Bonus 2 — Its effect needs at least one extra face."),
        (changed(["bonuses", 2, "amount"], 1), "Bonus 3 — It has faces or an amount that its effect does not use."),
        (changed(["bonuses", 3, "text"], ""), "Bonus 4 — Its effect needs a text."),
        (changed(["bonuses", 3, "text"], "a" * 161), "Bonus 4 — Text on the card — 1 character too many"),
        (changed(["bonuses", 0, "effect"], "win"), "bonuses > 1 > effect: “win” is not one of 'more_faces', 'add'"),
        (changed(["colour"], "red"), "colour: the app does not know this field."),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_a_bad_file_is_refused_with_what_and_where(content, fault, client, db):
    response = upload(client, content)
    assert response.status_code == 422
    assert fault in " ".join(response.context["faults"])
    assert "tetro_deck" not in client.session


def test_a_game_keeps_the_deck_it_began_with(db):
    device = Device()
    upload(device.client, SAMPLE.read_bytes())
    device.start(own_deck="on")
    upload(device.client, deck_file.write(plain_deck()))
    assert device.game.deck == deck_file.read(SAMPLE.read_bytes())
    assert "Gourdin" in device.get().text
    assert "our own invention" not in device.get().text


def test_the_form_saves_a_file(client, db):
    deck = deck_file.read(SAMPLE.read_bytes())
    assert deck_file.read(client.post(reverse("tetro:deck"), form_fields(deck) | {"download": ""}).content) == deck
    assert "Cunégonde" in client.get(reverse("tetro:deck")).text


def test_the_form_drops_the_fields_that_it_hides(client, db):
    fields = form_fields(DECK) | {"bonus2-amount": "junk", "bonus2-faces": [1], "download": ""}
    assert deck_file.read(client.post(reverse("tetro:deck"), fields).content) == DECK


def test_the_address_of_a_refused_file_leads_back_to_the_form(client, db):
    assert client.get(reverse("tetro:load_deck")).url == reverse("tetro:deck")


def test_a_refused_form_keeps_what_was_typed_as_text(client, db):
    response = client.post(reverse("tetro:deck"), form_fields(DECK) | {"human1-faces": [], "name": "<b>Mine"})
    assert "Human 2 — With no face" in response.text
    assert 'value="&lt;b&gt;Mine"' in response.text
    assert 'name="human0-faces" value="2" checked' in " ".join(response.text.split())


@pytest.mark.parametrize("junk", ["\0", "9" * 5000, ""], ids=["nul", "huge", "empty"])
def test_junk_in_the_form_is_refused(client, db, junk):
    assert client.post(reverse("tetro:deck"), dict.fromkeys(form_fields(DECK), junk)).status_code == 422


def test_a_deck_is_printed_once_for_each_paper_and_language(client, db, monkeypatch):
    pages = []
    monkeypatch.setattr(guest_printer, "render", lambda html: Printed(pages.append(html) or html.encode(), {}))
    for query, language in [("", "en"), ("", "en"), ("?paper=letter", "en"), ("", "fr")]:
        last = client.get(f"/tetro/cards.pdf{query}", headers={"Accept-Language": language})
    assert len(pages) == 3
    assert "Le Percepteur" in last.text
    upload(client, SAMPLE.read_bytes())
    assert "Cunégonde" in client.get("/tetro/cards.pdf?own").text


def test_each_track_is_printed_in_one_row():
    with pdfplumber.open(io.BytesIO(printing.cards(None, Paper.A4).pdf())) as pdf:
        lines = pdf.pages[-1].extract_text().splitlines()
    assert {"1 2 3 4 5 6 7 8 9 10 11 12", "0 1 2 3 4 5 6"} <= set(lines)


def test_the_pdf_has_every_card_both_tracks_and_the_credit(client, db):
    with pdfplumber.open(io.BytesIO(client.get("/tetro/cards.pdf").content)) as pdf:
        text = " ".join(" ".join(page.extract_text(use_text_flow=True).split()) for page in pdf.pages)
    for card in DECK.places + DECK.humans + DECK.bonuses:
        assert card.name in text.replace("- ", "-")
    assert text.count("a game by PGC · House deck") == 26
    for part in ("Trollitude 1 2 3 4 5 6 7 8 9 10 11 12", "Scrountch 0 1 2 3 4 5 6", "Figurine", "Gentille"):
        assert part in text


@pytest.mark.parametrize("paper", Paper)
def test_the_wordiest_deck_prints_within_the_margins(paper):
    name = "Źdźbło d'Œuf-Pourri " * 2
    deck = replace(plain_deck(*[Bonus(name, Effect.MORE_FACES, (1, 2, 3, 4, 5, 6), text="WORDY " * 26)] * 4), name=name)
    with pdfplumber.open(io.BytesIO(printing.cards(deck, paper).pdf())) as pdf:
        assert len(pdf.pages) == 4
        assert "Źdźbło" in pdf.pages[2].extract_text()
        for page in pdf.pages:
            assert max(letter["bottom"] for letter in page.chars) < page.height - 28
