# All that a tracker sees in one frame. It is sent for every frame, also when nothing is seen.
std_msgs/Header header

# The axes are a camera's own (x right, y down, z ahead), whatever the header's frame is called.
bool optical
Track[] tracks
