"""Assembles the zip for Windows. `scripts/package` runs it, on the version of Python that the zip holds."""

import importlib.metadata
import py_compile
import re
import shutil
import subprocess
import sys
import tomllib
import zipfile
from collections.abc import Iterable
from pathlib import Path

from markdown_it import MarkdownIt

from deploy.windows import dlls, licences
from deploy.windows.launch import LONGEST_PATH

HERE = Path(__file__).resolve().parent
ROOT = HERE.parents[1]
VERSION = tomllib.loads((ROOT / "pyproject.toml").read_text("utf-8"))["project"]["version"]
ZIP = ROOT / f"dist/trash-jdr-{VERSION}-windows.zip"
# With its version, so that a release extracted over another does not find that one's modules.
PROGRAM = f"programme-{VERSION}"
PYTHON = f"python{sys.version_info.major}{sys.version_info.minor}"
MAX_BYTES = 80_000_000

# WeasyPrint needs Pango: the browser prints instead. The others are parts of uvicorn that the server does not use.
LEFT_OUT = ["weasyprint", "watchfiles", "websockets"]
UNUSED_PYTHON = ["ensurepip", "idlelib", "pydoc_data", "site-packages", "test", "tkinter", "turtledemo", "venv"]
UNUSED_EXTENSIONS = ["_test*", "*_test.pyd", "_tkinter.pyd", "xx*", "*.ico"]
# django-template-partials imports the admin, which the app does not serve.
USED_CONTRIB = {"admin", "auth", "contenttypes", "messages", "sessions", "sites", "staticfiles"}


def main(work: Path) -> None:
    conda, top = work / "windows", work / "zip"
    program = top / PROGRAM
    library = program / "lib"
    install_project(library, work)
    check_pinned(library)
    add_python(conda, program)
    copied = dlls.complete(program, [conda, conda / "Library/bin"])
    licences.gather(top / "licences", library, conda, {"python.exe", *copied})
    prune(library)
    shutil.copy(HERE / "launch.py", library)
    compile_modules(library)
    add_text("launcher.cmd", top / "Lancer T.R.A.S.H.cmd", "ascii")
    add_text("trash-jdr.cmd", program / "trash-jdr.cmd", "ascii")
    add_text("LISEZ-MOI.txt", top / "LISEZ-MOI.txt", "utf-8-sig")
    add_guide(top / "Guide.html")
    pack(top, work / ZIP.name)
    ZIP.parent.mkdir(exist_ok=True)
    shutil.move(work / ZIP.name, ZIP)
    print(f"{ZIP.relative_to(ROOT)} ({ZIP.stat().st_size / 1e6:.0f} MB)")


def install_project(library: Path, work: Path) -> None:
    def uv(*arguments: str | Path) -> None:
        subprocess.run([sys.executable, "-m", "uv", *arguments, "--quiet", "--python", sys.executable], check=True)

    pins, left_out = ROOT / "constraints.txt", work / "left-out.txt"
    left_out.write_text("\n".join(LEFT_OUT), "utf-8")
    uv("build", ROOT, "--wheel", "--out-dir", work, "--build-constraints", pins)
    for_windows = ["--python-platform", "x86_64-pc-windows-msvc", "--only-binary", ":all:", "--link-mode", "copy"]
    uv("pip", "install", *work.glob("*.whl"), *for_windows, "--target", library, "-c", pins, "--excludes", left_out)


def check_pinned(library: Path) -> None:
    """constraints.txt is made on Linux, so it can miss what only Windows needs."""

    def plain(name: str) -> str:
        return re.sub(r"[-_.]+", "-", name.lower())

    pinned = {plain(line.partition("==")[0]) for line in (ROOT / "constraints.txt").read_text("utf-8").splitlines()}
    installed = {plain(one.name) for one in importlib.metadata.distributions(path=[str(library)])}
    if loose := installed - pinned - {"trash-jdr"}:
        sys.exit(f"Not in constraints.txt: {', '.join(sorted(loose))}. Add it to the dev extra, and refresh that file.")


def add_python(conda: Path, program: Path) -> None:
    shutil.copytree(conda / "DLLs", program, ignore=shutil.ignore_patterns(*UNUSED_EXTENSIONS), dirs_exist_ok=True)
    for name in ("python.exe", "python3.dll"):
        shutil.copy(conda / name, program)
    standard = conda / "Lib"
    remove(standard / name for name in UNUSED_PYTHON)
    # Windows has no time zones that Python can read. These 600 small files can stay zipped.
    shutil.move(program / "lib/tzdata", standard)
    compile_modules(standard)
    shutil.make_archive(str(program / PYTHON), "zip", standard)
    # With this file, Python and the workers that it starts ignore PYTHONHOME, PYTHONPATH and the registry.
    (program / f"{PYTHON}._pth").write_text(f"{PYTHON}.zip\n.\nlib\n", "ascii")


def prune(library: Path) -> None:
    """Windows takes its time over each file that it extracts."""
    languages = {"en", *(path.name.partition("_")[0] for path in library.glob("trash_site/locale/*"))}
    remove(path for path in library.glob("django/contrib/*/") if path.name not in USED_CONTRIB)
    remove(path for path in library.glob("django/**/locale/*/") if path.name.partition("_")[0] not in languages)
    for pattern in ("bin", ".lock", "**/*.po", "**/*.pyi", "**/py.typed", "**/*.py-tpl"):
        remove(library.glob(pattern))
    remove(library / "django/contrib/admin" / name for name in ("locale", "static", "templates"))
    remove([library / "ninja/static"])  # Swagger UI and Redoc, which the API's manual does not use.
    # The rest of these records tells where each package was installed from.
    for record in library.glob("*.dist-info"):
        one = importlib.metadata.Distribution.at(record)
        summary = f"Metadata-Version: 2.1\nName: {one.name}\nVersion: {one.version}\n"
        remove(record.iterdir())
        (record / "METADATA").write_text(summary, "utf-8")


def compile_modules(folder: Path) -> None:
    """In place of their sources: the first start compiles nothing, and the folder may be read-only."""
    remove(folder.glob("**/__pycache__"))
    for source in list(folder.glob("**/*.py")):
        name, undated = source.relative_to(folder).as_posix(), py_compile.PycInvalidationMode.UNCHECKED_HASH
        py_compile.compile(str(source), f"{source}c", name, doraise=True, invalidation_mode=undated)
        source.unlink()


def add_text(name: str, target: Path, encoding: str) -> None:
    text = (HERE / name).read_text("utf-8").replace("{program}", PROGRAM)
    target.write_text(text, encoding, newline="\r\n")


def add_guide(target: Path) -> None:
    """The quick start, for somebody who was handed only the zip."""
    text = (ROOT / "docs/demarrer.md").read_text("utf-8").replace("../trash_site/", f"{PROGRAM}/lib/trash_site/")
    guide = MarkdownIt().enable("table").render(text)
    target.write_text((HERE / "guide.html").read_text("utf-8").replace("{guide}", guide), "utf-8")


def pack(top: Path, target: Path) -> None:
    names = [path.relative_to(top).as_posix() for path in top.glob("**/*") if path.is_file()]
    if unfit := [name for name in names if len(name) > LONGEST_PATH or not name.isascii()]:
        sys.exit(f"A path in the zip is ASCII, and has at most {LONGEST_PATH} characters: {unfit[0]}")
    with zipfile.ZipFile(target, "w", zipfile.ZIP_DEFLATED) as archive:
        # python.exe comes last, so that the launcher does not start what is still being extracted.
        for name in sorted(names, key=lambda name: (name.endswith("/python.exe"), name)):
            archive.write(top / name, name)
    if (size := target.stat().st_size) > MAX_BYTES:
        sys.exit(f"The zip would weigh {size / 1e6:.1f} MB, and the limit is {MAX_BYTES / 1e6:.0f} MB.")


def remove(paths: Iterable[Path]) -> None:
    for path in list(paths):
        if path.is_dir():
            shutil.rmtree(path)
        else:
            path.unlink(missing_ok=True)


if __name__ == "__main__":
    main(Path(sys.argv[1]))
