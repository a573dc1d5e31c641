"""A sentence for each event."""

from turnpost.engine import Report
from turnpost.engine.words import count_of


def narrate(report: Report) -> str:
    data = report.data
    if report.kind == "pass_on":
        return f"The move passed from {report.seat} to {data['to']}."
    to = f"to {data['to']}" if data["to"] else "as the last file"
    note = f", with the note “{' '.join(data['note'].split())}”" if data["note"] else ""
    return f"{report.seat} sent {data['name']} ({size_of(data['size'])}) {to}{note}."


def size_of(size: int) -> str:
    for unit, name in ((10**6, "MB"), (10**3, "kB")):
        if size >= unit:
            return f"{size / unit:.1f} {name}"
    return count_of(size, "byte")
