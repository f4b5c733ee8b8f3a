"""Every button of the table and the sheet: validate a form, make one call, go back to the page."""

from collections.abc import Callable
from dataclasses import replace

from django.core.exceptions import ValidationError
from django.http import HttpRequest, HttpResponse
from django.urls import reverse
from django.utils.translation import gettext as _
from django.views.decorators.http import require_POST

from campaigns.access import gm_or_404, viewer_or_404
from core import live
from core.errors import Stale
from core.forms import faults_of
from core.http import go_back, refusal
from core.keys import request_key
from sessions import forms
from sessions.models import Entry
from sessions.permissions import PLAYER_MOVES
from sessions.play import (
    actions,
    bowls,
    combat,
    deaths,
    draws,
    gear,
    house,
    missions,
    notes,
    preparation,
    roster,
    sheets,
    undo,
)
from sessions.play.move import Move

MOVES: dict[str, tuple[Callable[..., Entry], type[forms.MoveForm]]] = {
    "start-mission": (missions.start, forms.StartForm),
    "draft": (preparation.draft, forms.DraftForm),
    "drop-draft": (preparation.drop_draft, forms.OneMissionForm),
    "plan": (preparation.plan, forms.PlanForm),
    "drop-plan": (preparation.drop_plan, forms.OnePlanForm),
    "start-plan": (preparation.start_plan, forms.OnePlanForm),
    "stock-bestiary": (preparation.stock_bestiary, forms.MoveForm),
    "award": (preparation.award, forms.AwardForm),
    "list-item": (house.list_item, forms.ListItemForm),
    "unlist-item": (house.unlist_item, forms.OnTheListForm),
    "buy": (gear.buy, forms.BuyForm),
    "sell": (gear.sell, forms.SellForm),
    "edit-mission": (missions.edit, forms.MissionEditForm),
    "end-mission": (missions.end, forms.OutcomeForm),
    "open-session": (missions.open_session, forms.OpenSessionForm),
    "close-session": (missions.close_session, forms.MoveForm),
    "rest": (bowls.rest, forms.RestForm),
    "move-dice": (bowls.move_dice, forms.MoveDiceForm),
    "resize-pool": (bowls.resize, forms.ResizeForm),
    "resize-squad": (bowls.resize_squad, forms.SquadSizeForm),
    "throw": (draws.throw, forms.ThrowForm),
    "throw-round": (draws.throw_round, forms.RoundForm),
    "declare": (draws.declare, forms.DeclareForm),
    "withdraw": (draws.withdraw, forms.WithdrawForm),
    "deal": (draws.deal, forms.DealForm),
    "roll-hand": (draws.roll_hand, forms.RollHandForm),
    "roll-rest": (draws.roll_rest, forms.RollRestForm),
    "power": (actions.play_power, forms.PowerForm),
    "settle": (actions.settle, forms.SettleForm),
    "cancel": (actions.cancel, forms.ActionForm),
    "no-dice": (actions.fail_for_want_of_dice, forms.MoveForm),
    "engage": (preparation.send_in, forms.CastForm),
    "improvise": (roster.improvise_npcs, forms.ImproviseForm),
    "put-out": (combat.put_out, forms.PutOutForm),
    "end-combat": (combat.end, forms.MoveForm),
    "roll-reserve": (roster.roll_reserve, forms.NumberForm),
    "copy-npc": (roster.copy_npc, forms.CopyForm),
    "remove": (roster.remove, forms.CharacterForm),
    "join": (roster.join, forms.JoinForm),
    "seat": (roster.seat, forms.SeatForm),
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
    "gm-notes": (notes.write_gm_notes, forms.GmNotesForm),
    "free-roll": (notes.free_roll, forms.FreeRollForm),
    "undo": (undo.undo, forms.EntryForm),
    "star": (notes.annotate, forms.EntryForm),
    "comment": (notes.annotate, forms.CommentForm),
}


@require_POST
def make(request: HttpRequest, slug: str, name: str) -> HttpResponse:
    viewer = (viewer_or_404 if name in PLAYER_MOVES else gm_or_404)(request, slug)
    function, form_class = MOVES[name]
    move, form, version = Move(viewer.campaign, request_key(request)), form_class(viewer, request.POST), live.version()
    try:
        # The form and the player's right are checked under the same lock as the move.
        with move.locked():
            if move.earlier_result:
                move.campaign.announce()
            elif not form.is_valid():
                return refusal(request, faults_of(form))
            elif viewer.is_gm or PLAYER_MOVES[name](replace(viewer, campaign=move.campaign), form.cleaned_data):
                function(move, **form.cleaned_data)
            else:
                return refusal(request, [_("Only the GM, or that character's player, can do that.")], 403)
    except ValidationError as error:
        return refusal(request, error.messages, 409 if isinstance(error, Stale) else 422)
    if "X-Live" in request.headers:  # The page's stream brings the result.
        return HttpResponse(status=204, headers={"X-Version": version})
    return go_back(request, reverse("play:table", args=[slug]))
