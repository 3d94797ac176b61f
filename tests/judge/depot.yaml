openapi: 3.1.0
info: {title: Depot, version: "1"}
security: [{bearer: []}, {oauth: []}]
paths:
  /crates:
    get:
      operationId: listCrates
      parameters:
        - {name: cursor, in: query, schema: {type: string}}
        - {name: limit, in: query, schema: {type: integer}}
        - {name: region, in: query, schema: {type: string}}
        - {name: order, in: query, schema: {type: string, default: asc}}
      responses: &page
        "200":
          description: A page.
          content:
            application/json:
              schema:
                type: object
                required: [data]
                properties:
                  data: {type: array, items: {$ref: "#/components/schemas/Crate"}}
                  next_cursor: {type: [string, "null"]}
    post:
      operationId: createCrate
      requestBody: &crate {required: true, content: {application/json: {schema: {$ref: "#/components/schemas/Crate"}}}}
      responses: &made
        "201": {description: Made., content: {application/json: {schema: {$ref: "#/components/schemas/Crate"}}}}
  /crates/search:
    post:
      operationId: searchCrates
      requestBody:
        content:
          application/json:
            schema: {type: object, properties: {cursor: {type: string}, region: {type: string}, limit: {type: integer}}}
      responses: *page
  /crates/{id}:
    get:
      operationId: getCrate
      parameters: [{name: id, in: path, required: true, schema: {type: string}}]
      responses: {"200": {description: One., content: {application/json: {schema: {$ref: "#/components/schemas/Crate"}}}}}
  /shelves:
    get:
      operationId: listShelves
      parameters: [{name: offset, in: query, schema: {type: integer}}, {name: limit, in: query, schema: {type: integer}}]
      responses:
        "200":
          description: A page.
          content: {application/json: {schema: {type: array, items: {type: object, properties: {id: {type: string}}}}}}
  /orders:
    post:
      operationId: createOrder
      parameters: [{name: Idempotency-Key, in: header, schema: {type: string}}]
      requestBody: *crate
      responses: *made
  /account:
    get:
      operationId: getAccount
      responses: {"200": {description: It., content: {application/json: {example: {name: Northern depot}}}}}
  /ping:
    post:
      operationId: ping
      responses: {"204": {description: Nothing.}}
  /events:
    get:
      operationId: streamEvents
      responses:
        "200":
          description: Events, and a last one that says so.
          content:
            text/event-stream:
              schema: {type: string}
              example: "data: {\"n\": 1}\n\ndata: {\"n\": 2}\n\ndata: {\"n\": 3}\n\ndata: [DONE]\n\n"
  /log:
    get:
      operationId: streamLog
      responses:
        "200":
          description: Lines, with nothing to mark the last.
          content:
            application/x-ndjson:
              schema: {type: string}
              example: "{\"n\": 1}\n{\"n\": 2}\n{\"n\": 3}\n"
components:
  securitySchemes:
    bearer: {type: http, scheme: bearer}
    oauth: {type: oauth2, flows: {clientCredentials: {tokenUrl: "https://login.example.org/token", scopes: {}}}}
  schemas:
    Crate: {type: object, properties: {id: {type: string, readOnly: true}, label: {type: string}}}
