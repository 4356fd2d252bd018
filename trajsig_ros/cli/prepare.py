"""trajsig prepare"""

import argparse

from trajsig_ros.cli.printing import tell
from trajsig_ros.errors import InputError
from trajsig_ros.settings.tracking import HAND


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.epilog = "Run it once after installing, or when building a robot's image."
    parser.add_argument(
        "--marker", choices=[HAND], help="fail unless bare hands can be tracked afterwards"
    )
    parser.add_argument(
        "--hand-models", default="", metavar="FOLDER", help="keep the hand models here"
    )


def run(args: argparse.Namespace) -> int:
    from trajsig_ros.pipeline.warm_up import compile_everything

    _prepare_hands(args.hand_models, needed=bool(args.marker or args.hand_models))
    tell("Compiling the kernels, which takes about a minute the first time.")
    compile_everything()
    return 0


def _prepare_hands(folder: str, needed: bool) -> None:
    """Hands are an extra, so unless they were asked for, nothing about them is an error."""
    from trajsig_ros.hands.store import fetch_models, models_folder, runtime

    try:
        runtime()
        done = "were downloaded to" if fetch_models(folder) else "are in"
        tell(f"The hand models {done} {models_folder(folder)}.")
    except InputError as error:
        if needed:
            raise
        tell(f"Bare hands are left out; {error}.")
