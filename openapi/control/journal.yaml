paths:
  /_mock/sandboxes/{id}/requests:
    get:
      operationId: listRequests
      summary: The journal, oldest first
      parameters:
        - {name: method, in: query, schema: {type: string}}
        - {name: path, in: query, schema: {type: string, maxLength: 500}, description: "`*` is a wildcard."}
        - {name: operation, in: query, schema: {type: string}}
        - {name: status, in: query, schema: {$ref: "#/components/schemas/Count"}}
        - {name: error, in: query, schema: {type: string}}
        - {name: limit, in: query, schema: {type: string}, description: The name of the limit that refused the call.}
        - {name: after, in: query, schema: {$ref: "#/components/schemas/Count"}, description: Only entries with a greater id.}
        - {name: before, in: query, schema: {$ref: "#/components/schemas/Count"}, description: Only entries with a smaller id.}
        - {name: failed, in: query, schema: {type: boolean}, description: Whether the call was refused or met a fault.}
        - {name: search, in: query, schema: {type: string, maxLength: 500}, description: Words that are in its line or operation.}
        - {name: last, in: query, schema: {$ref: "#/components/schemas/Count"}, description: Only this many of the newest matches.}
      responses:
        "200":
          description: The entries, and how many older ones the journal has dropped.
          content:
            application/json:
              schema:
                type: object
                required: [requests, dropped]
                properties:
                  requests: {type: array, items: {$ref: "#/components/schemas/Entry"}}
                  dropped: {$ref: "#/components/schemas/Count"}
  /_mock/sandboxes/{id}/requests/{number}:
    get:
      operationId: getRequest
      summary: One entry, with its headers and bodies if it is recent enough to have kept them
      parameters: [{name: number, in: path, required: true, schema: {$ref: "#/components/schemas/Count", minimum: 1}}]
      responses:
        "200": {description: The entry., content: {application/json: {schema: {$ref: "#/components/schemas/Entry"}}}}

schemas:
  Entry:
    type: object
    required: [id, at, method, path, query, status, operation, error, limit, wait, line]
    properties:
      id: {$ref: "#/components/schemas/Count"}
      at: {$ref: "#/components/schemas/Instant"}
      answered_at: {type: [string, "null"], format: date-time, description: Null while the answer is delayed or held.}
      method: {type: string}
      path: {type: string}
      query: {type: string}
      status: {type: [integer, "null"], description: Null if the connection was reset.}
      operation: {$ref: "#/components/schemas/MaybeText"}
      token: {$ref: "#/components/schemas/MaybeText", description: The token's name.}
      connection: {type: string}
      succeeded: {type: boolean, description: "Whether the call was carried out, even if its answer was lost."}
      error: {$ref: "#/components/schemas/MaybeText"}
      limit: {$ref: "#/components/schemas/MaybeText", description: The limit that refused the call.}
      counter: {$ref: "#/components/schemas/MaybeText", description: "That limit, with what it is counted by."}
      figures:
        type: [object, "null"]
        description: The `plan`, `used` and `allowed` at a refusal, with a limit's `cost` or the `feature` that the plan lacks.
      wait: {type: [number, "null"], description: Seconds until the refusal ends.}
      retry_after: {$ref: "#/components/schemas/MaybeText"}
      fault: {type: [object, "null"]}
      idempotency_key: {$ref: "#/components/schemas/MaybeText"}
      replayed: {type: boolean}
      page: {type: [object, "null"], description: "For a page of a list, its `start` and the `next` one's. Each is null at its end."}
      abandoned: {type: boolean, description: The client hung up first.}
      stream:
        type: [object, "null"]
        description: How many `events` have left, and how it `ended`, which is null while it is open.
        properties:
          events: {$ref: "#/components/schemas/Count"}
          ended: {enum: [complete, abandoned, broken, error, reset, truncate, close, end, garble, null]}
      oauth: {type: object, description: "Of a call to an OAuth endpoint, what it asked for and got."}
      warning: {type: string, description: How the document contradicts itself for this call.}
      upstream: {type: boolean, description: The upstream answered.}
      drift: {type: array, items: {type: string}, description: How the upstream's answer broke the document.}
      recorded: {type: boolean, description: It was answered from a recording.}
      unrecorded: {type: boolean, description: "The recording lacks it, so it was answered from the document."}
      failed: {type: boolean, description: Whether it was refused or met a fault.}
      overage: {type: array, items: {type: string}, description: The spent limits that soft overage let it past.}
      stub: {type: integer, description: The id of the stub that answered.}
      line: {type: string, description: The entry as one line of the log.}
      request: &message
        type: object
        required: [headers, body, size]
        properties:
          headers: {type: object, additionalProperties: {type: string}}
          body: {type: string, description: Its first 8 KiB.}
          params: {type: [object, "null"], description: "Of a valid request: its parameters, typed."}
          json: {description: "Of a request with a JSON body of up to 1 MiB: its value."}
          events: {type: array, items: {type: string}, description: "Of a stream: its first 8 KiB of events."}
          size: {$ref: "#/components/schemas/Count"}
      response: *message
