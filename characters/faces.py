"""A face is a number, which picks one of each of its family's parts."""

import zlib

MAX_FACE = 999_999


def of_name(name: str) -> int:
    """The face of a character for whom none was drawn."""
    return zlib.crc32(name.encode()) % MAX_FACE + 1
