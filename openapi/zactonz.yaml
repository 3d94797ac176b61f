openapi: 3.1.0
info:
  title: Zactonz APIs
  version: "1"
  description: >-
    Seventeen utility endpoints behind one set of plans, as mockapi serves them. A key is `zk_<product>_<secret>` and
    serves one product, which is the scope that each operation names. Switches are 1 or 0, or true or false. Seven endpoints
    report their own failures inside HTTP 200, so read the body's `status` too.

components:
  securitySchemes:
    key: {type: http, scheme: bearer}
  headers:
    Count: {description: It includes this call., schema: {type: integer, minimum: 0}}
    Reset: {description: When the minute ends. In Unix seconds., schema: {type: integer, minimum: 0}}
    Overage: {description: Sent past the quota to an account on soft overage., schema: {const: soft}}
    RequestId: {schema: {type: string, pattern: "^[0-9a-f]{16}$"}}

  responses:
    Failure:
      description: >-
        A failure, whose `status` repeats the HTTP status. 401 is a missing, unknown or revoked key and 406 an expired
        one: those two have no limit headers.
      headers: &metered
        X-RateLimit-Limit: &count {$ref: "#/components/headers/Count"}
        X-RateLimit-Remaining: *count
        X-RateLimit-Reset: {$ref: "#/components/headers/Reset"}
        X-Quota-Day-Limit: *count
        X-Quota-Day-Remaining: *count
        X-Quota-Month-Limit: *count
        X-Quota-Month-Remaining: *count
        X-Quota-Exceeded: {$ref: "#/components/headers/Overage"}
        X-Request-Id: &request_id {$ref: "#/components/headers/RequestId"}
      content: &failed {application/json: {schema: {$ref: "#/components/schemas/Failure"}}}
    Forbidden:
      description: As JSON, another product's key or a suspended account. As HTML, the flood rule, which lasts ten seconds.
      headers: *metered
      content: {<<: *failed, text/html: {}}
    TooMany:
      description: The minute rate, the calls in flight, the quota or failed key look-ups. Only `message` says which.
      headers:
        <<: *metered
        Retry-After: {required: true, description: Seconds to wait., schema: {type: integer, minimum: 1}}
      content: *failed
    File:
      description: The file.
      headers: {X-Request-Id: *request_id}
      content: {image/png: {}, image/jpeg: {}, image/webp: {}, image/avif: {}, image/gif: {}, image/svg+xml: {}, application/pdf: {}}

  schemas:
    Address: &address
      description: A URL or a host name. The scheme defaults to https.
      type: string
      maxLength: 2048
      pattern: "^(https?://)?[^ /?#:@.]+(\\.[^ /?#:@.]+)+\\.?(:[0-9]{1,5})?([/?#][^ ]*)?$"
      examples: ["https://www.example.com/news"]
    Link: &link {type: string, maxLength: 2048, pattern: "^https?://[^ ]+$", examples: ["https://example.com/logo.png"]}
    Colour: &colour {type: string, pattern: "^[0-9A-Fa-f]{6}$"}
    Language: &language
      type: string
      enum: [ar, az, bg, bn, ca, cs, da, de, el, en, eo, es, et, fa, fi, fr, ga, he, hi, hu, id, it, ja, ko, lt, lv, ms, nb,
             nl, pl, pt, ro, ru, sk, sl, sq, sv, th, tl, tr, uk, ur, vi, zh, zt]
    Failure:
      type: object
      required: [status, message]
      properties: {status: &int {type: integer}, message: &text {type: string}}
    InnerFailure:
      description: A failure inside HTTP 200, with its reason in `data`.
      type: object
      required: [status, data]
      properties: {status: {enum: [400, 401, 403, 422, 500]}, data: *text}
    Text:
      description: A success whose `data` is text.
      <<: &envelope {type: object, required: [status, data]}
      properties: {status: &ok {const: 200}, data: *text}
    Screenshot:
      description: Here `status` is a string.
      oneOf:
        - type: object
          required: [status, width, height, data]
          properties: {status: {const: "200"}, width: *int, height: *int, data: &uri {type: string, format: uri}, expires_in: *int}
        - {<<: *envelope, properties: {status: {const: "400"}, data: *text}}
    Certificate:
      type: object
      properties:
        subject: &party {type: object, properties: {CN: *text, O: *text, C: *text}}
        issuer: *party
        san: &texts {type: array, items: *text}
        serial: *text
        signature_algorithm: *text
        key_type: *text
        key_bits: *int
        not_before_iso: &instant {type: string, format: date-time}
        not_after_iso: *instant
        fingerprint_sha256: *text
    Markdown:
      <<: *envelope
      properties:
        status: *ok
        data:
          type: object
          required: [mode, word_count, length, markdown, truncated, rendered, from_cache]
          properties:
            {url: &maybe {type: [string, "null"]}, title: *maybe, byline: *maybe, excerpt: *maybe, site_name: *maybe,
             language: *maybe, image: *maybe, published_time: *maybe, mode: *text, word_count: *int, length: *int,
             markdown: *text, truncated: &bool {type: boolean}, rendered: *bool, from_cache: *bool}
    Allowance:
      type: object
      required: [limit, remaining]
      description: Null where a custom fixture has lifted the limit.
      properties: {limit: &figure {type: [integer, "null"]}, remaining: *figure, reset: *figure}

paths:
  /domain/dns/:
    get:
      operationId: dns
      summary: DNS records of a name. 1 unit
      tags: [domain]
      security: [{key: [domain]}]
      parameters:
        - {name: name, in: query, required: true, schema: *address, example: example.com}
        - name: type
          in: query
          description: ALL leaves out SRV and PTR.
          explode: false
          schema:
            {type: array, minItems: 1, default: [ALL], items: {type: string, enum: [ALL, A, AAAA, MX, TXT, NS, CNAME, SOA, CAA, SRV, PTR]}}
      responses:
        <<: &usual
          "400": &failure {$ref: "#/components/responses/Failure"}
          "401": *failure
          "403": &forbidden {$ref: "#/components/responses/Forbidden"}
          "406": *failure
          "413": *failure
          "429": {$ref: "#/components/responses/TooMany"}
          "500": *failure
          "503": *failure
        "200":
          description: The records. They are cached for two minutes.
          headers: *metered
          content:
            application/json:
              schema:
                <<: *envelope
                properties:
                  status: *ok
                  data:
                    type: object
                    required: [name, records, dnssec, queried_at]
                    properties:
                      name: *text
                      queried_at: *instant
                      dnssec: {type: object, properties: {ds_records: *bool, validated_by_resolver: *bool}}
                      records:
                        type: object
                        description: By type.
                        additionalProperties:
                          type: array
                          items:
                            type: object
                            required: [name, ttl]
                            properties:
                              {name: *text, ttl: *int, address: *text, priority: *int, exchange: *text, text: *text,
                               target: *text, flags: *int, tag: *text, value: *text, weight: *int, port: *int, mname: *text,
                               rname: *text, serial: *int, refresh: *int, retry: *int, expire: *int, minimum: *int}
  /domain/ssl/:
    get:
      operationId: ssl
      summary: The TLS certificate of a host. 1 unit
      tags: [domain]
      security: [{key: [domain]}]
      parameters:
        - {name: host, in: query, required: true, schema: *address, example: example.com}
        - {name: port, in: query, schema: {type: integer, enum: [443, 8443, 465, 993, 995, 636, 5061], default: 443}}
        - &fresh {name: fresh, in: query, description: Skip the cache., schema: &off {type: [integer, boolean], enum: [0, 1, false, true], default: 0}}
      responses:
        <<: *usual
        "422": *failure
        "200":
          description: The certificate. It is cached for ten minutes.
          headers: *metered
          content:
            application/json:
              schema:
                <<: *envelope
                properties:
                  status: *ok
                  data:
                    type: object
                    required: [host, port, valid, days_remaining, certificate, chain]
                    properties:
                      {host: *text, ip: *text, port: *int, connect_ms: *int, days_remaining: *int, protocol: *text,
                       cipher: *text, valid: *bool, hostname_match: *bool, trusted_chain: *bool, expired: *bool,
                       not_yet_valid: *bool, self_signed: *bool, chain_error: *maybe,
                       certificate: &certificate {$ref: "#/components/schemas/Certificate"},
                       chain: {type: array, items: *certificate}}
  /domain/whois/:
    get:
      operationId: whois
      summary: The registration of a domain. 1 unit
      tags: [domain]
      security: [{key: [domain]}]
      parameters:
        - {name: domain, in: query, required: true, schema: *address, example: example.com}
        - {name: raw, in: query, description: Add the registry's own text where the source is WHOIS., schema: *off}
      responses:
        <<: *usual
        "404": *failure
        "422": *failure
        "200":
          description: The registration of the registrable domain.
          headers: *metered
          content:
            application/json:
              schema:
                <<: *envelope
                properties:
                  status: *ok
                  data:
                    type: object
                    required: [domain, source, registrar, status, nameservers]
                    properties:
                      {domain: *text, source: {enum: [rdap, whois]}, registry: *text, registrar: *text, abuse_contact: *maybe,
                       status: *texts, created: *instant, updated: *instant, expires: *instant, nameservers: *texts,
                       dnssec: *bool, raw: *text}

  /qr/enc/:
    get:
      operationId: encodeQr
      summary: Make a QR code. 1 unit
      tags: [qr]
      security: [{key: [qr]}]
      parameters:
        - {name: content, in: query, required: true, schema: {type: string, minLength: 1, maxLength: 4000}, example: hello}
        - {name: format, in: query, schema: {type: string, enum: [png, jpg, svg, text], default: png}}
        - {name: size, in: query, description: Pixels a module., schema: {type: integer, minimum: 1, maximum: 20, default: 4}}
        - {name: accuracy, in: query, schema: {type: string, enum: [low, normal, good, high], default: normal}}
        - {name: padding, in: query, schema: {type: integer, minimum: 0, maximum: 20, default: 2}}
        - {name: color, in: query, schema: &rgb {type: string, pattern: "^([0-9A-Fa-f]{6}|[0-9]{1,8})$", description: Hex or decimal RGB.}}
        - {name: bgcolor, in: query, schema: *rgb}
        - {name: resp, in: query, schema: {type: string, enum: [json, image], default: json}}
      responses:
        <<: *usual
        "200":
          description: A link to the code, the code itself, or a failure. A failure is JSON that is labelled as HTML.
          headers: {<<: *metered, Access-Control-Allow-Origin: {schema: *text}}
          content:
            application/json:
              schema:
                <<: *envelope
                properties:
                  status: *ok
                  data:
                    type: object
                    required: [size, accuracy, format]
                    properties: {qr: *uri, text: *text, size: *int, accuracy: {enum: [L, M, Q, H]}, format: *text, expires_in: *int}
            text/html: {schema: &inner {$ref: "#/components/schemas/InnerFailure"}}
            text/plain: {}
            image/png: {}
            image/jpeg: {}
            image/svg+xml: {}
  /qr/dec/:
    get:
      operationId: decodeQr
      summary: Read a QR code. 1 unit
      tags: [qr]
      security: [{key: [qr]}]
      parameters:
        - name: image
          in: query
          required: true
          schema: &qr_image {type: string, minLength: 1, description: A URL or base64., examples: ["https://example.com/code.png"]}
        - {name: format, in: query, schema: &qr_format {type: string, enum: [url, link, base64], default: url}}
      responses: &decoded
        <<: *usual
        "415": *failure
        "200":
          description: The text, or a failure. Here a `status` of 401 means an unusable image, and not a bad key.
          headers: *metered
          content: &text_or_failure {application/json: {schema: {oneOf: [{$ref: "#/components/schemas/Text"}, *inner]}}}
    post:
      operationId: decodeQrPost
      summary: Read a QR code. 1 unit
      tags: [qr]
      security: [{key: [qr]}]
      requestBody:
        required: true
        content:
          application/x-www-form-urlencoded: &qr_form
            schema: {type: object, required: [image], properties: {image: *qr_image, format: *qr_format}}
          multipart/form-data: *qr_form
      responses: *decoded
  /barcode/:
    get:
      operationId: barcode
      summary: Make a barcode. 1 unit
      tags: [barcode]
      security: [{key: [barcode]}]
      parameters:
        - name: content
          in: query
          required: true
          description: It must follow the rules of `type`. An EAN or UPC check digit is verified if it is sent.
          schema: {type: string, pattern: "^[ -~]{1,80}$"}
          example: ORDER-1042
        - {name: type, in: query, schema: {type: string, enum: [code128, code39, code93, ean13, ean8, upca, upce, itf14, codabar], default: code128}}
        - {name: format, in: query, schema: {type: string, enum: [png, svg, jpg], default: png}}
        - {name: scale, in: query, schema: {type: integer, minimum: 1, maximum: 10, default: 2}}
        - {name: height, in: query, schema: {type: integer, minimum: 20, maximum: 300, default: 60}}
        - {name: color, in: query, schema: *colour}
        - {name: bgcolor, in: query, schema: *colour}
        - {name: resp, in: query, schema: &image_first {type: string, enum: [image, json], default: image}}
      responses:
        <<: *usual
        "200":
          description: The barcode, or a link to it.
          headers: {<<: *metered, Cache-Control: {schema: *text}}
          content:
            application/json:
              schema:
                <<: *envelope
                properties:
                  status: *ok
                  data:
                    type: object
                    required: [barcode, type, content, format, width, height, expires_in]
                    properties: {barcode: *uri, type: *text, content: *text, format: *text, width: *figure, height: *figure, expires_in: *int}
            image/png: {}
            image/jpeg: {}
            image/svg+xml: {}
  /gdrive/directlink/:
    get:
      operationId: driveLink
      summary: A direct link to a Google Drive file. 1 unit
      tags: [gdrive]
      security: [{key: [gdrive]}]
      parameters:
        - {name: url, in: query, required: true, schema: &filled {type: string, minLength: 1}, example: "https://drive.google.com/file/d/1AbC/view"}
      responses:
        <<: *usual
        "200":
          description: The link, or a failure. Here a `status` of 403 means a file that cannot be resolved.
          headers: *metered
          content: *text_or_failure

  /unfurl/:
    get:
      operationId: unfurl
      summary: A preview of a page. 1 unit, or 5 with render=1
      tags: [unfurl]
      security: [{key: [unfurl]}]
      parameters:
        - &page {name: url, in: query, required: true, schema: *address}
        - &render {name: render, in: query, description: Run the page in a browser first., schema: *off}
        - {name: verify_image, in: query, schema: *off}
        - *fresh
      responses:
        <<: &fetching {<<: *usual, "415": *failure, "422": *failure}
        "200":
          description: The preview. It is cached for an hour.
          headers: *metered
          content:
            application/json:
              schema:
                <<: *envelope
                properties:
                  status: *ok
                  data:
                    type: object
                    required: [url, final_url, status, rendered, from_cache]
                    properties:
                      {url: *text, final_url: *text, status: *int, title: *maybe, description: *maybe, site_name: *maybe,
                       type: *maybe, canonical: *maybe, favicon: *maybe, language: *maybe, locale: *maybe, author: *maybe,
                       published_time: *maybe, modified_time: *maybe, theme_color: *maybe, oembed: *maybe, keywords: *texts,
                       icons: {type: array, items: {type: object, properties: {url: *text, rel: *text, sizes: *maybe, type: *maybe}}},
                       feeds: {type: array, items: {type: object, properties: {url: *text, type: *text, title: *maybe}}},
                       twitter: {type: object, properties: {card: *maybe, site: *maybe, creator: *maybe}},
                       image: {type: [object, "null"], properties: {url: *text, width: *int, height: *int, alt: *maybe, type: *maybe, verified: *bool, bytes: *int}},
                       rendered: *bool, from_cache: *bool}
  /markdown/:
    get:
      operationId: markdown
      summary: A page as Markdown. 2 units, or 5 with render=1
      tags: [markdown]
      security: [{key: [markdown]}]
      parameters:
        - *page
        - *render
        - *fresh
        - {name: mode, in: query, schema: &mode {type: string, enum: [article, full], default: article}}
        - {name: images, in: query, schema: &on {<<: *off, default: 1}}
        - {name: links, in: query, schema: *on}
        - {name: max_chars, in: query, schema: &max_chars {type: integer, minimum: 1000, maximum: 500000, default: 100000}}
        - {name: format, in: query, schema: &json_or_text {type: string, enum: [json, text], default: json}}
      responses: &markdown
        <<: *fetching
        "200":
          description: The Markdown. It is cached for an hour, by URL and options.
          headers: *metered
          content: {application/json: {schema: {$ref: "#/components/schemas/Markdown"}}, text/markdown: {}}
    post:
      operationId: markdownPost
      summary: A page or posted HTML as Markdown. 2 units, or 5 with render=1
      tags: [markdown]
      security: [{key: [markdown]}]
      requestBody:
        required: true
        content:
          application/x-www-form-urlencoded: &markdown_form
            schema:
              type: object
              anyOf: [{required: [url]}, {required: [html]}]
              properties:
                {url: *address, html: &html {type: string, minLength: 1, description: At most 2 MB.}, render: *off, fresh: *off,
                 mode: *mode, images: *on, links: *on, max_chars: *max_chars, format: *json_or_text}
          multipart/form-data: *markdown_form
      responses: *markdown
  /translator/:
    post:
      operationId: translate
      summary: Translate text. 2 units
      tags: [translator]
      security: [{key: [translator]}]
      requestBody:
        required: true
        content:
          application/x-www-form-urlencoded: &translator_form
            schema:
              type: object
              required: [text, to]
              properties:
                text: *filled
                to: *language
                from: {<<: *language, default: en}
                key: &legacy_key {type: string, deprecated: true, description: The key. It is read when there is no Authorization header.}
          multipart/form-data: *translator_form
      responses:
        <<: &posted {<<: *usual, "415": *failure}
        "200":
          description: The translation, or a failure.
          headers: *metered
          content:
            application/json:
              schema:
                oneOf:
                  - <<: *envelope
                    properties:
                      status: *ok
                      data: {type: object, required: [from, to, text], properties: {from: *text, to: *text, text: *text}}
                  - {type: object, required: [status, errors], properties: {status: {const: 400}, errors: *texts}}
  /mverifier/:
    post:
      operationId: verifyMail
      summary: Check whether mailboxes exist. 2 units a call
      tags: [mverifier]
      security: [{key: [mverifier]}]
      requestBody:
        required: true
        content:
          application/x-www-form-urlencoded: &verifier_form
            schema:
              type: object
              required: [emails]
              properties:
                emails: {<<: *filled, description: One to ten addresses with commas between., examples: ["ada@example.com"]}
                key: *legacy_key
          multipart/form-data: *verifier_form
      responses:
        <<: *posted
        "200":
          description: A verdict for each address. A failure has the same `status`, with a `message` and no `mails`.
          headers: *metered
          content:
            application/json:
              schema:
                type: object
                required: [status, message, reason, ttr]
                properties:
                  status: {const: "200"}
                  message: *maybe
                  reason: *text
                  mails: {type: object, additionalProperties: {enum: [valid, invalid]}}
                  ttr: {type: number, description: Seconds taken.}
  /email/domain/:
    get:
      operationId: emailDomain
      summary: The health of a domain's mail set-up. 2 units
      tags: [email]
      security: [{key: [email]}]
      parameters:
        - name: domain
          in: query
          required: true
          description: A domain or an address.
          schema: {type: string, maxLength: 320, pattern: "^([^ /?#:@]+@)?[^ /?#:@.]+(\\.[^ /?#:@.]+)+$"}
          example: example.com
        - {name: selectors, in: query, explode: false, schema: {type: array, maxItems: 20, items: {type: string, pattern: "^[A-Za-z0-9._-]{1,63}$"}}}
        - {name: probe, in: query, description: Talk to each mail server., schema: *off}
      responses:
        <<: *usual
        "200":
          description: The report. It is cached for ten minutes.
          headers: *metered
          content:
            application/json:
              schema:
                <<: *envelope
                properties:
                  status: *ok
                  data:
                    type: object
                    required: [domain, score, grade, checked_at, findings, mx, dkim, spf, dmarc, mta_sts, tls_rpt, bimi]
                    properties:
                      domain: *text
                      score: {type: integer, minimum: 0, maximum: 100}
                      grade: {enum: [A, B, C, D, E, F]}
                      disposable: *bool
                      free_provider: *bool
                      checked_selectors: *texts
                      checked_at: *instant
                      findings:
                        type: array
                        items: {type: object, properties: {code: *text, severity: {enum: [critical, warning, info]}, message: *text}}
                      mx:
                        type: array
                        items:
                          type: object
                          properties:
                            {priority: *int, exchange: *text, addresses: *texts,
                             smtp: {type: object, properties: {reachable: *bool, banner: *maybe, starttls: *bool}}}
                      dkim:
                        type: array
                        items: {type: object, properties: {selector: *text, key_type: *text, key_bits: *int, revoked: *bool, testing: *bool}}
                      bimi: &policy {type: object, required: [present, record], properties: &published {present: *bool, record: *maybe}}
                      tls_rpt: *policy
                      mta_sts: {<<: *policy, properties: {<<: *published, policy: *maybe}}
                      spf: {<<: *policy, properties: {<<: *published, valid: *bool, all: *maybe, lookups: *int, mechanisms: *texts}}
                      dmarc:
                        <<: *policy
                        properties:
                          {<<: *published, policy: *maybe, subdomain_policy: *maybe, pct: *int, rua: *texts, ruf: *texts, adkim: *maybe, aspf: *maybe}

  /image/:
    post:
      operationId: convertImage
      summary: Convert or resize an image. 3 units
      tags: [image]
      security: [{key: [image]}]
      requestBody:
        required: true
        content:
          multipart/form-data:
            schema:
              type: object
              anyOf: [{required: [file]}, {required: [url]}]
              properties:
                file: {type: string, format: binary, description: "JPEG, PNG, GIF, WebP, AVIF or BMP, within the plan's upload size."}
                <<: &conversion
                  url: *link
                  format: {type: string, enum: [webp, avif, jpeg, png, gif, keep], default: webp}
                  quality: {type: integer, minimum: 1, maximum: 100, default: 82}
                  width: &side {type: integer, minimum: 1, maximum: 8000, description: A side that is left out keeps the ratio.}
                  height: *side
                  fit: {type: string, enum: [inside, cover, contain, fill], default: inside, description: "`inside` never enlarges."}
                  background: *colour
                  rotate: {type: integer, minimum: 0, maximum: 359, default: 0}
                  flip: {type: string, enum: [h, v, both]}
                  blur: {type: integer, minimum: 0, maximum: 20}
                  grayscale: *off
                  sharpen: *off
                  info: {<<: *off, description: Only describe the source. The answer is then always JSON.}
                  resp: *image_first
          application/x-www-form-urlencoded:
            schema: {type: object, required: [url], properties: *conversion}
      responses:
        <<: *fetching
        "200":
          description: The image, or a description with a link to it.
          headers: {<<: *metered, X-Image-Width: {schema: *int}, X-Image-Height: {schema: *int}}
          content:
            application/json:
              schema:
                <<: *envelope
                properties:
                  status: *ok
                  data:
                    type: object
                    required: [source]
                    properties:
                      source:
                        type: object
                        properties: {<<: &picture {width: *int, height: *int, bytes: *int, format: *text}, orientation: *int, animated: *bool, alpha: *bool}
                      output: {type: object, properties: {<<: *picture, quality: *int}}
                      image: *uri
                      expires_in: *int
                      colors:
                        type: object
                        properties:
                          average: *text
                          dominant: {type: array, items: {type: object, properties: {hex: *text, share: {type: number}}}}
            image/webp: {}
            image/avif: {}
            image/jpeg: {}
            image/png: {}
            image/gif: {}
  /screen/html/:
    post:
      operationId: screenshotHtml
      summary: A screenshot or PDF of posted HTML. 5 units
      tags: [screen]
      security: [{key: [screen]}]
      requestBody:
        required: true
        content:
          application/x-www-form-urlencoded: &screen_html_form
            schema:
              type: object
              required: [html]
              properties:
                html: *html
                <<: &viewport
                  width: {type: integer, default: 1280, description: Clamped to 200-3840.}
                  height: {type: integer, default: 1024, description: Clamped to 150-4320.}
                  format: {type: string, enum: [jpeg, png, webp, pdf], default: jpeg}
                  quality: {type: integer, minimum: 1, maximum: 100, default: 100, description: For JPEG.}
          multipart/form-data: *screen_html_form
      responses:
        <<: &rendering {<<: *posted, "502": *failure}
        "200":
          description: A link to the file, or a failure.
          headers: *metered
          content: {application/json: &screenshot {schema: {$ref: "#/components/schemas/Screenshot"}}}
  /screen/url/:
    post:
      operationId: screenshotUrl
      summary: A screenshot or PDF of a page. 5 units
      tags: [screen]
      security: [{key: [screen]}]
      requestBody:
        required: true
        content:
          application/x-www-form-urlencoded: &screen_url_form
            schema:
              type: object
              required: [url]
              properties:
                url: *address
                <<: *viewport
                delay: {type: integer, minimum: 0, maximum: 15, default: 5}
                download: {type: string, description: With any value the answer is the file itself.}
                paperWidth: &paper {type: number, minimum: 0.1, maximum: 200, default: 6, description: Inches. For a PDF.}
                paperHeight: *paper
                marginTop: &margin {type: number, minimum: 0, maximum: 5, default: 0.4, description: Inches. For a PDF.}
                marginBottom: *margin
                marginLeft: *margin
                marginRight: *margin
                orientation: {type: string, enum: [portrait, landscape], default: portrait}
                scale: {type: number, default: 1}
          multipart/form-data: *screen_url_form
      responses:
        <<: *rendering
        "200":
          description: A link to the file, the file itself, or a failure. A failure is JSON that is labelled as HTML.
          headers: {<<: *metered, Content-Disposition: {schema: *text}}
          content: {application/json: *screenshot, text/html: *screenshot, image/jpeg: {}, image/png: {}, image/webp: {}, application/pdf: {}}
  /og/:
    get:
      operationId: ogImage
      summary: A social card. 5 units
      tags: [og]
      security: [{key: [og]}]
      parameters:
        - {name: title, in: query, required: true, schema: {<<: *filled, maxLength: 120}, example: Hello}
        - {name: subtitle, in: query, schema: {type: string, maxLength: 200}}
        - {name: site, in: query, schema: {type: string, maxLength: 60}}
        - {name: logo, in: query, schema: *link}
        - {name: template, in: query, schema: {type: string, enum: [card, minimal, split], default: card}}
        - {name: theme, in: query, schema: {type: string, enum: [light, dark], default: light}}
        - {name: accent, in: query, schema: {<<: *colour, default: ff6700}}
        - {name: bg, in: query, schema: *colour}
        - {name: size, in: query, schema: {type: string, enum: [1200x630, 1200x600, 1080x1080, 1600x900], default: 1200x630}}
        - {name: font, in: query, schema: {type: string, enum: [titillium, system, serif], default: titillium}}
        - {name: format, in: query, schema: {type: string, enum: [png, jpeg, webp], default: png}}
        - {name: resp, in: query, schema: *image_first}
        - {name: If-None-Match, in: header, schema: *text}
      responses:
        <<: *usual
        "422": *failure
        "504": *failure
        "304": {description: The client's copy is current. It costs the same., headers: &tagged {<<: *metered, ETag: {required: true, schema: *text}}}
        "200":
          description: The card, or a link to it.
          headers: *tagged
          content:
            application/json:
              schema:
                <<: *envelope
                properties:
                  status: *ok
                  data:
                    type: object
                    required: [image, format, size, cached]
                    properties: {image: *uri, format: *text, size: *text, cached: *bool, expires_in: *int}
            image/png: {}
            image/jpeg: {}
            image/webp: {}

  /auth/me/:
    get:
      operationId: getMe
      summary: The key, its plan and the figures of the headers. Free
      tags: [account]
      security: [{key: []}]
      responses:
        <<: *usual
        "200":
          description: It answers any product's key, even when the limits are spent.
          headers: *metered
          content:
            application/json:
              schema:
                <<: *envelope
                properties:
                  status: *ok
                  data:
                    type: object
                    required: [key, plan, rate, quota]
                    properties:
                      key: {type: object, properties: {product: *maybe, state: *text}}
                      plan: {type: object, properties: {slug: *text}}
                      rate: &allowance {$ref: "#/components/schemas/Allowance"}
                      quota: {type: object, properties: {day: *allowance, month: *allowance}}

  /f/:
    get:
      operationId: getFile
      summary: Download a barcode, a card or a converted image. Free
      <<: &download
        tags: [files]
        security: []
        responses:
          {"200": {$ref: "#/components/responses/File"}, "403": *forbidden, "404": *failure, "413": *failure, "500": *failure, "503": *failure}
      parameters:
        - {name: p, in: query, required: true, description: The file., schema: *text}
        - {name: e, in: query, required: true, description: Its expiry in Unix seconds., schema: *int}
        - {name: s, in: query, required: true, description: The link's signature., schema: *text}
  /qr/enc/i/{file}:
    get:
      <<: *download
      operationId: getQrFile
      summary: Download a QR code. Free
      parameters: &file [{name: file, in: path, required: true, schema: *text}]
  /screen/url/s/{file}:
    get: {<<: *download, operationId: getUrlScreenshot, summary: Download a screenshot of a page. Free, parameters: *file}
  /screen/html/s/{file}:
    get: {<<: *download, operationId: getHtmlScreenshot, summary: Download a screenshot of posted HTML. Free, parameters: *file}
