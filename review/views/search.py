from django import forms
from django.http import HttpRequest, HttpResponse
from django.shortcuts import render
from django.utils.translation import gettext_lazy
from django.views.decorators.http import require_safe

from campaigns import sections
from campaigns.access import viewer_or_404
from core.forms import Line, faults_of
from core.search import MAX_LENGTH, Words
from core.text import whole_number
from review.search import results
from review.search.results import Shelf


class SearchForm(forms.Form):
    q = Line(label=gettext_lazy("Search"), max_length=MAX_LENGTH, required=False)
    shelf = forms.ChoiceField(choices=Shelf.choices, required=False)


@require_safe
def page(request: HttpRequest, slug: str) -> HttpResponse:
    viewer, form = viewer_or_404(request, slug), SearchForm(request.GET)
    asked = form.cleaned_data if form.is_valid() else {"q": "", "shelf": ""}
    words, found = Words.of(asked["q"]), []
    if words and asked["shelf"]:
        found = results.on_shelf(viewer, words, Shelf(asked["shelf"]), whole_number(request.GET.get("from", "")))
    elif words:
        found = results.everywhere(viewer, words)
    context = {
        "typed": request.GET.get("q", ""),
        "query": asked["q"],
        "is_one_shelf": bool(asked["shelf"]),
        "faults": faults_of(form),
        "found": found,
        "sections": sections.of(viewer),
    }
    return render(request, "review/search.html", context)
