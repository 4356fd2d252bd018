import pytest
from hypothesis import given
from hypothesis import strategies as st

from trajsig_ros.errors import InputError
from trajsig_ros.settings.buffer import SegmentationSettings
from trajsig_ros.settings.fields import declared_in, refuse_unknown
from trajsig_ros.settings.gate import GateSettings
from trajsig_ros.settings.groups import LIVE

DECLARED = declared_in(LIVE)


def test_names_are_unique_and_numbers_have_limits():
    declarations = {id(one) for group in LIVE for one in group.declared().values()}
    assert len(DECLARED) == len(declarations)
    for name, setting in DECLARED.items():
        assert setting.help.endswith("."), name
        assert setting.limits or type(setting.default) not in (int, float), name


@given(st.sampled_from(sorted(DECLARED)), st.text() | st.floats() | st.integers() | st.none())
def test_any_value_is_converted_or_refused_by_name(name, value):
    try:
        outcome = type(DECLARED[name].checked(name, value)) is type(DECLARED[name].default)
    except InputError as error:
        outcome = name in str(error)
    assert outcome


def test_text_is_parsed():
    assert SegmentationSettings(pause="1").pause == 1.0
    assert GateSettings(labels="wave,7").labels == ("wave", "7")
    assert GateSettings(labels=["a,b", 7]).labels == ("a,b", "7")


@pytest.mark.parametrize("value", [0, float("nan"), "soon", True])
def test_a_bad_value_is_refused(value):
    with pytest.raises(InputError, match="pause must be"):
        SegmentationSettings(pause=value)


def test_a_misspelt_name_gets_a_suggestion():
    with pytest.raises(InputError, match="did you mean pause"):
        refuse_unknown(["pauze"], LIVE)
