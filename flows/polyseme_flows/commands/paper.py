"""Write a saved result's figures, tables and methods for a paper."""

import argparse

from polyseme.errors import InputError


def define(parser: argparse.ArgumentParser) -> None:
    parser.description = (
        "Write a saved result's figures as PDF, its main tables as LaTeX, a methods paragraph with "
        "its BibTeX, and a paper.tex that shows them all. No model runs."
    )
    parser.add_argument("saved", metavar="RUN", help="a run.json, or the folder that holds it")
    parser.add_argument("--out", metavar="DIR", help="where to write (default: paper/ in RUN)")
    parser.add_argument(
        "--width",
        default="column",
        metavar="column|page|INCHES",
        help="a column is 3.03 inches and a page 6.3 (default: column)",
    )
    parser.add_argument(
        "--name",
        action="append",
        default=[],
        metavar="MODEL=NAME",
        help="what to call a model; may be repeated",
    )
    parser.set_defaults(_run=lambda args: write(args.saved, args.out, args.width, args.name))


def write(run: str, out: str | None, width: str, names: list[str]) -> None:
    from polyseme.results import read_run
    from polyseme.results.paper import inches
    from polyseme_flows.study import load_result

    for name in names:
        if not all(name.partition("=")):
            raise InputError(f"--name takes MODEL=NAME, not {name!r}")
    called = dict(name.split("=", 1) for name in names)
    folder = out or read_run(run)[0].with_name("paper")
    print(load_result(run).save_paper(folder, inches(width), names=called))
