"""Hides the machine's fonts from Pango and Chromium, so that the tests lay text out the same way everywhere."""

import os
from pathlib import Path
from xml.sax.saxutils import escape

from fontTools.ttLib import TTFont

FONTS = Path(__file__).resolve().parents[1] / "trash_site/static/fonts"
NAME_RECORDS = (1, 4, 6, 16)  # family, full name, PostScript name, typographic family


def hide_installed(folder):
    """Chromium needs one installed font. It gets a copy of ours, renamed so that a test can tell when it is used."""
    folder.mkdir()
    with TTFont(FONTS / "atkinson-hyperlegible-next/atkinson-hyperlegible-next-latin-400-normal.woff2") as font:
        font.flavor = None  # It cannot use a compressed one.
        for record in font["name"].names:
            if record.nameID in NAME_RECORDS:
                record.string = "Fallback"
        font.save(folder / "fallback.ttf")
    place = escape(str(folder))
    (folder / "fonts.conf").write_text(
        f"<fontconfig><dir>{place}</dir><cachedir>{place}/cache</cachedir></fontconfig>", "utf-8"
    )
    os.environ["FONTCONFIG_FILE"] = str(folder / "fonts.conf")
