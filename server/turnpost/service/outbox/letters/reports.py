"""A judge's reports in a letter: attached while there is room, and otherwise as links."""

from collections.abc import Sequence
from urllib.parse import quote

from turnpost.engine import FileRef
from turnpost.engine.words import in_bytes
from turnpost.mail.letter import Attachment
from turnpost.service.judging import reports, storage
from turnpost.service.outbox.letters.builder import LetterBuilder
from turnpost.store.game import Game

_PNG = b"\x89PNG\r\n\x1a\n"


async def attach(
    letter: LetterBuilder, game: Game, step: int, files: Sequence[FileRef], room: int
) -> None:
    """The smallest go first, so that one large file crowds out no others."""
    linked = []
    shown = next((one for one in files if reports.picture_type(one) == "image/png"), None)
    for report in sorted(files, key=lambda report: report.size):
        if report.size > room or letter.notice.data.get("link_only"):
            linked.append(report)
            continue
        data = await storage.read(letter.server, game.id, report)
        kind = reports.picture_type(report) or "application/octet-stream"
        letter.attachments.append(Attachment(report.name, kind, data))
        room -= report.size
        if report == shown and data.startswith(_PNG) and report.size <= room:
            letter.picture, room = data, room - report.size
            letter.body.picture()
    if letter.attachments:
        letter.body.say(f"Attached: {', '.join(one.name for one in letter.attachments)}")
    if linked:
        letter.body.say(
            "These couldn't be attached. Their links work once you have opened the game."
        )
    for report in linked:
        url = letter.url("games", f"{game.id}/steps/{step}/files/{quote(report.name, safe='')}")
        letter.body.minor_link(f"{report.name} ({in_bytes(report.size)})", url)
