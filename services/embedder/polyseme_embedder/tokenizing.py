"""A model's tokenizer, with offsets that can be trusted."""

import json
import threading
from collections import OrderedDict
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import astuple, dataclass
from functools import cached_property
from typing import Any

from tokenizers import Encoding, Tokenizer

from polyseme.cancellation import stop_if_cancelled
from polyseme.corpus import digest
from polyseme.errors import InputError, ModelError
from polyseme.models.long_texts import PIECE_CHARACTERS, read_ids, read_in_pieces
from polyseme_embedder.tokens import Encoded, Tokens

_FACTS = ("uses_token_types", "unknown_id", "mask", "max_tokens", "digest")
#: So many tokens, some 25 MB, are kept from ``count`` for ``encode``. A larger corpus has the rest
#: found again, beside the model.
_KEPT_TOKENS = 2**18
#: What a kept text takes beside its tokens, in tokens.
_TEXT_TOKENS = 8


@dataclass(frozen=True)
class Frame:
    """The special tokens that go around a text, as (id, token type) pairs."""

    before: tuple[tuple[int, int], ...] = ()
    after: tuple[tuple[int, int], ...] = ()

    def __len__(self) -> int:
        return len(self.before) + len(self.after)

    def around(self, ids: list[int]) -> list[tuple[int, int]]:
        return [*self.before, *((id_, 0) for id_ in ids), *self.after]


class _Counted:
    """The texts that were counted last. Each is given back once. Safe for several threads."""

    def __init__(self) -> None:
        self._kept, self._size = OrderedDict[str, Encoding](), 0
        self._lock = threading.RLock()

    def keep(self, text: str, encoding: Encoding) -> None:
        with self._lock:
            self.take(text)
            self._kept[text] = encoding
            self._size += len(encoding) + _TEXT_TOKENS
            while self._size > _KEPT_TOKENS:
                self.take(next(iter(self._kept)))

    def take(self, text: str) -> Encoding | None:
        with self._lock:
            encoding = self._kept.pop(text, None)
            self._size -= 0 if encoding is None else len(encoding) + _TEXT_TOKENS
            return encoding


class SpanTokenizer:
    def __init__(self, name: str, tokenizer: Any) -> None:
        if not getattr(tokenizer, "is_fast", False):
            raise ModelError(
                f"the tokenizer of {name} gives no character offsets, so its tokens cannot be "
                "aligned with targets. Use a model that has a tokenizer.json"
            )
        backend = tokenizer.backend_tokenizer
        # Without its files, transformers builds a tokenizer that knows only special tokens.
        if backend.get_vocab_size() <= len(tokenizer.all_special_ids) + 2:
            raise ModelError(f"{name} has no tokenizer files: save its tokenizer beside it")

        probe = tokenizer("a", return_token_type_ids=True)
        pairs = list(zip(probe["input_ids"], probe["token_type_ids"], strict=True))
        inside = [i for i, sequence in enumerate(probe.sequence_ids()) if sequence is not None]
        self.frame = Frame(tuple(pairs[: inside[0]]), tuple(pairs[inside[-1] + 1 :]))
        self.uses_token_types = "token_type_ids" in tokenizer.model_input_names
        self.unknown_id: int | None = tokenizer.unk_token_id
        self.mask: str = tokenizer.mask_token or ""
        self.max_tokens = int(tokenizer.model_max_length)

        # From here on transformers, which resets the options below on each call, is left out.
        self._take(backend)
        self.digest = digest([backend.to_str(), pairs, self.uses_token_types])

    def saved(self) -> dict[str, Any]:
        """All of it, as JSON values from which ``restored`` builds it without transformers."""
        facts = {name: getattr(self, name) for name in _FACTS}
        return {"backend": self.backend.to_str(), "frame": astuple(self.frame), **facts}

    @classmethod
    def restored(cls, saved: dict[str, Any]) -> "SpanTokenizer":
        self = cls.__new__(cls)
        vars(self).update({name: saved[name] for name in _FACTS})
        self.frame = Frame(*(tuple(map(tuple, side)) for side in saved["frame"]))
        self._take(Tokenizer.from_str(saved["backend"]))
        return self

    def _take(self, backend: Tokenizer) -> None:
        self.backend, self._counted = backend, _Counted()
        backend.no_padding()
        backend.no_truncation()
        backend.encode_special_tokens = True
        self._specials = {
            t.content for t in backend.get_added_tokens_decoder().values() if t.special
        }

    def encode(self, text: str, as_mask: bool = False) -> Encoded:
        """Special tokens in the text are ordinary text, but for the mask with ``as_mask``."""
        with self._reading(text, as_mask) as backend:
            if len(text) > PIECE_CHARACTERS:
                return self._encode_long(backend, text)
            encoding = self._counted.take(text)
            if encoding is None or (as_mask and backend is not self.backend):
                encoding = backend.encode(text, add_special_tokens=False)
        tokens = Tokens()
        for piece, (start, end) in zip(encoding.tokens, encoding.offsets, strict=True):
            tokens.add(text, self._named(piece), start, end)
        return Encoded(encoding.ids, tokens)

    def count(self, text: str) -> int:
        """Shards are planned by this, and ``encode`` then need not read the text again."""
        with self._reading(text) as backend:
            if len(text) > PIECE_CHARACTERS:
                return len(read_ids(backend, text))
            encoding = self._counted.take(text) or backend.encode(text, add_special_tokens=False)
        self._counted.keep(text, encoding)
        return len(encoding)

    def _encode_long(self, backend: Tokenizer, text: str) -> Encoded:
        ids, tokens, known = list[int](), Tokens(), dict[tuple[int, str], tuple[int, str]]()
        for read in read_in_pieces(backend, text):
            # Equal ids and pieces are one object.
            id_, piece = known.setdefault(read[:2], (read.id, self._named(read.piece)))
            ids.append(id_)
            tokens.add(text, piece, read.start, read.end)
        return Encoded(ids, tokens)

    def _named(self, piece: str) -> str:
        """A mask may have taken in the space before it."""
        return self.mask if piece.strip() == self.mask != "" else piece

    @contextmanager
    def _reading(self, text: str, as_mask: bool = False) -> Iterator[Tokenizer]:
        stop_if_cancelled()
        backend = self.backend
        if any(special in text for special in self._specials):
            backend = self._masking if as_mask else self._literal
        try:
            yield backend
        except (TypeError, UnicodeError) as error:
            raise InputError(f"the text {text[:60]!r} is not valid Unicode") from error

    @cached_property
    def _literal(self) -> Tokenizer:
        return self._spelling_out(self._specials)

    @cached_property
    def _masking(self) -> Tokenizer:
        return self._spelling_out(self._specials - {self.mask})

    def _spelling_out(self, specials: set[str]) -> Tokenizer:
        """The tokenizer that reads these special tokens as text, and any others as themselves.

        A unigram vocabulary lists ``</s>`` among its ordinary pieces, and would still choose it.
        """
        description = json.loads(self.backend.to_str())
        unigram = description["model"]["type"] == "Unigram"
        if not unigram and specials == self._specials:
            return self.backend
        # Renamed, not removed, so that every id stays. No piece of a text starts with a space.
        renamed = {special: f" {special}" for special in specials if unigram}
        for entry in description["model"]["vocab"] if unigram else ():
            entry[0] = renamed.get(entry[0], entry[0])
        for added in description["added_tokens"]:
            added["special"] = added["content"] in specials
            added["content"] = renamed.get(added["content"], added["content"])
        backend = Tokenizer.from_str(json.dumps(description))
        backend.encode_special_tokens = True
        return backend
