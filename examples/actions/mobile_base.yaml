# Drive a mobile base with the starter gestures:
#   trajsig run --video 0 --marker hand --library starter --actions mobile_base.yaml
# The base must stop by itself when cmd_vel falls silent.
#
# For a base that takes TwistStamped, as diff_drive_controller does, write
#   type: geometry_msgs/msg/TwistStamped
#   message: {header: {frame_id: base_link}, twist: {angular: {z: 0.5}}}

swipe_left:  # turn left by half a radian
  topic: /cmd_vel
  type: geometry_msgs/msg/Twist
  message: {angular: {z: 0.5}}
  seconds: 1.0

swipe_right:
  topic: /cmd_vel
  type: geometry_msgs/msg/Twist
  message: {angular: {z: -0.5}}
  seconds: 1.0

circle_clockwise:  # 30 cm ahead
  topic: /cmd_vel
  type: geometry_msgs/msg/Twist
  message: {linear: {x: 0.15}}
  seconds: 2.0

circle_anticlockwise:  # 20 cm back
  topic: /cmd_vel
  type: geometry_msgs/msg/Twist
  message: {linear: {x: -0.1}}
  seconds: 2.0

wave: {stop: true}
