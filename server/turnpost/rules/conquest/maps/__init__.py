"""Maps: reading other people's files, the built-in world, and pictures of both."""

from turnpost.rules.conquest.maps.drawing import Mark, draw_map
from turnpost.rules.conquest.maps.material import Maps
from turnpost.rules.conquest.maps.model import Bonus, Map, Territory
from turnpost.rules.conquest.maps.remarks import remarks
