"""All that a viewer knows of the campaign's people, places, clues and threads, and where each was met."""

from review.archives.reader import records
from review.archives.values import Episode, How, Meeting, Record

__all__ = ["Episode", "How", "Meeting", "Record", "records"]
