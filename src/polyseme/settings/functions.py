"""Settings as the keywords of a function, which ``help()`` and ``inspect`` show."""

import inspect
import operator
import os
from collections.abc import Callable, Iterable
from functools import reduce, update_wrapper
from typing import Any, TypeVar, cast, get_args, get_origin, get_type_hints

import pandas as pd

from polyseme.models.names import LoadedModel
from polyseme.settings import PATH, TABLE, suggest
from polyseme.settings.arguments import Argument, arguments_of, bare, marks, union_parts

Value = TypeVar("Value")

#: The keyword that also takes a loaded model, alone or with its tokenizer.
_MODEL = "model"


def flattened(function: Callable[..., Value]) -> Callable[..., Value]:
    """A function that takes the members of this one's groups as keywords, and checks them."""
    whole = arguments_of(function, "keywords")
    own = inspect.signature(function).parameters.values()
    first = {parameter.name for parameter in own if parameter.kind != parameter.KEYWORD_ONLY}
    found = whole.leaves()
    leaves = {leaf.name: leaf for leaf in found}
    listed = [_parameter(leaf, leaf.field in first) for leaf in found]
    returned = get_type_hints(function)["return"]
    signature = inspect.Signature(sorted(listed, key=lambda p: p.kind), return_annotation=returned)

    def call(*values: Any, **keywords: Any) -> Value:
        for name in keywords.keys() - leaves.keys():
            raise TypeError(f"unexpected keyword argument {name!r}. {suggest(name, leaves)}")
        given = signature.bind(*values, **keywords).arguments
        if not isinstance(given.get(_MODEL), str | None):
            from polyseme.models.lent import by_name

            given[_MODEL] = by_name(given[_MODEL])
        return cast(Value, whole.build(given))

    update_wrapper(call, function)
    vars(call).pop("__wrapped__")
    vars(call)["__signature__"] = signature
    call.__annotations__ = {p.name: p.annotation for p in listed} | {"return": returned}
    described = [f"    {name}: {leaves[name].setting.help}" for name in signature.parameters]
    call.__doc__ = "\n".join([inspect.getdoc(function) or "", "", "Args:", *described])
    return call


def _parameter(leaf: Argument, first: bool) -> inspect.Parameter:
    setting, kinds = leaf.setting, inspect.Parameter
    positional = first or setting.positional or setting.flag[:1].isalpha()
    if setting.parse:
        hint = next(iter(get_type_hints(setting.parse).values()))
    else:
        hint = _loose(leaf.hint)
        hint = hint | str if setting.many == "commas" else hint
    if leaf.name == _MODEL:
        loaded = LoadedModel | tuple[LoadedModel, object]
        hint |= loaded | cast(Any, Iterable)[loaded] if leaf.is_tuple else loaded
    return inspect.Parameter(
        leaf.name,
        kinds.POSITIONAL_OR_KEYWORD if positional else kinds.KEYWORD_ONLY,
        default=leaf.written_default,
        annotation=hint | None if leaf.default == "" else hint,
    )


def _loose(hint: Any) -> Any:
    """What a caller may give for it."""
    if TABLE in marks(hint):
        return str | os.PathLike[str] | pd.DataFrame | Iterable[str]
    if PATH in marks(hint):
        return str | os.PathLike[str]
    if parts := union_parts(hint):
        return reduce(operator.or_, map(_loose, parts))
    if get_origin(bare(hint)) is tuple:
        item = _loose(get_args(bare(hint))[0])
        return item | cast(Any, Iterable)[item]
    return bare(hint)
