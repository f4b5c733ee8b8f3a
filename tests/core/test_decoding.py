import codecs

import pytest
from django.core.exceptions import ValidationError
from hypothesis import given
from hypothesis import strategies as st

from core import files

UNICODE = {
    "UTF-8": lambda text: text.encode(),
    "UTF-8 with a BOM": lambda text: text.encode("utf-8-sig"),
    "UTF-16": lambda text: text.encode("utf-16"),
    "UTF-16, big end first": lambda text: codecs.BOM_UTF16_BE + text.encode("utf-16-be"),
    "UTF-32": lambda text: text.encode("utf-32"),
}
FRENCH = ["Cœur", "É", '{"strength": "L’Aîné"}', "« Aïe… » ; 5 €", "™;Gobelin", "coding: cp1252, Zoé"]


@pytest.mark.parametrize("encoding", UNICODE)
@pytest.mark.parametrize("text", [*FRENCH, "Źdźbło;Żółć", "💀", "Zog 🧀🧀🧀", "علي"])
def test_a_short_unicode_file_is_read_as_written(text, encoding):
    assert files.decode(UNICODE[encoding](text)) == text


@pytest.mark.parametrize("text", FRENCH)
def test_a_short_windows_file_is_read_as_written(text):
    assert files.decode(text.encode("cp1252")) == text


@given(text=st.text(st.characters(codec="utf-8", exclude_characters="\0\ufeff")))
def test_any_utf_8_is_read_as_utf_8(text):
    assert files.decode(text.encode()) == text


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "cp1252"])
def test_the_one_accent_at_the_end_of_a_large_file_is_read(encoding):
    text = files.decode(("{" + "QUJD" * 3_000_000 + "Zoé}").encode(encoding))
    assert text.replace("QUJD", "") == "{Zoé}"


@pytest.mark.parametrize("content", [b"\x89PNG\0\0", "Zoé".encode("utf-16")[:-1], "Mère".encode("mac-roman")])
def test_what_cannot_be_read_says_how_to_save_it(content):
    with pytest.raises(ValidationError, match="CSV UTF-8"):
        files.decode(content)
