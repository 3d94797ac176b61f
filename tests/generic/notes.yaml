openapi: 3.0.3
info: {title: Café notes, version: 1.0}
servers: [{url: "https://api.example.com/v1"}]
security: [{bearer: []}]
paths:
  /books:
    get:
      operationId: listBooks
      parameters:
        - {name: limit, in: query, schema: {type: integer, minimum: 1, maximum: 100}}
        - {name: cursor, in: query, schema: {type: string}}
      responses:
        200:
          description: A page.
          content:
            application/json:
              schema:
                required: [data, meta]
                properties:
                  data: {type: array, items: {$ref: "#/components/schemas/Book"}}
                  meta:
                    properties:
                      next_cursor: {type: string, nullable: true}
                      has_more: {type: boolean}
                      total: {type: integer}
              example:
                data: [{id: bk_00000001, title: Fjords, lang: no, created_at: 2020-01-01T12:30:00Z}]
                meta: {next_cursor: abc, has_more: true, total: 40}
    post:
      operationId: createBook
      requestBody: &book
        required: true
        content:
          application/json:
            schema: &envelope {required: [data], properties: {data: {$ref: "#/components/schemas/Book"}}}
      responses:
        201: &one {description: The book., content: {application/json: {schema: *envelope}}}
        422: &problem
          description: Refused.
          content: {application/problem+json: {schema: {$ref: "#/components/schemas/Problem"}}}
        403: *problem
  /books/{bookId}:
    parameters: &id [{name: bookId, in: path, required: true, schema: {type: string, pattern: "^bk_\\w{8}$"}}]
    get: {operationId: getBook, responses: {200: *one, 404: *problem}}
    put: {operationId: replaceBook, requestBody: *book, responses: {200: *one}}
    patch:
      operationId: updateBook
      requestBody: {content: {application/json: {schema: {properties: {data: {type: object}}}}}}
      responses: {200: *one}
    delete: {operationId: deleteBook, responses: {204: {description: Gone.}}}
  /books/{bookId}/notes:
    parameters: *id
    get:
      operationId: listNotes
      parameters: [{name: page, in: query, schema: {type: integer}}, {name: per_page, in: query, schema: {type: integer}}]
      responses:
        200:
          description: A page.
          content: {application/json: {schema: {type: array, items: &note {$ref: "#/components/schemas/Note"}}}}
    post:
      operationId: createNote
      requestBody: {content: {application/json: {schema: *note}, application/xml: {schema: *note}}}
      responses:
        201: &noted
          description: The note.
          content: {application/xml: {schema: *note}, application/json: {schema: *note}}
        409: *problem
  /books/{bookId}/notes/{id}:
    get: {operationId: getNote, responses: {200: *noted}}
  /books/{bookId}/cover:
    get:
      operationId: getCover
      responses:
        200: {description: The cover., content: {image/png: {schema: {type: string, format: binary}}}}
  /weather:
    get:
      operationId: getWeather
      responses:
        200:
          description: Now.
          headers:
            X-Station: {schema: {type: integer, minimum: 7, maximum: 7}}
            Content-Encoding: {schema: {type: string}}
          content:
            application/json:
              schema: {required: [degrees], properties: {degrees: {type: number, minimum: -50, maximum: 50}}}
              examples: {broken: {value: {degrees: hot}}, mild: {value: {degrees: 18}}, cold: {value: {degrees: -5}}}
        503: {description: Down., content: {application/json: {example: {down: true}}}}
components:
  securitySchemes: {bearer: {type: http, scheme: bearer}}
  schemas:
    Book:
      type: object
      required: [id, title]
      properties:
        id: {type: string, readOnly: true, example: bk_00000009}
        title: {type: string}
        lang: {type: string, default: en}
        shelf: {allOf: [{type: object}], nullable: true}
        pin: {type: string, writeOnly: true}
        created_at: {type: string, format: date-time, readOnly: true}
        updated_at: {type: integer, readOnly: true}
    Note:
      type: object
      xml: {name: note}
      properties:
        id: {type: integer, example: 100, xml: {attribute: true}}
        book_id: {type: string, readOnly: true}
        text: {type: string}
    Problem:
      type: object
      additionalProperties: false
      required: [title, status, detail]
      properties:
        type: {type: string}
        title: {type: string}
        status: {type: integer}
        detail: {type: string}
        errors: {type: array, items: {properties: {field: {type: string}}}}
