"""Why a file was not read to its end. None of these stops the other files."""


class FileError(Exception):
    reason: str
    """Its name in `dropped`."""


class SkippedError(FileError):
    """Not something that can be read as documents, or not with these options."""

    reason = "skipped file"


class NotesError(FileError):
    """What comes with a corpus and is none of its text. Nobody needs a warning about it."""

    reason = "about the corpus"


class DamagedError(FileError):
    reason = "cut short"

    def __init__(self, cause: object = "it ends in the middle") -> None:
        super().__init__(
            f"it is cut short or damaged ({cause}). Its whole records were kept: "
            "ingest a complete copy to add the rest"
        )


class TooLargeError(FileError):
    reason = "over the limit"
