"""The status as Prometheus text, with what this server's processes have measured."""

import os
from collections.abc import Iterator, Mapping
from dataclasses import dataclass

from prometheus_client import REGISTRY, Metric, generate_latest
from prometheus_client.core import GaugeMetricFamily
from prometheus_client.multiprocess import MultiProcessCollector
from prometheus_client.registry import Collector

from turnpost.service.admin.status import Status, status
from turnpost.service.common import Caller, Server

SHARED_FOLDER = "PROMETHEUS_MULTIPROC_DIR"
"""The variable that makes prometheus_client keep each process's counts where all can read them."""


async def metrics(server: Server, caller: Caller) -> bytes:
    shared = SHARED_FOLDER in os.environ
    measured = MultiProcessCollector(None) if shared else REGISTRY  # type: ignore[no-untyped-call]
    return await of_status(server, caller) + generate_latest(measured)


async def of_status(server: Server, caller: Caller) -> bytes:
    return generate_latest(_Gauges(await status(server, caller)))


@dataclass(eq=False)
class _Gauges(Collector):
    status: Status

    def collect(self) -> Iterator[Metric]:
        now = self.status
        for name, meaning, value in (
            ("alerts", "Alerts that stand", len(now.alerts)),
            ("held", "1 while a restored server waits to be released", now.held),
            ("worker_up", "1 while a worker keeps its heartbeat", now.worker_running),
            ("worker_lag_seconds", "The longest wait of a due game", now.worker_lag_seconds),
            ("mail_down", "1 while mail can't go out", now.mail_down_since is not None),
            ("overdue_steps", "Open steps past their deadline", now.overdue_steps),
            ("failed_steps", "Steps whose rules raised an error", now.failed_steps),
            ("inbox_queued", "Incoming mail that is yet to be read", now.inbox_queued),
            ("inbox_set_aside", "Incoming mail that waits for the admin", now.set_aside),
            ("players", "Players with an address", now.players),
            ("dead_addresses", "Players whose mail has stopped", now.dead_addresses),
        ):
            yield GaugeMetricFamily(f"turnpost_{name}", meaning, value)
        yield _labelled("games", "Games", "status", now.games)
        queues = {"mail": now.outbox, "webhook": now.webhooks}
        for name, meaning, field in (
            ("age_seconds", "The wait of the oldest queued notice", "oldest_seconds"),
            ("queued", "Notices that wait to go out", "queued"),
            ("blocked", "Notices for a dead or unsubscribed address", "blocked"),
            ("failed", "Notices that were given up", "failed"),
        ):
            values = {channel: getattr(queue, field) for channel, queue in queues.items()}
            yield _labelled(f"outbox_{name}", meaning, "channel", values)


def _labelled(name: str, meaning: str, label: str, values: Mapping[str, float]) -> Metric:
    gauge = GaugeMetricFamily(f"turnpost_{name}", meaning, labels=[label])
    for key, value in values.items():
        gauge.add_metric([key], value)
    return gauge
