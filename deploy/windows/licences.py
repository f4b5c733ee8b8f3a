"""The zip's `licences` folder: each part's own texts, and a list of the parts."""

import importlib.metadata
import json
import re
import shutil
import sys
from collections.abc import Iterator
from pathlib import Path
from typing import NamedTuple

HERE = Path(__file__).resolve().parent
_IS_LICENCE = re.compile(r"licen[cs]e|copying|notice|authors", re.IGNORECASE)
# SQLite is in the public domain, and the app's own terms are for whoever publishes it to state.
_NEED_NO_TEXT = {"libsqlite", "trash-jdr"}


class Part(NamedTuple):
    name: str
    version: str
    texts: list[Path]


def gather(folder: Path, library: Path, conda: Path, binaries: set[str]) -> None:
    """`binaries` are the files that were taken from the conda environment."""
    parts = [*_conda_packages(conda, binaries), *_wheels(library), *_static_files(library)]
    shutil.copytree(HERE / "licence-texts", folder)
    for part in parts:
        if not part.texts and part.name not in _NEED_NO_TEXT:
            sys.exit(f"No licence was found for {part.name}.")
        if part.texts:
            texts = (f"===== {path.name} =====\n\n{_read(path)}" for path in sorted(part.texts))
            (folder / f"{part.name}.txt").write_text("\n\n".join(texts), "utf-8-sig", newline="\r\n")
    index = folder / "_LISEZ-MOI.txt"
    lines = sorted((f"{part.name} {part.version}".strip() for part in parts), key=str.lower)
    index.write_text("\n".join([index.read_text("utf-8"), *lines, ""]), "utf-8-sig", newline="\r\n")


def _read(path: Path) -> str:
    try:
        return path.read_text("utf-8-sig")
    except UnicodeDecodeError:  # Microsoft's
        return path.read_text("cp1252")


def _conda_packages(conda: Path, binaries: set[str]) -> Iterator[Part]:
    for path in conda.glob("conda-meta/*.json"):
        record = json.loads(path.read_text("utf-8"))
        if binaries & {Path(name).name for name in record["files"]}:
            found = Path(record["extracted_package_dir"]).glob("info/licenses/**/*")
            texts = [path for path in found if path.is_file() and path.suffix.lower() not in (".rtf", ".docx")]
            yield Part(record["name"], record["version"], texts)


def _wheels(library: Path) -> Iterator[Part]:
    for one in importlib.metadata.distributions(path=[str(library)]):
        records = (path for path in one.files or () if path.parts[0].endswith(".dist-info"))
        yield Part(one.name, one.version, [library / path for path in records if _IS_LICENCE.search(str(path))])


def _static_files(library: Path) -> Iterator[Part]:
    """Fonts and scripts."""
    for path in library.glob("trash_site/static/**/LICENSE"):
        yield Part(path.parent.name, "", [path])
