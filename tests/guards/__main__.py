"""Add what is new to the snapshot and to calls.txt. Nothing is dropped or changed."""

import argparse

from tests.guards import arguments, calls, commands, flows, imports, snapshot, tables

parser = argparse.ArgumentParser(prog="python -m tests.guards", description=__doc__)
parser.add_argument(
    "--release", action="store_true", help="also promise every name and argument in the core"
)
if parser.parse_args().release:
    snapshot.add("imports", core := imports.of_the_core())
    snapshot.add("arguments", arguments.of_the_core(core))
    snapshot.add("released_flags", commands.flags())
for part in (commands, imports, arguments, flows, tables):
    snapshot.add(part.__name__.rpartition(".")[2], part.found())
calls.record()
