"""From a club's spreadsheet to stored games. The modules, in the order that a file meets them:

1. `sheets` opens the file, within `limits`.
2. `locating` finds its table, a `Layout`: `headings` guesses each column's field from `words`,
   `reshaping` splits or joins columns of names, and `doubts` checks the guesses against the cells.
3. `sides`, `seats` or `player_lists` reads the rows, by the table's shape. `rows` reads what every
   game has, `verdicts` and `seat_results` who won, and `cells`, `dates` and `results` a cell.
4. `roster` turns names into players, `matching` sets aside the games that the ladder has already,
   and `editions` groups the rest into tournaments.
5. `previews` shows the outcome, `storing` writes it, and `undoing` takes it back.

`plans` runs steps 1 to 4 and stores nothing. `uploads` and `views` drive it for the page, and
`import_results` for the command line.
"""
