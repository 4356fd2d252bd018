# What the commander is doing. It is latched, and tells the recognizer what may fire.
std_msgs/Header header

# A goal is running, so other commands are refused.
bool busy
# The labels that stop the robot. They pass the wake gesture, labels, mute and busy.
string[] stop_labels
# The label whose action is running, or empty.
string label
# In words: what it is doing or waiting for, or why it did not act.
string text
