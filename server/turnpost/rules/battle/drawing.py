"""The battlefield as a picture: a column of unit cards for each side."""

from collections.abc import Iterator, Sequence

from turnpost.engine import Drawing
from turnpost.engine.colours import seat_colour
from turnpost.engine.drawing import Circle, Label, Polygon, Shape
from turnpost.engine.text import shorten
from turnpost.rules.battle.describing import headline
from turnpost.rules.battle.options import SIDES
from turnpost.rules.battle.state import FactionView, UnitView, View

WIDTH, COLUMN, MARGIN, TOP, ROW = 1200, 540, 40, 180, 58
MAX_ROWS = 24
PAPER, CARD, SPENT, FAINT, BLOOD = "#f4f1ea", "#ffffff", "#ddd8ce", "#5c6470", "#b3261e"


def draw(view: View) -> Drawing:
    pool = [faction for faction in view.factions if faction.side is None]
    shapes: list[Shape] = [Label((WIDTH / 2, 44), headline(view), 32)]
    if len(pool) == len(view.factions):
        half = (len(pool) + 1) // 2
        top, columns = 90, [pool[:half], pool[half:]]
    else:
        top, columns = TOP, [[one for one in view.factions if one.side == s] for s in SIDES]
        shapes += _banners(view)
    bottom = top
    for column, factions in enumerate(columns):
        rows = _rows(factions)
        for number, row in enumerate(rows):
            shapes += _row(row, _left(column), top + number * ROW)
        bottom = max(bottom, top + len(rows) * ROW)
    if pool and top == TOP:
        names = shorten(", ".join(faction.name for faction in pool), 90)
        shapes.append(Label((WIDTH / 2, bottom + 24), f"In the pool: {names}", 20, FAINT))
        bottom += 30
    return Drawing(WIDTH, bottom + 30, PAPER, shapes)


def _left(column: int) -> int:
    return MARGIN + column * (COLUMN + MARGIN)


def _box(x: float, y: float, width: float, height: float, fill: str) -> Polygon:
    return Polygon([(x, y), (x + width, y), (x + width, y + height), (x, y + height)], fill)


def _banners(view: View) -> Iterator[Shape]:
    for column, side in enumerate(SIDES):
        x, strength = _left(column), view.strength[side]
        title = side.capitalize() + ("" if strength is None else f": strength {strength}")
        yield _box(x, 90, COLUMN, 76, seat_colour(column))
        yield Label((x + 230, 128), title + (", victor" if view.victor == side else ""), 26)
        if view.round:
            yield from _die(x + COLUMN - 46, 128, 28, view.dice[side])


def _die(x: float, y: float, radius: float, value: int | None) -> Iterator[Shape]:
    corners = ((0, -1), (0.87, -0.5), (0.87, 0.5), (0, 1), (-0.87, 0.5), (-0.87, -0.5))
    yield Polygon([(x + dx * radius, y + dy * radius) for dx, dy in corners], CARD, FAINT, 2)
    yield Label((x, y), str(value or "?"), radius * 0.9)


def _rows(factions: Sequence[FactionView]) -> list[FactionView | UnitView | str]:
    rows: list[FactionView | UnitView | str] = []
    for faction in factions:
        rows += [faction, *faction.units]
    if len(rows) > MAX_ROWS:
        rows[MAX_ROWS - 1 :] = [f"and {len(rows) - MAX_ROWS + 1} more lines in the save file"]
    return rows


def _row(row: FactionView | UnitView | str, x: int, y: int) -> Iterator[Shape]:
    middle = y + ROW / 2
    if isinstance(row, str):
        yield Label((x + COLUMN / 2, middle), row, 18, FAINT)
    elif isinstance(row, FactionView):
        figures = f"Order {row.order_skill}, characters {row.characters}"
        yield Label((x + COLUMN / 2, middle - 8), shorten(row.name, 36), 23)
        yield Label((x + COLUMN / 2, middle + 15), figures, 15, FAINT)
    else:
        yield _box(x, y + 3, COLUMN, ROW - 6, SPENT if row.hits >= row.ht else CARD)
        yield Label((x + 150, middle - 10), shorten(row.name, 24), 20)
        figures = f"offence {row.offense}, defence {row.defense}"
        yield Label((x + 150, middle + 13), figures, 14, FAINT)
        yield from _hits(row, x + 380, middle)
        if row.roll:
            yield from _die(x + COLUMN - 46, middle, 21, row.roll)


def _hits(unit: UnitView, x: float, y: float) -> Iterator[Shape]:
    if unit.ht > 6:
        yield Label((x, y), f"{unit.hits} of {unit.ht} hits", 18, BLOOD if unit.hits else FAINT)
        return
    for pip in range(unit.ht):
        centre = (x + (pip - (unit.ht - 1) / 2) * 24, y)
        yield Circle(centre, 9, BLOOD if pip < unit.hits else CARD, BLOOD, 2)
