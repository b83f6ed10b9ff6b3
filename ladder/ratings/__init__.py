"""The one way to read ratings: leaderboards, careers, a game's changes and rivalries."""
