# Send Nav2 goals with the starter gestures. It needs nav2_msgs, and Nav2's servers running:
#   ros2 launch trajsig_ros camera.launch.py camera:=realsense library:=starter actions:=nav2.yaml
# While a goal runs, only the wave is obeyed.

swipe_left:  # turn left by 45 degrees, so that the camera may still see you
  action: /spin
  type: nav2_msgs/action/Spin
  goal: {target_yaw: 0.785, time_allowance: {sec: 10}}

swipe_right:
  action: /spin
  type: nav2_msgs/action/Spin
  goal: {target_yaw: -0.785, time_allowance: {sec: 10}}

circle_clockwise:  # half a metre ahead
  action: /drive_on_heading
  type: nav2_msgs/action/DriveOnHeading
  goal: {target: {x: 0.5}, speed: 0.15, time_allowance: {sec: 10}}

circle_anticlockwise:  # drive to the map's origin; give the gesture twice
  action: /navigate_to_pose
  type: nav2_msgs/action/NavigateToPose
  goal:
    pose:
      header: {frame_id: map}
      pose: {position: {x: 0.0, y: 0.0}, orientation: {w: 1.0}}
  confidence: 0.8
  confirm: circle_anticlockwise
  seconds: 120

wave: {stop: true}
