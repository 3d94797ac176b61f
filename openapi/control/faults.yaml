paths:
  /_mock/sandboxes/{id}/faults:
    get:
      operationId: listFaults
      summary: The faults that can still strike
      responses:
        "200":
          description: The faults.
          content:
            application/json:
              schema:
                type: object
                required: [faults]
                properties: {faults: {type: array, items: {$ref: "#/components/schemas/ActiveFault"}}}
    post:
      operationId: injectFault
      summary: Inject a fault
      requestBody:
        required: true
        content: {application/json: {schema: {$ref: "#/components/schemas/Fault"}}}
      responses:
        "201": {description: The fault., content: {application/json: {schema: {$ref: "#/components/schemas/ActiveFault"}}}}
    delete:
      operationId: clearFaults
      summary: Remove every fault, and release held answers
      responses: {"204": {description: Removed.}}
  /_mock/sandboxes/{id}/faults/release:
    post:
      operationId: releaseHolds
      summary: Send the answers that are being held
      responses: {"204": {description: Released.}}

schemas:
  Fault:
    type: object
    additionalProperties: false
    allOf: # The `title` of each combination that is ruled out is the message that refuses it.
      - not:
          title: A fault needs one of error, status, delay, hold and drop.
          properties: {error: false, status: false, delay: false, drop: false, hold: {const: false}}
      - not: {title: An error has its own status. Give one of error and status., required: [error, status]}
      - not: {title: A body goes with a raw status., required: [body], properties: {status: false}}
      - not:
          title: retry_after goes with an error or a raw status.
          required: [retry_after]
          properties: {error: false, status: false}
      - not:
          title: retry_after_date needs retry_after as a number of seconds.
          required: [retry_after_date]
          properties: {retry_after_date: {const: true}, retry_after: {type: [string, "null"]}}
      - not:
          title: The drops close, end and garble happen inside a stream, so they need after_events.
          required: [drop]
          properties: {drop: {enum: [close, end, garble]}, after_events: false}
      - not:
          title: Inside a stream the status and headers have left, so a fault is an error, a delay, a hold or a drop.
          required: [after_events]
          anyOf: [{required: [status]}, {required: [headers]}, {required: [retry_after]}, {required: [commit]}]
      - not:
          title: With commit, say how the answer is lost, by an error, a status or a drop.
          required: [commit]
          properties: {commit: {const: true}, error: false, status: false, drop: false}
    properties:
      error: {$ref: "#/components/schemas/Error"}
      status: {type: integer, minimum: 200, maximum: 599, description: "A raw answer, with none of the API's headers."}
      body: {description: "With `status`: text, or any JSON value."}
      headers: {$ref: "#/components/schemas/Headers"}
      retry_after:
        description: Seconds, which are enforced. Text is sent as it is, and null sends no header.
        type: [number, string, "null"]
        minimum: -100000000000
        maximum: 100000000000
        maxLength: 200
      retry_after_date: {type: boolean, description: Send the wait as an HTTP date.}
      delay: {type: number, minimum: 0, maximum: 3600, description: Real seconds before the answer leaves.}
      hold: {type: boolean, description: Keep the answer until it is released.}
      drop:
        enum: [reset, truncate, close, end, garble]
        description: >-
          `reset` resets the connection, and `truncate` closes it halfway through the body or an event. Inside a stream,
          `close` closes it between events, `end` ends the stream early but properly, and `garble` spoils one event.
      after_events: {$ref: "#/components/schemas/Count", description: "Strike inside a stream, once this many events have left."}
      commit: {type: boolean, description: "Carry out the call, then lose its answer to the `error`, `status` or reset."}
      times: {type: [integer, "null"], minimum: 1, maximum: 1000000000000000, description: "The default is 1, or for ever (null) with `share`."}
      nth: {$ref: "#/components/schemas/Count", minimum: 1, description: Start at this matching call.}
      share: {type: number, minimum: 0, maximum: 1, description: Strike this seeded share of the matching calls.}
      match: {$ref: "#/components/schemas/Match"}
  ActiveFault:
    type: object
    description: The members that the fault was given, and its progress.
    required: [id, times, struck, held]
    properties: {id: {$ref: "#/components/schemas/Count"}, times: {type: [integer, "null"]}, struck: {$ref: "#/components/schemas/Count"}, held: {$ref: "#/components/schemas/Count"}}
