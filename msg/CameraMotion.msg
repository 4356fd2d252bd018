# The camera itself moved during the seconds up to the stamp.
std_msgs/Header header
float64 duration
# The track that it concerns, or 0 for all.
uint32 track_id

# How far each moved in the image, in image widths.
float64 background_shift
float64 marker_shift
