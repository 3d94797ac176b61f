openapi: 3.1.0
info: {title: Pings, version: "1"}
components: {securitySchemes: {bearer: {type: http, scheme: bearer}}}
security: [{bearer: []}]
paths:
  /ping:
    get:
      operationId: ping
      responses:
        "200": {description: Pong., content: {application/json: {example: {pong: true}}}}
