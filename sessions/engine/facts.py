"""The base of the entries' classes. Each class gives its fields, its sentence, and what players see of it."""

import functools
from collections.abc import Callable, Iterable, Iterator, Mapping
from dataclasses import dataclass
from typing import Annotated, Any, ClassVar, Self, TypedDict

from django.db.models import TextChoices
from django.utils.translation import gettext_lazy as _
from pydantic import BaseModel, ConfigDict
from pydantic_core import core_schema

from characters.models import Character, Status
from sessions.models import Entry
from sessions.rules.pool import Pool

_PROSE = object()
# Words that somebody typed. They can be searched, and players lose sight of them when the entry is undone.
Prose = Annotated[str, _PROSE]


@dataclass(frozen=True)
class Who:
    """A character, with the name of the day. Only the name goes into the stored facts and the exports."""

    name: str
    id: int | None = None
    is_npc: bool = False

    @classmethod
    def of(cls, character: Character | None) -> Self:
        return cls(character.name, character.pk, character.is_npc) if character else cls("")

    @classmethod
    def all(cls, characters: Iterable[Character]) -> tuple[Self, ...]:
        return tuple(map(cls.of, characters))

    def __str__(self) -> str:
        return self.name

    def __bool__(self) -> bool:
        return bool(self.name)

    @classmethod
    def __get_pydantic_core_schema__(cls, _source: Any, _handler: Any) -> core_schema.CoreSchema:
        return core_schema.no_info_wrap_validator_function(
            lambda value, as_text: value if isinstance(value, cls) else cls(as_text(value)),
            core_schema.str_schema(),
            serialization=core_schema.to_string_ser_schema(when_used="always"),
        )


class Group(TextChoices):
    """The choices of the log's filter."""

    ROLL = "roll", _("Rolls")
    POWER = "power", _("Powers")
    HEALTH = "health", _("Health")
    DEATH = "death", _("Deaths")
    REINFORCEMENT = "reinforcement", _("Reinforcements")
    BOWLS = "bowls", _("Bowls")
    GEAR = "gear", _("Gear")
    NOTE = "note", _("Notes")
    STORY = "story", _("Story")


# Whether players get an entry at all, given the characters whom it is about as they are when it is written.
Publicity = Callable[[Iterable[Character]], bool]


def always(about: Iterable[Character]) -> bool:
    return True


def never(about: Iterable[Character]) -> bool:
    return False


def unless_in_reserve(about: Iterable[Character]) -> bool:
    return all(character.status != Status.RESERVE for character in about)


def unless_sheet_is_secret(about: Iterable[Character]) -> bool:
    """For what an NPC has in its pockets, say, which is the GM's business."""
    return not any(character.is_secret for character in about)


class Part(BaseModel):
    """Some of an entry's fields. A field has a default only if the stored facts may lack it."""

    model_config = ConfigDict(frozen=True, extra="forbid", defer_build=True)

    def people(self, path: str = "") -> Iterator[tuple[str, Who]]:
        for name, value in vars(self).items():
            many = isinstance(value, tuple)
            for at, one in enumerate(value if many else [value]):
                if isinstance(one, Who | Part):
                    place = f"{path}/{name}/{at}" if many else f"{path}/{name}"
                    yield from [(place, one)] if isinstance(one, Who) else one.people(place)


class PoolChange(TypedDict):
    pot_before: int
    cemetery_before: int
    pot_after: int
    cemetery_after: int


class Bowls(Part):
    pot_before: int | None = None
    cemetery_before: int | None = None
    pot_after: int | None = None
    cemetery_after: int | None = None

    @property
    def before(self) -> Pool | None:
        return None if self.pot_before is None else Pool(self.pot_before, self.cemetery_before or 0)

    @property
    def after(self) -> Pool | None:
        return None if self.pot_after is None else Pool(self.pot_after, self.cemetery_after or 0)


KINDS: dict[str, type["Facts"]] = {}


class Facts(Part):
    """One kind of entry: `class Rested(Facts, kind="rest", public=always, group=Group.BOWLS)`."""

    kind: ClassVar[str]
    public: ClassVar[staticmethod]  # type: ignore[type-arg]
    group: ClassVar[Group | None] = None
    # The steps that lead up to a roll are told again by the entry that closes its action.
    is_step: ClassVar[bool] = False
    closes_action: ClassVar[bool] = False
    # It follows from a roll, and is shown with it.
    is_aftermath: ClassVar[bool] = False

    def __init_subclass__(cls, kind: str = "", public: Publicity | None = None, group: Group | None = None) -> None:
        """With no `kind`, the class is only a base for others, or what players see of one."""
        if not kind:
            return
        if kind in KINDS or public is None:
            raise TypeError(f"{cls.__name__} needs a `kind` of its own, and must say when it is `public`.")
        cls.kind, cls.public, cls.group = kind, staticmethod(public), group
        KINDS[kind] = cls

    # For each class to say

    @property
    def sentence(self) -> str:
        """In the reader's language. Dice are drawn beside it by the template."""
        raise NotImplementedError

    def for_players(self) -> "Facts":
        """What players see of a public entry."""
        return self

    def without_prose(self) -> Self:
        """What is left of it for players once it is undone."""
        return self.model_copy(update=dict.fromkeys(self._prose(), ""))

    @property
    def about(self) -> list[Who]:
        return [who for _place, who in self.people() if who.id]

    @property
    def keywords(self) -> list[str]:
        """What a search finds it by, besides its sentence."""
        return [*self._prose().values(), *(who.name for who in self.about)]

    @property
    def bowls(self) -> Bowls | None:
        """The squad's, if it tells what they hold."""
        return self if isinstance(self, Bowls) and self.after else None

    @property
    def npc_bowls(self) -> Bowls | None:
        return None

    def _prose(self) -> dict[str, str]:
        fields = type(self).model_fields
        return {name: getattr(self, name) for name, field in fields.items() if _PROSE in field.metadata}

    # Storage

    def stored(self) -> dict[str, Any]:
        """These keys are in the log's exports, so they never change."""
        return self.model_dump(mode="json", exclude_unset=True)

    def identities(self) -> dict[str, list[Any]]:
        """The id of each name and whether it is an NPC's, by its place: `{"/participants/0/name": [7, false]}`."""
        return {place: [who.id, who.is_npc] for place, who in self.people() if who.id}

    @staticmethod
    def of(entry: Entry) -> "Facts":
        """Whole. What is shown to somebody comes from `sessions.engine.lines` instead."""
        return Facts.read(entry.kind, entry.facts, entry.identities)

    @staticmethod
    def read(kind: str, stored: Mapping[str, Any], identities: Mapping[str, Any]) -> "Facts":
        for place, (pk, is_npc) in identities.items():
            stored = _identified(stored, place.split("/")[1:], pk, is_npc)
        return KINDS[kind].model_validate(stored)


# A table's latest entries name the same few characters hundreds of times.
_who = functools.lru_cache(1024, typed=True)(Who)


def _identified(value: Any, path: list[str], pk: int, is_npc: bool) -> Any:
    """A copy of `value` in which the name at `path` has become a `Who`."""
    if not path:
        if not isinstance(value, str):
            raise TypeError(f"{value!r} is not a name")
        return _who(value, pk, is_npc)
    copy, step = value.copy(), int(path[0]) if isinstance(value, list) else path[0]
    copy[step] = _identified(value[step], path[1:], pk, is_npc)
    return copy


def kinds(test: Callable[[type[Facts]], bool]) -> list[str]:
    return [kind for kind, facts in KINDS.items() if test(facts)]
