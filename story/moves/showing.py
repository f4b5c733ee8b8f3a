"""Putting something before the players: on every screen or, given `seats`, on those phones alone."""

from collections.abc import Sequence
from typing import Annotated, Any

from django.core.exceptions import ValidationError
from django.utils.translation import gettext as _
from django.utils.translation import gettext_lazy, pgettext

from campaigns.models import Seat
from characters.models import Character
from core.errors import Stale, Unchanged
from core.forms import Paragraphs
from core.prose import as_line
from sessions.engine.declaration import declare
from sessions.engine.facts import Facts, Group, Prose, always, never
from sessions.engine.move import Move, aspect
from sessions.engine.phrases import listed
from sessions.models import Entry
from sessions.models.log import seat_list
from story import marks
from story.known import dossiers_of
from story.models import Dossier, Showing
from story.models.scene import TEXT_LENGTH


class Shown(Facts):
    # The names of the seats, if it was not for everybody.
    to: tuple[str, ...]

    def for_players(self) -> Facts:
        """Nobody is told who else is in the secret."""
        return self.model_copy(update={"to": ()})


class PassageShown(Shown, kind="passage", public=always, group=Group.STORY):
    text: Prose

    @property
    def sentence(self) -> str:
        if not self.text:
            return _("A passage, since withdrawn.")
        if self.to:
            return _("For %(names)s: “%(text)s”") % {"names": listed(self.to), "text": as_line(self.text)}
        return pgettext("quotation", "“%s”") % as_line(self.text)


@declare("show-passage")
def show_passage(
    move: Move,
    *,
    text: Annotated[str, Paragraphs(label=gettext_lazy("Text"), max_length=TEXT_LENGTH)],
    seats: Sequence[Seat] = (),
    privately: bool = False,
) -> Entry:
    if not (text := marks.for_players(text, move.campaign.house)):
        raise Unchanged
    return _show(move, PassageShown(text=text, to=_names(seats, privately)), seats, text=text)


class SubjectShown(Shown):
    # Prose, so that undoing a slip of the finger takes the name back.
    subject: Prose

    @property
    def sentence(self) -> str:
        if not self.subject:
            return _("Something was shown, and since withdrawn.")
        if self.to:
            return _("The GM shows “%(subject)s” to %(names)s.") % {"subject": self.subject, "names": listed(self.to)}
        return _("The GM shows “%(subject)s”.") % vars(self)


class DossierShown(SubjectShown, kind="dossier_shown", public=always, group=Group.STORY):
    pass


@declare("show-dossier")
def show_dossier(move: Move, *, dossier: Dossier, seats: Sequence[Seat] = (), privately: bool = False) -> Entry:
    """Those who see it know of it from then on."""
    dossier = _make_known(move, dossier, seats)
    return _show(move, DossierShown(subject=dossier.name, to=_names(seats, privately)), seats, dossier=dossier)


def _make_known(move: Move, dossier: Dossier, seats: Sequence[Seat]) -> Dossier:
    dossier = move.fetch(dossier)
    move.touch(aspect(dossier, "known"))
    if seats:
        return move.change(dossier, confided_to=seat_list([*dossier.seat_ids, *(seat.pk for seat in seats)]))
    return move.change(dossier, is_public=True)


class NpcShown(SubjectShown, kind="npc_shown", public=always, group=Group.STORY):
    pass


@declare("show-npc")
def show_npc(
    move: Move, *, npc: Character, seats: Sequence[Seat] = (), privately: bool = False, with_dossier: bool = False
) -> Entry:
    """House rule: players see its name, its family and its picture. They may also get the dossier of its name."""
    npc = move.fetch(npc)
    if not npc.is_npc:
        raise ValidationError(_("%s is not an NPC.") % npc.name)
    if with_dossier and (dossier := dossiers_of(move.campaign, [npc]).get(npc.pk)):
        _make_known(move, dossier, seats)
    return _show(move, NpcShown(subject=npc.name, to=_names(seats, privately)), seats, npc=npc)


def _names(seats: Sequence[Seat], privately: bool) -> tuple[str, ...]:
    """A form of tick boxes sends `privately`, so that forgetting to tick one does not tell everybody."""
    if privately and not seats:
        raise ValidationError(_("Pick a player."))
    return tuple(seat.name for seat in dict.fromkeys(seats))


def _show(move: Move, facts: Shown, seats: Sequence[Seat], **what: Any) -> Entry:
    ids = [seat.pk for seat in seats]
    latest = move.campaign.showings.filter(sequence=move.next_sequence - 1, is_taken_down=False)
    if latest.filter(confided_to=seat_list(ids), **what).exists():
        raise Stale(_("That is already being shown."))
    where = {"campaign": move.campaign, "mission": move.mission, "sequence": move.next_sequence}
    move.add(Showing(confided_to=seat_list(ids), **where, **what))
    about = [what["npc"]] if "npc" in what else []
    return move.log(facts, secret=bool(seats), seat_ids=ids, also_about=about)


@declare("take-down")
def take_down(move: Move, *, sequence: int | None = None) -> None:
    """Clears the screens and the phones, or only what that entry showed. Players keep what they were shown."""
    showings = move.campaign.showings.filter(is_taken_down=False)
    if sequence is not None:
        # With what the same people were shown before it, which would come back in its place.
        audience = showings.filter(sequence=sequence).values("confided_to")
        showings = showings.filter(sequence__lte=sequence, confided_to__in=audience)
    showings.update(is_taken_down=True)


class DossierHidden(Facts, kind="dossier_hidden", public=never, group=Group.STORY):
    subject: str

    @property
    def sentence(self) -> str:
        return _("“%(subject)s” is taken back from the players.") % vars(self)


@declare("hide-dossier")
def hide_dossier(move: Move, *, dossier: Dossier) -> Entry:
    """Nobody knows of it any more. The log still says that it was shown."""
    dossier = move.fetch(dossier)
    if not (dossier.is_public or dossier.confided_to):
        raise Unchanged
    move.change(dossier, is_public=False, confided_to="")
    move.touch(aspect(dossier, "known"))
    return move.log(DossierHidden(subject=dossier.name))
