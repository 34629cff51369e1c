"""What functions and classes take, and what classes have.

`name@2` is the second positional argument, `name=` has a default, and `.name` is a member.
"""

import inspect
import re
from dataclasses import fields, is_dataclass
from pkgutil import resolve_name

from tests.guards import snapshot

#: Beside these, all that polyseme and the studies' packages export, and the requests.
_CLASSES = (
    "polyseme.rpc.analyzer_client.AnalyzerClient",
    "polyseme.rpc.embedder_client.EmbedderClient",
    "polyseme.rpc.generator_client.GeneratorClient",
    "polyseme.store.Store",
    "polyseme_flows.checking.Checked",
)
_REQUESTS = ("_requests", "polyseme.activations", "polyseme.analyses", "polyseme.corpus")
_Parameter = inspect.Parameter


def _parameters(subject):
    """Those of the studies' settings are tested by calling: see calls.txt."""
    value = resolve_name(subject)
    is_settings = subject.startswith("polyseme_flows.") and subject.endswith("Settings")
    is_error = isinstance(value, type) and issubclass(value, Exception)
    if is_settings or is_error:
        return []
    return [p for p in inspect.signature(value).parameters.values() if p.name != "self"]


def _arguments(subject):
    for position, parameter in enumerate(_parameters(subject), 1):
        is_starred = parameter.kind in (_Parameter.VAR_POSITIONAL, _Parameter.VAR_KEYWORD)
        if not is_starred and not parameter.name.startswith("_"):
            place = "" if parameter.kind is _Parameter.KEYWORD_ONLY else f"@{position}"
            yield parameter.name, place, "=" * (parameter.default is not _Parameter.empty)


def _members(kind, inherited=False):
    bases = [base for base in kind.__mro__ if inherited or base.__module__.startswith("polyseme")]
    names = [field.name for field in fields(kind)] if is_dataclass(kind) else []
    names += [name for base in bases for name in vars(base)]
    # scikit-learn writes the last kind into its subclasses.
    return [n for n in names if not re.fullmatch(r"_.*|set_.*_request", n)]


def _subjects():
    yield from _CLASSES
    for module, names in snapshot.read("imports").items():
        if not module.startswith("polyseme.") and not module.endswith(".servicer"):
            yield from (f"{module}.{name}" for name in names if name[0] != "_")
        elif module.endswith(_REQUESTS):
            own = (f"{module}.{name}" for name in names)
            yield from (name for name in own if isinstance(resolve_name(name), type))


def found():
    return _facts(_subjects())


def of_the_core(names):
    """For a release, which promises them all. buf guards the generated modules."""
    written = (module for module in names if not module.startswith("polyseme.v1"))
    return _facts(f"{module}.{name}" for module in written for name in names[module])


def _facts(subjects):
    facts, seen = {}, []
    for subject in dict.fromkeys(subjects):
        value = resolve_name(subject)
        if not inspect.isclass(value) and not inspect.isfunction(value):
            continue
        if any(value is other for other in seen):
            continue
        seen.append(value)
        facts[subject] = list(map("".join, _arguments(subject)))
        for name in _members(value) if inspect.isclass(value) else ():
            facts[subject].append(f".{name}")
            if inspect.isroutine(member := getattr(value, name, None)) and callable(member):
                facts[f"{subject}.{name}"] = list(map("".join, _arguments(f"{subject}.{name}")))
    return facts


def lost():
    promised, required = snapshot.read("arguments"), []

    def kept(subject):
        value, facts = resolve_name(subject), set()
        for name, place, default in _arguments(subject):
            forms = {name, name + place, name + default, name + place + default}
            if not default and forms.isdisjoint(promised[subject]):
                required.append(f"{subject} now requires {name}")
            facts |= forms
        if inspect.isclass(value):
            facts |= {f".{name}" for name in _members(value, inherited=True)}
        return facts

    return snapshot.lost(promised, kept) + required
