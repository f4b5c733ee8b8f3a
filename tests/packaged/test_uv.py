"""The line that the quick start gives for macOS and Linux, typed by somebody who has no Python.

Two downloads have stand-ins, since no package registry serves them: uv's installer, and the Python that uv fetches.
"""

import os
import platform
import re
import shutil
import signal
import subprocess

import pytest
from uv import find_uv_bin

from tests.hosting.visitor import Visitor
from tests.packaged.wine import wait_for
from tests.servers import ROOT

LINE = re.search(r"^curl .*", (ROOT / "docs/demarrer.md").read_text("utf-8"), re.MULTILINE)[0]


def script(path, text):
    path.write_text(f"#!/bin/sh\n{text}\n")
    path.chmod(0o755)
    return str(path)


@pytest.fixture(scope="module")
def home(tmp_path_factory):
    home = tmp_path_factory.mktemp("uv") / "Éloïse Dupont"
    (home / "bin").mkdir(parents=True)
    for tool in ("sh", "git", "mkdir", "ln", "basename", "dirname", "realpath", "sed", "uname"):
        (home / "bin" / tool).symlink_to(shutil.which(tool))
    script(home / "bin/curl", f"echo 'mkdir -p ~/.local/bin && ln -sf \"{find_uv_bin()}\" ~/.local/bin/uv'")
    python = home.parent / f"pythons/cpython-3.13.0-linux-{platform.machine()}-gnu"
    fetch = ["micromamba", "create", "--yes", "--quiet", "--no-pyc", "--override-channels", "--channel", "conda-forge"]
    subprocess.run([*fetch, "--prefix", python, "python=3.13"], check=True)
    return home


@pytest.fixture
def type_in(home, tmp_path):
    """Types a line in a terminal, waits for the browser, and returns the page. Then presses Ctrl+C."""
    opened, log = tmp_path / "opened", tmp_path / "log"
    inherited = {name: value for name, value in os.environ.items() if not re.match("PYTHON|XDG|TRASH|DATABASE", name)}
    environment = inherited | {
        "HOME": str(home),
        "PATH": str(home / "bin"),
        "BROWSER": script(tmp_path / "browser", f'echo "$1" > "{opened}"'),
        "UV_PYTHON_INSTALL_DIR": str(home.parent / "pythons"),
        "UV_PYTHON_DOWNLOADS": "never",
        "UV_CONSTRAINT": str(ROOT / "constraints.txt"),  # So that a new release of a library cannot fail this.
    }

    def type_in(line, folder):
        opened.write_text("")
        with (
            log.open("w") as output,
            subprocess.Popen(
                line, shell=True, cwd=folder, env=environment, stdout=output, stderr=output, start_new_session=True
            ) as terminal,
        ):
            wait_for(lambda: opened.read_text() or terminal.poll() is not None, log.read_text)
            assert terminal.poll() is None, log.read_text()
            try:
                return Visitor(opened.read_text().strip().rstrip("/")).ask("/")[1]
            finally:
                os.killpg(terminal.pid, signal.SIGTERM)

    return type_in


def test_from_a_git_address(type_in, home):
    assert "Créer le compte" in type_in(LINE.replace(" . ", f" git+{ROOT.as_uri()} "), home)


def test_from_a_downloaded_folder_that_is_then_thrown_away(type_in, home):
    subprocess.run(["git", "archive", "--output", home / "source.zip", "HEAD"], cwd=ROOT, check=True)
    folder = home / "Téléchargements/trash-jdr main"
    shutil.unpack_archive(home / "source.zip", folder)
    assert "Créer le compte" in type_in(LINE, folder)
    shutil.rmtree(folder)
    assert "Créer le compte" in type_in(LINE.rpartition("&&")[2], home)
