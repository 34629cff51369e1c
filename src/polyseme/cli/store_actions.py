"""The actions of ``polyseme store``."""

import argparse
from pathlib import Path

from polyseme.activations import SetInfo, format_layers
from polyseme.cli import store_checkpoints
from polyseme.errors import InputError, NotFoundError
from polyseme.store import Store, parts
from polyseme.store.checkpoints import Checkpoints, is_checkpoint_name
from polyseme.store.verifying import part_faults, set_faults


def _names(store: Store) -> list[str]:
    return [*store.set_names(), *Checkpoints(store).names()]


def _full_name(store: Store, start: str) -> str:
    names = [name for name in _names(store) if start and name.startswith(start)]
    if not names:
        raise NotFoundError(f"the store {store.root} has no set {start}: see `polyseme store list`")
    if len(names) > 1:
        raise InputError(f"{start} is the start of several sets' names: {', '.join(names)}")
    return names[0]


def _summary(info: SetInfo) -> dict[str, object]:
    return {
        "name": info.name,
        "model": info.model.name,
        "layers": format_layers(info.settings.layers),
        "pooling": info.settings.pooling,
        "rows": info.rows,
        "size": f"{info.size_bytes / 1e6:.1f} MB",
        "state": "complete"
        if info.complete
        else f"{info.published_shards} of {info.shards} shards",
    }


def run_list(store: Store, args: argparse.Namespace) -> None:
    summaries = [_summary(info) for info in store.list_sets()]
    checkpoints = Checkpoints(store)
    tuned = [store_checkpoints.summarise(checkpoints, name) for name in checkpoints.names()]
    if summaries:
        _print_table(summaries)
    else:
        print(f"The store {store.root} has no sets.")
    if tuned:
        print("\nCheckpoints:")
        _print_table(tuned)


def _print_table(summaries: list[dict[str, object]]) -> None:
    lines = [list(summaries[0]), *([str(cell) for cell in row.values()] for row in summaries)]
    widths = [max(map(len, column)) for column in zip(*lines, strict=True)]
    for line in lines:
        print("  ".join(map(str.ljust, line, widths)).rstrip())


def run_show(store: Store, args: argparse.Namespace) -> None:
    name = _full_name(store, args.set)
    tuned = is_checkpoint_name(name)
    facts = (
        store_checkpoints.describe(Checkpoints(store), name) if tuned else _describe(store, name)
    )
    for fact, value in facts.items():
        print(f"{fact:<16}{value}")


def _describe(store: Store, name: str) -> dict[str, object]:
    folder = store.set_folder(name)
    info = folder.info()
    return {
        **_summary(info),
        "folder": folder.path,
        "revision": info.model.revision or "none: a folder",
        "weights": info.model.weights_digest,
        "architecture": f"{info.model.architecture} ({info.model.kind}), width {info.model.width}",
        "last layer": f"{info.model.depth}, after the model's final norm if it has one",
        "precision": info.precision,
        "special tokens": info.settings.special_tokens,
        "start token": (info.settings.start_token and info.model.start_token) or None,
        "repeated text": info.settings.repeat_text,
        "window": info.settings.window,
        "random weights": info.settings.random_weights,
        "token sums": info.settings.token_sums,
        "token vectors": format_layers(info.settings.token_layers) or None,
        "corpora": " ".join(folder.corpora),
        "examples": info.examples,
        "texts": info.texts,
        "shards": info.shards,
    }


def run_verify(store: Store, args: argparse.Namespace) -> int:
    found: set[str] = set()
    names = [_full_name(store, start) for start in args.sets] or _names(store)
    for name in names:
        tuned = is_checkpoint_name(name)
        faults = (
            store_checkpoints.faults(Checkpoints(store), name) if tuned else set_faults(store, name)
        )
        found.update(faults)
        for line in faults or ["ok"]:
            print(f"{name}: {line}")
    if found:
        print("Run the command that made a set again, and it computes what is lacking.")
    elif not names:
        print(f"The store {store.root} has no sets.")
    others = [] if args.sets else [pair for pair in part_faults(store) if pair[1] not in found]
    for part, fault in others:
        print(f"{part}: {fault}")
    if others:
        print("Delete those files: the next run that needs one makes it again.")
    return 1 if found or others else 0


def run_export(store: Store, args: argparse.Namespace) -> None:
    from polyseme.export import export_set

    name = _full_name(store, args.set)
    if is_checkpoint_name(name):
        if args.format or args.corpus or args.layers:
            raise InputError("a checkpoint is copied as it is: no --format, --corpus or --layers")
        store_checkpoints.export(Checkpoints(store), name, Path(args.out).expanduser())
        print(f"Wrote {args.out}")
        return
    layers = args.layers or "all"
    for path in export_set(
        name, args.out, args.format, layers=layers, corpus=args.corpus, store=store.root
    ):
        print(f"Wrote {path}")


def run_remove(store: Store, args: argparse.Namespace) -> None:
    for name in [_full_name(store, start) for start in args.sets if start not in parts.CLEARABLE]:
        (Checkpoints(store).remove if is_checkpoint_name(name) else store.remove_set)(name)
        print(f"Removed {name}")
    # After the sets, whose corpora are then free to go.
    for part in parts.CLEARABLE:
        if part in args.sets:
            print(f"Removed {parts.clear(store, part) / 1e6:.1f} MB of {part}")


def run_usage(store: Store, args: argparse.Namespace) -> None:
    def row(part: str, folder: Path, holds: object) -> dict[str, object]:
        return {"part": part, "size": f"{parts.size_bytes(folder) / 1e6:.1f} MB", "holds": holds}

    rows = [
        row(part, store.root / part, holds)
        for part, holds in (parts.NAMED | parts.CLEARABLE).items()
        if (store.root / part).is_dir()
    ]
    _print_table([*rows, row("all", store.root, store.root)])
