import shutil
import subprocess

import pytest

from tests.support.needs import need


@pytest.fixture(scope="session")
def run():
    """Gives the output of a program of TeX Live or Poppler, which must succeed."""

    def run_in(folder, *command):
        need(shutil.which(command[0]), f"{command[0]} is not installed")
        done = subprocess.run(command, cwd=folder, capture_output=True, check=False)
        output = done.stdout.decode(errors="replace")
        assert done.returncode == 0, output[-2000:]
        return output

    return run_in


@pytest.fixture(scope="session")
def compiled(run):
    """Gives the text of a folder's paper.tex, in which all must fit and every citation be found."""

    def compile_in(folder, cites=True):
        pdflatex = ("pdflatex", "-halt-on-error", "-interaction=nonstopmode", "paper")
        log = run(folder, *pdflatex)
        if cites:
            assert "Warning" not in run(folder, "bibtex", "paper")
            run(folder, *pdflatex)
            log = run(folder, *pdflatex)
            assert "undefined" not in log
        assert not [line for line in log.splitlines() if "Overfull" in line or "too large" in line]
        return " ".join(run(folder, "pdftotext", "-raw", "paper.pdf", "-").split())

    return compile_in
