"""The ``polyseme`` command. Its parser imports nothing heavy, so that --help is quick."""

import atexit
import gc
import io
import logging
import os
import sys
from collections.abc import Sequence

from polyseme import plugins
from polyseme.cli.parser import Parser
from polyseme.errors import InputError, PolysemeError, UnavailableError
from polyseme.version import __version__


def build_parser(complete: bool = True) -> Parser:
    """Unless it is ``complete``, a command gets its flags when it is chosen."""
    parser = Parser(
        prog="polyseme",
        description="What each layer of a language model knows about a word in context.",
    )
    parser.add_argument("--version", action="version", version=f"polyseme {__version__}")
    parser.set_defaults(_as_flow=False)
    parser.add_commands("COMMAND", plugins.names(plugins.STUDIES) + plugins.names(plugins.COMMANDS))
    if complete:
        parser.complete()
    return parser


class _Formatter(logging.Formatter):
    def format(self, record: logging.LogRecord) -> str:
        prefix = "warning: " if record.levelno == logging.WARNING else ""
        return prefix + super().format(record)


def _collect_less() -> None:
    """For a process of our own. Most of its objects are modules', and are never garbage."""
    gc.set_threshold(50_000)
    # Or they would all be searched again as the interpreter exits, which takes a tenth of a start.
    atexit.register(gc.freeze)


def main(argv: Sequence[str] | None = None) -> int:
    if argv is None:
        _collect_less()
    if isinstance(sys.stdout, io.TextIOWrapper):
        # Messages quote users' words, which a narrow locale may not be able to encode.
        sys.stdout.reconfigure(errors="backslashreplace")
    handler = logging.StreamHandler()
    handler.setFormatter(_Formatter())
    packages = ("", "_embedder", "_analyzer", "_generator", "_flows")
    loggers = [logging.getLogger(f"polyseme{package}") for package in packages]
    for logger in loggers:
        logger.addHandler(handler)
        logger.setLevel(logging.INFO)
        logger.propagate = False
    try:
        args = build_parser(complete=False).parse_args(argv)
        return args._run(args) or 0
    except PolysemeError as error:
        print(f"polyseme: error: {error}", file=sys.stderr)
        return 2 if isinstance(error, InputError | UnavailableError) else 1
    except KeyboardInterrupt:
        print("polyseme: interrupted. The same command resumes", file=sys.stderr)
        return 130
    except BrokenPipeError:
        # Whoever read our output, `head` for one, has left. Python would complain again at exit.
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
        return 141
    finally:
        for logger in loggers:
            logger.removeHandler(handler)
            logger.setLevel(logging.NOTSET)
            logger.propagate = True
