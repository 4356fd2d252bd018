"""Bare hands: finding, following and measuring them with MediaPipe's two hand models.

The models are costly, so they run as seldom as they can.

1. `search` runs the palm detector where the image has changed and no followed hand explains it. A
   still view is swept once at the start, and slowly after that. A hand that enters while others
   move may thus be found a few tenths of a second late.
2. `evidence` starts a track only if both models together are sure. In doubt, the larger landmark
   model judges the mirror image, and must put the joints in the same places.
3. `following` moves the joints by optical flow in every frame. The landmark model runs again when
   the fingers move or the hand has travelled: up to about 15 times a second, and at least every
   0.4 s. In a crowd, the hands take turns.
4. `lifting` measures the palm's distance, and drops one that would give the hand an unlikely size,
   as the wall behind it would.
"""
