"""The shape that every study has, so that each can be run, saved and run again in one way."""

from __future__ import annotations

import inspect
import logging
import os
from collections.abc import Callable, Iterable
from dataclasses import dataclass, fields, replace
from functools import cached_property, partial
from pathlib import Path
from pkgutil import resolve_name
from typing import TYPE_CHECKING, Any, Generic, NamedTuple

import polyseme
from polyseme import plugins
from polyseme.corpus import place
from polyseme.readers.options import PartOptions
from polyseme.settings.arguments import REQUIRED, check_arguments, parameters, with_former_values
from polyseme.settings.parsing import Settings, adapter, checked, parse_settings
from polyseme_flows.settings import Endpoints

# A command's --help imports this module, so whatever is heavy waits until a study runs.
if TYPE_CHECKING:
    from argparse import ArgumentParser

    import pandas as pd

    from polyseme.results import Report, Result
    from polyseme_flows.services import Services

log = logging.getLogger(__name__)

#: Those that were installed when this module was imported.
STUDIES = tuple(plugins.names(plugins.STUDIES))


class Outcome(NamedTuple):
    """What a study's method found. See ``Result``, which adds how it was run."""

    finding: str
    tables: dict[str, pd.DataFrame]
    skipped: pd.DataFrame
    warnings: Iterable[str]
    signature: str


@dataclass(frozen=True)
class Measure:
    """A column of results that ``--by`` subtracts between parts."""

    table: str
    column: str
    #: The columns that tell the table's rows apart.
    keys: tuple[str, ...] = ("model", "layer")
    #: The columns that bound its 95% interval, if it has one.
    interval: tuple[str, str] | None = ("low", "high")

    @staticmethod
    def named(table: str, column: str, keys: tuple[str, ...] = ("model", "layer")) -> Measure:
        """One whose interval is in ``COLUMN_low`` and ``COLUMN_high``."""
        return Measure(table, column, keys, (f"{column}_low", f"{column}_high"))


@dataclass(frozen=True)
class Parts:
    """What ``--by`` needs to know of a study. With none of it, parts are only set side by side."""

    measures: tuple[Measure, ...] = ()
    #: From the settings, the input's columns with a row for each that is studied. By default
    #: they are those of ``read_corpus``, of the first setting that a run cannot do without.
    rows: Callable[[Any], pd.DataFrame] | None = None
    #: The method reads ``by`` itself, as a contrast within items must, and runs once.
    own: bool = False


@dataclass(frozen=True)
class Study(Generic[Settings]):
    """What an entry point of ``polyseme.studies`` names, under the same ``name``."""

    name: str
    #: A frozen dataclass of JSON values, tuples, ``Source`` and other such dataclasses. Its
    #: docstring describes the command and the function.
    settings: type[Settings]
    #: Raises on bad input, without heavy work. ``method`` must do so itself too.
    check: Callable[[Settings, Services], object]
    method: Callable[[Settings, Services], Outcome]
    report: Callable[[Result], Report]
    #: The tables of main results, which hold none of the user's sentences. They become Prefect
    #: artifacts, and are stacked over the cells of a grid.
    headline: tuple[str, ...] = ()
    #: See ``Result.protect``.
    protect: Callable[[Result, Path], None] | None = None
    #: The same before the work, from the settings as a run.json has them.
    protect_ahead: Callable[[dict[str, Any], Path], None] | None = None
    #: The lines that the command prints last, given the folder of the saved result.
    mention: Callable[[Result, Path], Iterable[str]] | None = None
    #: Whether the command saves its result when it is given no ``--out``.
    always_saves: bool = True
    parts: Parts = Parts()

    def __post_init__(self) -> None:
        check_arguments(self.settings, ["help", "out", *(own.name for own in fields(Endpoints))])

    @staticmethod
    def of_package(package: str, settings: type[Settings], **others: Any) -> Study[Settings]:
        """Named as the package, whose ``method`` and ``report`` modules load on first use.

        The first has ``prepare``, which is the check, and ``method``. The second has ``report``.
        """
        parts = ("method:prepare", "method:method", "report:report")
        check, method, report = (deferred(f"{package}.{part}") for part in parts)
        name = package.rpartition(".")[2].replace("_", "-")
        return Study(name, settings, check, method, report, **others)

    @cached_property
    def function(self) -> Callable[..., Result]:
        """``polyseme.NAME``."""
        from polyseme.results import Result
        from polyseme.settings.functions import flattened

        def run(settings: Settings, endpoints: Endpoints) -> Result:
            return self.run(settings, endpoints)

        run.__annotations__ = {"settings": self.settings, "endpoints": Endpoints, "return": Result}
        run.__name__ = run.__qualname__ = self.name.replace("-", "_")
        run.__module__, run.__doc__ = "polyseme", inspect.getdoc(self.settings)
        return flattened(run)

    def define(self, parser: ArgumentParser) -> None:
        """Make this parser's command run the study."""
        from polyseme_flows.commands.running import define_study

        define_study(parser, self)

    def run(self, settings: Settings, endpoints: Endpoints) -> Result:
        from polyseme_flows.local_store import reading_for
        from polyseme_flows.progress_bars import progress_bars
        from polyseme_flows.services import services_at

        with progress_bars() as show, reading_for(endpoints):
            return self.run_on(checked(settings), services_at(endpoints, show))

    def run_on(self, settings: Settings, services: Services) -> Result:
        from polyseme.results import Result

        recorded = self.write_settings(settings)
        method = partial(_run_parts, self) if self._is_divided(settings) else self.method
        finding, tables, skipped, warnings, signature = method(settings, services)
        if self.reading:
            signature = _with_rows(signature, getattr(settings, self.reading))
        warnings = list(dict.fromkeys(warnings))
        announce(warnings, skipped)
        found = (finding, tables, skipped, warnings, signature)
        return Result(self.name, *found, recorded, self.render, protect=self.protect)

    def verify(self, settings: Settings, services: Services) -> None:
        """``check``, of the whole or of its parts."""
        check = partial(_check_parts, self) if self._is_divided(settings) else self.check
        check(settings, services)

    def render(self, result: Result) -> Report:
        """``report``, of the whole or of its parts."""
        divided = result.settings.get(self.reading, {}).get("by") and not self.parts.own
        page: Report = _report_parts(self, result) if divided else self.report(result)
        return page

    def _is_divided(self, settings: Settings) -> bool:
        return bool(self.reading and getattr(settings, self.reading).by) and not self.parts.own

    @cached_property
    def reading(self) -> str:
        """The setting that holds ``where`` and ``by``. Empty if there is none."""
        groups = (own for own in parameters(self.settings) if own.is_group)
        return next((own.field for own in groups if issubclass(own.item, PartOptions)), "")

    @cached_property
    def corpus_setting(self) -> str:
        """The first that a run cannot do without."""
        needed = [own for own in parameters(self.settings) if own.default is REQUIRED]
        return next(own.field for own in needed if own.field != "models")

    def write_settings(self, settings: Settings) -> dict[str, Any]:
        values: dict[str, Any] = adapter(self.settings).dump_python(settings, mode="json")
        return values

    def read_settings(self, values: dict[str, Any], source: str) -> Settings:
        """From what ``write_settings`` gave, in this release or an earlier one."""
        values = with_former_values(self.settings, values)
        return parse_settings(self.settings, values, f"{source}: settings")


def deferred(function: str) -> Callable[..., Any]:
    """``MODULE:NAME``, imported when it is called."""
    return partial(_call, function)


def _call(function: str, *arguments: Any) -> Any:
    return resolve_name(function)(*arguments)


_check_parts = deferred("polyseme_flows.parts.running:check_parts")
_run_parts = deferred("polyseme_flows.parts.running:run_parts")
_report_parts = deferred("polyseme_flows.parts.report:report")


def _with_rows(signature: str, options: PartOptions) -> str:
    """The filter and the dividing column stand before the version, on the same line."""
    given = {"where": options.condition, "by": options.by}
    added = "".join(
        f"|{name}:{' '.join(value.replace('|', '%7C').split())}"
        for name, value in given.items()
        if value and f"|{name}:" not in signature
    )
    before, mark, version = signature.partition("|version:")
    return before + added + mark + version


def also_exports(*names: str) -> Callable[[str], Any]:
    """A study package's ``__getattr__``: the first release had these names of the API there too."""

    def find(name: str) -> Any:
        if name not in names:
            raise AttributeError(f"the study's package has no attribute {name!r}")
        return getattr(polyseme, name)

    return find


def announce(warnings: Iterable[str], skipped: pd.DataFrame) -> None:
    for warning in warnings:
        log.warning("%s", warning)
    if len(skipped):
        row, line, reason = skipped[["row", "line", "reason"]].iloc[0]
        file = skipped["file"].iloc[0] if "file" in skipped else "corpus"
        first = place(row, line) + f" ({file})" * (file != "corpus")
        rows = len(skipped.drop_duplicates(["row", "line", "text"]))
        count = "1 row was" if rows == 1 else f"{rows} rows were"
        log.warning(
            "%s skipped (see the skipped table), first at %s: %s",
            count,
            first,
            reason,
        )


def find_study(name: str) -> Study[Any]:
    study: Study[Any] = plugins.load(plugins.STUDIES, name)
    return study


def load_result(out: str | os.PathLike[str]) -> Result:
    """Open a folder that a study saved, with its tables as they were."""
    from polyseme.results import Result

    # Read once, since another study may be saving there.
    result = Result.load(out, lambda own: find_study(own.study).render(own))
    study = find_study(result.study)
    return replace(result, render=study.render, protect=study.protect)
