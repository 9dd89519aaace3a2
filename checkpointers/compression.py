"""Zstandard, with our dictionary and a checksum that shows damage."""

import zstandard

from agent_runtime.checkpointers.vocabulary import DICTIONARY

_FORMAT = zstandard.FORMAT_ZSTD1_MAGICLESS
_METHOD = b"z"
_dictionary = zstandard.ZstdCompressionDict(DICTIONARY, dict_type=zstandard.DICT_TYPE_RAWCONTENT)
_settings = zstandard.ZstdCompressionParameters(compression_level=3, format=_FORMAT, write_checksum=True)

# Each serves one thread at a time, and making one costs more than using it.
_compressors: list[zstandard.ZstdCompressor] = []
_decompressors: list[zstandard.ZstdDecompressor] = []


def compress(data: bytes) -> bytes:
    try:
        compressor = _compressors.pop()
    except IndexError:
        compressor = zstandard.ZstdCompressor(dict_data=_dictionary, compression_params=_settings)
    stored = _METHOD + compressor.compress(data)
    _compressors.append(compressor)
    return stored


def decompress(stored: bytes) -> bytes | None:
    """None if it is damaged."""
    try:
        decompressor = _decompressors.pop()
    except IndexError:
        decompressor = zstandard.ZstdDecompressor(dict_data=_dictionary, format=_FORMAT)
    try:
        stream = decompressor.decompressobj(write_size=8192)  # As a stream, so that a damaged size allocates nothing.
        data = stream.decompress(stored[1:])
        return data if stream.eof and stored[:1] == _METHOD else None
    except (zstandard.ZstdError, TypeError):
        return None
    finally:
        _decompressors.append(decompressor)
