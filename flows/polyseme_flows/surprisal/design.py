"""Each target's condition, and the group within which targets are no independent evidence."""

from collections import Counter
from dataclasses import replace
from typing import NamedTuple

import pandas as pd

from polyseme.corpus import Corpus
from polyseme.errors import InputError
from polyseme.readers.conditions import Filter
from polyseme.readers.labels import label_key
from polyseme.readers.parts import filtered_columns
from polyseme.readers.rows import quoted
from polyseme.readers.saved import with_saved
from polyseme_flows.parts.dividing import MOST_PARTS, value_order
from polyseme_flows.surprisal.settings import SurprisalSettings

#: The one condition of a study without ``--by``.
ALL = "all"


class Design(NamedTuple):
    #: For each example: ``condition`` and ``group``, which may be empty, and ``text_id``.
    rows: pd.DataFrame
    #: In the order in which they are shown and subtracted.
    conditions: list[str]
    warnings: list[str]


def read_design(corpus: Corpus, settings: SurprisalSettings) -> Design:
    by, group = settings.reading.by, settings.group
    if by and label_key(by) == label_key(group):
        raise InputError(f"--by and --group both name {quoted(by)}: give the items as --group")
    texts = dict[str, int]()
    numbers = [texts.setdefault(example.text, len(texts)) for example in corpus.examples]
    rows = pd.DataFrame({"condition": ALL, "group": "", "text_id": numbers})
    warnings = []
    if named := {own: name for own, name in (("condition", by), ("group", group)) if name}:
        columns = filtered_columns(replace(corpus, paired=False, skipped=()))
        exact = with_saved(settings.corpus, settings.reading)[0].exact_labels
        chooser = Filter(columns, corpus.source, exact)
        for own, name in named.items():
            rows[own] = _merged(chooser, name)
            if empty := int((rows[own] == "").sum()):
                fate = "are in no condition" if own == "condition" else "are grouped by their text"
                warnings.append(f"targets that have no {name}, and so {fate}: {empty:,}")
    if warnings and settings.reading.strict:
        raise InputError(f"{corpus.source}: {warnings[0]}")
    conditions = sorted(set(rows["condition"]) - {""}, key=value_order)
    if not 0 < len(conditions) <= MOST_PARTS:
        raise InputError(
            f"--by needs 1 to {MOST_PARTS} values, and {quoted(by)} has {len(conditions):,}"
            + ". Keep some with --where" * bool(conditions)
        )
    if by and not group and label_key(by) != "item" and "item" in corpus.label_names:
        warnings.append("there is a column item: --group item compares the conditions within items")
    return Design(rows, conditions, warnings)


def _merged(chooser: Filter, column: str) -> list[str]:
    """Cells that a filter takes for equal get their commonest spelling."""
    cells, spellings = list(chooser.cells(column)), dict[str, str]()
    merged = {
        cell: spellings.setdefault(chooser.key(cell), cell.strip()) if cell.strip() else ""
        for cell, _ in Counter(cells).most_common()
    }
    return [merged[cell] for cell in cells]
