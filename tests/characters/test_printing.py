import io
import itertools

import pdfplumber
import pypdf
import pytest
from django.utils import translation

from campaigns.powers import Effect, Gear, Power, Reach
from campaigns.words import Secondary
from characters import printing
from characters.models import Character
from core import pdf
from tests.marks import slow
from tests.support import give, make, set_house

pytestmark = pytest.mark.any_database

MM = 72 / 25.4
SIZES = {"a4": (595, 842), "letter": (612, 792)}


def pages_of(content):
    return [page.extract_text() for page in pypdf.PdfReader(io.BytesIO(content)).pages]


def check_layout(content, paper):
    """One page of that size, nothing within 10 mm of an edge, no word over another. Returns its letters."""
    with pdfplumber.open(io.BytesIO(content)) as document:
        (page,) = document.pages
        assert (round(page.width), round(page.height)) == SIZES[paper]
        words = page.extract_words(use_text_flow=True)
        for mark in words + page.rects + page.curves + page.lines:
            assert 10 * MM <= mark["x0"] <= mark["x1"] <= page.width - 10 * MM
            assert 10 * MM <= mark["top"] <= mark["bottom"] <= page.height - 10 * MM
        for one, other in itertools.combinations(words, 2):
            across = min(one["x1"], other["x1"]) - max(one["x0"], other["x0"])
            down = min(one["bottom"], other["bottom"]) - max(one["top"], other["top"])
            assert across < 0.5 or down < 1, (one["text"], other["text"])
        return "".join(char["text"] for char in page.chars)


@pytest.mark.parametrize("name", ["Éloïse d'Œuf-Pourri", "Źdźbło", "Zog 💀🧀", "✓ ✗ → ↑ ★"])
def test_every_letter_prints_in_a_bundled_font_and_can_be_extracted(campaign, name):
    content = printing.sheets(campaign, [make(campaign, name, description=name)], "a4").pdf()
    assert "".join(pages_of(content)[0].split()).count(name.replace(" ", "")) == 2
    with pdfplumber.open(io.BytesIO(content)) as document:
        fonts = {char["fontname"].split("+")[1] for char in document.pages[0].chars}
    assert all(font.startswith(("Atkinson", "Grenze", "Pictures", "Signs")) for font in fonts), fonts


@pytest.mark.parametrize("language", ["fr", "en"])
@pytest.mark.parametrize("paper", SIZES)
def test_a_blank_sheet_fits(campaign, paper, language):
    with translation.override(language):
        assert "Intimidation" in check_layout(printing.sheets(campaign, [None], paper).pdf(), paper)


@pytest.mark.parametrize("paper", ["a4", slow("letter")])
@pytest.mark.parametrize("filler", ["W", slow("un mot\n")])
@pytest.mark.parametrize(("items", "share"), [(10, 1), (6, 0.5), (0, 1), (8, 0.05)])
def test_a_full_sheet_fits(campaign, paper, filler, items, share):
    def text(limit):
        return (filler * limit)[: max(1, int(limit * share)) - 1] + "¤"

    campaign.name = text(60)
    set_house(campaign, secondary_names=dict.fromkeys(Secondary.values, text(20)))
    zog = make(campaign, text(50), player=text(30), description=text(500), griffes=999_999)
    zog.quirk = zog.grudge = zog.keepsake = text(100)
    zog.save()
    for _each in range(items):
        give(zog, Gear(text(50), 0, 0, Power("", Effect.REROLL, 99, Reach.OTHER, 10, text(100))))
    if share == 1:
        Character.objects.update(**dict.fromkeys(Secondary.values, 30), awarded_points=250)
        zog = campaign.characters.get()
    with translation.override("fr"):
        letters = check_layout(printing.sheets(campaign, [zog], paper).pdf(), paper)
    assert letters.count("¤") == 7 + 9 + 2 * items  # Each text is there to its last letter.


def test_markup_in_a_name_stays_text(campaign):
    name = '<img src="file:///etc/passwd"><b>'
    assert name.replace(" ", "") in "".join(
        pages_of(printing.sheets(campaign, [make(campaign, name)], "a4").pdf())[0].split()
    )


def test_the_worker_reads_no_file_outside_the_static_folder(tmp_path):
    (tmp_path / "secret.txt").write_text("secret")
    content = pdf.printer.render(f'<link rel="attachment" href="{(tmp_path / "secret.txt").as_uri()}"><p>Hello')
    assert not pypdf.PdfReader(io.BytesIO(content.content)).attachments


def test_the_squad_prints_one_page_each_and_the_reserve_after_it(gm, game, campaign):
    for name, status in [("Spare", "reserve"), ("Ana", "squad"), ("Gone", "dead"), ("Bob", "squad")]:
        make(campaign, name, status=status)
    url = game.url("characters:squad_pdf")
    for query, names in [("", ["Ana", "Bob"]), ("?reserve", ["Ana", "Bob", "Spare"])]:
        pages = pages_of(gm.get(url + query).content)
        assert all(name in page for name, page in zip(names, pages, strict=True))


def test_a_name_cannot_break_the_header(gm, game, campaign):
    response = gm.get(game.url("characters:sheet_pdf", make(campaign, 'É"vil; 💀').pk))
    assert response["Content-Disposition"] == 'inline; filename="evil.pdf"'


def test_printing_nobody_says_so(gm, game):
    assert "no living character" in gm.get(game.url("characters:squad_pdf")).text


def test_a_dead_worker_is_replaced(campaign):
    pdf.printer.warm_up()
    pdf.printer._worker.kill()
    pdf.printer._worker.wait()
    assert printing.sheets(campaign, [None], "a4").pdf().startswith(b"%PDF")
