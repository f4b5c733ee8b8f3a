"""What is in the zip that `scripts/package` has built, and what makes that script refuse."""

import io
import json
import re
import subprocess
import zipfile
from pathlib import Path
from urllib.parse import urlsplit

import pytest

from deploy.windows import build, dlls
from tests.packaged.wine import LAUNCHER, PROGRAM, ZIP
from tests.servers import ROOT


def members(file):
    with zipfile.ZipFile(file) as archive:
        return {name: archive.read(name) for name in archive.namelist()}


@pytest.fixture(scope="module")
def files():
    return members(ZIP)


def test_whoever_opens_it_sees_the_launcher_and_little_else(files):
    assert {name.split("/")[0] for name in files} == {LAUNCHER, "LISEZ-MOI.txt", "Guide.html", "licences", PROGRAM}


def test_the_guides_picture_is_in_it(files):
    (picture,) = re.findall(r'<img src="(.+?)"', files["Guide.html"].decode())
    assert picture in files


def test_the_launcher_has_the_line_ends_that_cmd_needs_to_find_a_label(files):
    assert not re.search(rb"(?<!\r)\n", files[LAUNCHER])


def test_each_library_has_its_licence(files):
    records = [content for name, content in files.items() if name.endswith(".dist-info/METADATA")]
    libraries = {re.search(r"Name: (.+)", record.decode())[1] for record in records} - {"trash-jdr"}
    others = {"python", "openssl", "vc14_runtime", "libffi", "grenze", "idiomorph"}
    assert {name for name in libraries | others if len(files.get(f"licences/{name}.txt", "")) < 300} == set()


def test_it_says_nothing_of_where_it_was_built(files):
    about = json.loads(subprocess.run(["micromamba", "info", "--json"], capture_output=True, check=True).stdout)
    hosts = {urlsplit(channel).hostname for channel in about["channels"]} - {None}
    traces = [f"{ROOT}/", about["base environment"], "/tmp/tmp.", *hosts]  # The third is how mktemp names a folder.
    everything = files | members(io.BytesIO(files[f"{PROGRAM}/python313.zip"]))
    assert [(name, one) for name, content in everything.items() for one in traces if one.encode() in content] == []


def test_it_brings_the_runtime_that_a_new_windows_lacks_and_nothing_for_wine(files):
    names = {Path(name).name for name in files}
    assert "vcruntime140.dll" in names
    assert "bcryptprimitives.dll" not in names


def test_a_dll_that_is_nowhere_stops_the_build(files, tmp_path):
    (tmp_path / "python313.dll").write_bytes(files[f"{PROGRAM}/python313.dll"])
    with pytest.raises(SystemExit, match=r"python313\.dll needs (vcruntime140|zlib)\.dll"):
        dlls.complete(tmp_path, [])


def test_a_zip_over_the_limit_stops_the_build(tmp_path, monkeypatch):
    monkeypatch.setattr(build, "MAX_BYTES", 10)
    with pytest.raises(SystemExit, match="would weigh"):
        build.pack(tmp_path, tmp_path / "empty.zip")


def test_a_library_that_is_not_pinned_stops_the_build(tmp_path):
    (tmp_path / "loose-1.dist-info").mkdir()
    (tmp_path / "loose-1.dist-info/METADATA").write_text("Name: Loose_One\nVersion: 1\n")
    with pytest.raises(SystemExit, match="loose-one"):
        build.check_pinned(tmp_path)
