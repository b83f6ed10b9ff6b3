"""What the page and the command both say of an import."""

from django.utils.translation import gettext as _, ngettext

from desk.imports import findings


def finding_titles() -> dict[str, str]:
    return {
        findings.BAD: _("Bad rows"),
        findings.CHANGED: _("Rows that have changed since they were imported"),
        findings.LOOKALIKE: _("Rows that look like games already on the ladder"),
        findings.ODD: _("Rows worth a look"),
        findings.FORFEIT: _("Forfeits, which are kept but not rated"),
        findings.BYE: _("Byes, which make no game"),
        findings.PASSED: _("Rows passed over"),
    }


def additions(counts: dict[str, int]) -> str:
    """Such as "5 games, 3 new players", or nothing."""
    count = counts.get
    phrases = {
        "games": ngettext("%s game", "%s games", count("games", 0)),
        "corrections": ngettext("%s correction", "%s corrections", count("corrections", 0)),
        "starts": ngettext("%s starting rating", "%s starting ratings", count("starts", 0)),
        "players": ngettext("%s new player", "%s new players", count("players", 0)),
        "names": ngettext("%s alias or character", "%s aliases and characters", count("names", 0)),
        "tournaments": ngettext("%s tournament", "%s tournaments", count("tournaments", 0)),
    }
    return ", ".join(text % f"{counts[name]:,}" for name, text in phrases.items() if count(name))


def omissions(counts: dict[str, int]) -> str:
    """The rows that add nothing, in a sentence or two."""
    known = counts.get("known", 0) + counts.get(findings.LOOKALIKE, 0)
    bad = counts.get(findings.BAD, 0)
    sentences = [
        (
            known,
            ngettext(
                "%s game is on the ladder already.", "%s games are on the ladder already.", known
            ),
        ),
        (bad, ngettext("%s row is bad.", "%s rows are bad.", bad)),
    ]
    return " ".join(text % f"{count:,}" for count, text in sentences if count)


def outcome(counts: dict[str, int]) -> str:
    added = additions(counts)
    done = _("Imported %s.") % added if added else _("There was nothing new to import.")
    return f"{done} {omissions(counts)}".strip()
