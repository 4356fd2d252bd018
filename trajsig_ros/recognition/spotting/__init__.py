"""Find gestures in continuous motion, one point at a time.

Built-in and taught gestures go through the same three steps, about 15 times a second.

1. Templates propose (`matching`). Spans that end now are reduced to outlines, and DTW compares them
   with up to 16 examples a class, whole and as prefixes.
2. A network judges (`features`). It sees the span and the template, the 3.3 s before the span, what
   has followed it so far, and the best rival matches. It knows no labels, so teaching needs no
   training.
3. The best candidate is reported (`decision`) once its probability is high enough. That bar starts
   high, and falls to 1 minus `sensitivity` as `pause` passes.

With the viewpoints "auto" and "any", spans are also matched in their best rotation, and the
recogniser must then agree. Points with more than three dimensions are never turned.
"""

from trajsig_ros.recognition.spotting.trimming import stroke_span

__all__ = ["stroke_span"]
