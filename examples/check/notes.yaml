# One paged list behind OAuth 2.
openapi: 3.1.0
info: {title: Notes, version: "1"}
security: [{oauth: []}]
paths:
  /notes:
    get:
      operationId: listNotes
      parameters: [{name: cursor, in: query, schema: {type: string}}]
      responses:
        "200":
          description: A page of notes.
          content:
            application/json:
              schema:
                type: object
                required: [data]
                properties:
                  data: {type: array, items: {type: object, properties: {id: {type: string}, text: {type: string}}}}
                  next_cursor: {type: [string, "null"]}
components:
  securitySchemes:
    oauth:
      type: oauth2
      flows: {clientCredentials: {tokenUrl: "https://login.example.org/token", scopes: {}}}
