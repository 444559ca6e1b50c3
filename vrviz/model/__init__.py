"""What the viewer knows and shows, with no renderer. Only the render thread changes it."""
