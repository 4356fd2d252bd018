import subprocess

import numpy as np
from ros_robot import STARTUP, executable
from streams import CENTRE, line, rest


def test_the_prompts_find_mirroring_even_while_the_buffer_undoes_it(robot, tmp_path):
    robot.start(mirrored=True)
    said, here = tmp_path / "said", CENTRE
    with said.open("w") as log:
        command = executable("trajsig"), "axes", "--namespace", robot.namespace
        process = robot.spawn(*command, stdout=subprocess.PIPE, stderr=log)
    for count, move in enumerate(np.diag([0.3, -0.3, -0.3]), start=1):
        robot.wait(lambda n=count: said.read_text().count("Move it") == n, STARTUP)
        robot.settle()
        robot.draw(np.vstack([rest(here, 1), line(here, here + move, 1), rest(here + move, 1.5)]))
        here = here + move
    robot.wait(lambda: process.poll() is not None)
    assert process.stdout.read() == "Use --mirrored true\n"
