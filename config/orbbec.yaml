# orbbec_camera (Gemini, Femto, Astra 2), started with depth_registration:=true.
/**:
  ros__parameters:
    source: rgbd
    image_topic: /camera/color/image_raw
    image2_topic: /camera/depth/image_raw
