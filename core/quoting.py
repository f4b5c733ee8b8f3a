"""Quoting a few words of a line of prose."""

import re

LENGTH = 200
_SENTENCE_END = re.compile(r"[.!?…](?:\s?[»”])?\s+(?![»”a-zà-ÿ])")
# French punctuation, which must not begin or end a line.
_UNBREAKABLE = re.compile(r"(?<=«) | (?=[»:;!?%])")


def unbroken(words: str) -> str:
    return _UNBREAKABLE.sub("\xa0", words)


def shortened(words: str, length: int = LENGTH) -> str:
    """Cut between two words, if there are two."""
    words = unbroken(words)
    if len(words) <= length:
        return words
    return (words[:length].rpartition(" ")[0].rstrip(",.…") or words[: length - 1]) + "…"


def opening(words: str) -> str:
    """As many whole sentences as fit."""
    if len(words) > LENGTH and (ends := [end.end() for end in _SENTENCE_END.finditer(words) if end.end() <= LENGTH]):
        words = words[: ends[-1]].strip()
    return shortened(words)


def around(words: str, at: int) -> str:
    """From the start of the sentence that holds that position, or from a few words before if that is far."""
    start = max((end.end() for end in _SENTENCE_END.finditer(words, 0, at + 1)), default=0)
    if at - start <= LENGTH // 2:
        return opening(words[start:])
    return opening("… " + words[words.find(" ", at - 50, at) + 1 or at :])


def spellings(name: str) -> list[str]:
    """Case counts, or a Guard would be named by « on guard », but « Le comte » is also « le comte »."""
    return [name, name[:1].lower() + name[1:]] if re.search("[ ’']", name) else [name]


def any_of(names: list[str]) -> re.Pattern[str]:
    """As whole words, the longest first."""
    return re.compile(rf"(?<!\w)(?:{'|'.join(map(re.escape, sorted(names, key=len, reverse=True)))})(?!\w)")
