"""Where the scene is shown. Every display draws the same world and carries the same panels."""
