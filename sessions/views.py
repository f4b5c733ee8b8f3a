"""Every button of the table and the sheet: validate a form, make one call, go back to the page."""

from collections.abc import Callable
from dataclasses import replace

from django.core.exceptions import PermissionDenied, ValidationError
from django.http import HttpRequest, HttpResponse
from django.urls import reverse
from django.utils.translation import gettext as _
from django.views.decorators.http import require_POST

from campaigns.access import gm_or_404, viewer_or_404
from core import live
from core.errors import Conflict, Stale
from core.forms import faults_of
from core.http import go_back, refusal
from core.keys import request_key
from sessions import forms
from sessions.engine.move import Move
from sessions.models import Entry
from sessions.moves import (
    actions,
    combat,
    deaths,
    draws,
    gear,
    house,
    missions,
    notes,
    pools,
    preparation,
    roster,
    sheets,
    undo,
)
from sessions.permissions import PLAYER_MOVES

MOVES: dict[str, tuple[Callable[..., Entry], type[forms.base.MoveForm]]] = {
    "start-mission": (missions.start, forms.missions.StartForm),
    "draft": (preparation.draft, forms.missions.DraftForm),
    "drop-draft": (preparation.drop_draft, forms.base.OneMissionForm),
    "plan": (preparation.plan, forms.combat.PlanForm),
    "drop-plan": (preparation.drop_plan, forms.combat.OnePlanForm),
    "start-plan": (preparation.start_plan, forms.combat.OnePlanForm),
    "stock-bestiary": (preparation.stock_bestiary, forms.base.MoveForm),
    "award": (preparation.award, forms.characters.AwardForm),
    "list-item": (house.list_item, forms.gear.ListItemForm),
    "unlist-item": (house.unlist_item, forms.gear.OnTheListForm),
    "buy": (gear.buy, forms.gear.BuyForm),
    "sell": (gear.sell, forms.gear.SellForm),
    "edit-mission": (missions.edit, forms.missions.MissionEditForm),
    "end-mission": (missions.end, forms.missions.OutcomeForm),
    "open-session": (missions.open_session, forms.missions.OpenSessionForm),
    "close-session": (missions.close_session, forms.base.MoveForm),
    "rest": (pools.rest, forms.missions.RestForm),
    "move-dice": (pools.move_dice, forms.missions.MoveDiceForm),
    "resize-pool": (pools.resize, forms.missions.ResizeForm),
    "resize-squad": (pools.resize_squad, forms.missions.SquadSizeForm),
    "throw": (draws.throw, forms.actions.ThrowForm),
    "throw-round": (draws.throw_round, forms.actions.RoundForm),
    "declare": (draws.declare, forms.actions.DeclareForm),
    "withdraw": (draws.withdraw, forms.actions.WithdrawForm),
    "deal": (draws.deal, forms.actions.DealForm),
    "roll-hand": (draws.roll_hand, forms.actions.RollHandForm),
    "roll-rest": (draws.roll_rest, forms.actions.RollRestForm),
    "power": (actions.play_power, forms.actions.PowerForm),
    "settle": (actions.settle, forms.actions.SettleForm),
    "cancel": (actions.cancel, forms.actions.ActionForm),
    "no-dice": (actions.fail_for_want_of_dice, forms.base.MoveForm),
    "engage": (preparation.send_in, forms.combat.CastForm),
    "improvise": (roster.improvise_npcs, forms.combat.ImproviseForm),
    "put-out": (combat.put_out, forms.combat.PutOutForm),
    "end-combat": (combat.end, forms.base.MoveForm),
    "roll-reserve": (roster.roll_reserve, forms.characters.NumberForm),
    "copy-npc": (roster.copy_npc, forms.characters.CopyForm),
    "remove": (roster.remove, forms.base.CharacterForm),
    "join": (roster.join, forms.characters.JoinForm),
    "seat": (roster.seat, forms.characters.SeatForm),
    "leave": (roster.leave, forms.characters.LeaveForm),
    "health": (sheets.adjust_health, forms.characters.HealthForm),
    "griffes": (sheets.adjust_griffes, forms.characters.GriffesForm),
    "add-listed-item": (gear.add, forms.gear.ListedGearForm),
    "add-typed-item": (gear.add, forms.gear.TypedGearForm),
    "hand-item": (gear.hand_over, forms.gear.HandOverForm),
    "discard-item": (gear.discard, forms.gear.ItemForm),
    "hand-griffes": (gear.hand_griffes, forms.gear.HandGriffesForm),
    "use": (gear.use, forms.gear.UseForm),
    "set-uses": (gear.set_uses, forms.gear.SetUsesForm),
    "die": (deaths.die, forms.deaths.DieForm),
    "epitaph": (deaths.write_epitaph, forms.deaths.EpitaphForm),
    "request": (deaths.request, forms.deaths.RequestForm),
    "answer": (deaths.answer, forms.deaths.AnswerForm),
    "arrive": (deaths.arrive, forms.deaths.ArriveForm),
    "note": (notes.note, forms.notes.NoteForm),
    "gm-notes": (notes.write_gm_notes, forms.notes.GmNotesForm),
    "free-roll": (notes.free_roll, forms.notes.FreeRollForm),
    "undo": (undo.undo, forms.notes.EntryForm),
    "star": (notes.annotate, forms.notes.EntryForm),
    "comment": (notes.annotate, forms.notes.CommentForm),
}


def _play(move: Move, name: str, form: forms.base.MoveForm) -> None:
    """The form and the player's right are checked under the same lock as the move."""
    with move.locked():
        if move.earlier_result:
            move.campaign.announce()
            return
        if not form.is_valid():
            raise ValidationError(faults_of(form))
        viewer = replace(form.viewer, campaign=move.campaign)
        if not (viewer.is_gm or PLAYER_MOVES[name](viewer, form.cleaned_data)):
            raise PermissionDenied
        MOVES[name][0](move, **form.cleaned_data)


@require_POST
def make(request: HttpRequest, slug: str, name: str) -> HttpResponse:
    viewer = (viewer_or_404 if name in PLAYER_MOVES else gm_or_404)(request, slug)
    form, version = MOVES[name][1](viewer, request.POST), live.version()
    try:
        _play(Move(viewer.campaign, request_key(request)), name, form)
    except PermissionDenied:
        return refusal(request, [_("Only the GM, or that character's player, can do that.")], 403)
    except Conflict as conflict:
        conflict.show_on(form)
        return refusal(request, faults_of(form), 409)
    except ValidationError as error:
        return refusal(request, error.messages, 409 if isinstance(error, Stale) else 422)
    if "X-Live" in request.headers:  # The page's stream brings the result.
        return HttpResponse(status=204, headers={"X-Version": version})
    return go_back(request, reverse("play:table", args=[slug]))
