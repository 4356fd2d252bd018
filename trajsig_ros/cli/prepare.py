"""trajsig prepare"""

import argparse

from trajsig_ros.cli.options import tell


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.epilog = "Run it once after installing, or when building a robot's image."


def run(args: argparse.Namespace) -> int:
    from trajsig_ros.pipeline.warm_up import compile_everything

    tell("Compiling the kernels, which takes about a minute the first time.")
    compile_everything()
    return 0
