paths:
  /_mock/sandboxes/{id}/clock:
    get: {operationId: getClock, summary: Read the clock, responses: {"200": {$ref: "#/components/responses/Clock"}}}
    post:
      operationId: setClock
      summary: Move the clock forwards, or change its speed
      requestBody:
        required: true
        content:
          application/json:
            schema:
              type: object
              additionalProperties: false
              minProperties: 1
              properties:
                now: {$ref: "#/components/schemas/InstantAsWritten"}
                advance: {type: number, minimum: 0, maximum: 300000000000, description: "Seconds, counted from `now` if both are given."}
                speed: {$ref: "#/components/schemas/Speed"}
      responses: {"200": {$ref: "#/components/responses/Clock"}}

schemas:
  Clock:
    type: object
    required: [now, speed]
    properties: {now: {$ref: "#/components/schemas/Instant"}, speed: {$ref: "#/components/schemas/Speed"}}
