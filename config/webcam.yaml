# One camera. Gestures are 2-D, and need no calibration. The topics are those of v4l2_camera and
# usb_cam, of camera_ros, and of usb_cam's launch file; the first that is published is taken.
/**:
  ros__parameters:
    source: mono
    image_topic: /image_raw,/camera/image_raw,/camera1/image_raw
