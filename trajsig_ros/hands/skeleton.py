"""Which of the landmark model's 21 joints is which."""

PALM = [0, 5, 9, 13, 17]  # the wrist and the fingers' knuckles
PARENTS = [0 if joint % 4 == 1 else joint - 1 for joint in range(1, 21)]  # of joints 1 to 20
