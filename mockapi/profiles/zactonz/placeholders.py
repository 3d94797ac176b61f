"""Plain grey files that really open, in the type and size that an answer states."""

import struct
from functools import lru_cache
from io import BytesIO
from typing import NamedTuple

from mockapi.core.reply import Reply

MEDIA_TYPES = {"jpg": "image/jpeg", "svg": "image/svg+xml", "pdf": "application/pdf"}
QUICKEST = {"compress_level": 1, "optimize": False, "speed": 10}
"""Options of the PNG, GIF and AVIF encoders. Each ignores the others'."""
MAX_AVIF_PIXELS = 2048 * 2048
"""The AVIF encoder needs some 14 bytes a pixel, and would hold the server up for a second at 25 megapixels."""


class Placeholder(NamedTuple):
    format: str
    width: int
    """In pixels, or for a PDF in points."""
    height: int
    grey: int = 204

    def reply(self, headers: dict[str, str] | None = None) -> Reply:
        return Reply(encode(self), 200, MEDIA_TYPES.get(self.format, f"image/{self.format}"), headers or {})


@lru_cache(maxsize=64)
def encode(file: Placeholder) -> bytes:
    """The largest takes under 70 MB while it is made, and 300 KB in the cache."""
    kind, width, height, grey = file
    if kind == "svg":
        fill = f'<rect width="100%" height="100%" fill="#{f"{grey:02x}" * 3}"/>'
        return f'<svg xmlns="http://www.w3.org/2000/svg" width="{width}" height="{height}">{fill}</svg>'.encode()
    if kind == "webp":
        return _webp(width, height, grey)
    from PIL import Image

    out = BytesIO()
    if kind == "pdf":  # one pixel, stretched over the page
        Image.new("L", (1, 1), grey).save(out, kind, dpi=(72 / width, 72 / height), creationDate=None, modDate=None)
    else:
        Image.new("L", (width, height), grey).save(out, kind.replace("jpg", "jpeg"), **QUICKEST)
    return out.getvalue()


def _webp(width: int, height: int, grey: int) -> bytes:
    """A lossless WebP (RFC 9649) of one colour is only a header. Pillow would need 280 MB for the largest."""
    bits = 0x2F | (width - 1) << 8 | (height - 1) << 22  # then 7 zero bits: version 0, and no optional parts
    for index, value in enumerate((grey, grey, grey, 255, 0)):  # green, red, blue, alpha, distance
        bits |= (0b101 | value << 3) << (43 + 11 * index)  # a prefix code with one symbol, so a pixel takes no bits
    stream = bits.to_bytes(14, "little")
    return struct.pack("<4sI4s4sI", b"RIFF", len(stream) + 12, b"WEBP", b"VP8L", len(stream)) + stream
