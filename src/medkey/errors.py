"""The errors that medkey raises. A message is one line and never quotes a document's text."""


class MedkeyError(Exception):
    """Anything that medkey can explain to its user."""


class UsageError(MedkeyError, ValueError):
    """A wrong call: an unknown method, a bad option, a string where a list was expected."""


class ExtraError(UsageError, ImportError):
    """A library of one of the extras is not installed."""


class InputError(MedkeyError):
    """A file or a document that cannot be used; the message names it."""


class ModelError(MedkeyError):
    """A model folder that is missing, damaged or from a newer format."""
