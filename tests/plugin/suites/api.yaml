openapi: 3.1.0
info: {title: Pings, version: "1"}
components:
  securitySchemes:
    bearer: {type: http, scheme: bearer}
    oauth: {type: oauth2, flows: {clientCredentials: {tokenUrl: /oauth/token, scopes: {}}}}
security: [{bearer: []}, {oauth: []}]
paths:
  /ping:
    get:
      operationId: ping
      responses:
        "200": {description: Pong., content: {application/json: {example: {pong: true}}}}
    post:
      operationId: poke
      requestBody: {content: {application/json: {schema: {type: object}}}}
      responses:
        "200": {description: Poked., content: {application/json: {example: {poked: true}}}}
  /ticks:
    get:
      operationId: ticks
      responses:
        "200":
          description: Three events.
          content: {text/event-stream: {example: "data: 1\n\ndata: 2\n\ndata: 3\n\n"}}
webhooks:
  pinged:
    post: {requestBody: {content: {application/json: {example: {pong: true}}}}}
