# The bodies that azure_kinect_ros_driver tracks, started with body_tracking_enabled:=true fps:=30.
/**:
  ros__parameters:
    source: points
    position_topic: /body_tracking_data
