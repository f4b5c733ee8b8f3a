from collections.abc import Callable

from django.core.exceptions import ValidationError
from django.forms import Form
from django.http import HttpRequest, HttpResponse, HttpResponseBase
from django.middleware.csrf import get_token
from django.shortcuts import redirect, render
from django.urls import reverse
from django.utils import translation
from django.utils.translation import gettext as _
from django.views.decorators.cache import never_cache
from django.views.decorators.http import require_POST, require_safe
from django_htmx.http import HttpResponseClientRedirect

from core import live
from core.db import snapshot
from core.errors import Stale
from core.forms import faults_of
from core.http import is_htmx, refusal
from core.keys import request_key
from core.limits import Limit, address
from core.phones import Vantage
from tetro import board, forms, play
from tetro.models import KEPT_DAYS, Game
from tetro.views import visitor

NEW_GAMES, MOVES_MADE = Limit("tetro-games", 60, 600), Limit("tetro-moves", 600, 60)
LISTED_GAMES = 5

MOVES: dict[str, tuple[Callable[..., None], type[Form]]] = {
    "attack": (play.attack, forms.AttackForm),
    "roll": (play.roll_on, forms.RollForm),
    "pick": (play.pick, forms.PickForm),
    "tell": (play.tell, forms.TellForm),
    "skip": (play.skip, forms.TurnForm),
    "join": (play.join, forms.JoinForm),
    "claim": (play.claim, forms.PlayerForm),
    "leave": (play.leave, forms.PlayerForm),
}


@never_cache
def home(request: HttpRequest) -> HttpResponse:
    device, deck = visitor.device(request), visitor.own_deck(request)
    form = forms.StartForm(request.POST if request.method == "POST" else None)
    if form.is_valid():
        NEW_GAMES.spend(address(request))
        choices = form.cleaned_data
        wants_own = choices.pop("own_deck")
        if deck or not wants_own:
            return redirect(
                play.start(device=device, deck=deck if wants_own else None, key=request_key(request), **choices)
            )
        form.add_error(None, _("This browser no longer has your deck. Load its file again."))
    games = Game.objects.kept().unfinished().filter(players__device=device)
    context = {
        "form": form,
        "faults": faults_of(form),
        "own_deck": deck,
        "games": games.distinct().order_by("-played_at")[:LISTED_GAMES],
        "kept_days": KEPT_DAYS,
    }
    return render(request, "tetro/home.html", context, status=422 if form.errors else 200)


def _find(token: str) -> Game | None:
    return Game.objects.kept().filter(token=token).first()


def _gone(request: HttpRequest) -> HttpResponse:
    return render(request, "tetro/gone.html", {"kept_days": KEPT_DAYS}, status=404)


@require_safe
@never_cache
@snapshot()
def game(request: HttpRequest, token: str) -> HttpResponse:
    version, found = live.version(), _find(token)
    if found is None:
        return _gone(request)
    get_token(request)  # Pushed forms rely on the cookie.
    context = board.context(found, visitor.device(request), Vantage.of(request))
    context |= {"stream": reverse("tetro:stream", args=[token]), "version": version}
    response = render(request, "tetro/game.html", context)
    response["X-Version"] = version
    return response


@require_safe
def stream(request: HttpRequest, token: str) -> HttpResponseBase:
    found = _find(token)
    if found is None:
        return live.farewell()
    ticket = board.Ticket(found.pk, visitor.known_device(request), translation.get_language(), Vantage.of(request))
    return live.stream(request, found.topic, ticket, board.render)


@require_safe
@snapshot()
def log(request: HttpRequest, token: str) -> HttpResponse:
    found = _find(token)
    if found is None:
        return _gone(request)
    return render(request, "tetro/log.html", {"token": token, "log": board.log(found.entries.all(), found.shown_deck)})


def _refused(request: HttpRequest, error: ValidationError) -> HttpResponse:
    return refusal(request, error.messages, 409 if isinstance(error, Stale) else 422)


@require_POST
def make(request: HttpRequest, token: str, name: str) -> HttpResponse:
    MOVES_MADE.spend(address(request))
    function, form_class = MOVES[name]
    form, device, version = form_class(request.POST), visitor.device(request), live.version()
    if not form.is_valid():
        return refusal(request, faults_of(form))
    try:
        with play.locked(token, device, request_key(request)) as move:
            if not move.is_repeat:
                function(move, **form.cleaned_data)
    except ValidationError as error:
        return _refused(request, error)
    if "X-Live" in request.headers:  # The page's stream brings the result.
        return HttpResponse(status=204, headers={"X-Version": version})
    return redirect("tetro:game", token)


@require_POST
def again(request: HttpRequest, token: str) -> HttpResponse:
    NEW_GAMES.spend(address(request))
    try:
        with play.locked(token, visitor.device(request)) as move:
            sequel = play.again(move)
    except ValidationError as error:
        return _refused(request, error)
    return HttpResponseClientRedirect(sequel.get_absolute_url()) if is_htmx(request) else redirect(sequel)
