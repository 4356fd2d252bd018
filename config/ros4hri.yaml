# ROS4HRI (REP 155), as hri_body_detect publishes it. Both wrists of every tracked body are followed
# in the image, and each gesture is published as an intent.
/**:
  ros__parameters:
    source: points
    humans_topic: /humans
    intents_topic: /intents
