"""The mining engine: no graphics, no devices."""
