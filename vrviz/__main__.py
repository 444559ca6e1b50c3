"""`python -m vrviz` is the `vrviz` command."""

from vrviz.cli import main

if __name__ == "__main__":
    main()
