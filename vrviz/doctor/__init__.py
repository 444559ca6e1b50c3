"""What `vrviz doctor` finds out about this computer, and what to do about it."""
