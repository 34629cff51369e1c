"""A study that calls the analyzer's released methods also runs as a flow."""

from types import SimpleNamespace

import pandas as pd
from polyseme.probe_requests import BaselinesRequest

from polyseme.corpus import Example, Span
from polyseme_flows import orchestration
from polyseme_flows.services import Endpoints, services_at


def test_they_run_as_tasks(monkeypatch):
    tasks, call = [], orchestration.call_service.fn
    task = SimpleNamespace(with_options=lambda name: tasks.append(name) or call)
    monkeypatch.setattr(orchestration, "call_service", task)
    examples = [
        Example(f"{word} {n}", (Span(0, 3),), {"label": word})
        for n in range(6)
        for word in ("cat", "dog")
    ]

    def run_on(_, services):
        corpus = services.embedder.upload(examples)
        return services.analyzer.baselines(BaselinesRequest(corpus, corpus, (corpus,))).tables

    found = orchestration.run_with_tasks(SimpleNamespace(run_on=run_on), None, Endpoints())
    assert tasks == ["baselines"]
    for name, table in run_on(None, services_at(Endpoints())).items():
        pd.testing.assert_frame_equal(found[name], table)
