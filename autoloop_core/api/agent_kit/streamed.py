"""A message that comes in pieces."""

LONGEST_TEXT = 1 << 20


class Streamed:
    """Only its end is kept, which has the report. Joining at every piece would take quadratic time."""

    def __init__(self) -> None:
        self._pieces, self._length = list[str](), 0

    def add(self, piece: str) -> None:
        self._pieces.append(piece)
        self._length += len(piece) + 1
        if self._length > 2 * LONGEST_TEXT:
            self._pieces = [self.text]
            self._length = len(self._pieces[0])

    @property
    def text(self) -> str:
        return "".join(self._pieces)[-LONGEST_TEXT:]

    def __bool__(self) -> bool:
        return bool(self._pieces)
