"""The settings of every kind of game that has a queue."""

from core.words import gettext_noop
from ladder.even_teams import MOST_SEARCHED
from ladder.settings import display_setting

LARGEST_QUEUED_TEAM = MOST_SEARCHED // 2
MOST_QUEUED_SIDES = 12

QUEUE_SETTINGS = (
    display_setting(
        "queue_window",
        gettext_noop("Queue: rating gap at first"),
        200,
        0,
        10_000,
        int,
        at_most="queue_widest_window",
    ),
    display_setting(
        "queue_widest_window",
        gettext_noop("Queue: rating gap after a long wait"),
        800,
        0,
        10_000,
        int,
    ),
    display_setting(
        "queue_hold_seconds",
        gettext_noop("Queue: seconds before widening"),
        30,
        0,
        3600,
        int,
        at_most="queue_widest_seconds",
    ),
    display_setting(
        "queue_widest_seconds", gettext_noop("Queue: seconds until widest"), 300, 1, 7200, int
    ),
    display_setting(
        "turn_based_games",
        gettext_noop("Turn-based games that a player may have going (0 for live games)"),
        0,
        0,
        100,
        int,
    ),
    display_setting(
        "turn_based_days", gettext_noop("Days that a turn-based game may take"), 90, 1, 3650, int
    ),
)
LEAST_CHANCE = display_setting(
    "queue_least_chance", gettext_noop("Queue: lowest win chance at first"), 0, 0, 0.5
)
TEAM_SIZE = display_setting(
    "queue_team_size",
    gettext_noop("Queue: players in a team (0 for the usual number)"),
    0,
    0,
    LARGEST_QUEUED_TEAM,
    int,
)
SIDES = display_setting(
    "queue_sides",
    gettext_noop("Queue: players or teams at a table (0 for the usual number)"),
    0,
    0,
    MOST_QUEUED_SIDES,
    int,
)
