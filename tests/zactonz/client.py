"""A good call to each endpoint, and a client that picks the key of its product."""

from itertools import count

from tests.support import Api

PAGE = "https://example.com/news"
CALLS = {
    "dns": ("domain", "GET", "/domain/dns/", {"name": "example.com"}),
    "ssl": ("domain", "GET", "/domain/ssl/", {"host": "example.com"}),
    "whois": ("domain", "GET", "/domain/whois/", {"domain": "example.com"}),
    "encodeQr": ("qr", "GET", "/qr/enc/", {"content": "hello"}),
    "decodeQr": ("qr", "GET", "/qr/dec/", {"image": PAGE}),
    "decodeQrPost": ("qr", "POST", "/qr/dec/", {"image": PAGE}),
    "barcode": ("barcode", "GET", "/barcode/", {"content": "A-1"}),
    "driveLink": ("gdrive", "GET", "/gdrive/directlink/", {"url": "https://drive.google.com/file/d/1Ab_C-d/view"}),
    "unfurl": ("unfurl", "GET", "/unfurl/", {"url": PAGE}),
    "markdown": ("markdown", "GET", "/markdown/", {"url": PAGE}),
    "markdownPost": ("markdown", "POST", "/markdown/", {"url": PAGE}),
    "translate": ("translator", "POST", "/translator/", {"text": "Hello", "to": "de"}),
    "verifyMail": ("mverifier", "POST", "/mverifier/", {"emails": "ada@example.com"}),
    "emailDomain": ("email", "GET", "/email/domain/", {"domain": "example.com"}),
    "convertImage": ("image", "POST", "/image/", {"url": PAGE}),
    "screenshotUrl": ("screen", "POST", "/screen/url/", {"url": PAGE}),
    "screenshotHtml": ("screen", "POST", "/screen/html/", {"html": "<p>Hello</p>"}),
    "ogImage": ("og", "GET", "/og/", {"title": "Hello"}),
    "getMe": ("domain", "GET", "/auth/me/", {}),
}
DNS = "/domain/dns/?name=example.com"
_ports = count(2)


class Client(Api):
    def call(self, operation, *, token=..., headers=None, address="127.0.0.1", **changes):
        """On a connection of its own, so that the flood rule stays out of it. A field set to None is left out."""
        product, method, path, fields = CALLS[operation]
        fields = {name: value for name, value in (fields | changes).items() if value is not None}
        token = self.sandbox.tokens[product] if token is ... else token
        sent = {"query_string" if method == "GET" else "data": fields}
        return self.request(method, path, token=token, headers=headers, address=address, port=next(_ports), **sent)

    def repeat(self, times, operation, **options):
        return [self.call(operation, **options).status_code for _ in range(times)]

    def data(self, operation, **changes):
        return self.call(operation, **changes).json["data"]

    def units_used(self):
        day, month = (self.sandbox.usage(name)[0]["used"] for name in ("units_per_day", "units_per_month"))
        assert day == month
        return day

    def download(self, link):
        """As a user would: with no key, and nothing but the link to find the sandbox."""
        return self.http.get(link, environ_base={"REMOTE_PORT": str(next(_ports))})


def figures(response):
    return {name: int(it) for name, it in response.headers if name.endswith(("-Limit", "-Remaining", "-Reset"))}
