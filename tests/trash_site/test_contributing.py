import re
import shutil
import subprocess
import sys

import pytest

from tests.servers import ROOT


@pytest.mark.slow
def test_the_worked_example_is_all_that_a_new_move_needs(tmp_path):
    copy = tmp_path / "project"
    shutil.copytree(ROOT, copy, ignore=shutil.ignore_patterns(".*", "__pycache__"))
    blocks = re.findall(
        r"```\w+\n\{?# (\S+).*?\n(.*?)```", (ROOT / "docs/contributing.md").read_text("utf-8"), re.DOTALL
    )
    assert len(blocks) == 3
    for path, code in blocks:
        with (copy / path).open("a", encoding="utf-8") as file:
            file.write(code)
    chosen = "test_bribes or stated_expectation or (lets_through and player) or (no_sequence_of_moves and 0)"
    folders = ["tests/sessions", "tests/trash_site/test_access.py"]
    result = subprocess.run(
        [sys.executable, "-m", "pytest", "-k", chosen, *folders], cwd=copy, capture_output=True, text=True
    )
    assert result.returncode == 0, result.stdout
    assert "test_bribes.py ." in result.stdout
