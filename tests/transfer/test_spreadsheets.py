import csv
import io
import json
import zipfile
from pathlib import Path

import openpyxl
import pytest
from django.core.exceptions import ValidationError

from campaigns.access import Role, Viewer
from characters.models import Character
from tests.office.test_commands import fails, run
from tests.support import make, set_house, upload
from transfer import squad_sheet

SAMPLES = Path(__file__).parent / "samples"
CLEAN = (SAMPLES / "squad.csv").read_text(encoding="utf-8")
ROWS = list(csv.reader(io.StringIO(CLEAN)))


def as_csv(rows, delimiter=",", encoding="utf-8"):
    text = io.StringIO()
    csv.writer(text, delimiter=delimiter).writerows(rows)
    return text.getvalue().encode(encoding)


def as_xlsx(rows, corner=None):
    book, output = openpyxl.Workbook(), io.BytesIO()
    book.active.append(["Read me first"])
    sheet = book.create_sheet()
    for row in rows:
        sheet.append([float(cell) if cell.isdigit() else cell for cell in row])
    if corner:
        sheet[corner] = "x"
    book.save(output)
    return output.getvalue()


def as_zip(members):
    output = io.BytesIO()
    with zipfile.ZipFile(output, "w", zipfile.ZIP_DEFLATED) as archive:
        for name, content in members.items():
            archive.writestr(name, content)
    return output.getvalue()


def as_ods(rows):
    def cell(text):
        kind = f'"float" office:value="{text}"' if text.isdigit() else '"string"'
        return f"<table:table-cell office:value-type={kind}><text:p>{text}</text:p></table:table-cell>"

    body = "".join(f"<table:table-row>{''.join(map(cell, row))}</table:table-row>" for row in rows)
    spaces = " ".join(
        f'xmlns:{name}="urn:oasis:names:tc:opendocument:xmlns:{name}:1.0"' for name in ("office", "table", "text")
    )
    table = f'<table:table table:name="A">{body}</table:table>'
    table = f"<office:body><office:spreadsheet>{table}</office:spreadsheet></office:body>"
    content = f"<office:document-content {spaces}>{table}</office:document-content>"
    return as_zip(
        {
            "mimetype": "application/vnd.oasis.opendocument.spreadsheet",
            "META-INF/manifest.xml": "<a/>",
            "content.xml": content,
        }
    )


def check(campaign, content):
    return [
        squad_sheet.as_record(one) | {"player": one.player}
        for one in squad_sheet.import_characters(Viewer(campaign, Role.OWNER), content, check_only=True).characters
    ]


ENGLISH = [
    "name",
    "Family",
    "PLAYER",
    "Strength",
    "Agility",
    "Endurance",
    "Knowledge",
    "Perception",
    "Cunning",
    "Charisma",
    "Patter",
]
VARIANTS = {
    "French Excel": (SAMPLES / "squad-excel.csv").read_bytes(),
    "BOM": as_csv(ROWS, ";", "utf-8-sig"),
    "UTF-16 with tabs": as_csv(ROWS, "\t", "utf-16"),
    "old Mac line ends": CLEAN.replace("\n", "\r").encode(),
    "sep line": b"sep=;\n" + as_csv(ROWS, ";"),
    "English": as_csv([[*ENGLISH, "Intimidation", "Griffes"], *ROWS[1:]]).replace(b"Gobelin", b"goblin"),
    "no accents": CLEAN.replace("Agilité", " agilite ").replace("Fée", "FEE").encode(),
    "reversed, with an extra column": as_csv([["Notes", *reversed(row)] for row in ROWS], "|"),
    "decimals": as_csv([[f"{cell},0" if cell.isdigit() else cell for cell in row] for row in ROWS], ";"),
    "scientific": as_csv([[f"{int(cell):.2E}" if cell.isdigit() else cell for cell in row] for row in ROWS]),
    "XLSX": as_xlsx([["Title"], [], *ROWS]),
    "ODS": as_ods(ROWS),
}


@pytest.mark.parametrize("variant", VARIANTS)
def test_a_file_as_people_save_it_gives_the_clean_files_result(campaign, variant):
    assert check(campaign, VARIANTS[variant]) == check(campaign, CLEAN.encode())


def test_the_command_prints_each_character_and_check_stores_nothing(campaign):
    lines = run("import_characters", campaign.slug, SAMPLES / "squad-excel.csv", "--check").splitlines()
    assert json.loads(lines[1]) == {
        **{"name": "Œil-Crevé", "family": "Fée", "secondaries": [2, 3, 1, 2, 3, 2, 3, 3, 1]},
        **{
            "physique": 2,
            "esprit": 2,
            "social": 2,
            "physical_health": 4,
            "social_health": 2,
            "carry_capacity": 4,
            "griffes": 15,
        },
    }
    assert (Character.objects.count(), campaign.entries.count()) == (0, 0)


def test_every_bad_row_is_named_and_nothing_is_stored(campaign, tmp_path):
    make(campaign, "mâche-boue")
    bad = "Zig,Troll,,3,2,2,2,2,2,3,2,2,0\nZag,Gnome,,3,2.5,2,2,2,2,3,2,2,1.000\n"
    bad += "\nZug,Gnome,,9,2,2,2,2,2,3,2,2,0\nZIG,Gnome,,3,2,2,2,2,2,3,2,2\n"
    (tmp_path / "bad.csv").write_text(CLEAN + bad, encoding="utf-8")
    assert fails("import_characters", campaign.slug, tmp_path / "bad.csv").splitlines() == [
        "Row 2, column Name (Mâche-Boue): A living character is already called Mâche-Boue.",
        "Row 5, column Family (Troll): Choose one of the six families: Imp, Fairy, Gnome, Goblin, Sprite or Yokai.",
        "Row 6, column Griffes (1.000): Enter a whole number.",
        "Row 6, column Agility (2.5): Enter a whole number.",
        "Row 8, column Strength … Intimidation: 6 points too many: the scores add up to 26 instead of 20.",
        "Row 9, column Name (ZIG): A living character is already called ZIG.",
    ]
    assert Character.objects.count() == 1


REFUSED = {
    "No row of headers": b"hello,world\n1,2\n",
    "“Cunning” is missing": CLEAN.replace("Ruse", "Astuce").encode(),
    "“Strength” is there twice": CLEAN.replace("Joueur", "Force").encode(),
    "and has 201": as_csv([ROWS[0], *[ROWS[1]] * 201]),
    "not a text file": b"\x89PNG\0\0",
    "damaged": as_xlsx(ROWS)[:900],
    "too large to read": as_xlsx(ROWS, corner="XFD1048576"),
    "unpacks to more": as_zip({"xl/workbook.xml": " " * 30_000_000}),
}


@pytest.mark.parametrize("fault", REFUSED)
def test_a_file_that_cannot_be_read_says_why(campaign, fault):
    with pytest.raises(ValidationError, match=fault):
        check(campaign, REFUSED[fault])


def test_the_page_previews_then_imports_into_the_reserve_during_a_mission(gm, afield):
    preview = gm.post(afield.url("import_characters"), upload(VARIANTS["XLSX"]))
    assert ("Œil-Crevé" in preview.text, Character.objects.count()) == (True, 4)
    for _twice in range(2):
        assert (
            gm.post(
                afield.url("import_characters"), {"previewed": preview.context["previewed"], "key": "a"}
            ).status_code
            == 302
        )
    assert Character.objects.filter(status="reserve").count() == 3


def test_the_export_imports_again_with_the_campaigns_names_and_formulas_as_text(gm, game, campaign):
    set_house(campaign, secondary_names={"strength": "Ruse", "cunning": "Fourberie"})
    expected = squad_sheet.as_record(make(campaign, "=1+1", description="Two\nlines", griffes=1200))
    exported = gm.get(game.url("export_characters")).content
    assert b'"\'=1+1"' in exported
    Character.objects.update(status="dead")
    (again,) = squad_sheet.import_characters(Viewer(campaign, Role.OWNER), exported, check_only=False).characters
    assert (squad_sheet.as_record(again), again.description) == (expected, "Two\nlines")


HEADERS = "Nom;Famille;Force;Agilité;Endurance;Savoir;Perception;Ruse;Charisme;Baratin;Intimidation"
SCORES = "3;3;2;2;2;2;2;2;2"
ZOG = f"Zog;Gnome;{SCORES}"


def preview(campaign, *lines, encoding="utf-8"):
    return squad_sheet.import_characters(
        Viewer(campaign, Role.OWNER), "\n".join(lines).encode(encoding), check_only=True
    )


@pytest.mark.parametrize(
    ("typed", "family"),
    [
        ("Gobeline", "goblin"),
        ("LUTINES", "sprite"),
        ("Diablotine", "imp"),
        ("Gobelin(e)", "goblin"),
        ("Lutin·e", "sprite"),
        ("Gnomide", "gnome"),
        ("Fairies", "fairy"),
    ],
)
def test_a_family_is_known_in_the_feminine_and_the_plural(campaign, typed, family):
    assert preview(campaign, HEADERS, f"Mira;{typed};{SCORES}").characters[0].family == family


@pytest.mark.parametrize(
    ("row", "named"),
    [
        ("Total;;6;6;4;4;4;4;4;4;4", "Total"),
        (";Moyenne du groupe :;3;3;2;2;2;2;2;2;2", "Moyenne du groupe :"),
        (";;6;6;4;4;4;4;4;4;4", "6"),
        ("Mis à jour le 3 mars", "Mis à jour le 3 mars"),
        ("Points à répartir;;20", "Points à répartir"),
    ],
)
def test_a_total_or_a_remark_is_left_out_and_named(campaign, row, named):
    found = preview(campaign, HEADERS, ZOG, row)
    assert [one.name for one in found.characters] == ["Zog"]
    assert found.left_out == [f"Row 3 ({named}) is left out: it is not a character."]


def test_a_row_left_out_is_named_by_a_column_left_out(campaign):
    assert "Row 3 (Total)" in preview(campaign, f"N°;{HEADERS}", f"1;{ZOG}", f"Total;;;{SCORES}").left_out[-1]


def test_a_character_may_be_called_total(campaign):
    assert preview(campaign, HEADERS, ZOG, f"Total;Lutin;{SCORES}").characters[1].name == "Total"


@pytest.mark.parametrize(("row", "column"), [(f"Zig;;{SCORES}", "Family"), ("Zig;Lutin", "Strength")])
def test_an_unfinished_character_is_refused_rather_than_left_out(campaign, row, column):
    with pytest.raises(ValidationError, match=f"Row 3, column {column}"):
        preview(campaign, HEADERS, ZOG, row)


def test_a_file_of_names_alone_says_what_they_lack(campaign):
    with pytest.raises(ValidationError, match="Row 2, column Family"):
        preview(campaign, HEADERS, "Zog", "Zig")


def test_beside_a_character_column_the_name_column_is_left_out(campaign):
    found = preview(campaign, HEADERS.replace("Nom", "Nom;Personnage"), f"Anne;{ZOG}")
    assert found.characters[0].name == "Zog"
    assert found.left_out == ["The column “Nom” is left out."]


def test_two_headers_for_one_column_are_both_named(campaign):
    with pytest.raises(ValidationError, match=r"“Family” is there twice \(Famille, Race\)"):
        preview(campaign, f"{HEADERS};Race", f"{ZOG};Lutin")


@pytest.mark.parametrize("headers", [HEADERS, HEADERS.upper(), HEADERS.replace("é", "e")])
@pytest.mark.parametrize(
    "garble",
    [
        lambda text: text.encode("mac-roman"),
        lambda text: text.encode("cp850"),
        lambda text: text.encode().decode("cp1252").encode(),
        lambda text: text.encode("cp1252").decode(errors="replace").encode(),
    ],
    ids=["Mac", "MS-DOS", "encoded twice", "accents lost"],
)
def test_garbled_accents_say_to_save_as_utf_8(campaign, headers, garble):
    with pytest.raises(ValidationError, match="CSV UTF-8"):
        check(campaign, garble(f"{headers}\rÉpine;Fée;{SCORES}"))


def test_the_preview_and_the_command_name_what_is_left_out(gm, game, tmp_path, capsys):
    (tmp_path / "squad.csv").write_bytes(content := f"{HEADERS}\n{ZOG}\nTotal;;{SCORES}".encode())
    assert "Row 3 (Total) is left out" in gm.post(game.url("import_characters"), upload(content)).text
    run("import_characters", game.campaign.slug, tmp_path / "squad.csv")
    assert "Row 3 (Total) is left out" in capsys.readouterr().err
