"""From a club's spreadsheet to stored games, in stages that each import only the earlier ones:
`readers`, `cells`, `recognising`, `parsing`, `formats`, `planning` and `storing`.
"""
