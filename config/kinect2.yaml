# kinect2_bridge, from kinect2_ros2. Both images must be of one size: never mix sd, qhd and hd.
/**:
  ros__parameters:
    source: rgbd
    image_topic: /kinect2/qhd/image_color_rect
    image2_topic: /kinect2/qhd/image_depth_rect
