"""The default method's classifier, which compares the outlines of `descriptors.aligned`.

1. `templates` stores the examples, and a class's first three also with an end missing or, for a
   loop, with other starts.
2. `candidates` picks 9 to 20 templates by a rough dynamic time warping (DTW), and a few examples in
   their best rotation. Each gets an exact DTW. If the stroke has a gap, examples get a like hole.
3. `ranking` orders the classes by distance, size, pace, missing parts, rotation and two linear
   discriminants.
4. `rules` refuses parts, drift and turned gestures, and `confidence` judges the rest.
5. With viewpoint="auto", `view_estimate` tests the latest gestures for a change of view.

The weights are the same for all gestures, so teaching only updates running sums.
"""
