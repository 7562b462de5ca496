"""The long connection's one protobuf message. Its format is known only from the vendor's SDKs."""

from collections.abc import Iterator
from typing import NamedTuple

CONTROL, DATA = 0, 1
_NUMBER, _BYTES = 0, 2
_FIXED_WIDTHS = {1: 8, 5: 4}
_HEADERS, _PAYLOAD = 5, 8


class Frame(NamedTuple):
    """`rest` holds the fields that an acknowledgement gives back unread."""

    seq_id: int
    log_id: int
    service: int
    method: int
    headers: dict[str, str]
    payload: bytes = b""
    rest: tuple[tuple[int, int | bytes], ...] = ()


def encode(frame: Frame) -> bytes:
    fields: list[tuple[int, int | bytes]] = [*enumerate(frame[:4], 1), *frame.rest]
    for key, value in frame.headers.items():
        fields.append((_HEADERS, _field(1, key.encode()) + _field(2, value.encode())))
    if frame.payload:
        fields.append((_PAYLOAD, frame.payload))
    return b"".join(_field(*field) for field in sorted(fields, key=lambda field: field[0]))


def decode(data: bytes) -> Frame:
    """Raises ValueError for anything else."""
    numbers, headers, payload, rest = {}, {}, b"", []
    for number, value in _fields(data):
        if isinstance(value, int) and number < _HEADERS:
            numbers[number] = value
        elif isinstance(value, bytes) and number == _HEADERS:
            pair = {index: text.decode() for index, text in _fields(value) if isinstance(text, bytes)}
            headers[pair.get(1, "")] = pair.get(2, "")
        elif isinstance(value, bytes) and number == _PAYLOAD:
            payload = value
        else:
            rest.append((number, value))
    if numbers.keys() != {1, 2, 3, 4}:
        raise ValueError("a required field is missing")
    return Frame(numbers[1], numbers[2], numbers[3], numbers[4], headers, payload, tuple(rest))


def _field(number: int, value: int | bytes) -> bytes:
    if isinstance(value, int):
        return _varint(number << 3 | _NUMBER) + _varint(value)
    return _varint(number << 3 | _BYTES) + _varint(len(value)) + value


def _varint(number: int) -> bytes:
    return bytes([number]) if number < 0x80 else bytes([number & 0x7F | 0x80]) + _varint(number >> 7)


def _fields(data: bytes) -> Iterator[tuple[int, int | bytes]]:
    at = 0
    while at < len(data):
        tag, at = _read_varint(data, at)
        number, kind = tag >> 3, tag & 7
        if kind in _FIXED_WIDTHS:
            at += _FIXED_WIDTHS[kind]
        elif kind == _NUMBER:
            value, at = _read_varint(data, at)
            yield number, value
        elif kind == _BYTES:
            length, at = _read_varint(data, at)
            yield number, data[at : at + length]
            at += length
        else:
            raise ValueError("a field is of no known type")
    if at > len(data):
        raise ValueError("the frame is cut short")


def _read_varint(data: bytes, at: int) -> tuple[int, int]:
    number = 0
    for index, byte in enumerate(data[at : at + 10]):
        number |= (byte & 0x7F) << 7 * index
        if byte < 0x80:
            return number, at + index + 1
    raise ValueError("a number has no end")
