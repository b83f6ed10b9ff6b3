from ladder.models import Event


class Tournament(Event):
    pass
