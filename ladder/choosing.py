"""What a game is like, in plain words, and the preset that suits it."""

from core.words import gettext_noop

# Who plays whom, and then by preset how the game ends.
LIKENESSES = {
    gettext_noop("One against one"): {
        "duel": gettext_noop("One wins, or it is a draw"),
        "word": gettext_noop("The higher score wins, and each player’s brilliancy can be kept"),
        "backgammon": gettext_noop("One wins, and a gammon counts double"),
    },
    gettext_noop("One team against another"): {
        "teams": gettext_noop("One team wins, or it is a draw"),
        "mafia": gettext_noop("Roles are secret, and the town or the mafia wins"),
    },
    gettext_noop("Three or more players or teams at once"): {
        "placings": gettext_noop("They finish first, second, third and so on, or have scores"),
        "galaxy": gettext_noop("After weeks of play, some have won and some are eliminated"),
    },
}
