# Copy this file and pass it as config:=FILE or --config FILE. The wildcard key reaches every node
# in any namespace. `trajsig run --help` lists all the settings; these are at their defaults.
/**:
  ros__parameters:
    marker: yellow
    method: aligned
    viewpoint: fixed
    mode: auto
    pause: 0.7
    max_age: 2.0
