"""The page on which a write's question is answered. Saying yes sends the same form again."""

from collections.abc import Callable
from functools import wraps
from typing import Any

from django.http import HttpRequest, HttpResponse
from django.shortcuts import render
from django.utils.http import url_has_allowed_host_and_scheme

from core.questions import Question, answering

AGREED = "agreed"


def asks_first(view: Callable[..., HttpResponse]) -> Callable[..., HttpResponse]:
    """Put this above `@submitted_once`, so that the question undoes all that the view wrote."""

    @wraps(view)
    def asking(request: HttpRequest, *args: Any, **kwargs: Any) -> HttpResponse:
        try:
            with answering(lambda question: question.key in request.POST.getlist(AGREED)):
                return view(request, *args, **kwargs)
        except Question as question:
            sent = [(name, value) for name, values in request.POST.lists() for value in values]
            back = request.headers.get("Referer", "")
            context = {
                "question": question,
                "sent": [*sent, (AGREED, question.key)],
                "back": back if url_has_allowed_host_and_scheme(back, request.get_host()) else "/",
            }
            return render(request, "ladder/question.html", context)

    return asking
