class _Diagnostic(Exception):
    """What is wrong, what to do about it, and the file and line at fault, if any."""

    cause: str
    remedy: str
    file: str | None
    line: int | None

    def __init__(
        self, cause: str, remedy: str, file: str | None = None, line: int | None = None
    ) -> None:
        super().__init__(cause, remedy, file, line)
        self.cause, self.remedy, self.file, self.line = cause, remedy, file, line

    def __str__(self) -> str:
        place = ":".join(str(part) for part in (self.file, self.line) if part is not None)
        return f"{place}{': ' if place else ''}{self.cause}; {self.remedy}"


class MusterError(_Diagnostic, ValueError):
    """Why a call was refused. A refused call has changed nothing."""


class MusterWarning(_Diagnostic, UserWarning):
    """Something in a scene that is unlikely to go as meant."""
