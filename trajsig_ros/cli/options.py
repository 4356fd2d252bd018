"""Command options made from the settings, and the way commands speak to the user."""

import argparse
import sys

from trajsig_ros.settings.config import Config
from trajsig_ros.settings.fields import Settings, declared_in


def add_settings(parser: argparse.ArgumentParser, *groups: type[Settings]) -> None:
    """Add `--config` and an option for each setting of the groups. Call it once a parser."""
    options = parser.add_argument_group("settings")
    options.add_argument(
        "--config",
        action="append",
        default=[],
        metavar="NAME_OR_FILE",
        help="a preset from config/ or a ROS parameter file; later ones and options override it",
    )
    declared = declared_in(groups)
    for name, one in declared.items():
        default = f" Default: {one.default}." if one.default not in ("", ()) else ""
        flag = {"nargs": "?", "const": "true"} if isinstance(one.default, bool) else {}
        options.add_argument(
            f"--{name.replace('_', '-')}",
            default=argparse.SUPPRESS,
            metavar="{" + ",".join(one.choices) + "}" if one.choices else None,
            help=(one.help + default).replace("%", "%%"),
            **flag,  # type: ignore[arg-type]
        )
    parser.set_defaults(declared_settings=declared)


def chosen_settings(args: argparse.Namespace) -> Config:
    """The checked values that the user gave for this command's settings, and the defaults."""
    from trajsig_ros.settings.presets import read_preset

    given = {name: value for preset in args.config for name, value in read_preset(preset).items()}
    given |= vars(args)
    return Config.of({name: given[name] for name in args.declared_settings if name in given})


def tell(text: str) -> None:
    """Progress and warnings go to standard error, which leaves standard output to results."""
    print(text, file=sys.stderr, flush=True)
