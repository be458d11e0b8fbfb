"""The few messages of ONNX's file format that a graph needs, by their field numbers in onnx.proto.

The `onnx` package writes the same, but importing it adds most of a second to every start.
"""

import struct
from collections.abc import Mapping, Sequence
from typing import Any

from numpy.typing import NDArray

TYPES = {"float32": 1, "uint8": 2, "int8": 3, "int64": 7}
IR_VERSION = 10
# A graph is given as the bytes of its message.
Attribute = float | int | bytes


def model(body: bytes, versions: Mapping[str, int]) -> bytes:
    """`versions` has the version of each domain's operators."""
    imports = [_message({1: domain, 2: version}) for domain, version in versions.items()]
    return _message({1: IR_VERSION, 7: body, 8: imports})


def graph(nodes: list[bytes], constants: list[bytes], inputs: Mapping[str, str], outputs: list[str]) -> bytes:
    """`inputs` has each one's type. The outputs are floats."""
    given = [_value(name, kind) for name, kind in inputs.items()]
    return _message({1: nodes, 2: "graph", 5: constants, 11: given, 12: [_value(each) for each in outputs]})


def node(
    domain: str,
    operator: str,
    inputs: Sequence[str],
    outputs: Sequence[str],
    options: Mapping[str, Attribute],
) -> bytes:
    attributes = [_attribute(name, value) for name, value in options.items()]
    return _message({1: list(inputs), 2: list(outputs), 4: operator, 5: attributes, 7: domain})


def tensor(name: str, array: NDArray[Any], *, external: bool) -> bytes:
    """An external one holds no values."""
    values = {13: _message({1: "location", 2: name}), 14: 1} if external else {9: array.tobytes()}
    return _message({1: list(array.shape), 2: TYPES[array.dtype.name], 8: name, **values})


def _value(name: str, kind: str = "float32") -> bytes:
    return _message({1: name, 2: _message({1: _message({1: TYPES[kind]})})})


def _attribute(name: str, value: Attribute) -> bytes:
    field, kind = {float: (2, 1), int: (3, 2), bytes: (6, 5)}[type(value)]
    return _message({1: name, field: value, 20: kind})


def _message(fields: Mapping[int, Any]) -> bytes:
    """In the encoding of Protocol Buffers. A list is a repeated field."""
    return b"".join(
        _field(number, value)
        for number, values in fields.items()
        for value in (values if isinstance(values, list) else [values])
    )


def _field(number: int, value: int | float | str | bytes) -> bytes:
    if isinstance(value, int):
        return _varint(number << 3) + _varint(value)
    if isinstance(value, float):
        return _varint(number << 3 | 5) + struct.pack("<f", value)
    content = value.encode() if isinstance(value, str) else value
    return _varint(number << 3 | 2) + _varint(len(content)) + content


def _varint(number: int) -> bytes:
    rest, low = divmod(number % 2**64, 128)
    return bytes([low | 128]) + _varint(rest) if rest else bytes([low])
