"""The load generator. It shares the cores with what it measures, so it only moves ready bytes.

An answer other than 200 fails the benchmark. The exception is a 409 for a step that is still being
resolved: that request is sent again, and the wait counts as its latency.
"""

import asyncio
import time
from collections.abc import Sequence
from dataclasses import dataclass, field

HOST = "127.0.0.1"
MAX_SECONDS = 180
"""For one call of `drive`."""
MAX_TRIES = 200
RETRY_GAP = 0.01


class Failed(Exception):
    """A benchmark can't be trusted, or can't go on."""


@dataclass
class Run:
    seconds: float = 0
    latencies: list[float] = field(default_factory=list)

    @property
    def rate(self) -> float:
        return len(self.latencies) / self.seconds

    def __add__(self, other: "Run") -> "Run":
        return Run(self.seconds + other.seconds, self.latencies + other.latencies)


def request(
    method: str, path: str, token: str, body: bytes = b"", kind: str = "application/json"
) -> bytes:
    head = (
        f"{method} {path} HTTP/1.1\r\nHost: {HOST}\r\nAuthorization: Bearer {token}\r\n"
        f"Content-Type: {kind}\r\nContent-Length: {len(body)}\r\n\r\n"
    )
    return head.encode() + body


async def drive(port: int, lanes: Sequence[Sequence[bytes]]) -> Run:
    """Each lane is a connection with one request in flight. Any answer but 200 is a failure."""
    run = Run()
    streams = [await asyncio.open_connection(HOST, port) for _ in lanes]
    started = time.perf_counter()
    tasks = [
        asyncio.create_task(_send(*stream, lane, run.latencies))
        for stream, lane in zip(streams, lanes, strict=True)
    ]
    try:
        await asyncio.wait_for(asyncio.gather(*tasks), MAX_SECONDS)
        run.seconds = time.perf_counter() - started
    except TimeoutError:
        raise Failed(f"only {len(run.latencies)} answers came in {MAX_SECONDS} s") from None
    except (asyncio.IncompleteReadError, ConnectionError):
        raise Failed("the server closed a connection") from None
    finally:
        for task, (_, writer) in zip(tasks, streams, strict=True):
            task.cancel()
            writer.close()
    return run


async def _send(
    reader: asyncio.StreamReader,
    writer: asyncio.StreamWriter,
    lane: Sequence[bytes],
    latencies: list[float],
) -> None:
    for prepared in lane:
        started = time.perf_counter()
        for _ in range(MAX_TRIES):
            writer.write(prepared)
            head = await reader.readuntil(b"\r\n\r\n")
            length = head.lower().partition(b"\r\ncontent-length:")[2].partition(b"\r")[0]
            status, body = int(head[9:12]), await reader.readexactly(int(length))
            # A step may resolve just after the answer that closed it. The wait counts as latency.
            if status != 409:
                break
            await asyncio.sleep(RETRY_GAP)
        if status != 200:
            asked = prepared.partition(b" HTTP")[0].decode()
            raise Failed(f"{asked} gave {status}: {body[:300].decode(errors='replace')}")
        latencies.append(time.perf_counter() - started)
