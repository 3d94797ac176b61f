openapi: 3.1.0
info:
  title: Newsfeed API
  version: "1"
  description: >-
    Invented news behind a minute rate and a monthly quota. The limits, their headers and the two 429s follow the
    vendor's limits page. Nearly all paths and fields are mockapi's own design.
security: [{key: []}]

components:
  securitySchemes:
    key: {type: http, scheme: bearer}
  headers:
    Limit: {required: true, description: The plan's requests a minute., schema: {type: integer, minimum: 0}}
    Remaining: {required: true, description: What is left of this minute. 0 on both 429s., schema: {type: integer, minimum: 0}}
    RequestId: {required: true, schema: {type: string, pattern: "^req_[0-9a-f]{24}$"}}
    ETag: {required: true, description: A strong tag of the body., schema: {type: string}}
  parameters:
    Limit: {name: limit, in: query, schema: {type: integer, minimum: 1, maximum: 100, default: 40}}
    Cursor: {name: cursor, in: query, description: The `next_cursor` of the page before., schema: {type: string}}
    IfNoneMatch: {name: If-None-Match, in: header, description: Tags that the client holds., schema: {type: string}}
  responses:
    Error:
      description: "`invalid_request`, `forbidden`, `not_found`, `internal_error` or `unavailable`. Retry only a 5xx."
      headers: &metered
        X-RateLimit-Limit: {$ref: "#/components/headers/Limit"}
        X-RateLimit-Remaining: {$ref: "#/components/headers/Remaining"}
        X-Request-Id: {$ref: "#/components/headers/RequestId"}
      content: &error {application/json: {schema: {$ref: "#/components/schemas/Error"}}}
    Unauthorized:
      description: "`unauthorized`: the key is missing, unknown, revoked or expired."
      headers:
        X-Request-Id: {$ref: "#/components/headers/RequestId"}
        WWW-Authenticate: {schema: {type: string}}
      content: *error
    Spent:
      description: "`rate_limited` ends with the minute. `quota_exceeded` ends with the UTC month, or on a larger plan."
      headers:
        <<: *metered
        Retry-After: {required: true, description: Seconds until the window ends., schema: {type: integer, minimum: 1}}
      content: *error
    NotModified:
      description: The client's copy is current. This costs a request too.
      headers: &tagged {<<: *metered, ETag: {$ref: "#/components/headers/ETag"}}
  schemas:
    Error:
      type: object
      required: [error]
      additionalProperties: false
      properties:
        error:
          type: object
          required: [code, message]
          additionalProperties: false
          properties:
            code:
              enum: [invalid_request, unauthorized, forbidden, not_found, method_not_allowed, rate_limited,
                     quota_exceeded, internal_error, unavailable]
            message: &text {type: string}
    Story:
      type: object
      required: [id, title, summary, topics, published_at, updated_at]
      properties:
        id: *text
        title: *text
        summary: *text
        topics: {type: array, items: *text}
        published_at: &instant {type: string, format: date-time}
        updated_at: *instant
    StoryDetail:
      allOf:
        - $ref: "#/components/schemas/Story"
        - type: object
          required: [body, sources]
          properties:
            body: *text
            sources:
              type: array
              items: {type: object, required: [name, url], properties: {name: *text, url: {type: string, format: uri}}}
    Brief:
      type: object
      required: [date, generated_at, summary, stories]
      properties:
        date: {type: string, format: date}
        generated_at: *instant
        summary: *text
        stories: {type: array, maxItems: 5, items: {$ref: "#/components/schemas/Story"}}
    Topic:
      type: object
      required: [slug, name, story_count]
      properties: {slug: *text, name: *text, story_count: {type: integer, minimum: 0}}
    Change:
      type: object
      required: [story_id, type, changed_at]
      properties: {story_id: *text, type: {enum: [created, updated]}, changed_at: *instant}

paths:
  /api/v1/brief:
    get:
      operationId: getBrief
      summary: The day's brief, rebuilt at midnight UTC
      parameters: [&conditional {$ref: "#/components/parameters/IfNoneMatch"}]
      responses:
        <<: &usual
          "304": {$ref: "#/components/responses/NotModified"}
          "400": &failure {$ref: "#/components/responses/Error"}
          "401": {$ref: "#/components/responses/Unauthorized"}
          "403": *failure
          "429": {$ref: "#/components/responses/Spent"}
          "500": *failure
          "503": *failure
        "200":
          description: The brief.
          headers: *tagged
          content:
            application/json:
              schema: {type: object, required: [data], properties: {data: {$ref: "#/components/schemas/Brief"}}}
  /api/v1/stories:
    get:
      operationId: listStories
      summary: Stories, newest first
      parameters:
        - &limit {$ref: "#/components/parameters/Limit"}
        - &cursor {$ref: "#/components/parameters/Cursor"}
        - {name: topic, in: query, description: A topic's slug. An unknown one matches nothing., schema: *text, example: science}
        - *conditional
      responses:
        <<: *usual
        "200":
          description: A page. Stories published meanwhile do not shift the later pages.
          headers: *tagged
          content:
            application/json:
              schema:
                type: object
                required: [data, next_cursor]
                properties:
                  data: {type: array, maxItems: 100, items: {$ref: "#/components/schemas/Story"}}
                  next_cursor: &next {type: [string, "null"], description: Null on the last page.}
  /api/v1/stories/{id}:
    get:
      operationId: getStory
      summary: One story, with its text and sources
      parameters: [{name: id, in: path, required: true, schema: *text, example: st_000001}, *conditional]
      responses:
        <<: *usual
        "404": *failure
        "200":
          description: The story.
          headers: *tagged
          content:
            application/json:
              schema: {type: object, required: [data], properties: {data: {$ref: "#/components/schemas/StoryDetail"}}}
  /api/v1/topics:
    get:
      operationId: listTopics
      summary: Every topic, by slug
      parameters: [*conditional]
      responses:
        <<: *usual
        "200":
          description: The topics.
          headers: *tagged
          content:
            application/json:
              schema:
                type: object
                required: [data]
                properties: {data: {type: array, items: {$ref: "#/components/schemas/Topic"}}}
  /api/v1/changes:
    get:
      operationId: listChanges
      summary: What was published or revised after an instant, oldest first
      parameters:
        - {name: since, in: query, required: true, description: Exclusive., schema: *instant, example: "2020-01-01T00:00:00Z"}
        - *limit
        - *cursor
        - *conditional
      responses:
        <<: *usual
        "200":
          description: A page.
          headers: *tagged
          content:
            application/json:
              schema:
                type: object
                required: [data, next_cursor, next_since]
                properties:
                  data: {type: array, maxItems: 100, items: {$ref: "#/components/schemas/Change"}}
                  next_cursor: *next
                  next_since: {<<: *instant, description: Poll with this once `next_cursor` is null.}
