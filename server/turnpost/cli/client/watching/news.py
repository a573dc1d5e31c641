"""What a watcher says. It looks again and again, and says each thing once."""

from collections.abc import Hashable

from turnpost.cli.client.terminal import out, say


class News:
    def __init__(self) -> None:
        self._last: dict[Hashable, str] = {}

    def tell(self, subject: Hashable, text: str, style: str = "", *, ring: bool = False) -> None:
        if self._last.get(subject) != text:
            say(text, style)
            if ring:
                out.bell()
        self._last[subject] = text

    def forget(self, subject: Hashable) -> None:
        self._last.pop(subject, None)
