"""The tutorial's commands run as written, and print what it says."""

import os
import re
import shutil
import subprocess
import sys
from pathlib import Path

from tests.support.needs import need

DOCS = Path(__file__).resolve().parents[2] / "docs"


def test_the_tutorial(tmp_path):
    need(shutil.which("bash"), "bash")
    shutil.copytree(DOCS / "examples", tmp_path / "docs" / "examples")
    path = f"{Path(sys.executable).parent}{os.pathsep}{os.environ['PATH']}"
    programs = {"sh": ["bash", "-eo", "pipefail", "-c"], "python": [sys.executable, "-c"]}
    blocks = re.findall(r"```(\w+)\n(.*?)```", (DOCS / "tutorial.md").read_text("utf-8"), re.DOTALL)
    assert [kind for kind, _ in blocks].count("text") >= 2
    said = ""
    for kind, block in blocks:
        if kind in programs:
            done = subprocess.run(
                [*programs[kind], block],
                cwd=tmp_path,
                env={**os.environ, "PATH": path},
                capture_output=True,
                text=True,
            )
            assert done.returncode == 0, done.stderr
            said = " ".join(done.stdout.split())
        elif kind == "text":
            for line in block.splitlines():
                assert line.strip() == "..." or " ".join(line.split()) in said
    assert (tmp_path / "five-words" / "paper" / "tables" / "words.tex").exists()
    assert (tmp_path / "map.pdf").exists()
