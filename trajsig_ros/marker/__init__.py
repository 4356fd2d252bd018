"""Follow coloured markers through a camera's frames."""
