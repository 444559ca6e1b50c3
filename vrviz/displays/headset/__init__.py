"""An OpenXR headset. Only `runtime`, `session` and `tracking` know the extra `vr`."""
