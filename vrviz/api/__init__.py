"""The Python interface. `vrviz` exports its public names."""
