"""One activation set's folder: its plan, its shards and its manifest.

A shard's file name holds its number, its row count and its hash. So one rename publishes both
the shard and the proof of it, and writers need no lock, which NFS could not give them.
"""

import re
import time
from collections.abc import Callable, Iterable, Iterator
from contextlib import ExitStack, suppress
from pathlib import Path
from typing import NamedTuple

from polyseme.activations import SetInfo
from polyseme.errors import DamagedError, DiskFullError
from polyseme.files import PARTIAL_SUFFIX, file_digest, publish_by_digest, writing
from polyseme.store.claims import Claims
from polyseme.store.documents import read_document, write_document
from polyseme.store.plans import SetPlan
from polyseme.store.shards import OnLayer, Shard, shard_parts, text_numbers

MANIFEST, LABELS = "manifest.json", "labels.json"
_CORPUS_NAME = re.compile(r"[0-9a-f]{24}")
_SHARD_NAME = re.compile(r"(\d+)-(\d+)-([0-9a-f]{32})\.h5")
_ABANDONED_AFTER_SECONDS = 600


class ShardFile(NamedTuple):
    number: int
    rows: int
    sha256_prefix: str
    path: Path

    def intact(self) -> bool:
        return self.intact_digest() is not None

    def intact_digest(self) -> str | None:
        """Its SHA-256, if it is there and that is the one in its name."""
        try:
            found = file_digest(self.path)
        except FileNotFoundError:
            return None
        return found if found.startswith(self.sha256_prefix) else None


class SetFolder:
    def __init__(self, path: Path, plan: SetPlan) -> None:
        self.path = path
        self.plan = plan
        self.name = path.name
        self._manifest = path / MANIFEST
        self._claims = Claims(path)

    def info(self) -> SetInfo:
        files = {file.number: file for file in self._files()}.values()
        return SetInfo(
            name=self.name,
            model=self.plan.model,
            settings=self.plan.settings,
            targets_digest=self.plan.targets_digest,
            examples=self.plan.examples,
            texts=sum(map(len, self.plan.shards)),
            rows=sum(file.rows for file in files),
            shards=len(self.plan.shards),
            published_shards=len(files),
            size_bytes=sum(file.path.stat().st_size for file in files),
            precision=self.plan.precision,
        )

    def intact_shards(self) -> dict[int, ShardFile]:
        """Two writers may both have published a shard. Either copy will do."""
        return {file.number: file for file in self._files() if file.intact()}

    def count_published(self) -> int:
        return len({file.number for file in self._files()})

    def has_shard(self, number: int) -> bool:
        return any(file.intact() for file in self._files(f"{number:06}-*"))

    def damage(self) -> list[str]:
        """What was published and is no longer as it was. Unfinished work is not damage."""
        digests = {file.path: file.intact_digest() for file in self._files()}
        found = [f"shard {path} is damaged" for path, own in digests.items() if not own]
        if self._manifest.exists():
            try:
                listed = self._listed({path.name: own for path, own in digests.items() if own})
                found += [f"shard {path} is missing" for path in listed if not path.exists()]
            except (DamagedError, KeyError, TypeError):
                found.append(f"{self._manifest} is damaged")
        return found

    def _listed(self, intact: dict[str, str]) -> list[Path]:
        """The manifest's shards. It may have no checksum, so it is held to the plan and to them.

        ``intact`` has the SHA-256 of each intact shard, by its name.
        """
        manifest = read_document(self._manifest)
        entries = manifest["shards"]
        sound = self._heading().items() <= manifest.items() and all(
            entry["file"] == f"{number:06}-{entry['rows']}-{entry['sha256'][:32]}.h5"
            and entry["sha256"] == intact.get(entry["file"], entry["sha256"])
            for number, entry in enumerate(entries)
        )
        if not sound or len(entries) != len(self.plan.shards):
            raise DamagedError(f"{self._manifest} is damaged")
        return [self.path / entry["file"] for entry in entries]

    def _heading(self) -> dict[str, object]:
        return {"name": self.name, "layers": list(self.plan.settings.layers)}

    def discard_damage(self) -> None:
        """Remove damaged shards, and what killed writers left half written."""
        for file in self._files():
            if not file.intact():
                with writing(file.path):
                    file.path.unlink(missing_ok=True)
        for path in self.path.glob(f".*{PARTIAL_SUFFIX}"):
            with suppress(OSError):
                if time.time() - path.stat().st_mtime > _ABANDONED_AFTER_SECONDS:
                    path.unlink()

    def discard_unplanned(self) -> None:
        """Shards that outlived their plan may hold another release's division of the texts."""
        for file in filter(ShardFile.intact, self._files()):
            with writing(file.path):
                if text_numbers(file.path) != self.plan.shards[file.number]:
                    file.path.unlink(missing_ok=True)

    def claim_shards(self, numbers: Iterable[int], claims: ExitStack) -> Iterator[int]:
        """As ``claim_blocks``, one shard at a time."""
        return self._claims.share(numbers, self.has_shard, claims)

    def claim_blocks(
        self, numbers: Iterable[int], claims: ExitStack, together: Callable[[list[int]], bool]
    ) -> Iterator[list[int]]:
        """Yield blocks of those shards that are still missing, and that no other writer is on.

        A claim lasts until its shard is published or ``claims`` is closed.
        """
        return self._claims.share_blocks(numbers, self.has_shard, claims, together)

    def publish(self, number: int, shard: Shard, await_layer: OnLayer = lambda _: None) -> None:
        """A shard that is still being computed is written as ``await_layer`` returns."""
        # A file that was opened long before would be taken for a killed writer's.
        await_layer(min(shard.layers))
        publish_by_digest(
            self.path / f"{number:06}-{len(shard.rows)}",
            lambda digest: f"-{digest[:32]}.h5",
            shard_parts(shard, await_layer),
            needless=lambda: self.has_shard(number),
        )
        self._claims.clear(number)

    def whole(self) -> list[ShardFile]:
        """Every shard in order, checked against its hash."""
        intact = self.intact_shards()
        if len(intact) < len(self.plan.shards):
            cause = "; ".join(self.damage()[:3]) or (
                f"only {len(intact)} of its {len(self.plan.shards)} shards have been computed"
            )
            raise DamagedError(
                f"set {self.name} cannot be read: {cause}. "
                "Run the command that made it again, and it computes what is lacking"
            )
        return [intact[number] for number in range(len(intact))]

    def seal(self) -> None:
        """Record the finished set in its manifest, unless that is already so."""
        shards = [
            {"file": file.path.name, "rows": file.rows, "sha256": file_digest(file.path)}
            for file in self.whole()
        ]
        content = {**self._heading(), "shards": shards}
        with suppress(DamagedError):
            if content.items() <= read_document(self._manifest).items():
                return
        write_document(self._manifest, content)

    @property
    def corpora(self) -> list[str]:
        """The corpora that have asked for this set, the latest last. They hold its labels."""
        try:
            return self.read_corpora()
        except DamagedError:
            return []

    def read_corpora(self) -> list[str]:
        """As ``corpora``, but raises if their record is damaged."""
        path = self.path / LABELS
        if not path.exists():
            return []
        names = read_document(path).get("corpora")
        if not isinstance(names, list) or not all(_CORPUS_NAME.fullmatch(str(n)) for n in names):
            raise DamagedError(f"{path} is damaged: it is not a list of corpora")
        return names

    def note_corpus(self, name: str) -> None:
        """Corpora that are gone are struck off, so that a run leaves the record sound."""
        known, corpora = self.corpora, self.path.parent.with_name("corpora")
        others = [n for n in known if n != name and (corpora / f"{n}.json").exists()]
        if known != [*others, name]:
            try:
                write_document(self.path / LABELS, {"corpora": [*others, name]})
            except DiskFullError:
                # Only their order would have changed, and a full store still serves what it has.
                if name not in known:
                    raise

    def _files(self, pattern: str = "*") -> list[ShardFile]:
        return [
            ShardFile(int(match[1]), int(match[2]), match[3], path)
            for path in sorted(self.path.glob(pattern))
            if (match := _SHARD_NAME.fullmatch(path.name)) and int(match[1]) < len(self.plan.shards)
        ]
