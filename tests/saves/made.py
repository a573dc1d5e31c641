"""Small saves of our own, laid out as the games lay out theirs."""

import struct

LEADERS = ("GANDHI", "CLEOPATRA", "PHILIP_II", "HOJO")
SIDES = ["Gandhi", "Cleopatra", "Philip II", "Hojo"]
PASSWORD = "swordfish"

_SLOTS = [
    *("c89b5f65", "5eab5812", "e4fa518b", "72ca56fc", "d15f3262", "476f3515", "fd3e3c8c"),
    *("6b0e3bfb", "fa13846b", "6c23831c", "f41418aa", "62241fdd", "d8751644", "4e451133"),
]
"""Civilization VI's first tags, as real saves have them."""


def number(*values):
    return struct.pack(f"<{len(values)}I", *values)


def string(text):
    return number(len(text)) + text.encode()


def civ5(turn=19, to_move=0, leaders=LEADERS, *, start=b"CIV5", body=b""):
    """`to_move` is a slot. A leader that is None stands in an unused slot."""

    def strings(items):
        return number(64) + b"".join(map(string, [*items, *[""] * (64 - len(items))]))

    states = [4 if leader is None else 3 for leader in leaders]
    return b"".join(
        [
            start + number(8) + string("1.0.3") + string("403694") + number(turn),
            b"\x02" + string("CIVILIZATION_INDIA") + string("HANDICAP_PRINCE"),
            strings(["CIVILIZATION"]),
            number(64, *states, *[4] * (22 - len(states)), *[1] * 42),
            number(64, *[64] * 64) * 3,
            strings(["CIVILIZATION_INDIA"] * 22),
            strings([f"LEADER_{leader or 'DIDO'}" for leader in leaders]),
            number(6, to_move, 0, 0, 0),
            strings([PASSWORD] * len(leaders)),
            b"\x78\x9c" + body + b"\x00\x00\xff\xff",
        ]
    )


def table(entries):
    listed = (bytes.fromhex(tag) + value(one) for tag, one in entries.items())
    return number(len(entries)) + b"".join(listed)


def value(one):
    if isinstance(one, dict):
        return number(10, 5 << 24, 0) + table(one)
    if isinstance(one, list):
        return number(11, 0x11 << 24, 0, len(one)) + b"".join(map(value, one))
    if isinstance(one, str):
        return number(5, 0x21 << 24 | len(one) + 1, 1) + one.encode() + b"\0"
    return one if isinstance(one, bytes) else number(2, 0, 0, one)


def civ6(turn=36, to_move=(0,), leaders=LEADERS, *, more=None, body=b""):
    """`to_move` has slots. A leader that is None stands in a closed slot."""
    slots = {
        tag: {
            "6cd17c6e": PASSWORD,
            "5f5ecde8": f"LEADER_{leader or 'DIDO'}",
            "beab55ca": "CIVILIZATION_LEVEL_FULL_CIV",
            "95b942ce": 2 if leader is None else 3,
            "cb21b07a": int(slot in to_move),
        }
        for slot, (tag, leader) in enumerate(zip(_SLOTS, leaders, strict=False))
    }
    city_state = {"5f5ecde8": "LEADER_MINOR", "beab55ca": "CIVILIZATION_LEVEL_CITY_STATE"}
    return b"".join(
        [
            b"CIV6" + number(1) + table({**(more or {}), "9d2ce6bd": turn}),
            number(2, 1) + table({"edd075ad": city_state, **dict(reversed(slots.items()))}),
            b"\x78\x9c" + body + b"\x00\x00\xff\xff" + number(2, 1, 1, 0),
            number(2) + string("CustomData") + table({"3c2ce340": [0]}),
            string("UnitHexRestrictions") + table({}),
        ]
    )
