"""Files that people hand to the app: their size, their encoding, and the envelope of our JSON formats."""

import asyncio
import contextlib
import json
import math
import os
import re
import shutil
import tempfile
import weakref
from collections.abc import AsyncIterator, Callable, Iterator
from functools import partial
from pathlib import Path
from typing import IO, Any, TypeVar

import charset_normalizer
import filelock
import pydantic
from django.conf import settings
from django.core.exceptions import ValidationError
from django.core.files.uploadedfile import UploadedFile
from django.http import HttpRequest, HttpResponse, StreamingHttpResponse
from django.template.defaultfilters import filesizeformat
from django.utils.http import content_disposition_header
from django.utils.translation import gettext as _

MEGABYTE = 1024 * 1024
# Of a campaign file or a mission file, which are read a picture at a time.
MAX_WITH_PICTURES = 1024 * MEGABYTE
MAX_FAULTS = 20
_SCRATCH, _IN_USE, _DRAFT_IN = "scratch-", "in-use.lock", "draft-in"

Document = TypeVar("Document", bound=pydantic.BaseModel)
Writer = Callable[[IO[bytes]], object]


def check_size(size: int, limit: int) -> None:
    if size > limit:
        raise ValidationError(_("The file is too large: the limit is %s.") % filesizeformat(limit))
    if not size:
        raise ValidationError(_("The file is empty."))


def uploaded(request: HttpRequest, limit: int) -> bytes:
    return bytes(upload(request, limit).read())


def upload(request: HttpRequest, limit: int) -> UploadedFile:
    """Unread. Django keeps a large one on disk."""
    file = request.FILES.get("file")
    if file is None:
        raise ValidationError(_("Choose a file."))
    check_size(file.size or 0, limit)
    return file


def size_of(file: IO[bytes]) -> int:
    return file.seek(0, os.SEEK_END)


def chunks(file: IO[bytes]) -> Iterator[bytes]:
    file.seek(0)
    return iter(lambda: file.read(MEGABYTE), b"")


@contextlib.contextmanager
def about(name: str) -> Iterator[None]:
    """Says which file, or which part of one, a refusal is about."""
    try:
        yield
    except ValidationError as error:
        raise ValidationError([f"{name} — {fault}" for fault in error.messages]) from error


@contextlib.contextmanager
def _naming(path: Path, wording: str) -> Iterator[None]:
    try:
        yield
    except OSError as error:
        raise ValidationError(wording % {"path": path, "reason": error.strerror}) from error


def reading(path: Path) -> contextlib.AbstractContextManager[None]:
    return _naming(path, _("%(path)s cannot be read: %(reason)s."))


def writing(path: Path) -> contextlib.AbstractContextManager[None]:
    return _naming(path, _("%(path)s cannot be written: %(reason)s."))


def read(path: Path, limit: int) -> bytes:
    with reading(path), path.open("rb") as file:
        content = file.read(limit + 1)
    check_size(len(content), limit)
    return content


@contextlib.contextmanager
def seekable(path: Path) -> Iterator[IO[bytes]]:
    """A large file, opened. What comes from a pipe is first copied to disk."""
    with reading(path), contextlib.ExitStack() as stack:
        file: IO[bytes] = stack.enter_context(path.open("rb"))
        if not file.seekable():
            file = stack.enter_context(written(partial(shutil.copyfileobj, file)))
            file.seek(0)
        yield file


def write(path: Path, content: bytes) -> None:
    with writing(path):
        path.write_bytes(content)


@contextlib.contextmanager
def scratch_folder() -> Iterator[Path]:
    """In the data folder, because the system's temporary folder may be kept in memory."""
    with contextlib.ExitStack() as stack:
        with _no_sweeping():
            made = tempfile.TemporaryDirectory(prefix=_SCRATCH, dir=settings.DATA_DIR, ignore_cleanup_errors=True)
            folder = Path(stack.enter_context(made))
            stack.enter_context(filelock.FileLock(folder / _IN_USE))
        yield folder


@contextlib.contextmanager
def draft_of(path: Path) -> Iterator[Path]:
    """Where to write a file that gets its name once it is whole: beside it, which may be on another disk.

    A scratch folder says where, so that a killed process's draft is swept with it.
    """
    with scratch_folder() as folder:
        (folder / _DRAFT_IN).write_bytes(os.fsencode(path.parent.resolve()))
        draft = path.with_name(f"{folder.name}.part")
        try:
            yield draft
            draft.replace(path)
        finally:
            _delete_draft(folder)


def _delete_draft(folder: Path) -> None:
    with contextlib.suppress(FileNotFoundError, NotADirectoryError):
        place = Path(os.fsdecode((folder / _DRAFT_IN).read_bytes()))
        for ending in ("part", "part-journal"):  # The second is SQLite's.
            (place / f"{folder.name}.{ending}").unlink(missing_ok=True)


def _no_sweeping() -> filelock.BaseFileLock:
    """Holds off a sweep, which would take a folder that is not locked yet for a killed process's."""
    return filelock.FileLock(Path(settings.DATA_DIR, "sweeping.lock"))


def is_scratch_in_use(name: str) -> bool:
    """By any process. The system lets go of a killed one's lock."""
    folder = Path(settings.DATA_DIR, name)
    try:
        with filelock.FileLock(folder / _IN_USE, blocking=False) if folder.is_dir() else contextlib.nullcontext():
            return False
    except OSError:  # `filelock.Timeout` is one.
        return True


def sweep_scratch_folders() -> None:
    """Deletes those of processes that were killed. A command may be using one of its own."""
    for folder in settings.DATA_DIR.glob(f"{_SCRATCH}*"):
        with contextlib.suppress(OSError):
            with _no_sweeping():
                is_left = not is_scratch_in_use(folder.name)
            if is_left:
                with contextlib.suppress(OSError):
                    _delete_draft(folder)
                shutil.rmtree(folder)


def download(content: str | bytes, name: str, content_type: str) -> HttpResponse:
    return HttpResponse(
        content, content_type=content_type, headers={"Content-Disposition": content_disposition_header(True, name)}
    )


def written(writer: Writer) -> IO[bytes]:
    """On disk, so that the database is not kept waiting for whoever reads it. Closing it deletes it."""
    with contextlib.ExitStack() as unless_whole:
        file = unless_whole.enter_context(tempfile.TemporaryFile(dir=settings.DATA_DIR))
        writer(file)
        unless_whole.pop_all()
    return file


def write_from(path: Path, writer: Writer) -> None:
    """For a large file. If the writer fails, what is at that path stays as it was."""
    with writing(path), written(writer) as file, path.open("wb") as output:
        output.writelines(chunks(file))


class LargeDownload(StreamingHttpResponse):
    def __init__(self, writer: Writer, name: str, content_type: str) -> None:
        self._file = written(writer)
        weakref.finalize(self, self._file.close)  # For a response that is never sent.
        headers = {"Content-Disposition": content_disposition_header(True, name), "Content-Length": size_of(self._file)}
        super().__init__(chunks(self._file), content_type=content_type, headers=headers)

    async def __aiter__(self) -> AsyncIterator[bytes]:
        """Django's own would read it whole before sending any."""
        with self._file:
            remaining = chunks(self._file)
            while chunk := await asyncio.to_thread(next, remaining, b""):
                yield chunk

    def close(self) -> None:
        self._file.close()
        super().close()


def decode(content: bytes) -> str:
    match = charset_normalizer.from_bytes(
        content,
        cp_isolation=["utf_8", "utf_16", "utf_32", "cp1252"],
        # Go by which encoding fits the bytes, not by how the text looks: that misreads short UTF-8 files in French.
        steps=1,
        chunk_size=1,
        threshold=math.inf,
        preemptive_behaviour=False,
    ).best()
    if match is None or "\0" in str(match):  # No database stores a NUL.
        raise not_text()
    return str(match)


def not_text() -> ValidationError:
    return ValidationError(
        _(
            "This is not a text file in an encoding that the app knows. "
            "Save it as UTF-8 (in a spreadsheet, “CSV UTF-8”)."
        )
    )


def parse_document(content: bytes, model: type[Document], what: str) -> Document:
    """`model` has the fields `format` and `version`, whose defaults are what this release writes."""
    text = decode(content)
    try:
        data = json.loads(text, parse_constant=str)
    except json.JSONDecodeError as error:
        where = {"line": error.lineno, "column": error.colno}
        raise ValidationError(
            _("The file is cut short or is not JSON: it breaks at line %(line)s, column %(column)s.") % where
        ) from error
    except (RecursionError, ValueError):
        data = None
    version_of(data, model, what)
    _check_characters(data)
    return validated(model, data)


def version_of(data: Any, model: type[Document], what: str) -> int | None:
    """Refuses another format, or a later version."""
    if not isinstance(data, dict) or data.get("format") != model.model_fields["format"].default:
        raise ValidationError(_("This file is not %s.") % what)
    version, known = data.get("version"), model.model_fields["version"].default
    if isinstance(version, int) and version > known:
        values = {"version": version, "known": known}
        raise ValidationError(
            _("This file is in version %(version)s of its format, and this app reads up to %(known)s. Update the app.")
            % values
        )
    return version if isinstance(version, int) else None


def _check_characters(data: Any) -> None:
    """Neither database stores a NUL or half a character."""
    if re.search(
        r"(?<!\\)(\\\\)*\\u(0000|d[89a-f])",
        json.dumps(data, ensure_ascii=False).encode(errors="backslashreplace").decode(),
    ):
        raise not_a_character()


def not_a_character() -> ValidationError:
    return ValidationError(_("The file holds a character that is not text."))


def validated(model: type[Document], data: Any, within: tuple[str | int, ...] = ()) -> Document:
    """`within` is where the data is in its file."""
    try:
        return model.model_validate(data)
    except pydantic.ValidationError as error:
        faults = error.errors()[:MAX_FAULTS]
        raise ValidationError([_fault({**fault, "loc": within + fault["loc"]}) for fault in faults]) from error


def _fault(fault: Any) -> str:
    where = " > ".join(str(part + 1 if isinstance(part, int) else part) for part in fault["loc"])
    if fault["type"] == "missing":
        return _("%s: this is missing.") % where
    if fault["type"] in ("extra_forbidden", "unexpected_keyword_argument"):
        return _("%s: the app does not know this field.") % where
    value = (
        fault["input"]
        if isinstance(fault["input"], str)
        else json.dumps(fault["input"], ensure_ascii=False, default=str)
    )
    said = {
        "where": where,
        "value": value[:60],
        "allowed": fault.get("ctx", {}).get("expected", "").replace(" or ", ", "),
    }
    if fault["type"] in ("string_too_long", "too_long"):
        sizes = {"length": len(fault["input"]), "limit": fault["ctx"]["max_length"]}
        return _("%(where)s: its length is %(length)s, and the limit is %(limit)s.") % (said | sizes)
    if fault["type"] == "enum":
        return _("%(where)s: “%(value)s” is not one of %(allowed)s.") % said
    return _("%(where)s: “%(value)s” is not allowed here.") % said
