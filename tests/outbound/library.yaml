openapi: 3.1.0
info: {title: Library, version: "1"}
servers: [{url: "https://library.example/v1"}]
security: [{bearer: []}, {basic: []}, {key: []}, {cookie: []}]
paths:
  /books:
    get:
      operationId: listBooks
      parameters: [{name: q, in: query, schema: {type: string}}]
      responses:
        "200":
          description: Books.
          headers: {X-Total: {required: true, schema: {type: integer}}, X-Hint: {schema: {type: string}}}
          content: {application/json: {schema: {type: array, items: {$ref: "#/components/schemas/Book"}}}}
    post:
      operationId: addBook
      requestBody: {required: true, content: {application/json: {schema: {$ref: "#/components/schemas/Book"}}}}
      responses: {"201": {$ref: "#/components/responses/Book"}}
  /books/{id}:
    parameters: [{name: id, in: path, required: true, schema: {type: integer}}]
    get:
      operationId: getBook
      responses: {"200": {$ref: "#/components/responses/Book"}, "404": {description: No such book.}}
    delete: {operationId: removeBook, responses: {"204": {description: Gone.}}}
  /files/{name}:
    parameters: [{name: name, in: path, required: true, schema: {type: string}}]
    get: {operationId: getFile, responses: {default: {description: Anything.}}}
    put:
      operationId: putFile
      requestBody: {content: {"*/*": {}}}
      responses: {default: {description: Anything.}}
components:
  securitySchemes:
    bearer: {type: http, scheme: bearer}
    basic: {type: http, scheme: basic}
    key: {type: apiKey, in: query, name: card}
    cookie: {type: apiKey, in: cookie, name: visit}
  responses:
    Book: {description: The book., content: {application/json: {schema: {$ref: "#/components/schemas/Book"}}}}
  schemas:
    Book:
      type: object
      required: [id, title]
      properties:
        id: {type: integer, readOnly: true}
        title: {type: string}
        pages: {type: integer}
        copies: {type: object, additionalProperties: {type: integer}}
