# One finished stroke. The stamp is the time of its first sample.
std_msgs/Header header

# Values a marker: 2 from one camera, 3 in space, 3 more for each further channel.
uint32 dimension
# How many markers move together. 0 means 1.
uint32 markers

# By sample, then marker, then axis, in the header's frame.
float64[] points
# Seconds after the stamp, one a sample, or empty.
float64[] times

# The samples before cleaning. Empty when points is itself raw.
float64[] raw_points
float64[] raw_times

# A client may leave everything below unset.

# The rotation from the header's frame to the gesture frame, by rows. When it is empty, the
# receiver works it out from the frame's name and its frame_axes setting.
float64[] view
# The track began, or ended, while the marker was moving, so more may be missing there.
bool cut_start
bool cut_end
# Why no robot should act on this stroke; empty for a sound one.
string fault
# The same as a constant of GestureResult.
uint8 fault_code
# The track that drew it; 0 for a client's own stroke.
uint32 track_id
