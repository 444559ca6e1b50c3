"""Where the shipped assets and configs are, in a wheel or in a checkout."""

from pathlib import Path


def data(name: str) -> Path:
    """Return the folder `assets` or `configs`."""
    packaged = Path(__file__).parent / "_data" / name
    return packaged if packaged.is_dir() else Path(__file__).parents[1] / name
