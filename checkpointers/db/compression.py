"""Zstandard, with our dictionary and a checksum that shows damage."""

import zstandard

from agent_runtime.checkpointers.db.zstd_dictionary import DICTIONARY

# Stored in place of the four bytes that open every frame.
_METHOD = b"z"
_dictionary = zstandard.ZstdCompressionDict(DICTIONARY, dict_type=zstandard.DICT_TYPE_RAWCONTENT)
_settings = zstandard.ZstdCompressionParameters(compression_level=3, write_checksum=True)

# Each serves one thread at a time, and making one costs more than using it.
_compressors: list[zstandard.ZstdCompressor] = []
_decompressors: list[zstandard.ZstdDecompressor] = []


def compress(data: bytes) -> bytes:
    try:
        compressor = _compressors.pop()
    except IndexError:
        compressor = zstandard.ZstdCompressor(dict_data=_dictionary, compression_params=_settings)
    stored = _METHOD + compressor.compress(data)[4:]
    _compressors.append(compressor)
    return stored


def decompress(stored: bytes) -> bytes | None:
    """None if it is damaged."""
    try:
        decompressor = _decompressors.pop()
    except IndexError:
        decompressor = zstandard.ZstdDecompressor(dict_data=_dictionary)
    try:
        if stored[:1] != _METHOD:
            return None
        return decompressor.decompress(zstandard.FRAME_HEADER + stored[1:])
    except (zstandard.ZstdError, TypeError, MemoryError, OverflowError):  # The last two, from a damaged size.
        return None
    finally:
        _decompressors.append(decompressor)
