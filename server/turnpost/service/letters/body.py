"""A letter's words, written once and given as text and as HTML."""

from collections.abc import Callable, Iterable
from html import escape

_PRE = "font:13px/1.45 ui-monospace,Menlo,Consolas,monospace;white-space:pre-wrap;margin:0 0 1em"
_BUTTON = (
    "display:inline-block;padding:10px 18px;border-radius:6px;"
    "background:#1f4e79;color:#ffffff;font-weight:600;text-decoration:none"
)


class Body:
    def __init__(self) -> None:
        self._blocks: list[tuple[list[str], Callable[[list[str]], str]]] = []
        self.reads_as_order: Callable[[str], bool] = lambda line: False
        """Such a line gets a bar in front, or a reply that quotes it badly would give it."""

    def say(self, text: str) -> None:
        self._blocks.append((text.splitlines(), lambda lines: f"<p>{'<br>'.join(lines)}</p>"))

    def heading(self, text: str) -> None:
        self._blocks.append(
            ([text], lambda lines: f"<h3 style='margin:1.2em 0 .4em'>{lines[0]}</h3>")
        )

    def lines(self, lines: Iterable[str]) -> None:
        """In a fixed-width font."""
        if listed := [part for line in lines for part in line.splitlines() or [""]]:
            self._blocks.append(
                (listed, lambda own: f'<pre style="{_PRE}">' + "\n".join(own) + "</pre>")
            )

    def quote(self, texts: Iterable[str]) -> None:
        """Players' words, or orders. A reply's reader takes a line with a bar for a quote."""
        self.lines(f"| {line}" for text in texts for line in text.splitlines())

    def link(self, label: str, url: str) -> None:
        button = f'<p><a href="{escape(url)}" style="{_BUTTON}">{escape(label)}</a></p>'
        self._blocks.append(([f"{label}:", url], lambda lines: button))

    def picture(self) -> None:
        image = '<p><img src="cid:map" alt="The map as you see it" style="max-width:100%"></p>'
        self._blocks.append(([], lambda lines: image))

    def render(self) -> tuple[str, str]:
        text, html = [], []
        for lines, mark_up in self._blocks:
            safe = [f"| {line}" if self.reads_as_order(line) else line for line in lines]
            text += ["\n".join(safe)] if safe else []
            html.append(mark_up([escape(line) for line in safe]))
        return "\n\n".join(text) + "\n", "\n".join(html)
