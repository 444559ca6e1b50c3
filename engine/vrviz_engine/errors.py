"""Failures whose message is written for the user, and so need no traceback."""


class VrvizError(Exception):
    """Something the user can put right; the message says what and how."""


class InputError(VrvizError, ValueError):
    """A bad file, option or setting."""


class CommandError(VrvizError):
    """A command that does not apply here. The session is unchanged."""


class CancelledError(VrvizError):
    """Work was stopped on request."""
