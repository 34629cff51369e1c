"""The memory that is left under each kind of limit, and what is said when there is none."""

import subprocess
import sys

import pytest
import torch

from polyseme.analyses import Analysis
from polyseme.errors import InputError, ModelError
from polyseme.models import memory
from polyseme.store import Store
from polyseme_analyzer.engine import AnalyzerEngine

CPU = torch.device("cpu")


def rooms(root, listed, groups):
    files = {"proc/self/cgroup": listed}
    for group, own in groups.items():
        files |= {f"sys/fs/cgroup/{group}/memory.{name}": text for name, text in own.items()}
    for name, text in files.items():
        (root / name).parent.mkdir(parents=True, exist_ok=True)
        (root / name).write_text(f"{text}\n")
    return sorted(memory.cgroup_rooms(root))


def test_a_limit_on_a_group_above_counts_and_the_page_cache_does_not(tmp_path):
    stat = "anon 300\nactive_file 150\ninactive_file 250"
    groups = {
        "job": {"max": 1000, "high": "max", "current": 700, "stat": stat},
        "job/step": {"max": "max", "high": 900, "current": 50, "stat": "anon 50"},
    }
    assert rooms(tmp_path, "0::/job/step", groups) == [700, 850]


def test_a_container_of_version_1_sees_its_own_group_as_the_root(tmp_path):
    stat = "inactive_file 1\ntotal_active_file 100\ntotal_inactive_file 300"
    groups = {"memory": {"limit_in_bytes": 1000, "usage_in_bytes": 600, "stat": stat}}
    assert rooms(tmp_path, "5:cpu,cpuacct:/x\n4:memory:/docker/1f\n0::/", groups) == [800]


def test_the_least_room_counts(tmp_path, monkeypatch):
    assert list(memory.cgroup_rooms(tmp_path)) == []
    assert memory.room(CPU) > 10**7
    monkeypatch.setattr(memory, "cgroup_rooms", lambda: [10**15, 3 * 10**6])
    assert memory.room(CPU) == 3 * 10**6
    monkeypatch.setenv("POLYSEME_MODEL_MEMORY", "2MiB")
    assert memory.room(CPU) == 2**21
    monkeypatch.setenv("POLYSEME_MODEL_MEMORY", "half")
    with pytest.raises(InputError, match="POLYSEME_MODEL_MEMORY is a size such as 8GB"):
        memory.room(CPU)


@pytest.mark.skipif(sys.platform != "linux", reason="only Linux enforces these")
@pytest.mark.parametrize("flag", ["-v", "-d"])
def test_a_ulimit_counts(flag):
    code = "from polyseme.models.memory import host_room; print(host_room())"
    command = ["sh", "-c", f'ulimit {flag} 400000 && exec "$0" -c "$1"', sys.executable, code]
    assert 1e8 < int(subprocess.check_output(command)) < 400_000 * 1024


def fail(message):
    raise RuntimeError(message)


def on_cuda():
    raise torch.OutOfMemoryError


@pytest.mark.parametrize(
    "exhaust",
    [
        on_cuda,
        lambda: fail("MPS backend out of memory (MPS allocated: 17.03 GiB)"),
        lambda: torch.empty(2**58),
    ],
)
def test_an_analysis_that_runs_out_of_memory_says_so(exhaust):
    analysis = Analysis("greedy", dict, lambda *_: exhaust())
    with pytest.raises(ModelError, match="too little memory for the analysis greedy"):
        AnalyzerEngine(Store(), "cpu").run(analysis, {})


def test_other_errors_are_not_taken_for_that():
    with pytest.raises(RuntimeError, match="shapes"):
        AnalyzerEngine(Store(), "cpu").run(Analysis("x", dict, lambda *_: fail("shapes")), {})
