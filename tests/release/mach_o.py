"""Reads the slices of a universal macOS binary and their code signatures."""

import struct
from dataclasses import dataclass

CPU_NAMES = {0x0100_0007: "x86_64", 0x0100_000C: "arm64"}
LC_CODE_SIGNATURE = 0x1D
HEADER_BYTES = 32
SHA_256 = 2


@dataclass
class Signature:
    identifier: str
    offset: int
    covered_bytes: int
    page_bytes: int
    page_hashes: list[bytes]


def slices(universal):
    magic, count = struct.unpack_from(">II", universal)
    assert magic == 0xCAFE_BABE, "not a universal binary"
    records = struct.iter_unpack(">5I", universal[8 : 8 + 20 * count])
    return {CPU_NAMES[cpu]: universal[offset : offset + size] for cpu, _, offset, size, _ in records}


def signature_offset(program):
    (command_count,) = struct.unpack_from("<I", program, 16)
    position = HEADER_BYTES
    for _ in range(command_count):
        command, size, offset = struct.unpack_from("<III", program, position)
        if command == LC_CODE_SIGNATURE:
            return offset
        position += size
    raise AssertionError("the slice has no signature")


def signature(program):
    offset = signature_offset(program)
    magic, _, _, _, first_blob = struct.unpack_from(">5I", program, offset)
    assert magic == 0xFADE_0CC0, "not an embedded signature"

    directory = program[offset + first_blob :]
    magic, _, _, _, hashes_at, identifier_at, _, pages, covered_bytes = struct.unpack_from(">9I", directory)
    hash_bytes, hash_type, _, page_bits = struct.unpack_from("4B", directory, 36)
    assert magic == 0xFADE_0C02, "not a code directory"
    assert hash_type == SHA_256, f"hash type {hash_type}"
    starts = range(hashes_at, hashes_at + pages * hash_bytes, hash_bytes)
    return Signature(
        identifier=directory[identifier_at : directory.index(0, identifier_at)].decode(),
        offset=offset,
        covered_bytes=covered_bytes,
        page_bytes=1 << page_bits,
        page_hashes=[directory[start : start + hash_bytes] for start in starts],
    )
