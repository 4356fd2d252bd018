"""What a robot does for each gesture: the actions file and the commander's decisions."""
