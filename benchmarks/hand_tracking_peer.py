"""MediaPipe Hands as a child process of hand_tracking.py, in an environment of its own.

It reads RGB frames from standard input, and answers each with a line of JSON: the CPU seconds that
it took, and each hand's joints in pixels.
"""

import json
import sys
import time

import mediapipe
import numpy as np

VERSION = "0.10.21"


def main() -> None:
    if mediapipe.__version__ != VERSION:
        sys.exit(f"the peer is mediapipe {VERSION}, not {mediapipe.__version__}")
    width, height, most = map(int, sys.argv[1:])
    hands = mediapipe.solutions.hands.Hands(max_num_hands=most, model_complexity=1)
    while data := sys.stdin.buffer.read(3 * width * height):
        image = np.frombuffer(data, np.uint8).reshape(height, width, 3)
        start = time.process_time()
        found = hands.process(image).multi_hand_landmarks or []
        seconds = time.process_time() - start
        joints = [[(one.x * width, one.y * height) for one in hand.landmark] for hand in found]
        print(json.dumps([seconds, joints]), flush=True)


if __name__ == "__main__":
    main()
