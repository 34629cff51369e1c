"""Which rows of a corpus take part in the study, and why the others do not."""

from collections import Counter, defaultdict
from collections.abc import Sequence
from dataclasses import dataclass, replace

from polyseme.corpus import Corpus, Example, Skipped
from polyseme.errors import InputError
from polyseme.readers import read_corpus, read_sentences
from polyseme.readers.labels import label_key
from polyseme.readers.matching import fold
from polyseme.readers.records import cell_text
from polyseme.readers.rows import refuse_skipped
from polyseme_flows.idioms.settings import IdiomSettings
from polyseme_flows.steps.aligning import skip
from polyseme_flows.steps.labelled import narrowed

_OTHER_USAGE = "its usage is not one of the two compared"
_ONE_USAGE = "its expression has only one of the two usages"


@dataclass(frozen=True)
class Selected:
    source: str
    usages: tuple[str, str]
    #: One example an occurrence, labelled ``occurrence``, ``expression``, ``usage`` and, if the
    #: settings name one, ``group``.
    occurrences: list[Example]
    #: Rows with a fault.
    skipped: list[Skipped]
    #: Sound rows that the design of the study has no place for.
    left_out: list[Skipped]
    warnings: list[str]
    #: The names of those labels. The corpus's own columns are kept beside them.
    used: tuple[str, ...]
    #: As it was read, and the example behind each occurrence's name.
    corpus: Corpus
    origins: dict[str, Example]


def select(settings: IdiomSettings) -> Selected:
    corpus, column = _read(settings), label_key(settings.usage_column)
    if column not in corpus.label_names:
        raise InputError(
            f"{corpus.source} has no column {settings.usage_column!r} to say how each target is "
            f"used. Its labels are: {', '.join(corpus.label_names) or 'none'}. "
            "Name one with --usage-column"
        )
    if group := label_key(settings.group):
        corpus = narrowed(corpus, [group])
    usages = _choose_usages(corpus, column, settings.usages)
    skipped, left_out = _sort_unread(corpus, settings, usages)
    grouping, spellings = _expression_column(corpus, settings), dict[str, str]()
    occurrences, seen, origins = [], Counter[int](), {}
    for example in corpus.examples:
        usage = example.labels.get(column, "")
        if usage in usages and group and not example.labels[group].strip():
            skipped.append(skip(example, f"it has no {group}"))
        elif usage in usages:
            seen[example.row] += 1
            written = label_key(example.labels.get(grouping, "") or example.surface)
            name = f"{example.row}.{seen[example.row]}"
            labels = {
                "occurrence": name,
                "expression": spellings.setdefault(fold(written), written),
                "usage": usage,
                **({"group": example.labels[group]} if group else {}),
            }
            # A column of the same name stays, unless it is what that label was made from.
            sources = {"expression": grouping, "usage": column, "group": group}
            given = {
                f"input_{key}" if key in labels and sources.get(key) != key else key: value
                for key, value in example.labels.items()
            }
            origins[name] = example
            occurrences.append(replace(example, labels=given | labels))
        elif usage:
            left_out.append(skip(example, _OTHER_USAGE))
        else:
            skipped.append(skip(example, f"it has no {column}"))
    if settings.protocol == "standard":
        occurrences = _without_duplicates(occurrences, skipped, left_out)
    if settings.reading.strict:
        refuse_skipped(corpus.source, skipped)

    paired = paired_expressions(corpus.source, occurrences, usages)
    left_out += [skip(o, _ONE_USAGE) for o in occurrences if o.labels["expression"] not in paired]
    occurrences = [o for o in occurrences if o.labels["expression"] in paired]
    warnings = list(corpus.warnings)
    if left_out:
        reasons = Counter(row.reason for row in left_out).most_common()
        counted = "; ".join(f"{reason} ({count})" for reason, count in reasons)
        warnings.append(f"{len(left_out)} rows were left out by design (see left_out): {counted}")
    used = ("occurrence", "expression", "usage", *["group"] * bool(group))
    return Selected(
        corpus.source, usages, occurrences, skipped, left_out, warnings, used, corpus, origins
    )


def paired_expressions(source: str, found: Sequence[Example], usages: Sequence[str]) -> set[str]:
    first, second = (
        {o.labels["expression"] for o in found if o.labels["usage"] == usage} for usage in usages
    )
    if not first & second:
        raise InputError(
            f"{source}: no expression has usable rows of both {usages[0]} and {usages[1]} usage, "
            "so there is nothing to compare. If one expression takes several forms, name it in "
            "an `expression` column"
        )
    return first & second


def _read(settings: IdiomSettings) -> Corpus:
    if settings.reading.all_words:
        raise InputError("the idiom study compares marked targets, so it takes no --all-words")
    # Strictness comes later, when it is known which rows the study wants.
    options = replace(settings.reading, strict=False)
    if settings.protocol == "paper":
        options = replace(options, exact_targets=True)
        corpus = read_sentences(settings.corpus, options)
        grouping = _expression_column(corpus, settings)
        if all(example.labels.get(grouping) for example in corpus.examples):
            return corpus
    return read_corpus(settings.corpus, options)


def _expression_column(corpus: Corpus, settings: IdiomSettings) -> str:
    """The label by which rows are grouped. Empty if there is none, and the marked words are."""
    labels = set(corpus.label_names) - {label_key(settings.usage_column)}
    return next((c for c in ("expression", corpus.target_column) if c and c in labels), "")


def _choose_usages(corpus: Corpus, column: str, wanted: Sequence[str]) -> tuple[str, str]:
    values = sorted({example.labels.get(column, "") for example in corpus.examples} - {""})
    spelled = {label_key(value): value for value in values} | {value: value for value in values}
    listed = ", ".join(map(repr, values[:20])) or "nothing"
    if len(values) < 2:
        raise InputError(
            f"{corpus.source}: the study compares two usages, but in the usable rows the column "
            f"{column!r} holds only {listed}"
        )
    if not wanted:
        wanted = ("literal", "idiomatic") if {"literal", "idiomatic"} <= set(spelled) else values
    if len(wanted) != 2:
        raise InputError(
            f"{corpus.source}: the column {column!r} holds {listed}. Choose two with --usages A,B"
        )
    found = [spelled.get(usage) or spelled.get(label_key(usage), "") for usage in wanted]
    if "" in found:
        raise InputError(
            f"{corpus.source}: no usable row has the {column} {wanted[found.index('')]!r}; "
            f"there are {listed}"
        )
    if found[0] == found[1]:
        raise InputError(f"--usages names {found[0]!r} twice")
    return found[0], found[1]


def _sort_unread(
    corpus: Corpus, settings: IdiomSettings, usages: Sequence[str]
) -> tuple[list[Skipped], list[Skipped]]:
    """A row that the reader could not use is no fault of the run if it was not wanted anyway."""
    if corpus.table is None or not corpus.skipped:
        return list(corpus.skipped), []
    column, wanted = label_key(settings.usage_column), set(map(label_key, usages))
    grouping = _expression_column(corpus, settings)
    names = [label_key(str(name)) for name in corpus.table.columns]
    rows = [
        dict(zip(names, map(cell_text, cells), strict=True))
        for cells in corpus.table.to_numpy(object)
    ]
    keys = [(fold(r.get(grouping, "")), label_key(r.get(column, ""))) for r in rows]
    listed = set(keys)
    # Only what sound rows have too is believed: in a broken row, a cell may hold anything.
    sound_expressions = {keys[example.row][0] for example in corpus.examples} - {""}
    sound_usages = {keys[example.row][1] for example in corpus.examples} - {""}
    skipped, left_out = [], []
    for row in corpus.skipped:
        expression, usage = keys[row.row]
        if usage in sound_usages - wanted:
            left_out.append(row._replace(reason=_OTHER_USAGE))
        elif (
            usage in wanted
            and expression in sound_expressions
            and any((expression, other) not in listed for other in wanted)
        ):
            left_out.append(row._replace(reason=_ONE_USAGE))
        else:
            skipped.append(row)
    return skipped, left_out


def _without_duplicates(
    occurrences: Sequence[Example], skipped: list[Skipped], left_out: list[Skipped]
) -> list[Example]:
    """A copy of a row would vouch for it when it is held out."""
    copies = defaultdict(list)
    for occurrence in occurrences:
        copies[occurrence.text, occurrence.spans].append(occurrence)
    kept = []
    for same in copies.values():
        if len({occurrence.labels["usage"] for occurrence in same}) > 1:
            skipped += [skip(o, "the same target is listed under both usages") for o in same]
        else:
            kept.append(same[0])
            left_out += [skip(o, "it repeats an earlier row") for o in same[1:]]
    return kept
