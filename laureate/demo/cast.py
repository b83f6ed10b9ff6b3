"""The demo's players. All of them are invented."""

import math
import random
from dataclasses import dataclass

from ladder.actions.names import add_player_name
from ladder.actions.naming import name_for
from players.enrolment import create_player
from players.models import Name

NAMES = """
Ragnhild Vik, Joost Brand, Марта Орлова, Inês Prado, Quinn, Åse Holm, Floris Dam, Tiago Reis,
Даша, Lars Eide, Eline Kuiper, Gonçalo Matos, Håkon Berg, Ksenia Volk, Anouk de Wit, Bram Visser,
Catarina Luz, Dmitri Sokol, Nuno Faria, Света Ким, Pieter Smit, Ulrikke Moe, Vera Lind, Wouter Bos,
Xavier Pinto, Yara Haddad, Захар Белов, Célia Rocha, Bjørn Tveit, Odile Marsh, Percy Quill,
Maud Ashby, Jörg Winter, Wiebke Sand, Noor Vale, Ivo Marsh, Teo Lind, Kit Dale, Maïté Etxe,
Sindre Kvam, Tuva Lie, Игорь Лебедев, Femke Maas, Rui Teles, Hanne Roth, Gero Falk,
Maximiliana Featherstonehaugh-Cholmondel, Александра Константиновна Преображенская
"""
ALIASES = {"Åse Holm": ["aase"], "Quinn": ["Q", "quinn_42"], "Марта Орлова": ["Marta Orlova"]}
NAMESAKES = [("Anna Berg", "Oslo"), ("Anna Berg", "Utrecht")]
MASKS = """
Holmgang, Барон, Лиса, Тень, Ёжик, Стриж, Юла, Кедр, Nightjar, Magpie, Vesper, Deacon, Corvo,
Sable, Marlowe, Juniper
"""
RACES = """
Orion League, Vega Combine, Lyran Hive, Draco Union, Altair Guild, Кассиопея, Cygnus Reach,
Rigel Clans, Mira Synod, Antares Pact, Плеяды, Fomal Drift, Hydra Court, Tau Nomads, Deneb Trust,
Pavo Swarm, Ara Dominion, Carina Fleet, Sirius Concord, Lupus Pack, Eridani Order, Volans Band
"""


def _listed(text: str) -> list[str]:
    return [item.strip() for item in text.split(",")]


@dataclass(eq=False)
class Member:
    name: Name
    skill: float  # In rating points from the club's mean.
    keenness: float


def beats(rng: random.Random, lead: float) -> bool:
    return rng.random() < 1 / (1 + math.pow(10, -lead / 400))


def enrol_members(rng: random.Random) -> list[Member]:
    players = [create_player(name) for name in _listed(NAMES)]
    players += [create_player(name, qualifier=town) for name, town in NAMESAKES]
    members = []
    for place, player in enumerate(players):
        for alias in ALIASES.get(player.name, []):
            add_player_name(player, alias, Name.Kind.ALIAS, by=None)
        # The first names are the club's best and keenest, so that every tier is in use.
        is_star = place < 8
        skill = 1250 - 125 * place if is_star else rng.gauss(0, 260)
        members.append(Member(player.main_name, skill, 3 if is_star else rng.uniform(0.25, 1.8)))
    return members


def in_character(rng: random.Random, members: list[Member], characters: str) -> list[Member]:
    """The same people under other names, and with other talents."""
    return [
        Member(name_for(member.name, text, by=None), rng.gauss(0, 250), member.keenness)
        for member, text in zip(members, _listed(characters), strict=False)
    ]
