"""Show how a corpus would be read and aligned, without loading any weights."""

from collections import Counter, defaultdict
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Annotated

import pandas as pd

from polyseme.activations import DEFAULT_MODEL, Alignment, EmbedSettings
from polyseme.corpus import Corpus, place
from polyseme.errors import InputError
from polyseme.readers import read_corpus
from polyseme.readers.marked_copy import check_marked_path, marked_table, write_marked
from polyseme.readers.repeats import repeats
from polyseme.readers.saved import save_reading
from polyseme.results import skipped_table
from polyseme.results.target_rows import aligned, describe_rows
from polyseme.settings import File, Setting
from polyseme.settings.functions import flattened
from polyseme_flows.commands.check import Marked, Save
from polyseme_flows.local_store import reading_for
from polyseme_flows.services import embedder_at
from polyseme_flows.settings import Endpoints, Layers, RepeatText, StartToken, Targets, Undivided
from polyseme_flows.steps.aligning import FLAG_MEANINGS, flag_warnings, require_aligned
from polyseme_flows.steps.pairs import whole_pairs

_SHOWN = 8


@dataclass(frozen=True, repr=False, eq=False)
class Checked:
    """Print it for a summary."""

    source: str
    model: str
    #: How the file was understood.
    reading: dict[str, str]
    #: What ``embed`` would give as its rows.
    rows: pd.DataFrame
    #: For each label, how many targets have each value.
    labels: dict[str, Counter[str]]
    #: row and line of each target that repeats an earlier one, and that one's.
    duplicates: pd.DataFrame
    skipped: pd.DataFrame
    warnings: list[str]
    #: Of the vectors, at the layers asked for.
    size_bytes: int
    #: The saved options and the marked copy, if they were asked for.
    written: tuple[Path, ...] = ()

    def _place(self, row: int, line: int) -> str:
        """In a folder, a line is a line of one of its files."""
        in_folder = "files" in self.reading and "file" in self.rows
        files = self.rows["file"][self.rows["row"] == row].head(1) if in_folder else ()
        return ", ".join([*files, place(row, line)])

    def __repr__(self) -> str:
        doubtful = self.rows[self.rows["doubts"] != ""].drop_duplicates("row")
        sections = {
            f"How {self.source} was understood": [f"{k}: {v}" for k, v in self.reading.items()],
            f"Targets: {len(self.rows)}, with their tokens in {self.model}": _some(
                [
                    f"{self._place(row['row'], row['line'])}: {row['surface']!r} -> "
                    f"{' '.join(row['tokens'])}" + (f" ({row['flags']})" if row["flags"] else "")
                    for row in self.rows.head(_SHOWN).to_dict("records")
                ],
                len(self.rows),
            ),
            "Labels": [_counts(name, counts) for name, counts in self.labels.items()] or ["none"],
            f"Duplicates: {len(self.duplicates)}": _some(
                [
                    f"{self._place(row, line)} repeats {self._place(first_row, first_line)}"
                    for row, line, first_row, first_line in self.duplicates.head(_SHOWN).to_numpy()
                ],
                len(self.duplicates),
            ),
            f"Doubtful rows: {len(doubtful)}": _some(
                [
                    f"{place(row, line)}: {doubts}"
                    for row, line, doubts in doubtful[["row", "line", "doubts"]].head(_SHOWN).values
                ],
                len(doubtful),
            ),
            f"Rows that would be skipped: {len(self.skipped)}": _some(
                [
                    f"{place(row, line)}: {reason}"
                    for row, line, reason, _ in self.skipped.head(3 * _SHOWN).to_numpy()
                ],
                len(self.skipped),
            ),
            f"Warnings: {len(self.warnings)}": self.warnings,
            f"Size of the activations: {self.size_bytes / 1e6:,.1f} MB, as `embed` stores them": [],
            **{f"Written: {path}": [] for path in self.written},
        }
        return "\n".join("\n  ".join([heading, *lines]) for heading, lines in sections.items())


@flattened
def check(
    corpus: Targets,
    model: Annotated[File, Setting("a hub name or a folder")] = DEFAULT_MODEL,
    *,
    layers: Layers = (),
    start_token: StartToken = True,
    repeat_text: RepeatText = False,
    save: Save = False,
    marked: Marked = "",
    reading: Undivided,
    endpoints: Endpoints,
) -> Checked:
    """How a corpus would be read and tokenized. Loads no weights."""
    if save and not isinstance(corpus, str):
        raise InputError("options are saved beside a file, and this corpus is a DataFrame")
    if marked:
        check_marked_path(Path(marked).expanduser(), corpus)
    with reading_for(endpoints):
        read = as_read = read_corpus(corpus, reading)
    embedder = embedder_at(endpoints)
    info = embedder.describe(model)
    depth = len(info.resolve_layers(layers))
    settings = EmbedSettings(
        info.name, start_token=start_token, mask_token=read.mask_token, repeat_text=repeat_text
    )
    read = whole_pairs(read, embedder, settings, reading.strict)
    alignments = embedder.align(read.examples, settings)
    masks = info.mask_warnings((example.text for example in read.examples), read.mask_token)
    skipped = require_aligned(read, alignments, info.name, reading.strict)
    usable = [example for example, _ in aligned(read, alignments)]
    written = [save_reading(corpus, reading)] if save and isinstance(corpus, str) else []
    if marked:
        written.append(Path(marked).expanduser())
        doubts = _doubts(read, alignments)
        write_marked(marked_table(as_read, [*read.skipped, *skipped], doubts), written[-1])
    return Checked(
        source=read.source,
        model=info.name,
        reading=dict(read.reading),
        rows=describe_rows(read, alignments),
        labels={name: Counter(e.labels.get(name, "") for e in usable) for name in read.label_names},
        duplicates=_duplicates(read),
        skipped=skipped_table([*read.skipped, *skipped]),
        warnings=[*read.warnings, *masks, *flag_warnings(alignments, info.name)],
        size_bytes=4 * len(usable) * depth * info.width,
        written=tuple(written),
    )


def _doubts(corpus: Corpus, alignments: Sequence[Alignment]) -> dict[int, list[str]]:
    """By row: the reader's, what the model's tokens add, and repeats."""
    doubts = defaultdict(list, {row: list(said) for row, said in corpus.doubts.items()})
    for example, alignment in zip(corpus.examples, alignments, strict=True):
        flags = [flag for flag in alignment.flags if flag in FLAG_MEANINGS]
        doubts[example.row] += [f"{example.surface!r} has {FLAG_MEANINGS[flag]}" for flag in flags]
    for example, first in repeats(corpus):
        doubts[example.row].append(f"it repeats {place(first.row, first.line)} of the original")
    return doubts


def _duplicates(corpus: Corpus) -> pd.DataFrame:
    rows = [(each.row, each.line, first.row, first.line) for each, first in repeats(corpus)]
    return pd.DataFrame(rows, columns=["row", "line", "first_row", "first_line"])


def _some(lines: Sequence[str], total: int) -> list[str]:
    return [*lines, *([f"and {total - len(lines)} more"] if total > len(lines) else [])]


def _counts(name: str, counts: Counter[str]) -> str:
    common = [f"{repr(v[:40]) if v else 'missing'} {n}" for v, n in counts.most_common(_SHOWN)]
    return f"{name}: " + ", ".join(_some(common, len(counts)))
