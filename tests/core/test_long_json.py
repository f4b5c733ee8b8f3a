import io
import json
import tracemalloc

import pytest
from django.core.exceptions import ValidationError

from core import long_json, shelf

DOCUMENT = {"name": "Cœur", "none": [], "rows": [{"a": [1, {"b": None}], "c": 1.5}, [], "é", True], "last": {}}


@pytest.fixture
def read(tmp_path):
    with shelf.opened(tmp_path) as on_disk:
        yield lambda content: long_json.read(io.BytesIO(content), on_disk)


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "cp1252"])
@pytest.mark.parametrize("indent", [None, 2])
def test_it_reads_what_json_does_wherever_the_chunks_fall(read, monkeypatch, encoding, indent):
    monkeypatch.setattr(long_json, "CHUNK", 3)
    found = read(json.dumps(DOCUMENT, ensure_ascii=False, indent=indent).encode(encoding))
    assert found | {name: list(found[name]) for name in ("none", "rows")} == DOCUMENT


@pytest.mark.parametrize(
    ("content", "fault"),
    [
        (b'{\r\n"a": [1,\r\n2,,\r\n3]}', "breaks at line 3"),
        (b'{"a": [1', "cut short"),
        (b"{} {}", "not JSON"),
        (b" ", "not JSON"),
        (b'{"a": "\\u0000"}', "character that is not text"),
        (b"PK\x03\x04\x00\x81", "not a text file"),
        (b'{"a": ["' + b"x" * 2000, "one value is over"),
    ],
    ids=range(7),
)
def test_a_refusal_names_its_cause(read, monkeypatch, content, fault):
    monkeypatch.setattr(long_json, "LONGEST", 1000)
    with pytest.raises(ValidationError, match=fault):
        read(content)


def test_a_long_list_is_not_held_in_memory(read):
    content = json.dumps({"rows": ["x" * 10_000] * 1000}).encode()
    tracemalloc.start()
    try:
        rows = read(content)["rows"]
        peak = tracemalloc.get_traced_memory()[1]
    finally:
        tracemalloc.stop()
    assert (len(rows), peak < len(content) / 4) == (1000, True)
