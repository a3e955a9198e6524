"""Prometheus metrics, read off the running bot when they are asked for.

They name no chat, no user and no category, since they are served without a key.
"""

from collections.abc import Iterator, Mapping

from prometheus_client import CollectorRegistry, ProcessCollector
from prometheus_client.core import CounterMetricFamily, GaugeMetricFamily, Metric
from prometheus_client.registry import Collector

from fenlei.plugin import Fenlei
from fenlei.telegram.session import Session


def registry_for(plugin: Fenlei) -> CollectorRegistry:
    registry = CollectorRegistry()
    registry.register(_Readings(plugin))
    ProcessCollector(registry=registry)
    return registry


class _Readings(Collector):
    def __init__(self, plugin: Fenlei) -> None:
        self._plugin = plugin

    def collect(self) -> Iterator[Metric]:
        session, loaded = self._plugin.session, self._plugin.service.layers.in_memory()
        yield _gauge("active", "1 if this process works the updates.", session is not None)
        yield _gauge("layers_in_memory", "Layers that are loaded.", len(loaded))
        examples = sum(len(each.layer) for each in loaded.values())
        yield _gauge("examples_in_memory", "Examples in the layers that are loaded.", examples)
        if session:
            yield from _of_session(session)


def _of_session(session: Session) -> Iterator[Metric]:
    runtime, outbox = session.runtime, session.runtime.outbox
    events = {"update": 0, "fault": 0, **runtime.events}
    outcomes = dict.fromkeys(("made", "refused", "dropped", "failed"), 0) | outbox.outcomes
    yield _counter("events", "Updates, faults and moderation actions.", "event", events)
    yield _counter("calls", "Calls to Telegram, by how they ended.", "outcome", outcomes)
    yield _gauge("calls_waiting", "Calls to Telegram that are still to be made.", outbox.waiting)
    yield _gauge("jobs", "Imports and other long jobs in hand.", len(runtime.jobs.tasks))
    yield _gauge("updates_stalled", "Updates that wait out a fault.", session.dispatcher.stalled)


def _gauge(name: str, meaning: str, value: int) -> Metric:
    return GaugeMetricFamily(f"fenlei_{name}", meaning, value=value)


def _counter(name: str, meaning: str, label: str, counts: Mapping[str, int]) -> Metric:
    family = CounterMetricFamily(f"fenlei_{name}", meaning, labels=[label])
    for key, count in counts.items():
        family.add_metric([str(key)], count)
    return family
