# What the recognizer is doing. It is latched, and sent on each change and five times a second.
std_msgs/Header header

# No images or positions arrive.
uint8 NO_INPUT=0
# The camera runs, but no marker or hand is in view.
uint8 SEARCHING=1
# Only the wake gesture or a stop would fire.
uint8 ASLEEP=2
uint8 LISTENING=3
uint8 TEACHING=4
uint8 MUTED=5
# The commander is running a goal.
uint8 BUSY=6
uint8 state
# The same in words, such as "no input".
string text

# Whether a stop gesture could be heard now. It is false without input and while teaching.
bool hears_stop
# The track that gave the wake gesture and has control, or 0.
uint32 controller
# The tracks in view.
uint32[] track_ids
