"""A parser whose commands are imported only when they are chosen, so that --help is quick."""

import argparse
from collections.abc import Callable, Iterable
from functools import partial
from typing import Any

from polyseme import plugins

#: Flags that came after others which begin alike. An abbreviation of both stays the older one's.
_LATER = frozenset(
    (
        *("--where", "--by", "--label-as", "--tagger", "--tagger-layers", "--gloss-model"),
        *("--judge-threshold", "--second-judge", "--openings", "--offer", "--language"),
        *("--mask-token", "--text-language", "--exact-targets", "--marked", "--group"),
        *("--no-start-token", "--no-segment", "--no-saved-reading", "--no-fact-check"),
        *("--no-probes", "--repeat-text"),
    )
)


class Parser(argparse.ArgumentParser):
    def __init__(self, define: Callable[["Parser"], None] | None = None, **options: Any) -> None:
        super().__init__(**options)
        self._define = define
        self._commands: list[Parser] = []
        self._lines: list[tuple[argparse.Action, str, str]] = []

    def add_commands(self, metavar: str, commands: Iterable[str]) -> None:
        """Installed studies and commands. A study cannot take the name of another command."""
        chosen = self.add_subparsers(required=True, metavar=metavar)
        for name in dict.fromkeys(commands):
            group = plugins.COMMANDS if name in plugins.names(plugins.COMMANDS) else plugins.STUDIES
            define = partial(_define, group, name)
            self._commands.append(chosen.add_parser(name, help="", define=define))
            self._lines.append((chosen._choices_actions[-1], group, name))

    def complete(self) -> None:
        """Define every command now."""
        self._load()
        self._summarise()
        for command in self._commands:
            command.complete()

    def format_help(self) -> str:
        self._summarise()
        return super().format_help()

    def parse_known_args(self, *arguments: Any, **options: Any) -> Any:
        self._load()
        return super().parse_known_args(*arguments, **options)

    def _get_option_tuples(self, option_string: str) -> Any:
        """argparse's flags that an abbreviation could mean."""
        found = super()._get_option_tuples(option_string)
        older = [each for each in found if each[1] not in _LATER]
        return older if len(older) == 1 else found

    def _summarise(self) -> None:
        """Each command's line of help, for which its source is read."""
        for line, group, name in self._lines:
            line.help = plugins.summary(group, name).replace("%", "%%")

    def _load(self) -> None:
        define, self._define = self._define, None
        if define:
            define(self)


def _define(group: str, name: str, parser: Parser) -> None:
    found = plugins.load(group, name)
    (found.define if group == plugins.STUDIES else found)(parser)
