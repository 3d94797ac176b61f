# What the control calls share. The calls are in control/, a file for each subject.
openapi: 3.1.0
info:
  title: mockapi control API
  version: "1"
  description: >-
    Creates sandboxes, moves their clocks, spends their limits, injects faults and reads their journals. It is never
    metered or faulted. The names of plans, limits, errors and ready-made sandboxes are those of the running profile.

paths:
  /_mock/health:
    get:
      operationId: health
      summary: Answers once the server is ready. It needs no control token.
      responses:
        "200":
          description: Ready.
          content: {application/json: {schema: {type: object, required: [status], properties: {status: {const: ok}}}}}
        "403": {$ref: "#/components/responses/Problem"}

components:
  responses:
    Document:
      description: The document.
      content: {application/json: {schema: {type: object}}}
    Sandbox:
      description: The sandbox.
      content: {application/json: {schema: {$ref: "#/components/schemas/Sandbox"}}}
    Clock:
      description: The clock.
      content: {application/json: {schema: {$ref: "#/components/schemas/Clock"}}}
    Usage:
      description: Every counter and cap.
      content: {application/json: {schema: {$ref: "#/components/schemas/Usage"}}}
    Problem:
      description: An RFC 9457 problem.
      content:
        application/problem+json:
          schema:
            type: object
            required: [title, status, detail]
            properties:
              title: {type: string}
              status: {type: integer}
              detail: {type: string}
              errors:
                type: array
                items:
                  type: object
                  required: [field, detail]
                  properties: {field: {type: string}, detail: {type: string}, choices: {type: array}}
  schemas:
    # The server fills in the `enum` of these six from the running profile.
    Plan: {type: string}
    ReadyMade: {type: string, description: A ready-made sandbox whose set-up is copied.}
    Limit: {type: string}
    Error: {type: string}
    Scope: {type: string}
    OperationId: {type: string}

    Instant: {type: string, format: date-time}
    InstantAsWritten:
      type: string
      maxLength: 100
      description: RFC 3339, or a plainer spelling such as `2030-01-31`. Without an offset it is in UTC.
      examples: ["2030-01-31T09:00:00Z"]
    Speed: {type: number, minimum: 0, maximum: 1000000000, description: 1 follows real time and 0 is frozen.}
    Latency: {type: number, minimum: 0, maximum: 100, description: The scale of simulated response times.}
    Count: {type: integer, minimum: 0, maximum: 1000000000000000}
    Name: {type: string, minLength: 1, maxLength: 500}
    MaybeText: {type: [string, "null"]}
    Headers:
      type: object
      description: Headers to add to the answer. Null removes one. The server sets the body's length itself.
      maxProperties: 50
      propertyNames: {pattern: "^[A-Za-z0-9_-]{1,100}$"}
      additionalProperties: {type: [string, "null"], maxLength: 4096}
    Match:
      type: object
      additionalProperties: false
      properties:
        operation: {$ref: "#/components/schemas/OperationId"}
        method: {type: string, pattern: "^[A-Za-z]{1,20}$"}
        path: {type: string, pattern: "^[/*]", maxLength: 500, description: "A path or a path template. `*` is a wildcard."}
        query: {type: object, description: Some of the query's parameters.}
        headers: {type: object, description: Some of the headers.}
        body: {description: "The body. An object may have further members, at any depth."}
