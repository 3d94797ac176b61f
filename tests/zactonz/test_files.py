"""Uploads, placeholder files and their links."""

import re
from io import BytesIO
from urllib.request import ProxyHandler, build_opener
from xml.etree import ElementTree

import pytest
from PIL import Image, PdfParser

from mockapi.profiles.zactonz import answers
from tests.engine.wire import fetch
from tests.support import START_SECONDS
from tests.zactonz.client import figures

MB = 1_048_576
LINKS = {
    "encodeQr": ("qr", r"/qr/enc/i/\w+\.png", 86_400),
    "barcode": ("barcode", r"/f/\?p=barcode%2F20300301%2F[0-9a-f]{24}\.png&e=\d+&s=\w+", 86_400),
    "ogImage": ("image", r"/f/\?p=og%2F20300301%2F[0-9a-f]{24}\.png&e=\d+&s=\w+", 604_800),
    "convertImage": ("image", r"/f/\?p=image%2F20300301%2F[0-9a-f]{24}\.webp&e=\d+&s=\w+", 86_400),
    "screenshotUrl": ("data", r"/screen/url/s/\w+\.jpeg", 86_400),
    "screenshotHtml": ("data", r"/screen/html/s/\w+\.jpeg", 86_400),
}


def opened(response):
    """The type and size of an image, every pixel of which can be read."""
    with Image.open(BytesIO(response.data)) as image:
        image.load()
        assert response.content_type == image.get_format_mimetype()
        return image.format, *image.size


def picture(kind="PNG", size=(400, 200), mode="RGB", length=0):
    out = BytesIO()
    Image.new(mode, size).save(out, kind)
    return out.getvalue().ljust(length, b"\0")


def convert(api, data, **fields):
    """Spelt out, since the test client would leave a large upload in an open temporary file."""
    parts = [(f'name="{name}"', str(value).encode()) for name, value in fields.items()]
    parts.append(('name="file"; filename="upload"', data))
    body = b"".join(b"--EDGE\r\nContent-Disposition: form-data; %s\r\n\r\n%s\r\n" % (a.encode(), b) for a, b in parts)
    sent = {"data": body + b"--EDGE--\r\n", "content_type": "multipart/form-data; boundary=EDGE"}
    return api.request("POST", "/image/", token=api.sandbox.tokens["image"], **sent)


@pytest.mark.parametrize("operation", LINKS)
def test_a_link_downloads_for_free_until_it_expires_on_the_sandboxs_clock(api, operation):
    member, shape, lifetime = LINKS[operation]
    body = api.call(operation, resp="json").json
    answer = body if member == "data" else body["data"]
    assert re.fullmatch(f"http://localhost{shape}", answer[member])
    assert answer["expires_in"] == lifetime

    api.clock.advance(lifetime - 1)
    api.sandbox.set_usage("units_per_day", remaining=0)
    file = api.download(answer[member])
    assert (answer[member].count(f".{opened(file)[0].lower()}"), figures(file)) == (1, {})
    api.clock.advance(1)
    assert api.download(answer[member]).status_code == 404


def test_a_link_is_on_the_origin_that_the_client_used(live):
    sandbox = live("zactonz").sandbox()
    asked = {"path": "/qr/enc/?content=hello", "Authorization": f"Bearer {sandbox.tokens['qr']}"}
    assert b'"http://mock:9000/qr/enc/i/' in fetch(sandbox, Host="mock:9000", **asked).data
    link = re.search(rb"http[^\"]+", fetch(sandbox, **asked).data)[0].decode()
    assert link.startswith(f"{sandbox.url}/")
    with build_opener(ProxyHandler({})).open(link) as file:
        assert file.read().startswith(b"\x89PNG")


def test_a_changed_link_is_404(api):
    link = api.data("barcode", resp="json")["barcode"]
    expiry = str(START_SECONDS + 86_400)
    assert f"&e={expiry}&" in link
    for changed in (link.replace(expiry, "9" + expiry), f"{link}0", link.partition("&")[0]):
        assert api.download(changed).status_code == 404


def test_a_sandbox_hosts_a_bounded_number_of_files(api, monkeypatch):
    monkeypatch.setattr(answers, "MAX_KEPT", 3)
    links = [api.data("encodeQr")["qr"] for _ in range(4)]
    assert [api.download(it).status_code for it in links] == [404, 200, 200, 200]


@pytest.mark.parametrize(
    ("operation", "fields", "expected"),
    [
        ("encodeQr", {"resp": "image"}, ("PNG", 100, 100)),  # 21 modules and 2 of padding each side, at 4 pixels
        ("encodeQr", {"resp": "image", "format": "jpg", "size": 10, "padding": 0}, ("JPEG", 210, 210)),
        ("encodeQr", {"resp": "image", "content": "x" * 2331, "size": 1, "padding": 0}, ("PNG", 177, 177)),
        ("barcode", {"type": "upca", "content": "03600029145", "scale": 3}, ("PNG", 285, 60)),
        ("ogImage", {}, ("PNG", 1200, 630)),
        ("ogImage", {"size": "1080x1080", "format": "webp"}, ("WEBP", 1080, 1080)),
        ("screenshotUrl", {"download": ""}, ("JPEG", 1280, 1024)),
        ("screenshotUrl", {"download": 1, "format": "png", "width": 1, "height": 99999}, ("PNG", 200, 4320)),
        ("convertImage", {"format": "avif", "width": 80}, ("AVIF", 80, 60)),
        ("convertImage", {"format": "gif", "height": 30}, ("GIF", 40, 30)),
        ("convertImage", {"width": 8000, "height": 3125, "fit": "fill"}, ("WEBP", 8000, 3125)),
        ("convertImage", {"width": 1, "height": 1}, ("WEBP", 1, 1)),
    ],
)
def test_a_file_opens_with_the_type_and_size_that_were_asked_for(api, operation, fields, expected):
    answer = api.call(operation, **fields)
    assert opened(answer) == expected
    assert len(figures(answer)) == 7


def test_each_binary_answer_has_its_own_headers(api):
    assert api.call("barcode").headers["Cache-Control"] == "public, max-age=86400"
    assert api.call("screenshotUrl", download=1).headers["Content-Disposition"].startswith("attachment")
    converted = api.call("convertImage", width=40).headers
    assert (converted["X-Image-Width"], converted["X-Image-Height"]) == ("40", "30")


def test_a_screenshot_states_its_clamped_size(api):
    answer = api.call("screenshotHtml", width=5000, height=10, format="webp").json
    assert (answer["status"], answer["width"], answer["height"]) == ("200", 3840, 150)
    assert opened(api.download(answer["data"])) == ("WEBP", 3840, 150)


def test_a_pdf_has_one_page_of_the_paper_size(api):
    file = api.download(
        api.data("screenshotUrl", format="pdf", paperWidth=8.5, paperHeight=11, orientation="landscape")
    )
    assert file.content_type == "application/pdf"
    with PdfParser.PdfParser(buf=file.data) as pdf:
        [page] = map(pdf.read_indirect, pdf.pages)
        assert page[b"MediaBox"] == pytest.approx([0, 0, 792, 612])
        assert "CreationDate" not in pdf.info


def test_an_svg_is_a_link_and_a_barcode_then_states_no_size(api):
    file = api.download(api.data("encodeQr", format="svg")["qr"])
    root = ElementTree.fromstring(file.data)
    assert (file.content_type, root.tag, root.get("width")) == (
        "image/svg+xml",
        "{http://www.w3.org/2000/svg}svg",
        "100",
    )
    assert api.data("barcode", format="svg", resp="json").items() >= {"width": None, "height": None}.items()


def test_a_card_has_a_tag_and_its_304_costs_five_units(api):
    conditional = {"If-None-Match": api.call("ogImage").headers["ETag"]}
    assert api.call("ogImage", headers=conditional).status_code == 304
    assert api.units_used() == 10
    assert api.call("ogImage", title="Another", headers=conditional).status_code == 200


@pytest.mark.parametrize(("plan", "limit"), [("free", 2), ("starter", 10), ("pro", 20), ("business", 50)])
@pytest.mark.usefixtures("capped")
def test_an_upload_may_be_as_large_as_the_plan_says_and_no_larger(account, plan, limit):
    api = account(plan=plan)
    assert convert(api, picture(length=limit * MB)).status_code == 200
    refusal = convert(api, picture(length=limit * MB + 1))
    assert (refusal.status_code, refusal.json["status"], api.units_used()) == (413, 413, 3)
    assert f"{limit} MB" in refusal.json["message"]


def test_unlimited_has_no_upload_size_of_its_own(account):
    assert convert(account(plan="unlimited"), picture(length=3 * MB)).status_code == 200


@pytest.mark.parametrize("kind", ["jpeg", "png", "gif", "webp", "avif", "bmp"])
def test_an_upload_is_described_truly_and_the_output_is_the_file_behind_the_link(api, kind):
    upload = picture(kind)
    data = convert(api, upload, format="keep", width=100, resp="json").json["data"]
    assert data["source"].items() >= {"width": 400, "height": 200, "bytes": len(upload), "format": kind}.items()
    file, output = api.download(data["image"]), data["output"]
    assert opened(file) == (output["format"].upper(), 100, 50) == (kind.replace("bmp", "png").upper(), 100, 50)
    assert (output["width"], output["height"], output["bytes"]) == (100, 50, len(file.data))


@pytest.mark.parametrize(
    ("fields", "size"),
    [
        ({}, (400, 200)),
        ({"width": 800}, (400, 200)),
        ({"width": 100, "height": 100}, (100, 50)),
        ({"width": 100, "height": 100, "fit": "cover"}, (100, 100)),
        ({"width": 800, "fit": "contain"}, (800, 400)),
        ({"rotate": 90}, (200, 400)),
    ],
)
def test_the_output_size_follows_the_fit(api, fields, size):
    assert opened(convert(api, picture(), **fields)) == ("WEBP", *size)


def test_info_always_answers_json_with_colours_and_no_file(api):
    data = convert(api, picture(mode="RGBA"), info=1).json["data"]
    assert (data.keys(), len(data["colors"]["dominant"]), data["source"]["alpha"]) == ({"source", "colors"}, 5, True)


@pytest.mark.parametrize("data", [b"<svg/>", b"", b"\x89PNG\r\n\x1a\n", b"GIF89a", picture("TIFF")], ids=range(5))
def test_what_is_not_a_supported_image_is_415(api, data):
    assert convert(api, data).json["status"] == 415


@pytest.mark.parametrize(
    ("size", "status"),
    [((8000, 3125), 200), ((8000, 3126), 413), ((8001, 1), 413), ((10_000, 10_000), 413), ((60_000, 60_000), 413)],
)
@pytest.mark.usefixtures("capped")
def test_a_source_past_25_megapixels_or_8000_a_side_is_413_by_its_header_alone(api, size, status):
    gif = picture("GIF", (1, 1))
    claim = gif[:6] + b"".join(side.to_bytes(2, "little") for side in size) + gif[10:]
    assert convert(api, claim, width=10).status_code == status


@pytest.mark.usefixtures("capped")
def test_an_output_past_the_limits_is_413(api):
    assert api.call("convertImage", width=8000, height=3126, fit="fill").status_code == 413
    assert api.call("convertImage", width=2048, height=2048, fit="fill", format="avif").status_code == 200
    refusal = api.call("convertImage", width=2049, height=2048, fit="fill", format="avif")
    assert refusal.json == {"status": 413, "message": "mockapi makes AVIF placeholders of at most 4,194,304 pixels"}
