"""The commander's decisions, against a clock that the test moves."""

import math
from dataclasses import replace

import pytest
from hypothesis import given
from hypothesis import strategies as st

from trajsig_ros.actions.decisions import CONFIRM_WITHIN, SILENCE, Decisions
from trajsig_ros.actions.file import REPEAT_PERIOD, Action, ActionKind
from trajsig_ros.actions.simulated_base import SimulatedBase

geometry = pytest.importorskip("geometry_msgs.msg")


def velocity(label, x, seconds, name="/v", **more):
    message = geometry.Twist(linear=geometry.Vector3(x=x))
    return Action(
        label, ActionKind.TOPIC, name, geometry.Twist, message, seconds, geometry.Twist(), **more
    )


ACTIONS = [
    velocity("ahead", 1.0, 1.0),
    velocity("back", -1.0, 10.0),
    velocity("arm", 2.0, 10.0, "/arm"),
    velocity("sure", 3.0, 1.0, confidence=0.9),
    velocity("twice", 4.0, 1.0, confirm="ahead"),
    Action("dock", ActionKind.SERVICE, "/dock"),
    Action("come", ActionKind.GOAL, "/come"),
    Action("brief", ActionKind.GOAL, "/come", seconds=2.0),
    Action("wave", ActionKind.STOP),
]


class World:
    """The robot and the recognizer around one `Decisions`."""

    def __init__(self):
        self.sent, self.reports, self.now = [], [], 0.0
        self.hears_stop, self.alive, self.missing = True, True, ""
        self.decisions = Decisions({action.label: action for action in ACTIONS}, self)
        self.wait(0.5)

    def publish(self, action, message):
        self.sent.append((action.name, message.linear.x))

    def send(self, action):
        self.sent.append((action.name, "sent"))

    def cancel(self):
        self.sent.append(("/come", "cancel"))

    def absent(self, action):
        return self.missing

    def report(self, activity):
        self.reports.append(activity)

    def wait(self, seconds):
        for _ in range(round(seconds / REPEAT_PERIOD)):
            self.now += REPEAT_PERIOD
            if self.alive:
                self.decisions.on_state(self.hears_stop, "a state", self.now)
            self.decisions.tick(self.now)

    def give(self, *labels, confidence=0.8):
        for label in labels:
            self.decisions.on_gesture(label, confidence, self.now)

    def on(self, name):
        return [value for one, value in self.sent if one == name]

    @property
    def said(self):
        return self.reports[-1].text


@pytest.fixture
def world():
    return World()


def test_a_velocity_is_repeated_for_its_seconds_and_ends_with_one_zero(world):
    world.give("ahead")
    world.wait(3)
    assert world.on("/v") == [1.0] * 20 + [0.0]


def test_a_new_velocity_takes_over_without_a_zero_but_zeroes_another_topic(world):
    world.give("back", "ahead", "arm")
    assert world.sent == [("/v", -1.0), ("/v", 1.0), ("/v", 0.0), ("/arm", 2.0)]


def test_a_service_leaves_the_motion_running_and_a_goal_ends_it(world):
    world.give("back", "dock")
    world.wait(REPEAT_PERIOD)
    world.give("come")
    assert [value for _, value in world.sent] == [-1.0, "sent", -1.0, 0.0, "sent"]


def test_a_stop_zeroes_every_velocity_topic_once(world):
    world.give("back", "wave")
    world.wait(1)
    assert (world.on("/v"), world.on("/arm")) == ([-1.0, 0.0], [0.0])


def test_busy_lasts_until_the_goal_has_really_ended(world):
    world.give("come", "ahead", "dock")
    assert (world.sent, world.said) == ([("/come", "sent")], "dock: not done: busy with come")
    world.give("wave", "dock")
    assert (world.on("/come"), world.on("/dock")) == (["sent", "cancel"], [])
    world.decisions.goal_ended("cancelled")
    assert not world.reports[-1].busy
    world.give("dock")
    assert world.on("/dock") == ["sent"]


def test_a_goal_is_cancelled_once_after_its_seconds(world):
    world.give("brief")
    world.wait(1.9)
    assert world.on("/come") == ["sent"]
    world.wait(1)
    assert world.on("/come") == ["sent", "cancel"]


@pytest.mark.parametrize(("label", "ending"), [("back", 0.0), ("come", "cancel")])
@pytest.mark.parametrize(
    ("loss", "within"), [("alive", SILENCE + 0.1), ("hears_stop", REPEAT_PERIOD)]
)
def test_nothing_runs_while_a_stop_could_not_be_heard(world, label, ending, loss, within):
    world.give(label)
    setattr(world, loss, False)
    world.wait(within)
    assert world.sent[-1][1] == ending
    world.decisions.goal_ended("cancelled")
    count = len(world.sent)
    world.give("ahead", "dock", "come")
    setattr(world, loss, True)
    world.wait(1)
    assert len(world.sent) == count  # and nothing resumes by itself
    world.give("ahead")
    assert world.sent[-1] == ("/v", 1.0)


def test_a_gesture_that_waited_while_the_commander_stood_still_is_refused(world):
    world.give("back")
    world.now += 5
    world.decisions.on_state(True, "listening", world.now)
    world.give("ahead")
    assert world.on("/v") == [-1.0, 0.0]


def test_a_higher_confidence(world):
    world.give("sure", confidence=0.89)
    world.give("sure", confidence=math.nan)
    world.give("sure", confidence=0.9)
    assert world.on("/v") == [3.0]


def test_a_confirming_gesture_starts_the_waiting_action_in_place_of_its_own(world):
    world.give("twice")
    world.wait(CONFIRM_WITHIN - 1)
    assert not world.sent
    world.give("ahead")
    assert world.on("/v") == [4.0]


@pytest.mark.parametrize("between", ["time", "dock", "wave", "a label without an action"])
def test_a_confirmation_lapses(world, between):
    world.give("twice")
    world.wait(CONFIRM_WITHIN + 0.1) if between == "time" else world.give(between)
    world.give("ahead")
    assert (4.0 in world.on("/v"), world.on("/v")[-1]) == (False, 1.0)


def test_an_action_can_be_confirmed_by_itself(world):
    again = replace(ACTIONS[0], confirm="ahead")
    world.decisions = Decisions({"ahead": again}, world)
    world.wait(0.5)
    world.give("ahead", "ahead", "ahead")
    assert world.on("/v") == [1.0]


def test_a_goal_without_a_server_is_not_sent_and_makes_nothing_busy(world):
    world.missing = "no server"
    world.give("come")
    assert (world.sent, world.reports[-1]) == ([], (False, "", "come: not done: no server"))


STEPS = st.sampled_from([a.label for a in ACTIONS] + ["alive", "hears_stop", "ended", 0.1, 1.5])


@given(st.lists(STEPS, max_size=30))
def test_whatever_happens_at_most_one_thing_runs_and_a_stop_ends_it(steps):
    world, goals = World(), 0
    for step in ["back", *steps, "wave", 0.5]:
        if isinstance(step, float):
            world.wait(step)
        elif step == "ended":
            goals += world.decisions.busy
            world.decisions.goal_ended("done")
        elif step in ("alive", "hears_stop"):
            setattr(world, step, not getattr(world, step))
        else:
            world.give(step)
        moving = sum(bool(world.on(name)[-1:] not in ([], [0.0])) for name in ("/v", "/arm"))
        assert moving + world.on("/come").count("sent") - goals <= 1
    assert (world.on("/v")[0], moving) == (-1.0, 0)
    assert not world.decisions.busy or world.on("/come")[-1] == "cancel"


def test_the_simulated_base_follows_an_arc_and_stops_when_commands_do():
    base = SimulatedBase()
    for tick in range(20):
        base.drive(math.pi / 2, math.pi / 2, 100 + tick * REPEAT_PERIOD)
    base.drive(1.0, 0.0, 101)
    assert (base.path[-1], base.heading) == pytest.approx((1 + 1j, math.pi / 2))
    base.drive(0.0, 0.0, 200)
    assert base.path[-1] == pytest.approx(1 + 1.5j)
    first, *_, last = base.drawing().splitlines()
    assert (first.strip(), last[0]) == ("^", "S")
