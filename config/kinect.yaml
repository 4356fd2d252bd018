# Kinect 1 through kinect_ros2, whose depth is not registered to colour, so gestures are 2-D. With
# the driver built for FREENECT_DEPTH_REGISTERED, set source to rgbd and trust_alignment to true.
/**:
  ros__parameters:
    source: mono
    image_topic: /kinect/image_raw
    image2_topic: /kinect/depth/image_raw
