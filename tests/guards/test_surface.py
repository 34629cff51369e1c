"""No promised name has gone, and the guards notice one that does. See docs/promises.md."""

from dataclasses import field, fields, make_dataclass

import pytest

import polyseme
from polyseme.cli.main import build_parser
from tests.guards import arguments, commands, flows, imports, snapshot


@pytest.mark.parametrize("part", [commands, imports, arguments, flows], ids=lambda m: m.__name__)
def test_nothing_has_gone(part):
    assert snapshot.read(part.__name__.rpartition(".")[2])
    assert not (lost := part.lost()), "\n".join(lost)


def test_a_flag_that_goes_or_changes_is_named():
    parser = build_parser()
    probe = dict(commands.parsers(parser))["polyseme probe"]
    flags = probe._option_string_actions
    for flag in ("--erase", "--model", "--whiten"):
        probe._remove_action(flags.pop(flag))
    probe.add_argument("--model")
    probe.add_argument("--whiten")
    flags["--pooling"].choices = ["mean", "first"]
    assert {line for line in commands.lost(parser) if "flow" not in line} == {
        "polyseme probe has lost --erase X",
        "polyseme probe has lost --model repeats",
        "polyseme probe has lost --whiten",
        "polyseme probe has lost --pooling=last",
    }


def test_released_abbreviations_hold_and_a_clash_is_named():
    parser = build_parser()
    assert not list(commands.lost_abbreviations(parser))
    dict(commands.parsers(parser))["polyseme embed"].add_argument("--windowed")
    assert "polyseme embed has lost --wind for --window" in str(
        list(commands.lost_abbreviations(parser))
    )


def test_a_field_that_goes_is_named_with_those_that_it_displaces(monkeypatch):
    kept = [
        (f.name, f.type, field(default=f.default, kw_only=f.kw_only))
        for f in fields(polyseme.ReadOptions)
        if f.name != "sheet"
    ]
    monkeypatch.setitem(vars(polyseme), "ReadOptions", make_dataclass("ReadOptions", kept))
    assert arguments.lost()[:3] == [
        "polyseme.ReadOptions has lost sheet@10=",
        "polyseme.ReadOptions has lost exact_labels@11=",
        "polyseme.ReadOptions has lost .sheet",
    ]


def test_an_argument_that_goes_or_becomes_required_is_named(monkeypatch):
    monkeypatch.setitem(vars(polyseme), "open_set", lambda name, store=None, *, kind: None)
    assert arguments.lost() == [
        "polyseme.open_set has lost corpus@3=",
        "polyseme.open_set now requires kind",
    ]


def test_a_method_deep_in_the_core_keeps_its_arguments(monkeypatch):
    monkeypatch.setattr("polyseme.store.sets.SetFolder.has_shard", lambda self, numbers: None)
    assert arguments.lost() == [
        "polyseme.store.sets.SetFolder.has_shard has lost number@1",
        "polyseme.store.sets.SetFolder.has_shard now requires numbers",
    ]


def test_an_import_that_goes_is_named(monkeypatch):
    monkeypatch.delattr("polyseme.errors.DamagedError")
    assert "polyseme.errors has lost DamagedError" in imports.lost()


def test_a_flows_parameter_that_goes_is_named(monkeypatch):
    monkeypatch.setitem(vars(flows.deployed), "compare", flows.deployed.idioms)
    assert {"compare has lost options", "compare has lost options.top"} < set(flows.lost())


def test_an_update_never_drops_a_name(tmp_path, monkeypatch):
    monkeypatch.setattr(snapshot, "FOLDER", tmp_path)
    snapshot.add("commands", {"old": ["--a"], "both": ["--b", "--c"]})
    snapshot.add("commands", {"both": ["--d", "--b"]})
    assert snapshot.read("commands") == {"old": ["--a"], "both": ["--b", "--c", "--d"]}
    assert snapshot.lost(snapshot.read("commands"), {"both": ["--b", "--d"]}.__getitem__) == [
        "both has lost --c",
        "old is gone",
    ]
