"""From a model's name to its files: a folder, or one commit of a hub repository."""

import json
import re
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, replace
from fnmatch import fnmatchcase
from functools import lru_cache
from pathlib import Path

import huggingface_hub as hub
from huggingface_hub.errors import EntryNotFoundError, RemoteEntryNotFoundError

from polyseme.corpus import digest
from polyseme.errors import InputError, ModelError
from polyseme.files import file_digest
from polyseme.models.names import HUB_NAME, LOADED_NAME

_SHA256 = re.compile(r"[0-9a-f]{64}")
# In the order that transformers prefers them.
_WEIGHTS = (
    "model.safetensors",
    "model.safetensors.index.json",
    "pytorch_model.bin",
    "pytorch_model.bin.index.json",
)
ADAPTER = "adapter_config.json"
_ADAPTER_WEIGHTS = ("adapter_model.safetensors", "adapter_model.bin")


def first_line(error: Exception) -> str:
    return (str(error).strip() or type(error).__name__).splitlines()[0]


@dataclass(frozen=True)
class ModelSource:
    """Equal sources have equal files, so one can be the key of a cache."""

    name: str
    #: A folder's path or a repository's name, as ``from_pretrained`` takes it.
    location: str
    #: The hub commit; None for a folder.
    revision: str | None = None
    #: A folder's files with their sizes and times, which change when it is saved over.
    state: tuple[tuple[str, *tuple[int, ...]], ...] = ()
    #: For a LoRA adapter, the model that it changes. It may be in the same folder.
    base: "ModelSource | None" = None

    @property
    def commit(self) -> str:
        """The hub commit that fixes the weights, if one does. An adapter's base may move."""
        return "" if self.base else self.revision or ""

    def weights_digest(self) -> str:
        """A hash of the configuration and weights, the same from the hub and from a copy."""
        if self.base:
            own = (self._sha256(name) for name in (ADAPTER, self._weights()))
            return digest([self.base.weights_digest(), *own])
        return digest(map(self._sha256, ["config.json", *self._parts()]))

    def misread_digest(self) -> str:
        """What the first release took for that hash, and named its work by. Mostly the same.

        It followed every link, and huggingface_hub names a blob that repositories can share by
        another hash than its SHA-256.
        """
        if self.base or self.revision is None:
            return ""

        def misread(name: str) -> str | None:
            cached = hub.try_to_load_from_cache(self.location, name, revision=self.revision)
            last = Path(cached).resolve().name if isinstance(cached, str) else ""
            return last if _SHA256.fullmatch(last) else self._sha256(name)

        return digest(map(misread, ["config.json", *self._parts()]))

    def is_downloaded(self) -> bool:
        if self.base:
            return self.base.is_downloaded()
        return self.revision is None or any(
            isinstance(hub.try_to_load_from_cache(self.location, n, revision=self.revision), str)
            for n in _WEIGHTS
        )

    def file(self, name: str) -> Path | None:
        """One of its files, downloaded if need be. None if there is none."""
        if self.revision is not None:
            cached = hub.try_to_load_from_cache(self.location, name, revision=self.revision)
            if cached is not None:
                return Path(cached) if isinstance(cached, str) else None
        try:
            return path if (path := self._fetch(name)).is_file() else None
        except EntryNotFoundError:
            return None

    def weight_files(self) -> list[Path]:
        """With any index. An adapter's are its own, without its base's."""
        return [self._fetch(name) for name in dict.fromkeys([self._weights(), *self._parts()])]

    def _weights(self) -> str:
        names = _ADAPTER_WEIGHTS if self.base else _WEIGHTS
        for name in names:
            if self._fetch(name).is_file() if self.revision is None else self._sha256(name):
                return name
        raise ModelError(f"{self.name} has no weights: none of {', '.join(names)}")

    def _parts(self) -> list[str]:
        if (name := self._weights()).endswith(".json"):
            return sorted(set(json.loads(self._fetch(name).read_bytes())["weight_map"].values()))
        return [name]

    def _fetch(self, name: str) -> Path:
        if self.revision is None:
            return Path(self.location, name)
        return Path(hub.hf_hub_download(self.location, name, revision=self.revision))

    def _sha256(self, name: str) -> str | None:
        """None if there is no such file. The hub knows the hash of a large one undownloaded."""
        if self.revision is None:
            return file_digest(path) if (path := self._fetch(name)).is_file() else None
        cached = hub.try_to_load_from_cache(self.location, name, revision=self.revision)
        if isinstance(cached, str):
            # One link leads to the repository's blob, named by its content. That may link further.
            blob = Path(cached).readlink() if Path(cached).is_symlink() else Path(cached)
            known = blob.name if blob.parent.name == "blobs" else ""
        elif cached is not None or hub.is_offline_mode():
            return None
        else:
            try:
                url = hub.hf_hub_url(self.location, name, revision=self.revision)
                known = hub.get_hf_file_metadata(url).etag or ""
            except RemoteEntryNotFoundError:
                return None
        return known if _SHA256.fullmatch(known) else file_digest(self._fetch(name))


#: The models that this process was given as objects, for as long as those live.
LENT: dict[str, ModelSource] = {}


@dataclass(frozen=True)
class Catalog:
    """The models that an engine may load. A server names its folders and allows no path."""

    folders: Mapping[str, Path] = field(default_factory=dict)
    allow_paths: bool = True
    #: The hub models that may be loaded, as ``NAME`` or ``NAME@REVISION`` with any ``*`` in them.
    #: None allows all.
    allowed: Sequence[str] | None = None

    def has_folder(self, name: str) -> bool:
        return name in self.folders or (self.allow_paths and Path(name).is_dir())

    def find(self, name: str) -> ModelSource:
        source = self._locate(name)
        if (base_name := _base_name(source)) is None:
            return source
        if (
            source.revision is None
            and source.file("config.json")
            and any(map(source.file, _WEIGHTS))
        ):
            return replace(source, base=source)
        try:
            if not base_name:
                raise ModelError(f"its {ADAPTER} names none")
            # By the same rules, or an adapter could bring in any model or path.
            base = self._locate(base_name)
            if _base_name(base) is not None:
                raise ModelError(f"{base_name} has an adapter of its own. Merge that first")
        except ModelError as error:
            raise ModelError(f"the adapter {name} needs its base model: {error}") from error
        return replace(source, base=base)

    def _locate(self, name: str) -> ModelSource:
        if name in self.folders:
            return _folder_source(name, Path(self.folders[name]))
        if LOADED_NAME.fullmatch(name) and not self.has_folder(name):
            if self.allow_paths and name in LENT:
                return LENT[name]
            raise ModelError(
                f"{name[:200]} was given as a loaded model, which only the process that holds it "
                "can use. Save it and its tokenizer with save_pretrained, and give that folder"
            )
        hub_name = HUB_NAME.fullmatch(name) if len(name) < 200 else None
        if hub_name and not Path(name).exists() and not Path(hub_name["repo"]).exists():
            if not self._allows(hub_name["repo"], hub_name["revision"]):
                raise ModelError(
                    f"the server does not allow the model {name}. It offers "
                    f"{', '.join([*self.folders, *(self.allowed or ())]) or 'none'}, and its "
                    "operator can add one with --allow-model"
                )
            return _hub_source(name, hub_name["repo"], hub_name["revision"])
        if not self.allow_paths:
            raise ModelError(
                f"{name[:200]!r} is not a hub name, and a server takes no paths. "
                "Start it with --model NAME=FOLDER, and ask for NAME"
            )
        return _folder_source(name, Path(name).expanduser())

    def _allows(self, repo: str, revision: str | None) -> bool:
        if self.allowed is None or "*" in self.allowed:
            return True
        entries = (entry.partition("@") for entry in self.allowed)
        revisions = [wanted or "main" for name, _, wanted in entries if fnmatchcase(repo, name)]
        # Not any revision: a stranger's pull request is a commit of the repository too. But a
        # saved probe names its model by the commit that the listed branch stands at.
        return any(fnmatchcase(revision or "main", wanted) for wanted in revisions) or any(
            revision == _hub_source(f"{repo}@{wanted}", repo, wanted).revision
            for wanted in revisions
            if revision and "*" not in wanted
        )


def check_allowed(entry: str) -> str:
    """An entry of an allow-list that no name could match is a mistake."""
    if not HUB_NAME.fullmatch(entry.replace("*", "x")):
        raise InputError(
            f"--allow-model takes a hub name, such as ORG/NAME, ORG/NAME@REVISION or 'ORG/*', not "
            f"{entry!r}. A folder needs --model NAME=FOLDER"
        )
    return entry


@lru_cache(maxsize=256)
def _base_name(source: ModelSource) -> str | None:
    """The model that an adapter was trained on, with any revision. None if it is no adapter."""
    try:
        if (file := source.file(ADAPTER)) is None:
            return None
        config = json.loads(file.read_bytes())
        method, base = config["peft_type"], config.get("base_model_name_or_path") or ""
    except Exception as error:  # The hub's client lets its HTTP library's errors through.
        raise ModelError(
            f"cannot read the {ADAPTER} of {source.name}: {first_line(error)}"
        ) from error
    if method != "LORA":
        raise ModelError(f"{source.name} is an adapter of the kind {method}, and only LoRA is read")
    return f"{base}@{config['revision']}" if base and config.get("revision") else str(base)


def _folder_source(name: str, folder: Path) -> ModelSource:
    if not any((folder / file).is_file() for file in ("config.json", ADAPTER)):
        cause = "it has no config.json" if folder.is_dir() else "there is no such folder"
        raise ModelError(f"cannot load the model {name}: {cause}")
    files = sorted((path.name, path.stat()) for path in folder.iterdir() if path.is_file())
    # A copy can keep st_mtime, and on Windows st_ctime is the time of creation.
    state = tuple((file, s.st_size, s.st_mtime_ns, s.st_ctime_ns) for file, s in files)
    return ModelSource(name, str(folder.absolute()), state=state)


@lru_cache(maxsize=256)
def _hub_source(name: str, repo: str, revision: str | None) -> ModelSource:
    try:
        try:
            config = hub.hf_hub_download(repo, "config.json", revision=revision)
        except EntryNotFoundError:
            config = hub.hf_hub_download(repo, ADAPTER, revision=revision)
    except Exception as error:  # The hub's client lets its HTTP library's errors through.
        raise ModelError(
            f"cannot find the model {name}: it is not a folder, and the Hugging Face hub did not "
            f"give it ({type(error).__name__}). Check its name, your connection, and whether it "
            "needs `hf auth login`"
        ) from error
    return ModelSource(name, repo, revision=Path(config).parent.name)
