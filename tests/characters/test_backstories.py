import pytest

from campaigns.powers import Gear
from characters import printing
from characters.models.character import DESCRIPTION_LENGTH
from tests.characters.test_printing import pages_of
from tests.support import give, make

pytestmark = [pytest.mark.any_database, pytest.mark.slow]

PARAGRAPH = (
    "Né sous une souche, il a mangé trois cailloux avant de comprendre que ce n'était pas du pain. " * 5 + "\n\n"
)


def printed(campaign, filler):
    zog = make(campaign, description=(filler * DESCRIPTION_LENGTH)[: DESCRIPTION_LENGTH - 1] + "¤")
    for _each in range(10):
        give(zog, Gear("Louche", 0, 0))
    return pages_of(printing.sheets(campaign, [zog], "letter").pdf())


def test_the_longest_backstory_fits_on_a_sheet_with_ten_items(campaign):
    (page,) = printed(campaign, PARAGRAPH)
    assert "¤" in page


def test_a_description_that_cannot_fit_follows_whole(campaign):
    sheet, *rest = printed(campaign, "WWWWWWWWWWWWWWWWWWW ")
    assert "See the next page." in sheet
    assert "¤" in rest[-1]
