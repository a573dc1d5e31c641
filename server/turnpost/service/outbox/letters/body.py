"""A letter's words, written once and given as text and as HTML."""

from collections.abc import Callable, Iterable
from dataclasses import dataclass
from html import escape

# Styles are inline, since many mail programs drop a style sheet.
_PAGE = "max-width:720px;font:15px/1.5 system-ui,Helvetica,Arial,sans-serif;overflow-wrap:anywhere"
_LEAD = "margin:.6em 0;font-size:19px;font-weight:600;line-height:1.3"
_HEADING = "margin:1.5em 0 .4em;font-size:15px"
_PRE = (
    "margin:0 0 1em;padding:10px 12px;border-radius:6px;background:#f3f5f8;color:#1d2939;"
    "font:13px/1.45 ui-monospace,Menlo,Consolas,monospace;white-space:pre-wrap"
)
_BUTTON = (
    "display:inline-block;padding:10px 18px;border-radius:6px;"
    "background:#1f4e79;color:#ffffff;font-weight:600;text-decoration:none"
)


@dataclass(frozen=True)
class _Block:
    lines: list[str]
    mark_up: Callable[[list[str]], str]
    """Given the lines, escaped."""
    is_position: bool = False


class Body:
    def __init__(self) -> None:
        self._blocks: list[_Block] = []
        self.reads_as_order: Callable[[str], bool] = lambda line: False
        """Such a line gets a bar in front, or a reply that quotes it badly would give it."""

    def lead(self, text: str) -> None:
        """What the letter is about, for a reader who gets no further."""
        self._add([text], lambda lines: f'<p style="{_LEAD}">{"<br>".join(lines)}</p>')

    def say(self, text: str) -> None:
        self._add([text], lambda lines: f"<p>{'<br>'.join(lines)}</p>")

    def heading(self, text: str) -> None:
        self._add([text, "-" * len(text)], lambda lines: f'<h3 style="{_HEADING}">{lines[0]}</h3>')

    def items(self, texts: Iterable[str]) -> None:
        def mark_up(lines: list[str]) -> str:
            listed = "\n".join(f"<li>{line}</li>" for line in lines)
            return f'<ul style="margin:0 0 1em;padding-left:1.3em">{listed}</ul>'

        self._add(texts, mark_up)

    def lines(self, lines: Iterable[str]) -> None:
        """In a fixed-width font."""
        self._add(lines, _fixed_width)

    def position(self, text: str) -> None:
        self._blocks.append(_Block(text.splitlines(), _fixed_width, is_position=True))

    def quote(self, texts: Iterable[str]) -> None:
        """Players' words, or orders. A reply's reader takes a line with a bar for a quote."""
        self.lines(f"| {line}" for text in texts for line in text.splitlines())

    def link(self, label: str, url: str) -> None:
        button = f'<p><a href="{escape(url)}" style="{_BUTTON}">{escape(label)}</a></p>'
        self._add([f"{label}:", url], lambda lines: button)

    def minor_link(self, label: str, url: str) -> None:
        """For further reading, so it isn't a button."""
        anchor = f'<p><a href="{escape(url)}">{escape(label)}</a></p>'
        self._add([f"{label}:", url], lambda lines: anchor)

    def picture(self) -> None:
        image = '<p><img src="cid:map" alt="The map as you see it" style="max-width:100%"></p>'
        self._blocks.append(_Block([], lambda lines: image))

    def render(self) -> tuple[str, str]:
        text, html = [], []
        for block in self._blocks:
            safe = [f"| {line}" if self.reads_as_order(line) else line for line in block.lines]
            text += ["\n".join(safe)] if safe else []
            html.append(block.mark_up([escape(line) for line in safe]))
        return "\n\n".join(text) + "\n", "\n".join([f'<div style="{_PAGE}">', *html, "</div>"])

    def without_position(self) -> str:
        return "\n".join(line for one in self._blocks if not one.is_position for line in one.lines)

    def _add(self, texts: Iterable[str], mark_up: Callable[[list[str]], str]) -> None:
        if lines := [line for text in texts for line in text.splitlines() or [""]]:
            self._blocks.append(_Block(lines, mark_up))


def _fixed_width(lines: list[str]) -> str:
    return f'<pre style="{_PRE}">' + "\n".join(lines) + "</pre>"
