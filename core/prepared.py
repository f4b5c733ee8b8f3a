"""Queries whose SQL is built once. Django takes several times longer to build one than the database to answer it.

Only the queries of every write and every push need this.
"""

import copy
import itertools
from collections.abc import Callable, Hashable, Iterable, Iterator
from typing import Any, TypeVar, TypeVarTuple

from django.core.exceptions import EmptyResultSet
from django.db import DEFAULT_DB_ALIAS, connections
from django.db.models import Model, QuerySet

Row = TypeVar("Row")
Arguments = TypeVarTuple("Arguments")

# Stand-ins count from here, where no constant of a query does.
_FIRST_STAND_IN = 2_000_000_001

_queries: dict[Hashable, "_Query"] = {}


def prepared(build: "Callable[[*Arguments], QuerySet[Any, Row]]", *arguments: *Arguments) -> list[Row]:
    """The same as `list(build(*arguments))`, as in `prepared(lambda of: of.seats.all(), campaign)`.

    `build` is called once, with stand-ins, and so must only hand its arguments on to filters. Each is a row, a whole
    number, a text, or a tuple of those.
    """
    database = connections[DEFAULT_DB_ALIAS]
    key = (build.__code__, database.vendor, *(len(one) if isinstance(one, tuple) else type(one) for one in arguments))
    if key not in _queries:
        _queries[key] = _Query(build, arguments)
    return _queries[key].run(database, arguments)


def first(build: "Callable[[*Arguments], QuerySet[Any, Row]]", *arguments: *Arguments) -> Row | None:
    return next(iter(prepared(build, *arguments)), None)


def _stand_in(argument: object, numbers: Iterator[int]) -> object:
    match argument:
        case Model():  # Reading anything but its id raises.
            return type(argument).from_db(DEFAULT_DB_ALIAS, [argument._meta.pk.attname], [next(numbers)])
        case tuple():
            return tuple(_stand_in(one, numbers) for one in argument)
        case str():
            return f"text {next(numbers)}"
        case int() if not isinstance(argument, bool):
            return next(numbers)
    raise TypeError(f"{argument!r} cannot be the argument of a prepared query.")


def _values(arguments: Iterable[object]) -> list[object]:
    every = (one for argument in arguments for one in (argument if isinstance(argument, tuple) else [argument]))
    return [one.pk if isinstance(one, Model) else one for one in every]


class _Query:
    def __init__(self, build: Callable[..., QuerySet[Any]], arguments: Iterable[object]) -> None:
        if build.__closure__:
            raise TypeError(f"{build} would keep the first value of {build.__code__.co_freevars}: pass them instead.")
        numbers = itertools.count(_FIRST_STAND_IN)
        stand_ins = [_stand_in(one, numbers) for one in arguments]
        self.rows: Any = build(*stand_ins)
        self.stand_ins, self.compiler = _values(stand_ins), self.rows.query.get_compiler(DEFAULT_DB_ALIAS)
        try:
            self.sql, self.parameters = self.compiler.as_sql()
        except EmptyResultSet:
            self.sql = ""
        if self.sql and not all(one in self.parameters for one in self.stand_ins):
            raise TypeError(f"{build} changes or drops one of its arguments.")
        converters = self.compiler.get_converters([column for column, *_rest in self.compiler.select])
        self.compiler.get_converters = lambda _columns: converters

    def run(self, database: Any, arguments: Iterable[object]) -> list[Any]:
        if not self.sql:
            return []
        values = dict(zip(self.stand_ins, _values(arguments), strict=True))
        compiler, rows = copy.copy(self.compiler), self.rows.all()
        compiler.connection = database
        compiler.as_sql = lambda: (self.sql, [values.get(one, one) for one in self.parameters])
        rows.query.get_compiler = lambda *_arguments, **_options: compiler
        # What `campaign.seats` does, so that `seat.campaign` needs no query.
        owners = {(type(one), one.pk): one for one in arguments if isinstance(one, Model)}
        rows._known_related_objects = {
            field: {values[pk]: owners[type(stand_in), values[pk]] for pk, stand_in in known.items()}
            for field, known in self.rows._known_related_objects.items()
        }
        return list(rows)
