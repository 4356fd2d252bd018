import re
import shlex
from importlib.metadata import version
from pathlib import Path

import pytest

from trajsig_ros.cli.main import SUBCOMMANDS, main, parser_for
from trajsig_ros.cli.options import chosen_settings


@pytest.fixture
def said(capsys):
    def call(*words, status=0):
        with pytest.raises(SystemExit) as ended:
            main(words)
        assert ended.value.code == status
        return "".join(capsys.readouterr())

    return call


def parsed(line):
    words = shlex.split(line, comments=True)[1:]
    return parser_for(words).parse_args(words)


def options_in(text):
    return re.findall(r"^  (?:-\w[^,\n]*, )?(--[\w-]+)", text, re.M)


@pytest.mark.parametrize("name", SUBCOMMANDS)
def test_help_has_an_example_and_a_handful_of_options(said, name):
    brief, whole = said(name, "--help"), said(name, "--help-all")
    assert f"\n  trajsig {name}" in brief
    assert len(options_in(brief)) <= 8
    assert all(option in brief for option in SUBCOMMANDS[name].common.split())
    assert set(options_in(brief)) <= set(options_in(whole))
    hidden = len(options_in(whole)) - len(options_in(brief))
    assert (f"--help-all shows {hidden} more" in brief) == (hidden > 0)


@pytest.mark.parametrize("name", SUBCOMMANDS)
def test_the_examples_parse(name):
    for example in SUBCOMMANDS[name].examples:
        assert parsed(example).run.__module__ == f"trajsig_ros.cli.{name}"


def test_the_library_comes_first_and_the_papers_settings_are_under_a_heading(said):
    assert options_in(said("run", "--help"))[0] == "--library"
    sections = said("run", "--help-all").split("\n\n")
    [section] = [one for one in sections if "--tree-basis" in options_in(one)]
    assert section.startswith("description settings:")


def test_an_action_has_both_helps(said):
    assert "--method" not in said("library", "check", "--help")
    assert "--method" in said("library", "check", "--help-all")


def test_a_misspelt_option_gets_its_own_commands_usage_and_the_nearest_name(said):
    text = said("replay", "take.mcap", "--libary=starter", status=2)
    assert text.startswith("usage: trajsig replay ")
    assert len(text.splitlines()) == 2
    assert "did you mean --library?" in text


def test_no_words_list_the_commands(said):
    text = said()
    assert all(re.search(rf"^    {name}\b", text, re.M) for name in SUBCOMMANDS)


def test_version(said):
    assert said("--version") == f"trajsig {version('trajsig_ros')}\n"


def test_a_switch_leaves_the_file_after_it_alone():
    assert parsed("trajsig replay --mirrored take.mp4").bag == Path("take.mp4")
    assert chosen_settings(parsed("trajsig replay --mirrored take.mp4")).axes.mirrored
    assert not chosen_settings(parsed("trajsig replay --mirrored false take.mp4")).axes.mirrored


@pytest.mark.parametrize("line", ["classify a.csv --max-age 1", "evaluate a.csv --max-age 1"])
def test_an_option_that_would_do_nothing_is_refused(said, line):
    assert "unrecognized arguments" in said(*line.split(), status=2)


def test_the_manuals_commands_parse():
    root = Path(__file__).parents[2]
    text = "".join(p.read_text("utf-8") for p in [root / "README.md", *root.glob("docs/*.md")])
    blocks = "".join(re.findall(r"^```(?:sh|console)\n(.*?)^```", text, re.M | re.S))
    lines = re.findall(r"^(?:\$ )?(trajsig \w[^|>&\n]*)", blocks.replace("\\\n", ""), re.M)
    assert len(lines) > 20
    for line in lines:
        assert "--help" in line or parsed(line).run
