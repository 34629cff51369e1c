"""An analysis: what is asked of the analyzer, what it works with, and the form of its answer."""

from __future__ import annotations

from collections.abc import Callable
from dataclasses import dataclass, field
from inspect import getdoc
from typing import TYPE_CHECKING, Any, ClassVar, Generic, NamedTuple, Protocol, TypeVar

from polyseme import plugins
from polyseme.errors import InputError, PolysemeError
from polyseme.moved import moved_from
from polyseme.progress import OnProgress, silent
from polyseme.settings import suggest

if TYPE_CHECKING:
    import pandas as pd

    from polyseme.activations import Selection, Vectors
    from polyseme.corpus import Example
    from polyseme.protocols import Analyzer
    from polyseme.store import Store
    from polyseme.store.reading import StoredSet

Request = TypeVar("Request")


@dataclass(frozen=True)
class Findings:
    """Tidy tables, and what a reader of them should be warned of."""

    tables: dict[str, pd.DataFrame]
    warnings: list[str] = field(default_factory=list)


class Selected(NamedTuple):
    """A selection's vectors and labels. Both have a row for each example that was not skipped."""

    stored: StoredSet
    #: The whole corpus. Row ``i`` is example ``stored.kept[i]``.
    examples: list[Example]

    def layer(self, number: int) -> Vectors:
        """(rows, width)."""
        return self.stored.layer(number)

    def labels(self, name: str) -> list[str]:
        """Empty for a row that lacks this label."""
        known = sorted({label for example in self.examples for label in example.labels})
        if name not in known:
            raise InputError(
                f"the corpus has no label {name!r}; it has {', '.join(known) or 'none'}"
            )
        return [self.examples[number].labels.get(name, "") for number in self.stored.kept]


@dataclass(frozen=True)
class Context:
    """What the analyzer lends an analysis."""

    store: Store
    #: As the user gave it. ``polyseme.models.devices.choose_device`` makes it one of torch's.
    device: str

    def open(self, selection: Selection) -> Selected:
        return Selected(*self.store.open_selection(selection))


@dataclass(frozen=True)
class Analysis(Generic[Request]):
    """A package installs one by an entry point of the same name, in ``polyseme.analyses``.

    Its module is imported by clients too, so ``function`` imports what is heavy when it is called.
    """

    name: str
    #: A frozen dataclass of values that JSON can hold. It names vectors by ``Selection``.
    request: type[Request]
    #: Can safely be repeated. It can be cancelled whenever it reports progress.
    function: Callable[[Request, Context, OnProgress], Findings]

    @property
    def summary(self) -> str:
        """The first line of the function's docstring."""
        return (getdoc(self.function) or "").partition("\n")[0]


@dataclass(frozen=True)
class AnalysisInfo:
    """An installed analysis, for a caller who lacks its package."""

    name: str
    summary: str
    #: The JSON Schema of its request.
    schema: str
    #: The request's fields that hold selections, in order.
    sets: tuple[str, ...]


def find_analysis(name: str) -> Analysis[Any]:
    if name not in (known := plugins.names(plugins.ANALYSES)):
        raise InputError(f"there is no analysis {name!r}. {suggest(name, known)}")
    found = plugins.load(plugins.ANALYSES, name)
    if not isinstance(found, Analysis) or found.name != name:
        raise PolysemeError(f"the entry point {name!r} must lead to an Analysis of that name")
    return found


_Method = Callable[..., Findings]


def _method(name: str) -> _Method:
    def call(self: Analyzer, request: Any, on_progress: OnProgress = silent) -> Findings:
        return self.run(find_analysis(name), request, on_progress)

    call.__name__, call.__doc__ = name, f"``run``, with the analysis {name!r}."
    return call


class ReleasedMethods(Protocol):
    """The methods that an analyzer had before ``run``. A new analysis gets none."""

    apply_probe: ClassVar[_Method] = _method("apply_probe")
    baselines: ClassVar[_Method] = _method("baselines")
    cohesion: ClassVar[_Method] = _method("cohesion")
    compare: ClassVar[_Method] = _method("compare")
    fit_probe: ClassVar[_Method] = _method("fit_probe")
    probe: ClassVar[_Method] = _method("probe")
    robustness: ClassVar[_Method] = _method("robustness")
    senses: ClassVar[_Method] = _method("senses")
    separability: ClassVar[_Method] = _method("separability")
    similarity: ClassVar[_Method] = _method("similarity")


__getattr__ = moved_from(__name__)
