# Nierhoff & Hirche: a Kinect, a yellow marker, a 5-frame moving average and the curvature tree.
# Set form to literal for the tree as printed; docs/papers.md compares the two.
# The topics are those of openni2_camera's camera_with_cloud.launch.py, which registers depth.
/**:
  ros__parameters:
    source: rgbd
    image_topic: /camera/rgb/image_raw
    image2_topic: /camera/depth_registered/image_raw
    marker: yellow
    remove_outliers: true
    smoother: average
    average_frames: 5
    method: curvature_tree
    form: default
    tree_depth: 5
    tree_basis: parent
