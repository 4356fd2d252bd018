# One cleaned sample of the marker's path, or the end of a track.
std_msgs/Header header

uint8 POINT=0
# The marker was lost or the input fell silent.
uint8 END=1
# The position jumped in mid-motion, as if to another marker. The track starts afresh.
uint8 DISCARD=2
# The source is running, but sees nothing. It belongs to no track.
uint8 IDLE=3
uint8 kind
uint32 track_id

# As in Trajectory, for one sample. Only a POINT has them.
uint32 dimension
float64[] point
float64[] view
# Where the body is, if one is given. Gestures are taken relative to it.
float64[] origin
# The point is the 21 joints of a hand.
bool hand
# A stroke is open.
bool drawing

# When it was published, by the sender's clock.
builtin_interfaces/Time sent
