"""Nested settings as the flat arguments that a person gives, and the way back."""

import inspect
import os
from collections.abc import Callable, Iterable, Iterator, Mapping
from dataclasses import MISSING, dataclass, fields, is_dataclass, replace
from types import NoneType, UnionType
from typing import Annotated, Any, Literal, Union, get_args, get_origin, get_type_hints

from polyseme.settings import Setting
from polyseme.settings.parsing import parse_settings, plain

REQUIRED = inspect.Parameter.empty


@dataclass(frozen=True)
class Argument:
    """A field of a dataclass or a parameter of a function. A group is made of ``members``."""

    field: str
    hint: Any
    setting: Setting
    default: Any = REQUIRED
    make: Callable[..., Any] | None = None
    members: tuple["Argument", ...] = ()

    @property
    def name(self) -> str:
        return self.setting.name or self.field

    @property
    def is_tuple(self) -> bool:
        return all(get_origin(kind) is tuple for kind in alternatives(self.hint))

    @property
    def item(self) -> Any:
        """The type of its value, or of each of its values."""
        first = alternatives(self.hint)[0]
        return alternatives(get_args(first)[0])[0] if self.is_tuple else first

    @property
    def is_group(self) -> bool:
        return is_dataclass(bare(self.hint))

    @property
    def choices(self) -> tuple[str, ...]:
        listed = get_args(self.item) if get_origin(self.item) is Literal else ()
        return tuple(self.setting.choices or listed)

    @property
    def written_default(self) -> Any:
        """As a person would give it."""
        if not isinstance(self.default, tuple):
            return self.default
        if len(self.default) == 1:
            return self.default[0]
        return self.default or self.setting.empty or ()

    def leaves(self) -> list["Argument"]:
        """What a person can give: its own settings first, and then those under a heading."""
        if not self.make:
            return [] if self.setting.hidden else [self]
        found = [leaf for member in self.members for leaf in member.leaves()]
        return sorted(found, key=lambda leaf: bool(leaf.setting.section))

    def build(self, given: Mapping[str, Any]) -> Any:
        """Its value, from those of its leaves by name. One that is absent has its default."""
        if self.make:
            return self.make(**{member.field: member.build(given) for member in self.members})
        if self.setting.hidden or self.name not in given:
            return self.default
        value = given[self.name]
        if value is None and self.default is not REQUIRED and not is_optional(self.hint):
            return self.default
        value = plain(self._regular(value))
        return value if _is_ready(self.hint, value) else parse_settings(self.hint, value, self.name)

    def _regular(self, value: Any) -> Any:
        if self.setting.parse:
            return self.setting.parse(value)
        if not self.is_tuple:
            return _unwrapped(value)
        if isinstance(value, str) and (self.choices or self.setting.many == "commas"):
            return value.split(",") if value else ()
        # A DataFrame is one value, though it iterates over its columns.
        one = isinstance(value, str) or not isinstance(value, Iterable) or hasattr(value, "columns")
        return [_unwrapped(item) for item in ([value] if one else value)]


def arguments_of(
    target: Callable[..., Any], way: Literal["keywords", "flags"], only: tuple[str, ...] = ()
) -> Argument:
    """The group whose value is what ``target`` returns."""

    def group(whole: Argument, make: Callable[..., Any]) -> Argument:
        members = []
        for member in parameters(make):
            setting = replace(
                member.setting, section=member.setting.section or whole.setting.section
            )
            if whole.setting.only and member.field not in whole.setting.only:
                # The first release took these keywords.
                setting = replace(setting, help="has no effect here", hidden=way == "flags")
            member = replace(member, setting=setting)
            if is_dataclass(make) and whole.default is not REQUIRED:
                member = replace(member, default=getattr(whole.default, member.field))
            inner = getattr(setting, way) or (member.is_group and member.item)
            members.append(group(member, inner) if inner else member)
        return replace(whole, make=make, members=tuple(members))

    return group(Argument("", target, Setting(only=only)), target)


def check_arguments(kind: type, taken: Iterable[str]) -> None:
    """Raise if a field can have no flag or keyword, beside those that are ``taken``."""
    for way in ("keywords", "flags"):
        names = set(taken)
        for leaf in arguments_of(kind, way).leaves():
            if leaf.name in names:
                raise TypeError(
                    f"{kind.__name__}: the name {leaf.name!r} is taken. Give that field another, "
                    "or Setting(name=...)"
                )
            nested = is_dataclass(leaf.item) or get_origin(leaf.item) in (list, set, dict, tuple)
            if nested and not leaf.setting.parse:
                raise TypeError(
                    f"{kind.__name__}: no flag can give {leaf.field!r}. Make it a tuple of plain "
                    "values or a dataclass, or give it Setting(parse=...) or Setting(hidden=True)"
                )
            names.add(leaf.name)


def parameters(target: Callable[..., Any]) -> Iterator[Argument]:
    """The fields of a dataclass, or the parameters of a function, with groups left whole."""
    hints = get_type_hints(target, include_extras=True)
    if is_dataclass(target):
        made = {
            own.name: own.default if own.default_factory is MISSING else own.default_factory()
            for own in fields(target)
        }
        defaults = {name: REQUIRED if value is MISSING else value for name, value in made.items()}
    else:
        defaults = {name: own.default for name, own in inspect.signature(target).parameters.items()}
    for name, default in defaults.items():
        described = [mark for mark in marks(hints[name]) if isinstance(mark, Setting)]
        yield Argument(name, hints[name], described[-1] if described else Setting(), default)


def with_former_values(kind: type, values: Any) -> Any:
    """The JSON values of a run.json, and for settings that it lacks, what it meant by that."""
    if not isinstance(values, dict):
        return values
    former = {}
    for own in parameters(kind):
        if own.is_group and own.field in values:
            former[own.field] = with_former_values(own.item, values[own.field])
        elif own.setting.formerly is not None and own.field not in values:
            former[own.field] = own.setting.formerly
    return values | former


def marks(hint: Any) -> tuple[Any, ...]:
    return get_args(hint)[1:] if get_origin(hint) is Annotated else ()


def bare(hint: Any) -> Any:
    return get_args(hint)[0] if get_origin(hint) is Annotated else hint


def union_parts(hint: Any) -> tuple[Any, ...]:
    """Empty for what is no union."""
    return get_args(bare(hint)) if get_origin(bare(hint)) in (Union, UnionType) else ()


def alternatives(hint: Any) -> list[Any]:
    """The types that it allows, None aside."""
    return [bare(part) for part in union_parts(hint) or [hint] if part is not NoneType]


def is_optional(hint: Any) -> bool:
    return NoneType in union_parts(hint)


def _is_ready(hint: Any, value: Any) -> bool:
    """Whether pydantic would give it back as it is. Loading that is a tenth of a quick command."""
    for mark in marks(hint):
        if not (isinstance(mark, Setting | str) or hasattr(mark, "passes_text")):
            return False
    kind = bare(hint)
    if parts := union_parts(hint):
        return any(_is_ready(part, value) for part in parts)
    if get_origin(kind) is tuple and get_args(kind)[1:] == (...,):
        return type(value) is tuple and all(_is_ready(get_args(kind)[0], own) for own in value)
    if get_origin(kind) is Literal:
        return type(value) is str and value in get_args(kind)
    if kind is str:
        return type(value) is str and value.isprintable()
    return type(value) is kind and kind in (bool, int, NoneType)


def _unwrapped(value: Any) -> Any:
    return os.fspath(value) if isinstance(value, os.PathLike) else value
