"""Follow coloured markers through a camera's frames.

1. `background` keeps a recent frame without the markers, scaled to the present light. A pixel that
   still matches it is background, whatever its colour.
2. `detection` finds foreground of the marker's colour on a coarse grid, without the dull reds and
   oranges of skin. It runs on every frame until a marker has moved, then about eight times a
   second, and also searches the background whenever the view changes.
3. `camshift` measures each blob on its own colour. A ragged result is tried again with a stricter
   colour, for a red ball before red furniture, and as a convex hull, for a glossy or printed ball.
   A blob with a waist is split into two balls.
4. `rules` makes a blob a track if it is vivid, isolated and compact, or on poorer looks if it
   moves. A large blob must have a circular outline, which a shirt has not. Until something moves,
   looks alone decide, so a still round object may be reported; being still, it makes no gesture.

The package `camera` then lifts each track to 3-D, and notices when the camera or the body moves.
"""
