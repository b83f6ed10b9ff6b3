from typing import Any
from uuid import UUID

from django.contrib.auth.decorators import login_required
from django.http import HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.urls import reverse
from django.utils.translation import gettext as _
from django.views.decorators.http import require_POST, require_safe

from core.jobs import start_job
from core.models import Job
from core.words import counted
from ladder.access import may_organise
from ladder.accuracy.report import Accuracy, report_for
from ladder.accuracy.tuning import FEWEST_GAMES, Tuning, apply_tuning, is_outdated
from ladder.models import Game, Ladder
from laureate.web.access import account_of, organised_ladder
from laureate.web.forms import refusals_as_messages
from laureate.web.graphs import CARD, LAUREL, SOFT, figure
from laureate.web.jobs import render_waiting, show_preview


@require_safe
def accuracy(request: HttpRequest, slug: str) -> HttpResponse:
    ladder = get_object_or_404(Ladder, slug=slug)
    advantage = ladder.formula.advantage_setting
    if not advantage:
        return render(request, "accuracy/accuracy.html", {"ladder": ladder})

    report, is_current = report_for(ladder)
    context = {
        "ladder": ladder,
        "report": report,
        "is_current": is_current,
        "may_tune": may_organise(request.user, ladder),
        "advantage_label": ladder.rules.label_of(advantage),
        "assumed_win_rate": ladder.settings[advantage],
    }
    if report and report["games"]:
        context |= {"calibration": _calibration(report), "upsets": _upsets(ladder, report)}
    return render_waiting(request, "accuracy/accuracy.html", context, report is None)


def _upsets(ladder: Ladder, report: Accuracy) -> list[tuple[Game, float]]:
    chances = dict(report["upsets"])
    games = Game.objects.listed(list(chances), [ladder])
    return [(game, chances[game.pk]) for game in games if game.outcome and not game.is_void]


def _calibration(report: Accuracy) -> Any:
    bands = report["bands"]
    most = max(band["games"] for band in bands)
    perfect = {
        "name": _("Perfect predictions"),
        "x": [0.5, 1],
        "y": [0.5, 1],
        "mode": "lines",
        "line": {"color": SOFT, "dash": "dot", "width": 1},
        "hoverinfo": "skip",
    }
    measured = {
        "name": _("This ladder"),
        "x": [band["expected"] for band in bands],
        "y": [band["scored"] for band in bands],
        "text": [counted(band["games"]) for band in bands],
        "mode": "lines+markers",
        "line": {"color": LAUREL, "width": 1.5},
        "marker": {
            "size": [7 + 11 * (band["games"] / most) ** 0.5 for band in bands],
            "opacity": 1,
            "line": {"color": CARD, "width": 1},
        },
        "hovertemplate": (
            f"{_('Expected')} %{{x:.1%}}<br>{_('Scored')} %{{y:.1%}}<br>{_('Games')} %{{text}}"
            "<extra></extra>"
        ),
    }
    return figure(
        [perfect, measured],
        showlegend=True,
        margin={"l": 4, "r": 20, "t": 8, "b": 4},
        xaxis={"title": {"text": _("The favourite’s chance")}, "tickformat": ".0%"},
        yaxis={"title": {"text": _("The favourite’s score")}, "tickformat": ".0%"},
    )


@login_required
def tuning(request: HttpRequest, slug: str) -> HttpResponse:
    ladder, account = organised_ladder(request, slug), account_of(request)
    if not ladder.formula.advantage_setting:
        return redirect("accuracy", slug)
    searches = ladder.jobs.filter(name="tuning")
    running = searches.filter(state=Job.State.WAITING, owner=account).first()
    if request.method == "POST":
        title = _("Tuning %s") % ladder
        return redirect(running or start_job("tuning", title, owner=account, ladder=ladder))

    context: dict[str, Any] = {"ladder": ladder, "running": running, "fewest": FEWEST_GAMES}
    if job := searches.filter(state=Job.State.DONE).order_by("created_at").last():
        found = Tuning.from_json(job.result["tuning"])
        current, tuned = found.current.settings, found.tuned.settings
        context |= {
            "job": job,
            "tuning": found,
            "is_outdated": is_outdated(found, ladder),
            "is_applied": found.changes and tuned.items() <= ladder.settings.items(),
            "settings": [
                (ladder.rules.label_of(name), current[name], tuned[name])
                for name in ladder.rules.declared
                if name in current
            ],
        }
    return render(request, "accuracy/tuning.html", context)


@login_required
@require_POST
def preview_tuning(request: HttpRequest, slug: str, pk: UUID) -> HttpResponse:
    ladder, back = organised_ladder(request, slug), reverse("tuning", args=[slug])
    job = get_object_or_404(ladder.jobs, pk=pk, result__has_key="tuning")
    with refusals_as_messages(request):
        return show_preview(
            request,
            apply_tuning,
            _("Tuned settings for %s") % ladder,
            ladders=[ladder],
            back=back,
            ladder_id=ladder.pk,
            tuning=job.result["tuning"],
        )
    return redirect(back)
