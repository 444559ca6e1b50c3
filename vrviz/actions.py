"""The one table of what a person can do. Every device, button, menu and help page reads it."""

from enum import StrEnum


class Group(StrEnum):
    """The first ring of the radial menu, and the headings of the help."""

    DECIDE = "Decide"
    STEPS = "Steps"
    INSPECT = "Inspect"
    FOCUS = "Focus"
    VIEW = "View"
    FLOOR = "Floor"
    FILE = "File"


class Action(StrEnum):
    """Something done once, by a press. The value is its name in bindings and `--actions`."""

    caption: str
    group: Group

    def __new__(cls, value: str, caption: str = "", group: Group = Group.FILE) -> Action:
        member = str.__new__(cls, value)
        member._value_, member.caption, member.group = value, caption, group
        return member

    ACCEPT = "accept", "Accept", Group.DECIDE
    REJECT = "reject", "Reject", Group.DECIDE
    SKIP = "skip", "Skip this cross", Group.DECIDE
    PROPOSE = "propose", "Propose a concept", Group.DECIDE
    MORE = "more", "More rivals", Group.DECIDE
    FEWER = "fewer", "Fewer rivals", Group.DECIDE
    MEASURE = "measure", "Next measure", Group.DECIDE

    BACK = "back", "Back", Group.STEPS
    REDO = "redo", "Redo", Group.STEPS
    PLAY = "play", "Play or pause", Group.STEPS
    RUN = "run", "Run to end", Group.STEPS
    FEWEST = "fewest", "Finish with the fewest", Group.STEPS
    RETURN = "return", "Return here", Group.STEPS
    RESTART = "restart", "Back to the start", Group.STEPS

    RULES = "rules", "Show or hide rules", Group.INSPECT
    CLEAR = "clear", "Close all rules", Group.INSPECT
    COMPARE = "compare", "Compare covers", Group.INSPECT
    SEARCH = "search", "Search", Group.INSPECT
    MEANINGFUL = "meaningful", "Meaningful", Group.INSPECT
    MEANINGLESS = "meaningless", "Not meaningful", Group.INSPECT
    UNSURE = "unsure", "Next one to judge", Group.INSPECT

    SELECT = "select", "Select", Group.FOCUS
    CANCEL = "cancel", "Cancel or close", Group.FOCUS
    MENU = "menu", "Radial menu", Group.FOCUS
    AREA = "area", "Cones, floor, rules, panels", Group.FOCUS
    LEFT = "left", "Left", Group.FOCUS
    RIGHT = "right", "Right", Group.FOCUS
    UP = "up", "Up", Group.FOCUS
    DOWN = "down", "Down", Group.FOCUS

    FRAME = "frame", "Focus on the selection", Group.VIEW
    RESET = "reset", "Reset the view", Group.VIEW
    FLY = "fly", "Orbit or free flight", Group.VIEW
    PANELS = "panels", "Show or hide panels", Group.VIEW
    FULLSCREEN = "fullscreen", "Full screen", Group.VIEW
    HELP = "help", "Help", Group.VIEW

    MAGNIFY = "magnify", "Magnify the floor", Group.FLOOR
    REDUCE = "reduce", "Reduce the floor", Group.FLOOR
    MAP = "map", "Coverage or cluster map", Group.FLOOR
    PLANE = "plane", "Next plane", Group.FLOOR
    CONES = "cones", "Concepts or triclusters", Group.FLOOR
    DENSER = "denser", "Raise the least density", Group.FLOOR
    SPARSER = "sparser", "Lower the least density", Group.FLOOR

    OPEN = "open", "Open", Group.FILE
    SAVE = "save", "Save", Group.FILE
    SAVE_AS = "save-as", "Save as", Group.FILE
    EXPORT = "export", "Export", Group.FILE
    PICTURE = "picture", "Save a picture", Group.FILE
    QUIT = "quit", "Quit", Group.FILE


class Axis(StrEnum):
    """A way to move the view, at a speed from -1 to 1 for as long as it is held."""

    #: Rightwards: round the scene when orbiting, on the spot in free flight.
    TURN = "turn"
    #: Upwards: over the scene when orbiting, raising the gaze in free flight.
    TILT = "tilt"
    #: Pan to the right.
    STRAFE = "strafe"
    #: Pan upwards.
    RISE = "rise"
    #: Zoom in, or fly forward.
    ADVANCE = "advance"
