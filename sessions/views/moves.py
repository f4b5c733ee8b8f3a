"""Every button of the table and the sheet: validate a form, make one call, go back to the page."""

from collections.abc import Callable

from django.core.exceptions import ValidationError
from django.http import HttpRequest, HttpResponse, HttpResponseRedirect
from django.urls import reverse
from django.views.decorators.http import require_POST

from campaigns.access import viewer_or_404
from core.errors import Stale
from core.forms import faults_of
from core.http import previous_page, refusal
from core.keys import request_key
from sessions import forms
from sessions.models import Entry
from sessions.play import actions, bowls, combat, deaths, gear, missions, notes, roster, sheets, undo
from sessions.play.move import Move

MOVES: dict[str, tuple[Callable[..., Entry], type[forms.MoveForm]]] = {
    "start-mission": (missions.start, forms.MissionForm),
    "edit-mission": (missions.edit, forms.MissionEditForm),
    "end-mission": (missions.end, forms.OutcomeForm),
    "open-session": (missions.open_session, forms.OpenSessionForm),
    "close-session": (missions.close_session, forms.MoveForm),
    "rest": (bowls.rest, forms.RestForm),
    "move-dice": (bowls.move_dice, forms.MoveDiceForm),
    "resize-pool": (bowls.resize, forms.ResizeForm),
    "resize-squad": (bowls.resize_squad, forms.SquadSizeForm),
    "throw": (actions.throw, forms.ThrowForm),
    "throw-round": (actions.throw_round, forms.RoundForm),
    "power": (actions.play_power, forms.PowerForm),
    "settle": (actions.settle, forms.SettleForm),
    "cancel": (actions.cancel, forms.ActionForm),
    "no-dice": (actions.fail_for_want_of_dice, forms.MoveForm),
    "engage": (combat.engage, forms.EngageForm),
    "improvise": (roster.improvise_npcs, forms.ImproviseForm),
    "put-out": (combat.put_out, forms.PutOutForm),
    "end-combat": (combat.end, forms.MoveForm),
    "roll-reserve": (roster.roll_reserve, forms.NumberForm),
    "copy-npc": (roster.copy_npc, forms.CopyForm),
    "remove": (roster.remove, forms.CharacterForm),
    "join": (roster.join, forms.JoinForm),
    "leave": (roster.leave, forms.LeaveForm),
    "health": (sheets.adjust_health, forms.HealthForm),
    "griffes": (sheets.adjust_griffes, forms.GriffesForm),
    "add-listed-item": (gear.add, forms.ListedGearForm),
    "add-typed-item": (gear.add, forms.TypedGearForm),
    "hand-item": (gear.hand_over, forms.HandOverForm),
    "discard-item": (gear.discard, forms.ItemForm),
    "hand-griffes": (gear.hand_griffes, forms.HandGriffesForm),
    "use": (gear.use, forms.UseForm),
    "set-uses": (gear.set_uses, forms.SetUsesForm),
    "die": (deaths.die, forms.DieForm),
    "epitaph": (deaths.write_epitaph, forms.EpitaphForm),
    "request": (deaths.request, forms.RequestForm),
    "answer": (deaths.answer, forms.AnswerForm),
    "arrive": (deaths.arrive, forms.ArriveForm),
    "note": (notes.note, forms.NoteForm),
    "free-roll": (notes.free_roll, forms.FreeRollForm),
    "undo": (undo.undo, forms.UndoForm),
}


@require_POST
def make(request: HttpRequest, slug: str, name: str) -> HttpResponse:
    campaign = viewer_or_404(request, slug).campaign
    function, form_class = MOVES[name]
    move, form = Move(campaign, request_key(request)), form_class(campaign, request.POST)
    if form.is_valid():
        try:
            function(move, **form.cleaned_data)
        except ValidationError as error:
            return refusal(request, error.messages, 409 if isinstance(error, Stale) else 422)
    elif not move.earlier_result():  # A resend may name what the first request took away.
        return refusal(request, faults_of(form))
    return HttpResponseRedirect(previous_page(request, reverse("play:table", args=[slug])), status=303)
