"""Writing dossiers. `showing` puts them before the players."""

from typing import Annotated

from django.forms import ChoiceField
from django.utils.translation import gettext_lazy

from campaigns.models.campaign import NOTES_LENGTH
from campaigns.powers import NAME_LENGTH
from core.forms import Paragraphs
from core.text import fold
from sessions.engine.declaration import declare
from sessions.engine.fields import AlreadyRead, AsShown
from sessions.engine.move import Move
from story import mentions
from story.mentions import targets
from story.merging import merge_line, started_from
from story.models import Dossier, Picture
from story.models.dossier import TEXT_LENGTH
from story.moves.drafting import add_once, worked_on
from story.moves.naming import ThingName

Kind = Annotated[str, ChoiceField(label=gettext_lazy("Kind"), choices=Dossier.Kind.choices)]


@declare("add-dossier")
def add(move: Move, *, name: ThingName, kind: Kind = "") -> None:
    add_once(move, Dossier(campaign=move.campaign, name=name, kind=kind or Dossier.Kind.CLUE))


@declare("file-name")
def file_name(move: Move, *, name: ThingName, kind: Kind) -> None:
    """For a name in a note that is nothing yet. If it has become something meanwhile, that will do."""
    if not targets.read(move.campaign, [fold(name)], []):
        add(move, name=name, kind=kind)


@declare("edit-dossier")
def edit(
    move: Move,
    *,
    dossier: Dossier,
    name: ThingName = "",
    kind: Kind = "",
    text: Annotated[str, Paragraphs(label=gettext_lazy("Text"), max_length=TEXT_LENGTH)] = "",
    gm_notes: Annotated[str, Paragraphs(label=gettext_lazy("GM's notes"), max_length=NOTES_LENGTH)] = "",
    seen: AsShown = None,
) -> None:
    """What was written since `seen` is merged in."""
    dossier = move.fetch(dossier)
    base = started_from(seen, "name", dossier.name)
    values = {"name": merge_line(base, dossier.name, name or base, NAME_LENGTH)}
    if kind not in ("", started_from(seen, "kind", dossier.kind)):
        values["kind"] = kind
    for field, mine, limit in (("text", text, TEXT_LENGTH), ("gm_notes", gm_notes, NOTES_LENGTH)):
        values[field] = mentions.merge(move, dossier, field, mine, seen, limit)
    if changes := {field: value for field, value in values.items() if value != getattr(dossier, field)}:
        move.change(dossier, **changes)
        worked_on(dossier)


@declare("dossier-picture", has_own_page=True)
def set_picture(move: Move, *, dossier: Dossier, picture: Annotated[Picture | None, AlreadyRead()] = None) -> None:
    """The one that it replaces is deleted, unless another dossier has it. A shredded one may yet come back."""
    dossier = move.fetch(dossier)
    old = dossier.picture_id
    if picture:
        picture.campaign = move.campaign
        picture.save()
    move.change(dossier, picture=picture)
    worked_on(dossier)
    if old and not Dossier._base_manager.filter(picture=old).exists():
        Picture.objects.filter(pk=old).only("pk").delete()
