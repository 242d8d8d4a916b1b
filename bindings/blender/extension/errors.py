"""What is wrong with a set-up, in the artist's terms."""


class SetUpError(Exception):
    """Names the object or panel at fault, the cause and the remedy."""

    def __init__(self, culprit: str, cause: str, remedy: str) -> None:
        super().__init__(f"{culprit}: {cause}; {remedy}")


def quoted(name: str) -> str:
    return f'"{name}"'
