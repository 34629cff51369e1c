"""The right senses: from a key file, or those that came with the corpus."""

from pathlib import Path

from polyseme.corpus import Corpus
from polyseme.errors import InputError
from polyseme.readers.rows import quoted
from polyseme.readers.text import read_text

#: The row's number, and every key that counts as right for it.
Gold = dict[int, frozenset[str]]


def read_gold(file: str, corpus: Corpus) -> Gold:
    """Empty if there is none. A row that was skipped keeps its answer, and so lowers recall."""
    rows = {each.row for each in corpus.examples} | {each.row for each in corpus.skipped}
    table, kind = corpus.table, corpus.reading.get("format")
    if not file:
        if kind == "SemCor":
            return {e.row: frozenset([e.labels["sense_key"]]) for e in corpus.examples}
        if table is None or kind != "unified WSD XML" or "senses" not in table:
            return {}
        keys = table["senses"].tolist()
        return {row: frozenset(keys[row].split()) for row in sorted(rows) if keys[row]}

    answers = _read_keys(Path(file).expanduser())
    names = [] if table is None else [c for c in table.columns if str(c).strip().lower() == "id"]
    if table is None or not names:
        raise InputError(f"--gold names its targets by id, and {corpus.source} has no column 'id'")
    if len({example.row for example in corpus.examples}) < len(corpus.examples):
        raise InputError(f"--gold needs one target in each row, and {corpus.source} has more")
    ids = [str(cell).strip() for cell in table[names[0]]]
    known = set(ids)
    for name, (line, _) in answers.items():
        if name not in known:
            raise InputError(f"{file}, line {line}: {corpus.source} has no id {quoted(name)}")
    if len(answered := [name for name in ids if name in answers]) > len(set(answered)):
        twice = next(name for name in answered if answered.count(name) > 1)
        raise InputError(f"{corpus.source} has the id {quoted(twice)} twice")
    return {row: answers[ids[row]][1] for row in sorted(rows) if ids[row] in answers}


def _read_keys(path: Path) -> dict[str, tuple[int, frozenset[str]]]:
    """By id, its line and its keys."""
    if not path.is_file():
        raise InputError(f"--gold {path}: there is no such file")
    answers: dict[str, tuple[int, frozenset[str]]] = {}
    for number, line in enumerate(read_text(path).splitlines(), 1):
        if not line.strip():
            continue
        name, *keys = line.replace('"', " ").split() or [""]
        if not keys or not all("%" in key for key in keys):
            raise InputError(
                f"{path}, line {number}: a line is an id and then sense keys, "
                "such as d000.s000.t000 ferry%1:06:00::"
            )
        own = frozenset(key.lower() for key in keys)
        if answers.setdefault(name, (number, own))[1] != own:
            raise InputError(f"{path}, line {number}: {quoted(name)} has another answer above")
    if not answers:
        raise InputError(f"--gold {path} is empty")
    return answers
