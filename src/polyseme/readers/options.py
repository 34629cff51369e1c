"""How to read a corpus, where its file does not say."""

from dataclasses import dataclass
from typing import Annotated, Literal, get_args

from polyseme.errors import InputError
from polyseme.settings import Setting

PAIR_COLUMNS = ("sentence1", "sentence2")

Repeated = Literal["first", "last", "all"]
Offsets = Literal["characters", "bytes", "utf-16", "from-1", "from-1-inclusive", "inclusive"]

_PARTS = "a part of the data"


@dataclass(frozen=True, kw_only=True)
class PartOptions:
    """Which rows are studied. A reader applies ``where``, and a study is divided ``by``."""

    where: Annotated[
        tuple[str, ...],
        Setting(
            'keep the rows of which this is true, such as "rating >= 3 and pos in (noun, verb)"',
            "EXPR",
            section=_PARTS,
        ),
    ] = ()
    by: Annotated[
        str,
        Setting("a result for each of its values, and their differences", "COLUMN", section=_PARTS),
    ] = ""

    def __post_init__(self) -> None:
        if isinstance(self.where, str):
            object.__setattr__(self, "where", (self.where,))

    @property
    def condition(self) -> str:
        """All of ``where`` as one filter."""
        return " and ".join(f"({each})" if len(self.where) > 1 else each for each in self.where)


@dataclass(frozen=True)
class ReadOptions(PartOptions):
    """Column names are needed only when the headers are not the usual ones."""

    text_column: Annotated[str | None, Setting("the text (default: text or sentence)", "NAME")] = (
        None
    )
    target_column: Annotated[
        str | None,
        Setting(
            "the target word or phrase (default: target, word, expression, verb or lemma)", "NAME"
        ),
    ] = None
    start_column: Annotated[str | None, Setting("the first offset (default: start)", "NAME")] = None
    end_column: Annotated[str | None, Setting("the offset after it (default: end)", "NAME")] = None
    repeated: Annotated[
        Repeated | None,
        Setting("which to take of a target that its sentence repeats (default: skip the row)"),
    ] = None
    all_words: Annotated[bool, Setting("make every word a target")] = False
    strict: Annotated[bool, Setting("stop at a row that cannot be used")] = False
    offsets: Annotated[
        Offsets | None, Setting("what the offsets count (default: characters from 0, checked)")
    ] = None
    encoding: Annotated[
        str | None, Setting("for a file not in UTF-8, UTF-16 or Windows-1252", "NAME")
    ] = None
    sheet: Annotated[
        str | None, Setting("a workbook's sheet (default: the first with a text column)", "NAME")
    ] = None
    exact_labels: Annotated[
        bool, Setting("keep labels apart that differ only in letter case or spaces")
    ] = False
    mask_token: Annotated[
        bool, Setting("read the model's mask token, such as [MASK], as the mask and not as text")
    ] = False
    index_column: Annotated[
        str | None, Setting("the target's position among the words (default: word_index)", "NAME")
    ] = None
    exact_targets: Annotated[
        bool, Setting("find a target only as it is written, and guess no other way", formerly=True)
    ] = False
    text_language: Annotated[
        str | None,
        Setting("such as de, for finding inflected forms and words (default: identified)", "CODE"),
    ] = None
    segment: Annotated[
        bool, Setting("find the words of Chinese, Japanese and Thai by a segmenter", formerly=False)
    ] = True
    saved_reading: Annotated[
        bool, Setting("use the options that `check --save` put beside the file", formerly=False)
    ] = True

    def __post_init__(self) -> None:
        super().__post_init__()
        for name, choices in (("repeated", get_args(Repeated)), ("offsets", get_args(Offsets))):
            value = getattr(self, name)
            if value is not None and value not in choices:
                raise InputError(f"{name} is {value!r}, but must be one of {', '.join(choices)}")


DEFAULT_OPTIONS = ReadOptions()
