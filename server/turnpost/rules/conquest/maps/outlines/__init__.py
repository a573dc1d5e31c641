"""Outlines for a map, from a Warzone SVG or a Domination mask.

Either becomes a picture in which each pixel holds the number of its territory, from 1, or 0 for
the sea. All that is kept is traced from that, so neighbours share their borders exactly.
"""

from turnpost.rules.conquest.maps.model import Map
from turnpost.rules.conquest.maps.outlines.fitting import fit
from turnpost.rules.conquest.maps.outlines.mask import is_picture, read_mask
from turnpost.rules.conquest.maps.outlines.painting import close_seams, paint
from turnpost.rules.conquest.maps.outlines.svg import read_svg
from turnpost.rules.conquest.maps.outlines.tracing import trace


def with_outlines(map: Map, data: bytes) -> Map:
    """Raises `Refusal`, with each fault under its territory's name."""
    picture = read_mask(map, data) if is_picture(data) else paint(read_svg(map, data))
    return fit(map, trace(close_seams(picture)))
