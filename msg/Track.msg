# One marker or hand in one frame.

# From 1. It stays the same for as long as the tracker follows one thing.
uint32 id
# 1 for the second marker of a two-handed gesture; otherwise 0.
uint8 marker
# Values a joint: 3 for metres, or 2 for image widths from one camera.
uint32 dimension
# By joint, then axis. A marker has one joint; a hand has 21, in MediaPipe's order.
float64[] joints
# From 0 to 1.
float64 confidence
# The person's left shoulder and then the right one, with the same dimension; or empty.
float64[] shoulders
