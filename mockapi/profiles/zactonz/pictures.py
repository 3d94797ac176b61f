"""Image conversion, screenshots and social cards: each a placeholder of the size that was asked for."""

import warnings
from io import BytesIO
from math import cos, radians, sin
from typing import Any

from mockapi.core.errors import ApiError
from mockapi.handlers.call import Call
from mockapi.profiles.zactonz import files
from mockapi.profiles.zactonz.answers import MEGABYTE, Fields, cached, check_html, ok, reach, seeded
from mockapi.profiles.zactonz.placeholders import MAX_AVIF_PIXELS, Placeholder, encode
from mockapi.spec import Upload

UPLOAD_FORMATS = ("JPEG", "PNG", "GIF", "WEBP", "AVIF", "BMP")
POINTS_PER_INCH = 72


def convert_image(call: Call, fields: Fields) -> Any:
    source = _source(call, fields)
    _check_size(call, source["width"], source["height"])
    if fields["info"]:
        random = seeded(call, source)
        dominant = [{"hex": f"#{random.randbytes(3).hex()}", "share": it} for it in (0.4, 0.25, 0.2, 0.1, 0.05)]
        return ok(source=source, colors={"dominant": dominant, "average": f"#{random.randbytes(3).hex()}"})
    kind = source["format"].replace("bmp", "png") if fields["format"] == "keep" else fields["format"]
    width, height = _output_size(source["width"], source["height"], fields)
    _check_size(call, width, height)
    if kind == "avif" and width * height > MAX_AVIF_PIXELS:
        raise ApiError("payload_too_large", f"mockapi makes AVIF placeholders of at most {MAX_AVIF_PIXELS:,} pixels")
    file = Placeholder(kind, width, height)
    if fields["resp"] == "image":
        return file.reply({"X-Image-Width": str(width), "X-Image-Height": str(height)})
    output = {"width": width, "height": height, "bytes": len(encode(file)), "quality": fields["quality"]}
    return ok(source=source, output=output | {"format": kind}, **files.host(call, file, "image"))


def _source(call: Call, fields: Fields) -> dict[str, Any]:
    """An upload is described by its header. The image at a URL is invented."""
    plain = {"orientation": 1, "animated": False, "alpha": False}
    upload = fields.get("file")
    if not isinstance(upload, Upload):
        reach(call, fields["url"])
        size = seeded(call, fields["url"]).randrange(100_000, 900_000)
        return {"width": 1600, "height": 1200, "bytes": size, "format": "jpeg"} | plain
    limit = call.plan.features.get("upload_mb")
    if limit is not None and len(upload.data) > limit * MEGABYTE:
        raise ApiError("payload_too_large", f"The file is larger than this plan's upload size of {limit} MB")
    from PIL import Image

    try:
        with warnings.catch_warnings(action="ignore"), Image.open(BytesIO(upload.data), formats=UPLOAD_FORMATS) as it:
            kind = str(it.format).lower().replace("mpo", "jpeg")  # many cameras add a second picture to a JPEG
            traits = {
                "animated": kind != "jpeg" and getattr(it, "is_animated", False),
                "alpha": it.has_transparency_data,
            }
            return {"width": it.width, "height": it.height, "bytes": len(upload.data), "format": kind} | plain | traits
    except Image.DecompressionBombError:
        raise _too_large(call) from None
    except Exception:  # Pillow's readers raise many kinds of error for a broken file
        raise ApiError("unsupported_media_type", "The file is not a JPEG, PNG, GIF, WebP, AVIF or BMP image") from None


def _output_size(width: float, height: float, fields: Fields) -> tuple[int, int]:
    across, up = abs(cos(radians(fields["rotate"]))), abs(sin(radians(fields["rotate"])))
    width, height = width * across + height * up, width * up + height * across
    scales = [fields[name] / side for name, side in (("width", width), ("height", height)) if name in fields]
    if fields["fit"] != "inside" and len(scales) == 2:
        return fields["width"], fields["height"]
    scale = min([*scales, 1] if fields["fit"] == "inside" else scales, default=1)
    return max(1, round(width * scale)), max(1, round(height * scale))


def _check_size(call: Call, width: int, height: int) -> None:
    limits = call.sandbox.fixture.data["max_image"]
    if max(width, height) > limits["side"] or width * height > limits["pixels"]:
        raise _too_large(call)


def _too_large(call: Call) -> ApiError:
    reason = "The image is larger than {pixels:,} pixels, or than {side} on a side"
    return ApiError("payload_too_large", reason.format_map(call.sandbox.fixture.data["max_image"]))


def screenshot(call: Call, fields: Fields) -> Any:
    of_page = call.operation.id == "screenshotUrl"
    if of_page:
        reach(call, fields["url"], "render_failed")
    else:
        check_html(call, fields["html"])
    width, height = min(max(fields["width"], 200), 3840), min(max(fields["height"], 150), 4320)
    file = Placeholder(fields["format"], width, height)
    if of_page and file.format == "pdf":
        sides = [round(fields[name] * POINTS_PER_INCH) for name in ("paperWidth", "paperHeight")]
        file = Placeholder("pdf", *(sides if fields["orientation"] == "portrait" else sides[::-1]))
    if of_page and "download" in fields:
        return file.reply({"Content-Disposition": f'attachment; filename="screenshot.{file.format}"'})
    return {"status": "200", "width": width, "height": height} | files.host(call, file, "data")


def og_image(call: Call, fields: Fields) -> Any:
    if "logo" in fields:
        reach(call, fields["logo"])
    card = {name: value for name, value in fields.items() if name not in ("resp", "If-None-Match")}
    _, from_cache = cached(call, "ogImage", card)
    width, height = map(int, fields["size"].split("x"))
    file = Placeholder(fields["format"], width, height, seeded(call, card).randrange(256))  # so that ETags differ
    if fields["resp"] == "image":
        return file.reply()
    return ok(**files.host(call, file, "image"), format=file.format, size=fields["size"], cached=from_cache)
