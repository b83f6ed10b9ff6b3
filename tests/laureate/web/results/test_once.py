from concurrent.futures import ThreadPoolExecutor

import pytest
from django.contrib.auth.models import AnonymousUser
from django.db import connection
from django.http import HttpResponse, HttpResponseRedirect

from core.once import submitted_once
from players.enrolment import create_player
from players.models import Player


@submitted_once
def enrol(request):
    if not request.POST["name"]:
        return HttpResponse("A name is needed.")
    number = Player.objects.count()
    return HttpResponseRedirect(create_player(f"Player {number}").get_absolute_url())


@pytest.fixture
def send(rf, transactional_db):
    def send(**data):
        request = rf.post("/", data)
        request.user = AnonymousUser()
        try:
            return enrol(request)
        finally:
            connection.close()

    return send


def test_copies_of_a_form_that_arrive_together_act_once(send):
    with ThreadPoolExecutor(4) as pool:
        replies = list(pool.map(lambda _: send(once="a", name="Ada"), range(4)))
    assert {reply.url for reply in replies} == {"/players/player-0/"}
    assert Player.objects.count() == 1


def test_a_form_that_was_changed_after_going_back_acts_again(send):
    send(once="a", name="Ada")
    send(once="a", name="Bo")
    send(once="b", name="Bo")
    assert Player.objects.count() == 3


def test_a_refused_form_is_refused_again(send):
    assert [send(once="a", name="").status_code for _ in range(2)] == [200, 200]
