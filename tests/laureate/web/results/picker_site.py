"""The site with one more page, which holds only pickers."""

from django import forms
from django.http import HttpResponse
from django.template import RequestContext, Template
from django.urls import path

from ladder.actions.naming import name_for
from laureate.urls import urlpatterns as site
from laureate.web.pickers import PlayerField

PAGE = """{% extends "base.html" %}{% block head %}{{ form.media }}{% endblock %}
{% block content %}<h1>Pickers</h1><form method="post" class="card">{% csrf_token %}{{ form }}
<button class="button">Send</button></form><output>{{ picked }}</output>{% endblock %}"""


class Pair(forms.Form):
    one = PlayerField(may_create=True)
    other = PlayerField(required=False)


def pickers(request):
    form = Pair(request.POST or None)
    choices = form.cleaned_data.values() if form.is_valid() else []
    picked = " ".join(name_for(choice, by=None).player.slug for choice in choices if choice)
    context = RequestContext(request, {"form": form, "picked": picked})
    return HttpResponse(Template(PAGE).render(context))


urlpatterns = [path("pickers/", pickers), *site]
