"""`[[Name]]` in notes, in dossiers and in notebooks. Scenes have `story.links`.

To show such a text, `{{ linked|markdown }}` with `linked = mentions.linked(viewer, row, "text")`. Its editor holds
`mentions.to_edit(...)`, and its move calls `mentions.merge(...)`. A new kind of text is also listed in `texts.py`.
"""

from story.mentions.directory import Directory, bring_up_to_date, linked, to_edit, with_links
from story.mentions.editing import Revision, merge
from story.mentions.texts import Text

__all__ = ["Directory", "Revision", "Text", "bring_up_to_date", "linked", "merge", "to_edit", "with_links"]
