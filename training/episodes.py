"""Episodes: a library of examples, and a stream in which its gestures are marked."""

import functools
from dataclasses import replace
from typing import NamedTuple

import numpy as np
import shapes
from real import scenes
from shapes import RATE, attempt, between, turned
from simulator import Person, Sensor, Stream, Truth, reach, take_of, wander

from trajsig_ros.datasets.starter import COMMANDS, DIGITS, LABELS, starter_examples
from trajsig_ros.recognition.shapes import is_line, is_straight
from trajsig_ros.recognition.spotting.outlines import (
    POINTS,
    warped_distance,
    whole_outline,
    with_directions,
)
from trajsig_ros.recognition.spotting.templates import TemplateSet
from trajsig_ros.settings.cleaning import CleaningSettings
from trajsig_ros.trajectory.cleaning import cleaned
from trajsig_ros.trajectory.stroke import stroke_from

SECONDS = 60  # of each episode, roughly
_FLAT = 0.25  # share of the episodes that one camera sees
_ALIKE = 0.42  # DTW distance within which two shapes are the same gesture
_MIRRORED = dict(zip(COMMANDS, [COMMANDS[n] for n in (1, 0, 3, 2, 4)], strict=True))


class Episode(NamedTuple):
    templates: TemplateSet
    stream: Stream
    caution: float = 1.0  # how much a false alarm in it counts


def _example(label, stream, timed=True):
    stroke = stroke_from(stream.points, stream.times if timed else None)
    return label, cleaned(stroke, CleaningSettings())


def _stream_of(points, truths=()):
    return Stream(points, np.arange(len(points)) / RATE, list(truths))


def _pick(rng, items):
    return items[rng.integers(len(items))]


def _rows(path):
    outlines = whole_outline(np.ascontiguousarray(path * [1, 1, 0.4]), POINTS)[0]
    return with_directions(outlines[0])


def _ways(form):
    """The outlines that mean this gesture, such as a circle's from any start."""
    paths = [form.path]
    if form.cycle is not None:
        phases = np.linspace(0, 1 if form.cycles < 1.5 else 2, shapes.FINE)
        paths += [form.cycle(first + phases) for first in np.arange(8) / 8]
    return list(map(_rows, paths))


@functools.cache
def _built_in_examples(labels, flat):
    return [_example(x, Stream(p, t)) for x, p, t in starter_examples(3 - flat, labels)]


@functools.cache
def _built_in_set(labels, flat):
    return TemplateSet(_built_in_examples(labels, flat))


def _built_in(labels, flat, rng):
    """The library as it ships, or as a user has changed it."""
    shipped = _built_in_set(labels, flat)
    if rng.random() < 0.75:
        return shipped
    examples = [one for one in _built_in_examples(labels, flat) if rng.random() < 0.85]
    for n in range(rng.integers(4)):
        form = shapes.figure([shapes.random_path(rng)])(rng)
        examples.append(
            _example(f"own{n}", Sensor(rng, flat)(_stream_of(attempt(form, rng)), False))
        )
    return TemplateSet(examples, earlier=shipped)


def _acted(real, rng, performers, known, posture=None, rubs=True):
    """Phrases among everyday motion and shapes that were not taught.

    `performers` maps a label to a function that takes a person's turn, and gives a Form or frames.
    """
    person, care = Person(rng, posture, real.idle, rubs), between(rng, 0.4, 1.4)
    person.wait(rng.uniform(0, 1.5))
    labels = [*performers, *(x for x in performers if "swipe" in x)]  # swipes are hardest
    while person.seconds < SECONDS:
        label, kind = _pick(rng, labels), rng.random()
        form = performers[label](rng)
        if kind < 0.3:
            person.everyday()
        elif not isinstance(form, shapes.Form):
            person.phrase(label, lambda frames=form: frames)
        elif kind < 0.44:
            other = shapes.near_miss(form, rng) if kind < 0.35 else shapes.random_gesture(rng)(rng)
            rows, reach_of = _rows(other.path), np.ptp(other.path, axis=0).max()
            simple = other.cycle or np.linalg.norm(other.path[-1] - other.path[0]) > 0.9 * reach_of
            apart = _ALIKE * (1.6 if simple else 1)
            if all(warped_distance(rows, one) > apart for one in known):
                person.phrase(None, functools.partial(attempt, other, rng, care))
        else:
            endless = form.cycle is not None and rng.random() < 0.25
            perform = functools.partial(attempt, form, rng, care, endless)
            person.phrase(label, perform, "exact" if form.cycle is None else "loose")
    return person.stream()


def _whole_rows(templates):
    arrays = templates.arrays
    rows = arrays.rows[(arrays.traits["share"] == 1) & (arrays.traits["label"] >= 0)]
    return rows if rows.shape[1] == 6 else np.insert(rows, [2, 4], 0, axis=1).copy()


def simulated_built_in(real, rng, labels):
    flat = rng.random() < _FLAT
    performers = {x: shapes.built_in(x, labels == DIGITS) for x in labels}
    if labels == DIGITS and rng.random() < 0.35:
        performers = _recorded_performers(_pick(rng, real.strokes["digits"]), rng)
    known = _whole_rows(_built_in_set(labels, False))
    posture = "raised" if labels == LABELS and rng.random() < 0.8 else None
    stream = _acted(real, rng, performers, known, posture)
    return Episode(_built_in(labels, flat, rng), Sensor(rng, flat)(stream))


def _recorded_performers(classes, rng, size=None):
    size, pace = size or between(rng, 0.18, 0.5), between(rng, 0.6, 1.15)

    def perform(rng, strokes):
        points = _pick(rng, strokes)
        frames = shapes.resampled(points, np.arange(len(points), dtype=float), _count(points, pace))
        return frames * size * np.exp(rng.normal(0, 0.12)) / np.ptp(points, axis=0).max()

    return {x: functools.partial(perform, strokes=strokes) for x, strokes in classes.items()}


def _count(points, pace):
    return max(round(len(points) * pace), 6)


def _random_classes(rng):
    """Gestures that a sensible user would teach together: no two alike."""
    classes, known = {}, []
    for n in range(rng.choice([1, 2, 3, 4, 6, 8, 12])):
        gesture = shapes.random_gesture(rng)
        if rng.random() < 0.15:
            gesture = shapes.built_in(rng.choice(LABELS), all_forms=False)
        figures = [form for _, form in classes.values() if form.cycle is None and form.seconds < 3]
        if figures and rng.random() < 0.1:
            gesture = shapes.longer_gesture(_pick(rng, figures), rng)
        form = gesture(rng)
        rows = _rows(form.path)
        if all(warped_distance(rows, one) > _ALIKE * (2 if form.cycle else 1.2) for one in known):
            classes[f"class{n}"] = gesture, form
            known += _ways(form)
    return classes


def _taught(performers, rng, sensor):
    """One to a few takes of each gesture, in any of the ways that users teach."""
    style = rng.choice(["cut", "rests", "whole"], p=[0.5, 0.2, 0.3])
    count, timed, examples = rng.choice([1, 1, 2, 3, 3, 5]), rng.random() < 0.92, []
    for label, performer in performers.items():
        for _ in range(count + (rng.random() < 0.15)):
            form = performer(rng)
            points = attempt(form, rng, 0.7) if isinstance(form, shapes.Form) else form
            examples.append((label, take_of(points, rng, style)))
    return [(label, sensor(take, faults=False)) for label, take in examples], timed


def _finished(rng, takes, timed, stream):
    """Sometimes the axes are not optical, or there is a second hand."""
    change, dimension = (lambda points: points), stream.points.shape[1]
    if (kind := rng.random()) < 0.1:
        turn = turned(rng, 90, 90, 90) if dimension == 3 else np.diag(rng.choice([-1, 1], 2))
        change = lambda points: points @ turn  # noqa: E731
    elif kind < 0.15:
        second = np.r_[rng.choice([-1, 1]), np.ones(dimension - 1)] * rng.choice([0.02, 1])
        change = lambda points: np.stack([points, points * second], axis=1)  # noqa: E731
    examples = [_example(x, replace(take, points=change(take.points)), timed) for x, take in takes]
    scale = between(rng, 0.3, 3) if rng.random() < 0.04 else 1
    return Episode(TemplateSet(examples), replace(stream, points=scale * change(stream.points)))


def _sensors(rng):
    """The sensor at teaching, and the one in use: most often the same."""
    flat = rng.random() < _FLAT
    teaching = Sensor(rng, flat)
    teaching.rate = max(teaching.rate, 15)
    using = Sensor(rng, flat)
    using.away = teaching.away * np.exp(rng.normal(0, 0.25))
    if rng.random() < 0.6:
        using.pose = teaching.pose
    return teaching, using


def simulated_taught(real, rng):
    classes, (teaching, using) = _random_classes(rng), _sensors(rng)
    chords = {x: np.abs(form.path[-1] - form.path[0]) for x, (_, form) in classes.items()}
    lines = [x for x, (_, form) in classes.items() if is_straight(form.path)]
    if teaching.flat or not teaching.has_depth or not using.has_depth:  # a push is not seen
        in_depth = [x for x, (_, f) in classes.items() if np.ptp(f.path, axis=0).argmax() == 2]
        classes = {x: one for x, one in classes.items() if x not in in_depth}
        if not classes:
            return simulated_taught(real, rng)
    own = {x: (lambda rng, form=form: form) for x, (_, form) in classes.items()}
    others = {x: gesture for x, (gesture, _) in classes.items()}
    teachers, users = _pick(rng, [(own, own), (own, own), (own, others), (others, others)])
    # Whoever teaches an upward or downward line keeps the hand up between gestures.
    upright = any(chords[x].argmax() == 1 for x in lines) and rng.random() < 0.8
    known = [rows for _, form in classes.values() for rows in _ways(form)]
    rubs = not any(form.cycle and is_line(form.path) for _, form in classes.values())
    stream = _acted(real, rng, users, known, "raised" if upright else None, rubs)
    return _finished(rng, *_taught(teachers, rng, teaching), using(stream))


def recorded_strokes(real, rng):
    """Real strokes between simulated rises and drops, taught by the same person or another."""
    people = real.strokes[rng.choice(list(real.strokes))]
    teacher, size = _pick(rng, people), between(rng, 0.18, 0.5)
    user = teacher if rng.random() < 0.5 else _pick(rng, people)
    labels = [x for x in teacher if x in user and len(user[x]) > 1 and len(teacher[x]) > 1]
    teachers = _recorded_performers({x: teacher[x][::2] for x in labels}, rng, size)
    users = _recorded_performers({x: user[x][1::2] for x in labels}, rng, size)
    teaching, using = _sensors(rng)
    stream = _acted(real, rng, users, [], "raised" if "swipe_up" in labels else None)
    return _finished(rng, *_taught(teachers, rng, teaching), using(stream))


def chained_strokes(real, rng):
    """Real two-handed gestures or signs, end to end with short reaches and rests between."""
    classes = _pick(rng, _pick(rng, [*real.two_hands, real.signs]))
    labels = [x for x in classes if len(classes[x]) > 2]
    labels = list(rng.choice(labels, min(len(labels), 12), replace=False))
    taught, count = labels[: rng.integers(3, len(labels) + 1)], rng.integers(1, 3)
    shaped = lambda points: points.reshape(len(points), -1, 3)  # noqa: E731
    examples = [_example(x, _stream_of(shaped(p))) for x in taught for p in classes[x][:count]]
    pieces, truths = [classes[labels[0]][0][:1]], []
    while (frames := sum(map(len, pieces))) < SECONDS * RATE:
        label = _pick(rng, labels)
        points, here = _pick(rng, classes[label][count:]), pieces[-1][-1]
        way = here + reach(points[0] - here, rng.uniform(0.5, 1.2), 0 * here)
        way = np.pad(way, (rng.choice([0, 0, 10, 30], 2), (0, 0)), "edge")
        pieces += [way, points]
        if label in taught:
            start = (frames + len(way)) / RATE
            truths.append(Truth(label, start, start + len(points) / RATE, "loose"))
    stream = _stream_of(shaped(np.concatenate(pieces)), truths)
    return Episode(TemplateSet(examples), stream, 0.3)


def _varied(stream, rng, size, pace):
    """Another body and tempo."""
    scale = between(rng, *size) * np.exp(rng.normal(0, [0.08, 0.08, 0.2]))
    slower = between(rng, *pace)
    truths = [t._replace(start=t.start * slower, end=t.end * slower) for t in stream.truths]
    points = (stream.points - stream.points.mean(axis=0)) * scale
    return Stream(points, stream.times * slower, truths)


def _mirror(stream):
    truths = [t._replace(label=_MIRRORED.get(t.label, t.label)) for t in stream.truths]
    return Stream(stream.points * [-1, 1, 1], stream.times, truths)


def _backwards(stream):
    end = stream.times[-1]
    truths = [t._replace(start=end - t.end, end=end - t.start) for t in stream.truths]
    return Stream(stream.points[::-1], end - stream.times[::-1], truths)


def _joined(streams, rng):
    """Takes one after the other, with a rest between each two."""
    points, times, truths = [streams[0].points[:1]], [np.zeros(1)], []
    for stream in streams:
        still = np.arange(1, round(between(rng, 0.8, 3.5) * RATE)) / RATE
        began = times[-1][-1] + still[-1] + 1 / RATE
        here = points[-1][-1]
        points += [np.tile(here, (len(still), 1)), stream.points - stream.points[0] + here]
        times += [times[-1][-1] + still, stream.times + began]
        truths += [t._replace(start=t.start + began, end=t.end + began) for t in stream.truths]
    points.append(np.tile(points[-1][-1], (RATE, 1)))
    times.append(times[-1][-1] + np.arange(1, RATE + 1) / RATE)
    return Stream(np.concatenate(points), np.concatenate(times), truths)


def _everyday_stream(real, rng):
    kind = rng.choice(["actions", "walks", "talk"], p=[0.3, 0.33, 0.37])
    if kind == "actions":
        takes = [_stream_of(_pick(rng, real.everyday[kind])) for _ in range(16)]
        stream = _joined([_varied(take, rng, (0.7, 1.2), (0.85, 1.4)) for take in takes], rng)
    else:
        streams = real.everyday[kind]
        seconds = np.array([len(one.times) for one in streams])
        stream = streams[rng.choice(len(streams), p=seconds / seconds.sum())]
        stream = _varied(stream, rng, (0.75, 1.25), (0.8, 1.25))
    if kind == "talk" and rng.random() < 0.5:  # it was filmed without depth
        stream.points[:, 2] += rng.normal(0.3, 0.3) * stream.points[:, 1]
        stream.points[:, 2] += wander(rng, len(stream.times), 0.02, 0.3)[:, 2]
    if kind == "walks":  # people walk in every direction
        stream.points = stream.points @ turned(rng, 0, 25, 0)
    if rng.random() < 0.25:  # the arm does this while the body walks, sits down or turns
        body = _pick(rng, real.bodies)
        times = (stream.times + rng.uniform(0, body.times[-1])) % (2 * body.times[-1])
        times = body.times[-1] - np.abs(times - body.times[-1])
        carried = np.column_stack([np.interp(times, body.times, c) for c in body.points.T])
        stream.points = stream.points + carried @ turned(rng, 0, 90, 0) * (kind != "walks")
    stream = _mirror(stream) if rng.random() < 0.5 else stream
    return _backwards(stream) if rng.random() < 0.3 else stream


def everyday_built_in(real, rng, labels):
    flat = rng.random() < 0.15
    stream = Sensor(rng, flat, noisy=False)(_everyday_stream(real, rng))
    return Episode(_built_in(labels, flat, rng), stream, 1.0 if flat else 3.0)


def steady_swipes(real, rng):
    """Slow, deliberate swipes, drawn at an even pace out of a rest, and lines that are slower."""
    person, flat = Person(rng, "raised", real.idle), rng.random() < 2 * _FLAT
    while person.seconds < SECONDS:
        person.wait(rng.uniform(1, 3))
        label, seconds = rng.choice(COMMANDS[:2]), rng.uniform(0.5, 1.3)
        meant, metres = rng.random() < 0.65, between(rng, 0.27, 0.55)
        if not meant:  # a drift, or a marker that is carried along
            seconds, metres = between(rng, 1.65, 4), between(rng, 0.3, 1.5)
        form = shapes.line((1 if "left" in label else -1, 0, 0), metres, seconds)(rng)
        path = shapes.deformed(form.path, rng, 0.5)
        points = shapes.timed(path, seconds, rng, steady=rng.random() < 0.6)
        span = person.move(points)
        person.truths += [Truth(label, *span)] if meant else []
        person.hold(0)
        if rng.random() < 0.5:
            person.reach_to(rng.normal(0, 0.05, 3), rng.uniform(1.2, 2), 0.07)
        else:
            person.wait(1.5)
            person.everyday()
    return Episode(_built_in(COMMANDS, flat, rng), Sensor(rng, flat)(person.stream()))


def simulated_everyday(real, rng):
    person, flat = Person(rng, idle=real.idle), rng.random() < _FLAT
    while person.seconds < SECONDS:
        person.everyday()
    labels = COMMANDS if rng.random() < 0.7 else DIGITS
    return Episode(_built_in(labels, flat, rng), Sensor(rng, flat)(person.stream()), 2.0)


def everyday_taught(real, rng):
    classes, (teaching, using) = _random_classes(rng), _sensors(rng)
    takes = _taught({x: gesture for x, (gesture, _) in classes.items()}, rng, teaching)
    return _finished(rng, *takes, using(_everyday_stream(real, rng)))


def _take(rec, label, rng):
    truths = [Truth(label, 0, rec.times[-1], "loose")] if label else []
    return _varied(Stream(rec.points, rec.times, truths), rng, (0.6, 1.15), (0.9, 1.7))


def standing_built_in(real, rng):
    takes = []
    for _ in range(14):
        rec = _pick(rng, [t for t in real.takes if t.label in scenes.BODY_GESTURES])
        label = scenes.circle(rec.points) if "circle" in rec.label else rec.label
        takes.append(_take(rec, label if label in COMMANDS else None, rng))
    stream, flat = _joined(takes, rng), rng.random() < 0.4
    stream = Sensor(rng, flat, noisy=False)(_mirror(stream) if rng.random() < 0.5 else stream)
    return Episode(_built_in(COMMANDS, flat, rng), stream)


def standing_taught(real, rng):
    """Whole takes of gestures are taught, by the person or by others."""
    gestures = sorted(scenes.BODY_GESTURES)
    taught = list(rng.choice(gestures, rng.integers(4, 8), replace=False))
    user, same, count = _pick(rng, real.takes).person, rng.random() < 0.3, rng.integers(1, 4)
    teaching, using = _sensors(rng)
    takes, tests, shuffled = [], [], [real.takes[n] for n in rng.permutation(len(real.takes))]
    for rec in shuffled:
        wanted = rec.label in taught and sum(x == rec.label for x, _ in takes) < count
        if wanted and (rec.person == user) == same:
            take = _varied(Stream(rec.points, rec.times), rng, (0.8, 1.1), (0.9, 1.3))
            takes.append((rec.label, teaching(take, faults=False)))
        elif (
            rec.person == user and len(tests) < 16 and rng.random() < 0.1 + (rec.label in gestures)
        ):
            tests.append(_take(rec, rec.label if rec.label in taught else None, rng))
    return _finished(rng, takes, True, using(_joined(tests, rng)))


def _desk_stream(rec, spans, taught, rng):
    scene = scenes.desk_scene(rec, spans, taught)
    truths = [Truth(*span, "loose") for span in scene.meant]
    truths += [Truth(*span, "excused") for span in scene.excused]
    return _varied(Stream(scene.points, scene.times, truths), rng, (0.75, 1.3), (0.8, 1.35))


def _with_paths(real, rng):
    """A desk stream; those with more paths in them are likelier."""
    paths = np.array(
        [0.5 + sum(s[0] in scenes.DESK_PATHS for s in spans) for _, spans in real.desk]
    )
    return rng.choice(len(paths), p=paths / paths.sum())


def desk_built_in(real, rng):
    stream, flat = _desk_stream(*real.desk[_with_paths(real, rng)], False, rng), rng.random() < 0.1
    stream = Sensor(rng, flat, noisy=False)(_mirror(stream) if rng.random() < 0.5 else stream)
    return Episode(_built_in(COMMANDS, flat, rng), stream, 2.0)


def desk_taught(real, rng):
    tested, count, takes = _with_paths(real, rng), rng.choice([1, 1, 2, 3, 3, 5]), []
    sensor = Sensor(rng, rng.random() < 0.1, noisy=False)
    sensor.rate, sensor.has_depth = max(sensor.rate, 20), True
    for n in rng.permutation(len(real.desk)):
        rec, spans = real.desk[n]
        for name, a, b in spans if n != tested else ():
            if name in scenes.DESK_PATHS and sum(x == name for x, _ in takes) < count:
                take = Stream(rec.points[a:b], rec.times[a:b] - rec.times[a])
                takes.append((name, sensor(_varied(take, rng, (0.9, 1.1), (0.9, 1.1)), False)))
    return _finished(rng, takes, True, sensor(_desk_stream(*real.desk[tested], True, rng)))


def mouse_session(real, rng):
    n = rng.integers(len(real.mouse))
    (rec, events, spoiled), classes = real.mouse[n], real.strokes["mouse"][n]
    count, flip = rng.integers(1, 4), rng.choice([-1, 1], 2)
    takes = [(x, _pick(rng, classes[x])[:, :2] * flip) for x in classes for _ in range(count)]
    start = rng.uniform(0, rec.times[-1] - SECONDS)
    inside = (rec.times >= start) & (rec.times < start + SECONDS)
    truths = [
        Truth(label, rec.times[a] - start, rec.times[b - 1] - start, kind)
        for kind, spans in (("exact", events), ("excused", spoiled))
        for label, a, b in spans
    ]
    stream = Stream(rec.points[inside] * flip, rec.times[inside] - start, truths)
    return Episode(TemplateSet([_example(x, _stream_of(p)) for x, p in takes]), stream)


# Each kind of episode, and how often it is drawn.
KINDS = {
    "simulated commands": (functools.partial(simulated_built_in, labels=COMMANDS), 22),
    "simulated digits": (functools.partial(simulated_built_in, labels=DIGITS), 11),
    "simulated both": (functools.partial(simulated_built_in, labels=LABELS), 7),
    "simulated taught": (simulated_taught, 20),
    "recorded strokes": (recorded_strokes, 5),
    "chained strokes": (chained_strokes, 2),
    "everyday commands": (functools.partial(everyday_built_in, labels=COMMANDS), 24),
    "everyday digits": (functools.partial(everyday_built_in, labels=DIGITS), 9),
    "simulated everyday": (simulated_everyday, 12),
    "everyday taught": (everyday_taught, 4),
    "standing commands": (standing_built_in, 4),
    "standing taught": (standing_taught, 3),
    "desk commands": (desk_built_in, 12),
    "desk taught": (desk_taught, 14),
    "steady swipes": (steady_swipes, 1),
    "mouse": (mouse_session, 5),
}
