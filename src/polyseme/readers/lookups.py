"""What the dictionaries said of a file's words, kept in the store: they take a second to load.

Each answer is kept under its whole question, so no change to the file can make one stale.
"""

from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from contextvars import ContextVar
from functools import cached_property, wraps
from os import PathLike
from pathlib import Path
from typing import Any, ParamSpec, TypeVar, cast

from polyseme.corpus import digest
from polyseme.errors import StoreError
from polyseme.fingerprint import software

Question = ParamSpec("Question")
Answer = TypeVar("Answer")

_LONGEST_QUESTION = 200


class _Answers:
    """Those for one file."""

    def __init__(self, path: Path) -> None:
        self._path, self._grown = path, False
        self._used: dict[str, Any] = {}

    def get(self, question: str, look_up: Callable[[], Any]) -> Any:
        if question not in self._used:
            known = question in self._kept
            self._used[question] = self._kept[question] if known else look_up()
            self._grown |= not known
        return self._used[question]

    def write(self) -> None:
        if self._grown:
            from polyseme.store.documents import write_document

            with suppress(StoreError):
                write_document(self._path, {"basis": _basis(), "answers": self._used})

    @cached_property
    def _kept(self) -> dict[str, Any]:
        from polyseme.store.documents import read_document

        with suppress(StoreError):
            note = read_document(self._path)
            if note.get("basis") == _basis():
                return dict(note["answers"])
        return {}


_store = ContextVar[Path | None]("store", default=None)
_answers = ContextVar[_Answers | None]("answers", default=None)


@contextmanager
def keeping_lookups(store: Path | None) -> Iterator[None]:
    """For the files that are read inside it. None keeps nothing."""
    token = _store.set(store)
    try:
        yield
    finally:
        _store.reset(token)


@contextmanager
def lookups_of(source: object) -> Iterator[None]:
    """Surrounds the reading of one source."""
    store, answers = _store.get(), None
    if store and isinstance(source, str | PathLike):
        name = digest([str(Path(source).absolute())])[:24]
        answers = _Answers(store / "lookups" / f"{name}.json")
    token = _answers.set(answers)
    try:
        yield
    finally:
        _answers.reset(token)
    if answers:
        answers.write()


def kept(look_up: Callable[Question, Answer]) -> Callable[Question, Answer]:
    """For a function of plain values alone, whose answer JSON can hold. Tuples become lists."""

    @wraps(look_up)
    def ask(*values: Question.args, **named: Question.kwargs) -> Answer:
        if (answers := _answers.get()) is None:
            return look_up(*values, **named)
        question = f"{look_up.__name__}{values}{named or ''}"
        question = question if len(question) < _LONGEST_QUESTION else digest([question])
        return cast(Answer, answers.get(question, lambda: look_up(*values, **named)))

    return ask


def _basis() -> dict[str, str]:
    return software("polyseme", libraries=("py3langid", "simplemma", "lemminflect"))
