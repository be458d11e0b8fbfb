"""The error that reaches users."""


class UserError(Exception):
    """A mistake that the user can mend. The message names the cause and the remedy."""
