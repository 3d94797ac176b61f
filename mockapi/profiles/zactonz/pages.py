"""Previews, Markdown, translations and Drive links. A page's words are invented from its URL."""

import re
from typing import Any

from mockapi.core.errors import ApiError
from mockapi.core.reply import Reply
from mockapi.handlers.call import Call
from mockapi.profiles.zactonz.answers import Fields, cached, check_html, ok, reach, seeded

WORDS = "amber bridge candle harbour island lantern meadow orchard pebble river signal thistle valley willow"
DRIVE_LINK = re.compile(
    r"https?://(?:drive|docs)\.google\.com/(?:[\w/]{0,80}/)?(?:file/d/|open\?id=)([\w-]+)", re.ASCII
)


def _sentences(call: Call, source: str, count: int) -> list[str]:
    """The first is the page's title, and the second its description."""
    random, words = seeded(call, source), WORDS.split()
    return [" ".join(random.choices(words, k=12 if index else 3)).capitalize() for index in range(count)]


def _absolute(url: str) -> str:
    return url if url.startswith(("http://", "https://")) else f"https://{url}"


def unfurl(call: Call, fields: Fields) -> Any:
    url = _absolute(fields["url"])
    host = reach(call, url)
    _, from_cache = cached(
        call, "unfurl", url, int(fields["render"]), int(fields["verify_image"]), fresh=fields["fresh"]
    )
    title, description = _sentences(call, url, 2)
    icon = f"https://{host}/favicon.ico"
    image = {"url": f"https://{host}/cover.png", "width": 1200, "height": 630, "alt": title, "type": "image/png"}
    return ok(
        **dict.fromkeys(("url", "final_url", "canonical"), url),
        **dict.fromkeys(("author", "published_time", "modified_time", "theme_color", "oembed")),
        status=200,
        title=title,
        description=f"{description}.",
        site_name=host,
        type="website",
        favicon=icon,
        language="en",
        locale="en_US",
        keywords=title.lower().split(),
        icons=[{"url": icon, "rel": "icon", "sizes": "32x32", "type": "image/x-icon"}],
        feeds=[{"url": f"https://{host}/feed.xml", "type": "application/rss+xml", "title": title}],
        twitter={"card": "summary_large_image", "site": None, "creator": None},
        image=image | ({"verified": True, "bytes": 48_000} if fields["verify_image"] else {}),
        rendered=bool(fields["render"]),
        from_cache=from_cache,
    )


def markdown(call: Call, fields: Fields) -> Any:
    url = host = None
    from_cache = False
    if "html" in fields:
        check_html(call, fields["html"])
    else:
        url = _absolute(fields["url"])
        host = reach(call, url)
        options = [int(fields[name]) for name in ("render", "images", "links", "max_chars")]
        _, from_cache = cached(call, "markdown", url, fields["mode"], options, fresh=fields["fresh"])
    title, *sentences = _sentences(call, url or fields["html"], 20)  # longer than the least `max_chars`
    blocks = [f"# {title}", *(["![Cover](https://example.com/cover.png)"] if fields["images"] else [])]
    blocks += ["[More](https://example.com/more)" if fields["links"] else "More", *(f"{it}." for it in sentences)]
    whole = "\n\n".join(blocks)
    text = whole[: fields["max_chars"]]
    if fields["format"] == "text":
        return Reply(text.encode(), 200, "text/markdown; charset=utf-8")
    return ok(
        **dict.fromkeys(("byline", "image", "published_time")),
        url=url,
        title=title,
        excerpt=f"{sentences[0]}.",
        site_name=host,
        language="en",
        mode=fields["mode"],
        word_count=len(text.split()),
        length=len(text),
        markdown=text,
        truncated=text != whole,
        rendered=bool(fields["render"]),
        from_cache=from_cache,
    )


def translate(call: Call, fields: Fields) -> Any:
    return ok(**{"from": fields["from"], "to": fields["to"], "text": f"[{fields['to']}] {fields['text']}"})


def drive_link(call: Call, fields: Fields) -> Any:
    found = DRIVE_LINK.match(fields["url"])
    if not found:
        raise ApiError("drive_unresolvable", "This is not a link to a Google Drive file")
    return {"status": 200, "data": f"https://drive.usercontent.google.com/download?id={found[1]}&export=download"}
