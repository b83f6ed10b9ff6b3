from django import template

from desk.exports.pgn import suits_pgn
from desk.exports.trf import fits_trf

register = template.Library()
register.filter(suits_pgn)
register.filter(fits_trf)
