"""A study as a Prefect flow run, in which each heavy call to a service is a task."""

import logging
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from functools import cached_property, partial
from typing import Any, ParamSpec, TypeVar, cast

from prefect import Task, flow, task
from prefect.cache_policies import NO_CACHE
from prefect.client.orchestration import get_client
from prefect.settings import (
    PREFECT_API_URL,
    PREFECT_SERVER_EPHEMERAL_ENABLED,
    PREFECT_SERVER_EPHEMERAL_STARTUP_TIMEOUT_SECONDS,
    temporary_settings,
)

from polyseme.analyses import Analysis
from polyseme.errors import DamagedError, PolysemeError, UnavailableError
from polyseme.progress import OnProgress
from polyseme.protocols import Analyzer, Embedder, Generator
from polyseme.requests.prediction import Prediction
from polyseme.results import Result
from polyseme.settings.parsing import Settings
from polyseme_flows.artifacts import show_result
from polyseme_flows.progress_bars import progress_bars
from polyseme_flows.services import (
    Endpoints,
    Services,
    analyzer_at,
    embedder_at,
    generator_at,
    services_at,
)
from polyseme_flows.study import Study, find_study

log = logging.getLogger(__name__)

P = ParamSpec("P")
T = TypeVar("T")

#: Each follows a client's own two minutes of waiting, if it had reached the service.
RETRY_DELAYS = [10.0, 60.0]

_AT: dict[str, Callable[..., object]] = {
    "embedder": embedder_at,
    "analyzer": analyzer_at,
    "generator": generator_at,
}


def _without_expected_tracebacks(record: logging.LogRecord) -> bool:
    return not (record.exc_info and isinstance(record.exc_info[1], PolysemeError))


# On import, so that it holds in the processes of Prefect's and Dask's workers too.
for _name in ("prefect.flow_runs", "prefect.task_runs"):
    logging.getLogger(_name).addFilter(_without_expected_tracebacks)


# Not cached: the store is the record of finished work, and Prefect's database can lose tasks.
@task(cache_policy=NO_CACHE, persist_result=False)
def call_service(
    endpoints: Endpoints,
    service: str,
    method: str,
    request: tuple[Any, ...],
    named: dict[str, Any] | None = None,
) -> Any:
    """A task takes addresses and a request, never an engine or an array."""
    # Every study has asked its services for their info before it comes to a task.
    target = _AT[service](endpoints, reached=True)
    with progress_bars() as show:
        return getattr(target, method)(*request, on_progress=show, **named or {})


class _AsTasks:
    """A service whose long calls, those that report progress, run as tasks."""

    def __init__(self, endpoints: Endpoints, service: str, protocol: type) -> None:
        self._endpoints, self._service, self._protocol = endpoints, service, protocol

    @cached_property
    def _direct(self) -> object:
        return _AT[self._service](self._endpoints)

    def __getattr__(self, method: str) -> Any:
        if "on_progress" in getattr(self._protocol, method).__annotations__:
            return partial(self._run, method)
        return getattr(self._direct, method)

    def _run(
        self, method: str, *arguments: Any, on_progress: OnProgress | None = None, **keywords: Any
    ) -> Any:
        request = tuple(argument for argument in arguments if not callable(argument))
        name = request[0].name if isinstance(request[0], Analysis) else method
        name = request[0].kind if isinstance(request[0], Prediction) else name
        named = call_service.with_options(name=name)
        return named(self._endpoints, self._service, method, request, keywords)


def run_with_tasks(study: Study[Settings], settings: Settings, endpoints: Endpoints) -> Result:
    services = Services(
        cast(Embedder, _AsTasks(endpoints, "embedder", Embedder)),
        cast(Analyzer, _AsTasks(endpoints, "analyzer", Analyzer)),
        generator=cast(Generator, _AsTasks(endpoints, "generator", Generator)),
    )
    try:
        return study.run_on(settings, services)
    except DamagedError as error:
        # Retrying the task that met the damage is no use: it is the extraction that mends it.
        log.warning("starting the study again, to mend the store: %s", error)
        return study.run_on(settings, services)


def retried(work: Callable[P, T], name: str) -> Task[P, T]:
    """A task for a run that nobody watches. Only a service that is away or busy is waited for."""
    return Task(
        work,
        name=name,
        cache_policy=NO_CACHE,
        persist_result=False,
        retries=len(RETRY_DELAYS),
        retry_delay_seconds=RETRY_DELAYS,
        retry_condition_fn=lambda task, task_run, state: isinstance(state.data, UnavailableError),
    )


@contextmanager
def prefect_server() -> Iterator[None]:
    """Reach the server at PREFECT_API_URL, or else start a temporary one and put it there."""
    # On a busy machine a server can take longer to start than the default 20 seconds.
    defaults: dict[Any, Any] = {
        PREFECT_SERVER_EPHEMERAL_ENABLED: True,
        PREFECT_SERVER_EPHEMERAL_STARTUP_TIMEOUT_SECONDS: 180,
    }
    with temporary_settings(set_defaults=defaults), get_client(sync_client=True) as client:
        url = str(client.api_url)
        if fault := client.api_healthcheck():
            raise UnavailableError(f"the Prefect server at {url} does not answer: {fault}")
    # Dask's workers are sent these settings. Without a URL, each would start a server.
    with temporary_settings({PREFECT_API_URL: PREFECT_API_URL.value() or url}):
        yield


@flow(name="polyseme", persist_result=False)
def study_flow(study: str, settings: dict[str, Any], endpoints: Endpoints) -> Result:
    """``settings`` are those of a run.json."""
    found = find_study(study)
    result = run_with_tasks(
        found, found.read_settings(settings, "the flow's parameters"), endpoints
    )
    show_result(result)
    return result


def run_as_flow(study: Study[Settings], settings: Settings, endpoints: Endpoints) -> Result:
    # Before Prefect's server, which takes a while to start.
    study.verify(settings, services_at(endpoints))
    named = study_flow.with_options(name=f"polyseme-{study.name}")
    with prefect_server():
        return named(study.name, study.write_settings(settings), endpoints)
