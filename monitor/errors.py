"""The errors that reach users."""


class UserError(Exception):
    """A mistake that the user can mend. The message names the cause and the remedy."""


class StorageError(UserError):
    """A file cannot be read or written: its disk is full, say. Nothing is half done, so try again later."""


class NotYet(UserError):
    """Something may be sound, but needs a newer release or a task that is not loaded. Keep it for then."""
