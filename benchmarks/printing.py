"""How long PDFs take. These run in a process of their own, on a site's data."""

import time
from pathlib import Path

from django.conf import settings
from django.contrib.staticfiles import finders
from django.template.loader import render_to_string

from benchmarks.figures import Figures, p50
from campaigns.access import Role, Viewer
from campaigns.models import Campaign
from characters import printing
from review.debrief import report


def sheets(slug: str) -> Figures:
    """Prints one sheet, changed each time, and leaves each one's HTML in the data folder for Chromium."""
    campaign = Campaign.objects.get(slug=slug)
    character, times = campaign.characters.all()[0], []
    link = f'<link rel="stylesheet" href="{Path(str(finders.find("css/paper.css"))).as_uri()}"></head>'
    for griffes in range(23):
        character.griffes = griffes
        start = time.perf_counter()
        printing.sheets(campaign, [character], "a4").pdf()
        times.append(time.perf_counter() - start)
        html = render_to_string("characters/paper.html", printing.context(campaign, [character], "a4"))
        file = settings.DATA_DIR / f"sheet-{griffes}.html"
        file.write_text(html.replace("</head>", link), encoding="utf-8")
    return {"sheet_ms": p50(times[3:])}


def debrief(slug: str) -> Figures:
    campaign = Campaign.objects.get(slug=slug)
    start = time.perf_counter()
    report(Viewer(campaign, Role.OWNER), list(campaign.missions.all()), "a4").pdf()
    return {"debrief_ms": 1000 * (time.perf_counter() - start)}
