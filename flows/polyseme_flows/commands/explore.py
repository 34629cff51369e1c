"""Open a result, a corpus or a stored set in the browser."""

import argparse
from dataclasses import dataclass, field
from functools import partial
from typing import Annotated

from polyseme.readers.options import DEFAULT_OPTIONS
from polyseme.settings import File, Setting
from polyseme.settings.flags import add_flags
from polyseme_flows.settings import Endpoints, Layers, RepeatText, Undivided, about_models

_USED = ("store", "device", "backend", "embedder", "analyzer")
_of_server = partial(Setting, section="the server")


@dataclass(frozen=True, kw_only=True)
class ExploreSettings:
    """Map the uses at each layer, read their sentences, try one of your own, and label them."""

    models: Annotated[
        tuple[File, ...],
        about_models(
            "give two to see them side by side (default: the result's or the set's, or BERT)",
            positional=False,
        ),
    ] = ()
    layers: Layers = ()
    repeat_text: RepeatText = False
    probe: Annotated[
        File, Setting("gives its verdict on a typed sentence (default: the result's)", "FILE")
    ] = ""
    edits: Annotated[
        File, Setting("where your labels are kept (default: edits/ in the store)", "DIR")
    ] = ""
    host: Annotated[str, _of_server("the address to listen on")] = "127.0.0.1"
    port: Annotated[int, _of_server("0 picks a free one")] = 8770
    token_file: Annotated[
        File | None,
        _of_server("demand one of these tokens (default: POLYSEME_TOKEN or its _FILE)", "FILE"),
    ] = None
    allowed_hosts: Annotated[
        tuple[str, ...],
        _of_server("a further name by which browsers reach it", "NAME", name="allow_host"),
    ] = ()
    browser: Annotated[bool, _of_server("open the page in your browser")] = True
    reading: Undivided = DEFAULT_OPTIONS
    endpoints: Annotated[Endpoints, Setting(only=_USED)] = field(default_factory=Endpoints)


def define(parser: argparse.ArgumentParser) -> None:
    parser.description = ExploreSettings.__doc__
    parser.add_argument(
        "sources",
        nargs="*",
        metavar="RESULT|CORPUS|SET",
        help="a result's folder, a corpus, or one or two sets of the store (default: choose a set "
        "on the page)",
    )
    given = add_flags(parser, ExploreSettings)

    def run(args: argparse.Namespace) -> None:
        settings = given(args)
        from polyseme_flows.explore.serving import serve

        serve(args.sources, settings)

    parser.set_defaults(_run=run)
