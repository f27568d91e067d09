"""The errors whose messages are written for a person or a model to act on."""


class Refused(Exception):
    """The request was not carried out and nothing changed. The message says what to do next."""


class BadArguments(Refused):
    """The call itself is malformed: an unknown tool, or arguments that do not fit it."""


class Unreadable(Refused):
    """A file cannot be understood, so it is neither used nor overwritten."""


def explain_os_error(error: OSError) -> str:
    where = f" ({error.filename})" if error.filename else ""
    return (
        f"The file system refused: {error.strerror or error}{where}. Check free space and permissions, then try again."
    )
