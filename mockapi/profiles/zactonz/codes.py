"""QR codes and barcodes. Their content is checked and their size is plausible, but the pictures are blank."""

import re
from base64 import b64decode
from math import ceil, sqrt
from typing import Any

from mockapi.core.errors import ApiError
from mockapi.core.reply import Reply
from mockapi.handlers.call import Call
from mockapi.profiles.zactonz import files
from mockapi.profiles.zactonz.answers import Fields, bad_input, ok, reach, seeded
from mockapi.profiles.zactonz.placeholders import Placeholder

ANY_ORIGIN = {"Access-Control-Allow-Origin": "*"}
QR_LEVELS = {"low": ("L", 2953), "normal": ("M", 2331), "good": ("Q", 1663), "high": ("H", 1273)}
"""Each accuracy's letter, and the bytes that the largest QR code then holds."""

SYMBOLOGIES = {
    # The pattern, the rule in words, and the width in modules: a fixed part, and a part for each character.
    "code128": (".+", "printable ASCII", 35, 11),
    "code93": (".+", "printable ASCII", 37, 9),
    "code39": ("[0-9A-Z .$/+%-]+", "digits, capitals, spaces and -.$/+%", 31, 16),
    "codabar": ("[A-D][0-9]+[A-D]", "digits between two of the letters A to D", 0, 12),
    "ean13": ("[0-9]{12,13}", "12 or 13 digits", 95, 0),
    "ean8": ("[0-9]{7,8}", "7 or 8 digits", 67, 0),
    "upca": ("[0-9]{11,12}", "11 or 12 digits", 95, 0),
    "upce": ("[0-9]{6,8}", "6 to 8 digits", 51, 0),
    "itf14": ("[0-9]{13,14}", "13 or 14 digits", 135, 0),
}
LENGTH_WITH_CHECK_DIGIT = {"ean13": 13, "ean8": 8, "upca": 12, "upce": 8}


def encode_qr(call: Call, fields: Fields) -> Reply:
    level, capacity = QR_LEVELS[fields["accuracy"]]
    fullness = len(fields["content"].encode()) / capacity
    if fullness > 1:
        raise ApiError("qr_cannot_encode")
    modules = 17 + 4 * max(1, ceil((177 * sqrt(fullness) - 17) / 4))  # capacity goes roughly with the area
    if fields["format"] == "text":
        random = seeded(call, fields["content"], level)
        code = {"text": "\n".join(f"{random.getrandbits(modules):0{modules}b}" for _ in range(modules))}
        if fields["resp"] == "image":
            return Reply(code["text"].encode(), 200, "text/plain; charset=utf-8", ANY_ORIGIN)
    else:
        side = (modules + 2 * fields["padding"]) * fields["size"]
        file = Placeholder(fields["format"], side, side)
        if fields["resp"] == "image":
            return file.reply(ANY_ORIGIN)
        code = files.host(call, file, "qr")
    return Reply.json(ok(**code, size=fields["size"], accuracy=level, format=fields["format"]), 200, ANY_ORIGIN)


def decode_qr(call: Call, fields: Fields) -> Any:
    image = fields["image"]
    if fields["format"] == "base64":
        try:
            b64decode("".join(image.rpartition("base64,")[2].splitlines()), validate=True)
        except ValueError:
            raise ApiError("qr_unusable_image", "The image is not valid base64") from None
    elif image.startswith(("http://", "https://")):
        reach(call, image, "qr_unusable_image", "qr_unusable_image")
    else:
        raise ApiError("qr_unusable_image", "The image is not an http or https URL")
    return {"status": 200, "data": f"https://example.com/qr/{seeded(call, image).randbytes(4).hex()}"}


def barcode(call: Call, fields: Fields) -> Any:
    kind, content = fields["type"], fields["content"]
    pattern, rule, fixed, each = SYMBOLOGIES[kind]
    if not re.fullmatch(pattern, content):
        raise bad_input(call, f"Invalid content: {kind} takes {rule}")
    if len(content) == LENGTH_WITH_CHECK_DIGIT.get(kind):
        digits = _as_upca(content) if kind == "upce" else content
        if (sum(map(int, digits[::-2])) + 3 * sum(map(int, digits[-2::-2]))) % 10:
            raise bad_input(call, "Invalid content: the check digit is wrong")
    file = Placeholder(fields["format"], (fixed + each * len(content)) * fields["scale"], fields["height"])
    if fields["resp"] == "image":
        return file.reply({"Cache-Control": "public, max-age=86400"})
    width, height = (None, None) if file.format == "svg" else (file.width, file.height)
    link = files.host(call, file, "barcode")
    return ok(**link, type=kind, content=content, format=file.format, width=width, height=height)


def _as_upca(code: str) -> str:
    """A UPC-E code's check digit is that of its long form. Its seventh digit says where the zeros were taken out."""
    mode = code[6]
    if mode in "012":
        return f"{code[:3]}{mode}0000{code[3:6]}{code[7]}"
    if mode in "34":
        return f"{code[: int(mode) + 1]}00000{code[int(mode) + 1 : 6]}{code[7]}"
    return f"{code[:6]}0000{code[6:]}"
