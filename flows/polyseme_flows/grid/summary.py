"""What became of a grid's cells, and their headline tables side by side."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

import pandas as pd

from polyseme.files.drafts import replacing
from polyseme.results.tables import to_csv
from polyseme.results.target_rows import making_room
from polyseme_flows.grid.cells import Job
from polyseme_flows.parts import DIFFERENCES
from polyseme_flows.study import find_study, load_result


@dataclass(repr=False, eq=False)
class GridResult:
    folder: Path
    #: cell (its folder), study, corpus, model, state, finding, signature and error.
    cells: pd.DataFrame
    #: By ``STUDY/TABLE``: the rows of all finished cells, after the columns cell and corpus.
    tables: dict[str, pd.DataFrame]

    @property
    def failed(self) -> pd.DataFrame:
        return self.cells[self.cells["state"] == "failed"]

    @property
    def tally(self) -> str:
        counts = Counter(self.cells["state"])
        return ", ".join(f"{count} {state}" for state, count in sorted(counts.items()))

    def save(self) -> None:
        with replacing(self.folder / "cells.csv") as draft:
            draft.write("cells.csv", to_csv(self.cells))
            # Where a table is empty, an earlier run's rows would pass for this one's.
            draft.drop(self.folder / f"{name}.csv" for name in self.tables)
            for name, table in self.tables.items():
                if len(table):
                    draft.write(f"{name}.csv", to_csv(table))

    def __repr__(self) -> str:
        width = max(map(len, self.cells["cell"]))
        rows = self.cells[["cell", "state", "error"]].itertuples(index=False)
        lines = [f"{cell:<{width}}  {state:<6}  {error}".rstrip() for cell, state, error in rows]
        return "\n".join([*lines, f"Cells: {self.tally}"])


def summarise(jobs: Sequence[Job], folder: Path) -> GridResult:
    rows = []
    parts: dict[str, list[pd.DataFrame]] = {}
    for job in jobs:
        cell = job.cell
        result = load_result(job.folder) if job.state in ("kept", "done") else None
        said = (result.finding, result.signature) if result else ("", "")
        rows.append((cell.name, cell.study, cell.corpus, cell.model, job.state, *said, job.error))
        divided = [DIFFERENCES] if result and DIFFERENCES in result.tables else []
        for name in (*find_study(cell.study).headline, *divided):
            own = parts.setdefault(f"{cell.entry}/{name}", [])
            if result and len(table := result.tables.get(name, pd.DataFrame())):
                names = pd.DataFrame({"cell": cell.name, "corpus": cell.corpus}, table.index)
                own.append(names.join(making_room(table, names.columns)))
    columns = ["cell", "study", "corpus", "model", "state", "finding", "signature", "error"]
    tables = {
        name: pd.concat(own or [pd.DataFrame()], ignore_index=True) for name, own in parts.items()
    }
    return GridResult(folder, pd.DataFrame(rows, columns=columns), tables)
