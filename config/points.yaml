# Motion capture, VR or another tracker in place of the camera. Set position_topic, or point for TF.
/**:
  ros__parameters:
    source: points
