"""What the hex games share: geometry, paths, maps as text, scenario files, shapes and scripts."""

from pathlib import Path

BOARD_FOLDER = Path(__file__).with_name("board")
