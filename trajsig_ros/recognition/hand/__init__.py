"""Gestures of a bare hand: held shapes, finger motions and paths, from 21 joints.

Joints are resampled to 30 Hz and measured in hand lengths. Three small networks then run on NumPy.
None knows a gesture by name, so teaching never retrains them.

- The shape encoder turns a still hand into a code, the same for its mirror image.
- The motion encoder turns 32 steps of a hand's shape, attitude and path into a code.
- When the hand slows down, the third weighs each possible start's likeness to the examples against
  what the hand did before and after.

A gesture's score is the cosine between its code and those of the examples. A motion that draws a
path is also checked by the recogniser of paths, and searched for by their spotter, which needs no
pause. training/hand_shapes.py and training/hand_motions.py make the weights.
"""
