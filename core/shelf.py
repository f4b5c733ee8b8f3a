"""A dict and a list that are kept on disk, for work whose memory must not grow with its input.

Not `shelve`, which on some systems holds every key in memory. What is read is a copy: to change it, store it again.
"""

import contextlib
import itertools
import pickle
import sqlite3
from collections.abc import Iterator, MutableMapping, Sequence
from pathlib import Path
from typing import Any


class Shelf:
    """A scratch file, which holds any number of them."""

    def __init__(self, folder: Path) -> None:
        self._database = sqlite3.connect(folder / "shelf.sqlite3", isolation_level=None)
        self._database.executescript("PRAGMA journal_mode=OFF; PRAGMA synchronous=OFF; BEGIN")
        self._numbers = itertools.count()

    def close(self) -> None:
        self._database.close()

    def dict(self) -> "DiskDict":
        return DiskDict(self, f"t{next(self._numbers)}")

    def list(self) -> "DiskList":
        return DiskList(self.dict())

    def execute(self, statement: str, *values: Any) -> sqlite3.Cursor:
        try:
            return self._database.execute(statement, values)
        except sqlite3.OperationalError as error:  # A full disk.
            raise OSError(0, str(error)) from error


def opened(folder: Path) -> "contextlib.closing[Shelf]":
    return contextlib.closing(Shelf(folder))


class DiskDict(MutableMapping[int, Any]):
    def __init__(self, shelf: Shelf, table: str) -> None:
        self._execute, self._table = shelf.execute, table
        self._execute(f"CREATE TABLE {table} (key INTEGER PRIMARY KEY, value)")

    def __getitem__(self, key: int) -> Any:
        if type(key) is int and (
            row := self._execute(f"SELECT value FROM {self._table} WHERE key = ?", key).fetchone()
        ):
            return pickle.loads(row[0])
        raise KeyError(key)

    def __setitem__(self, key: int, value: Any) -> None:
        if type(key) is not int:
            raise TypeError(key)
        self._execute(f"REPLACE INTO {self._table} VALUES (?, ?)", key, pickle.dumps(value))

    def __delitem__(self, key: int) -> None:
        if not self._execute(f"DELETE FROM {self._table} WHERE key = ?", key).rowcount:
            raise KeyError(key)

    def __iter__(self) -> Iterator[int]:
        return (key for (key,) in self._execute(f"SELECT key FROM {self._table} ORDER BY key"))

    def __len__(self) -> int:
        return int(self._execute(f"SELECT count(*) FROM {self._table}").fetchone()[0])


class DiskList(Sequence[Any]):
    def __init__(self, items: DiskDict) -> None:
        self._items, self._length = items, 0

    def __len__(self) -> int:
        return self._length

    def __getitem__(self, at: Any) -> Any:
        return self._items[range(self._length)[at]]

    def __setitem__(self, at: int, value: Any) -> None:
        self._items[range(self._length)[at]] = value

    def append(self, value: Any) -> None:
        self._items[self._length] = value
        self._length += 1
