"""The commands' parser and its two helps, and the options that several commands have."""

import argparse
import difflib
import itertools
import re
import textwrap
from collections.abc import Callable, Collection, Mapping, Sequence
from typing import Any

from trajsig_ros.settings.config import Config
from trajsig_ros.settings.fields import Setting, Settings

_VALUE_NAMES = {bool: "true|false", int: "N", float: "NUMBER", str: "TEXT", tuple: "A,B,..."}


def print_and_exit(text: Callable[[], str]) -> type[argparse.Action]:
    """An action like argparse's `help`, whose text is made only if it is asked for."""

    class Print(argparse.Action):
        def __init__(self, option_strings: Sequence[str], dest: str, help: str) -> None:
            super().__init__(option_strings, argparse.SUPPRESS, nargs=0, help=help)

        def __call__(self, parser: argparse.ArgumentParser, *_: Any, **__: Any) -> None:
            print(text(), end="", flush=True)
            parser.exit()

    return Print


class Parser(argparse.ArgumentParser):
    """`--help` shows the examples and the common options; `--help-all` shows every option.

    `common` names the options that most people need, in the order to show them. Without it, they
    are the command's own options, and its settings are left to `--help-all`.
    """

    def __init__(self, *, examples: Sequence[str] = (), common: Sequence[str] = (), **others: Any):
        others.update(add_help=False, allow_abbrev=False)
        super().__init__(**others)
        self.examples, self.common = examples, common
        self.add_argument(
            "-h", "--help", action=print_and_exit(self.format_brief_help), help=argparse.SUPPRESS
        )
        self.add_argument(
            "--help-all", action=print_and_exit(self.format_help), help=argparse.SUPPRESS
        )

    def options(self) -> dict[str, argparse.Action]:
        """The options that `--help-all` lists, under each of their spellings."""
        listed = [action for action in self._actions if action.help != argparse.SUPPRESS]
        return {name: action for action in listed for name in action.option_strings}

    def format_usage(self) -> str:
        formatter = self._get_formatter()
        formatter.add_usage(self.usage, self._get_positional_actions(), [])
        return formatter.format_help().rstrip().removesuffix(" [options]") + " [options]\n"

    def format_brief_help(self) -> str:
        options = self.options()
        settings = {"config", *(self.get_default("declared_settings") or ())}
        own = [name for name, action in options.items() if action.dest not in settings]
        shown = list(dict.fromkeys(options[n] for n in self.common or own if n in options))
        text = self._help([("arguments", self._get_positional_actions()), ("options", shown)])
        if hidden := len({*options.values()} - {*shown}):
            text += f"\n--help-all shows {hidden} more option{'s' * (hidden > 1)}.\n"
        return text

    def format_help(self) -> str:
        groups = [(group.title, group._group_actions) for group in self._action_groups]
        return self._help([("arguments", self._get_positional_actions()), *groups[1:]])

    def parse_known_args(self, args: Any = None, namespace: Any = None) -> Any:
        """Refuse unknown words here, since argparse would answer with the top parser's usage."""
        found, unknown = super().parse_known_args(self._with_switches_set(args), namespace)
        if unknown:
            near = difflib.get_close_matches(unknown[0].split("=")[0], self.options(), n=1)
            hint = f"; did you mean {near[0]}?" if near else ""
            self.error(f"unrecognized arguments: {' '.join(unknown)}{hint}")
        return found, unknown

    def _with_switches_set(self, words: Sequence[str]) -> list[str]:
        """A switch may be followed by true or false, but must not take a file's name for one."""
        switches = {name for name, action in self.options().items() if action.const == "true"}
        return [
            f"{word}=true" if word in switches and after.lower() not in ("true", "false") else word
            for word, after in itertools.pairwise([*words, ""])
        ]

    def _help(self, sections: Sequence[tuple[str | None, Sequence[argparse.Action]]]) -> str:
        formatter = self._get_formatter()
        for heading, actions in sections:
            formatter.start_section(heading)
            formatter.add_arguments(actions)
            formatter.end_section()
        formatter.add_text(self.epilog)
        about = self.description or ""
        parts = [
            self.format_usage(),
            about and textwrap.fill(f"{about[0].upper()}{about[1:].rstrip('.')}.", 79) + "\n",
            self.examples and "examples:\n" + "".join(f"  {line}\n" for line in self.examples),
            formatter.format_help(),
        ]
        return "\n".join(str(part) for part in parts if part)


def add_settings(
    parser: argparse.ArgumentParser, *groups: type[Settings], without: Collection[str] = ()
) -> None:
    """Add `--config`, and an option for each setting under its group's heading. Call it once.

    `without` names the groups' settings that have no effect on this command.
    """
    parser.add_argument(
        "--config",
        action="append",
        default=[],
        metavar="NAME_OR_FILE",
        help="a preset, such as realsense, or a ROS parameter file; options override it",
    )
    names: list[str] = []
    for group in groups:
        section = parser.add_argument_group(re.sub(r"\B(?=[A-Z])", " ", group.__name__).lower())
        for name, setting in group.declared().items():
            if name not in (*without, *names):
                section.add_argument(_option_name(name), **_option_for(setting))
                names.append(name)
    parser.set_defaults(declared_settings=names)


def add_library(parser: argparse.ArgumentParser, purpose: str = "default: your own") -> None:
    parser.add_argument(
        "--library", metavar="PATH", help=f"a file, starter, digits or signs; {purpose}"
    )


def add_topic(parser: argparse.ArgumentParser) -> None:
    text = "a sensor topic, where several would do; may be repeated"
    parser.add_argument("--topic", action="append", default=[], help=text)


def as_options(values: Mapping[str, object]) -> list[str]:
    """The words that give these values to a command. None and empty text are left out."""
    words = []
    for name, value in values.items():
        if isinstance(value, list | tuple):
            value = ",".join(value)
        if value not in (None, ""):
            words += [
                _option_name(name),
                str(value).lower() if isinstance(value, bool) else str(value),
            ]
    return words


def _option_name(name: str) -> str:
    return f"--{name.replace('_', '-')}"


def _option_for(setting: Setting) -> dict[str, Any]:
    """Values stay text: `Config` converts and checks them, as it does those from files."""
    default = str(setting.default).lower() if isinstance(setting.default, bool) else setting.default
    note = f" Default: {default}." if default not in ("", ()) else ""
    return {
        "default": argparse.SUPPRESS,
        "metavar": "|".join(setting.choices) or _VALUE_NAMES[type(setting.default)],
        "help": (setting.help + note).replace("%", "%%"),
        **({"nargs": "?", "const": "true"} if isinstance(setting.default, bool) else {}),
    }


def chosen_settings(args: argparse.Namespace) -> Config:
    """The checked values that the user gave for this command's settings, and the defaults."""
    return Config.of(given_settings(args))


def given_settings(args: argparse.Namespace) -> dict[str, Any]:
    from trajsig_ros.settings.presets import read_preset

    given = {name: value for preset in args.config for name, value in read_preset(preset).items()}
    given |= vars(args)
    return {name: given[name] for name in args.declared_settings if name in given}
