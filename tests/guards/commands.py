"""What each command takes. `--flag X` has a value, and `<1>` is the first positional argument."""

import argparse
from collections.abc import Iterator
from contextlib import suppress

from polyseme.cli.main import build_parser
from tests.guards import snapshot


def parsers(parser, name="polyseme") -> Iterator[tuple[str, argparse.ArgumentParser]]:
    yield name, parser
    for action in parser._actions:
        if isinstance(action, argparse._SubParsersAction):
            for word, own in action.choices.items():
                yield from parsers(own, f"{name} {word}")


def _repeats(parser, action):
    """Whether a second use adds to the first."""
    given = argparse.Namespace()
    if action.default is not argparse.SUPPRESS:
        setattr(given, action.dest, action.default)
    text, states = next(iter(action.choices or "1")), []
    with suppress(argparse.ArgumentError):
        for _ in range(2):
            action(parser, given, parser._get_values(action, [text]), action.option_strings[0])
            states.append(repr(given))
    return len(set(states)) == 2


def facts(parser):
    position = 0
    for action in parser._actions:
        if isinstance(action, argparse._SubParsersAction | argparse._HelpAction):
            continue
        position += not action.option_strings
        for name in action.option_strings or [f"<{position}>"]:
            has_value = action.option_strings and action.nargs != 0
            yield f"{name} X" if has_value else name
            if action.nargs in ("+", "*"):
                yield f"{name} takes several"
            if not action.option_strings and action.nargs in ("?", "*"):
                yield f"{name} is optional"
            if has_value and _repeats(parser, action):
                yield f"{name} repeats"
            yield from (f"{name}={choice}" for choice in action.choices or ())


def found(parser=None):
    return {name: list(facts(own)) for name, own in parsers(parser or build_parser())}


def flags(parser=None):
    return {
        name: [flag for flag in own._option_string_actions if flag.startswith("--")]
        for name, own in parsers(parser or build_parser())
    }


def lost_abbreviations(parser=None):
    """Each beginning of a released flag that meant only that one must still mean it."""
    now = dict(parsers(parser or build_parser()))
    for name, released in snapshot.read("released_flags").items():
        for flag in released:
            for short in (flag[:end] for end in range(3, len(flag))):
                if sum(other.startswith(short) for other in released) == 1:
                    meant = [each[1] for each in now[name]._get_option_tuples(short)]
                    if meant != [flag] or short in now[name]._option_string_actions:
                        yield f"{name} has lost {short} for {flag}: see _LATER in cli/parser.py"


def lost(parser=None):
    return snapshot.lost(snapshot.read("commands"), found(parser).__getitem__)
