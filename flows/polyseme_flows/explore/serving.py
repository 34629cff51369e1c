"""Run the explorer until it is told to stop."""

import signal
import socket
import webbrowser
from collections.abc import Sequence
from contextlib import suppress
from pathlib import Path
from threading import Thread

import uvicorn

from polyseme.errors import InputError
from polyseme.rpc.listening import IP, address_of, binding, resolve
from polyseme.rpc.secrets import find_tokens
from polyseme.store import Store
from polyseme_flows.commands.explore import ExploreSettings
from polyseme_flows.explore.app import application
from polyseme_flows.explore.guard import Guard
from polyseme_flows.explore.library import Library
from polyseme_flows.explore.sources import open_sources
from polyseme_flows.progress_bars import progress_bars
from polyseme_flows.services import Services, analyzer_at, embedder_at

_GRACE_SECONDS = 2


def serve(sources: Sequence[str], settings: ExploreSettings) -> None:
    ip, tokens = resolve(settings.host), find_tokens(file=settings.token_file)
    if not ip.is_loopback and not tokens:
        raise InputError(
            f"on {settings.host}, others could read and label your sentences, so the explorer "
            "needs a token: give --token-file or POLYSEME_TOKEN"
        )
    # Before the vectors are computed, so that a port that is taken costs no wait.
    with listening(ip, settings.port) as listener:
        server = web_server(open_library(sources, settings), Guard(tokens, settings.allowed_hosts))
        seen = resolve("localhost") if ip.is_unspecified else ip
        url = f"http://{address_of(seen, listener.getsockname()[1])}/"
        print(f"The explorer is listening on {url}\nCtrl-C stops it.", flush=True)
        if settings.browser:
            Thread(target=webbrowser.open, args=[url], daemon=True).start()
        # uvicorn raises the signal again once it has stopped.
        signal.signal(signal.SIGTERM, signal.default_int_handler)
        with suppress(KeyboardInterrupt):
            server.run([listener])


def listening(ip: IP, port: int) -> socket.socket:
    with binding(ip, port):
        family = socket.AF_INET6 if ip.version == 6 else socket.AF_INET
        listener = socket.create_server((str(ip), port), family=family)
    # Or a body would wait 40 ms for its headers to be acknowledged.
    listener.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
    return listener


def open_library(sources: Sequence[str], settings: ExploreSettings) -> Library:
    where = settings.endpoints
    with progress_bars() as show:
        services = Services(embedder_at(where), analyzer_at(where), show)
        opened = open_sources(sources, settings, services)
    edits = (
        Path(settings.edits).expanduser() if settings.edits else Store(where.store).root / "edits"
    )
    return Library(opened, where, edits)


def web_server(library: Library, guard: Guard) -> uvicorn.Server:
    config = uvicorn.Config(
        application(library, guard),
        log_level="warning",
        ws="none",
        timeout_graceful_shutdown=_GRACE_SECONDS,
    )
    return uvicorn.Server(config)
