# What the recognizer made of a stroke. The stamp is the gesture's end.
std_msgs/Header header

# Names this result, for the correct service. It rises, also when the recognizer starts again.
uint64 id
# Whose gesture it is: the track of a marker or hand, or 0 for a stroke that a client sent.
uint32 track_id

# Empty when refused. On gesture/progress it is the early guess.
string label
bool accepted
# From 0 to 1, and near 0 for junk.
float64 confidence
# Empty when accepted; otherwise one word, a colon and a sentence.
string reason
# That word as a constant; NONE when accepted.
uint8 NONE=0
uint8 UNKNOWN=1
uint8 AMBIGUOUS=2
uint8 NEGATIVE=3
uint8 PARTIAL=4
uint8 VIEW=5
uint8 STILL=6
uint8 PACE=7
uint8 INVALID=8
uint8 EMPTY=9
uint8 METHOD=10
uint8 JUMP=11
uint8 LONG=12
uint8 CAMERA_MOVED=13
uint8 STALE=14
uint8 MUTED=15
uint8 TEACHING=16
uint8 DISABLED=17
uint8 ASLEEP=18
uint8 BUSY=19
uint8 NOT_IN_CONTROL=20
uint8 CONFLICT=21
uint8 BODY_MOVED=22
uint8 reason_code

# The share of the gesture that has been drawn; below 1 only on gesture/progress.
float64 progress

builtin_interfaces/Time start
builtin_interfaces/Time end
# The stamp of the sample at which it was decided.
builtin_interfaces/Time reported
# Of the first marker, in the header's frame.
geometry_msgs/Point start_position
geometry_msgs/Point end_position

# The taught gestures, best first, also when refused.
string[] labels
float64[] scores
