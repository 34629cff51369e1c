"""A limit on a child process's memory, page cache included. For Linux with cgroups v1."""

import os
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path


@contextmanager
def capped(most_bytes: int) -> Iterator[list[str]]:
    """The words to put before a command, which then runs in a new group beneath our own."""
    lines = (line.split(":", 2) for line in Path("/proc/self/cgroup").read_text().splitlines())
    own = next((path for _, controllers, path in lines if controllers == "memory"), None)
    if own is None:
        raise SystemExit("the cap needs the memory controller of cgroups v1, and the right to it")
    group = Path(f"/sys/fs/cgroup/memory{own}/polyseme-benchmark-{os.getpid()}")
    group.mkdir()
    try:
        (group / "memory.limit_in_bytes").write_text(str(most_bytes))
        (group / "memory.swappiness").write_text("0")
        yield ["sh", "-c", 'echo $$ > "$0" && exec "$@"', str(group / "cgroup.procs")]
    finally:
        group.rmdir()


def uncache(folder: Path) -> None:
    """Pages that another process has read would count against its limit, and not the child's."""
    for path in folder.iterdir():
        with path.open("rb") as file:
            os.fsync(file)
            os.posix_fadvise(file.fileno(), 0, 0, os.POSIX_FADV_DONTNEED)
