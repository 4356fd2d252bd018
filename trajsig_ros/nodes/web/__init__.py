"""The web page, its HTTP server and its pictures. None of it needs ROS."""
