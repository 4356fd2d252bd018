# What the demo's simulated base does. The topic is relative, so it stays in the demo's namespace.
swipe_left: &curve
  topic: cmd_vel
  type: geometry_msgs/msg/Twist
  message: {linear: {x: 1.0}, angular: {z: 1.57}}
  seconds: 1.0
swipe_right: {<<: *curve, message: {linear: {x: 1.0}, angular: {z: -1.57}}}
circle_clockwise: {<<: *curve, message: {linear: {x: 1.0}}}
circle_anticlockwise: {<<: *curve, message: {linear: {x: 0.3}}, seconds: 30}
wave: {stop: true}
