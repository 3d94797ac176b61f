openapi: 3.1.0
info:
  title: mockapi control API
  version: "1"
  description: >-
    Creates sandboxes, moves their clocks, spends their limits, injects faults and reads their journals. It is never
    metered or faulted. The names of plans, limits, errors and ready-made sandboxes are those of the running profile.

x-shared:
  problem: &problem {$ref: "#/components/responses/Problem"}
  guards: &guards {"401": *problem, "403": *problem}
  in_sandbox: &in_sandbox {<<: *guards, "404": *problem}
  with_body: &with_body {<<: *in_sandbox, "400": *problem, "409": *problem, "413": *problem, "422": *problem}
  id: &id [{name: id, in: path, required: true, schema: {type: string}, example: default}]
  document: &document
    <<: *guards
    "200": {description: The document., content: {application/json: {schema: {type: object}}}}
  sandbox: &sandbox
    description: The sandbox.
    content: {application/json: {schema: {$ref: "#/components/schemas/Sandbox"}}}
  clock: &clock
    description: The clock.
    content: {application/json: {schema: {$ref: "#/components/schemas/Clock"}}}
  usage: &usage
    description: Every counter and cap.
    content: {application/json: {schema: {$ref: "#/components/schemas/Usage"}}}
  instant: &instant {type: string, format: date-time}
  speed: &speed {type: number, minimum: 0, maximum: 1000000000, description: 1 follows real time and 0 is frozen.}
  latency: &latency {type: number, minimum: 0, maximum: 100, description: The scale of simulated response times.}
  count: &count {type: integer, minimum: 0, maximum: 1000000000000000}
  name: &name {type: string, minLength: 1, maxLength: 500}
  maybe_text: &maybe_text {type: [string, "null"]}

paths:
  /_mock/health:
    get:
      operationId: health
      summary: Answers once the server is ready. It needs no control token.
      responses:
        "200":
          description: Ready.
          content: {application/json: {schema: {type: object, required: [status], properties: {status: {const: ok}}}}}
        "403": *problem
  /_mock/openapi.json:
    get: {operationId: getDocument, summary: The mocked API's document, responses: *document}
  /_mock/control.json:
    get: {operationId: getControlDocument, summary: This document, responses: *document}
  /_mock/fixture.json:
    get: {operationId: getFixtureSchema, summary: A JSON Schema of the fixture format, responses: *document}
  /_mock/profile:
    get:
      operationId: getProfile
      summary: The mocked API's plans, errors, scopes and operations
      responses:
        <<: *guards
        "200": {description: The profile., content: {application/json: {schema: {$ref: "#/components/schemas/Profile"}}}}

  /_mock/sandboxes:
    get:
      operationId: listSandboxes
      summary: The ready-made sandboxes, then the 100 newest others
      responses:
        <<: *guards
        "200":
          description: The sandboxes.
          content:
            application/json:
              schema:
                type: object
                required: [sandboxes, total]
                properties:
                  total: *count
                  sandboxes:
                    type: array
                    items:
                      type: object
                      required: [id, plan, description, ready_made, calls]
    post:
      operationId: createSandbox
      summary: Create a sandbox
      requestBody:
        content:
          application/json:
            schema:
              type: object
              additionalProperties: false
              properties:
                from: {$ref: "#/components/schemas/ReadyMade"}
                plan: {$ref: "#/components/schemas/Plan"}
                now: *instant
                speed: *speed
                seed: *count
                latency: *latency
                description: *name
                page_size: {type: integer, minimum: 1, maximum: 1000000, description: The most records that a page holds.}
                stock:
                  description: Makes a list operation hold exactly this many records.
                  type: object
                  additionalProperties: false
                  required: [operation, count]
                  properties:
                    operation: {$ref: "#/components/schemas/OperationId"}
                    count: {type: integer, minimum: 0, maximum: 100000}
      responses: {<<: *with_body, "201": *sandbox}

  /_mock/sandboxes/{id}:
    parameters: *id
    get: {operationId: getSandbox, summary: Describe a sandbox, responses: {<<: *in_sandbox, "200": *sandbox}}
    delete:
      operationId: deleteSandbox
      summary: Remove a sandbox. A ready-made one can only be reset.
      responses: {<<: *in_sandbox, "204": {description: Removed.}, "409": *problem}
  /_mock/sandboxes/{id}/reset:
    parameters: *id
    post:
      operationId: resetSandbox
      summary: Return a sandbox to how it was created, with the same tokens
      responses: {<<: *in_sandbox, "200": *sandbox}

  /_mock/sandboxes/{id}/clock:
    parameters: *id
    get: {operationId: getClock, summary: Read the clock, responses: {<<: *in_sandbox, "200": *clock}}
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
                now: *instant
                advance: {type: number, minimum: 0, maximum: 300000000000, description: "Seconds, counted from `now` if both are given."}
                speed: *speed
      responses: {<<: *with_body, "200": *clock}

  /_mock/sandboxes/{id}/account:
    parameters: *id
    patch:
      operationId: updateAccount
      summary: Change the account at once, keeping the usage so far
      requestBody:
        required: true
        content:
          application/json:
            schema:
              type: object
              additionalProperties: false
              properties:
                plan: {$ref: "#/components/schemas/Plan"}
                soft_overage: {type: boolean}
                suspended: {type: boolean}
                latency: *latency
      responses: {<<: *with_body, "200": *sandbox}

  /_mock/sandboxes/{id}/tokens:
    parameters: *id
    post:
      operationId: createToken
      summary: Mint a token
      requestBody:
        content:
          application/json:
            schema:
              type: object
              additionalProperties: false
              properties:
                scopes: {type: array, maxItems: 100, items: {$ref: "#/components/schemas/Scope"}}
                cap: *count
                expires_at: *instant
                revoked: {type: boolean}
                addresses: {type: array, maxItems: 100, items: *name, description: The only client addresses that may use it.}
      responses:
        <<: *with_body
        "201":
          description: The token, and its name in the journal and the counters.
          content:
            application/json:
              schema: {type: object, required: [token, name], properties: {token: *name, name: *name}}

  /_mock/sandboxes/{id}/usage:
    parameters: *id
    get: {operationId: getUsage, summary: Read every counter and cap, responses: {<<: *in_sandbox, "200": *usage}}
    post:
      operationId: setUsage
      summary: Open a window and put it where a test needs it
      requestBody:
        required: true
        content:
          application/json:
            schema:
              type: object
              additionalProperties: false
              required: [limit, remaining]
              properties:
                limit: {$ref: "#/components/schemas/Limit"}
                remaining: *count
                scope: {$ref: "#/components/schemas/Scope", description: The default is every scope.}
                token: {<<: *name, description: "A token, or its name. The default is the sandbox's main one."}
                resets_in: {type: number, exclusiveMinimum: 0, maximum: 316224000, description: Seconds until this one window ends.}
                on_next_call: {type: boolean, description: "Do it when the next mocked call arrives, rather than now."}
      responses: {<<: *with_body, "200": *usage}

  /_mock/sandboxes/{id}/faults:
    parameters: *id
    get:
      operationId: listFaults
      summary: The faults that can still strike
      responses:
        <<: *in_sandbox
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
        <<: *with_body
        "201": {description: The fault., content: {application/json: {schema: {$ref: "#/components/schemas/ActiveFault"}}}}
    delete:
      operationId: clearFaults
      summary: Remove every fault, and release held answers
      responses: {<<: *in_sandbox, "204": {description: Removed.}}
  /_mock/sandboxes/{id}/faults/release:
    parameters: *id
    post:
      operationId: releaseHolds
      summary: Send the answers that are being held
      responses: {<<: *in_sandbox, "204": {description: Released.}}

  /_mock/sandboxes/{id}/requests:
    parameters: *id
    get:
      operationId: listRequests
      summary: The journal, oldest first
      parameters:
        - {name: method, in: query, schema: {type: string}}
        - {name: path, in: query, schema: {type: string, maxLength: 500}, description: "`*` is a wildcard."}
        - {name: operation, in: query, schema: {type: string}}
        - {name: status, in: query, schema: *count}
        - {name: error, in: query, schema: {type: string}}
        - {name: limit, in: query, schema: {type: string}, description: The name of the limit that refused the call.}
        - {name: after, in: query, schema: *count, description: Only entries with a greater id.}
        - {name: last, in: query, schema: *count, description: Only this many of the newest matches.}
      responses:
        <<: *in_sandbox
        "422": *problem
        "200":
          description: The entries, and how many older ones the journal has dropped.
          content:
            application/json:
              schema:
                type: object
                required: [requests, dropped]
                properties:
                  requests: {type: array, items: {$ref: "#/components/schemas/Entry"}}
                  dropped: *count
  /_mock/sandboxes/{id}/requests/{number}:
    parameters: *id
    get:
      operationId: getRequest
      summary: One entry, with its headers and bodies if it is recent enough to have kept them
      parameters: [{name: number, in: path, required: true, schema: {<<: *count, minimum: 1}}]
      responses:
        <<: *in_sandbox
        "422": *problem
        "200": {description: The entry., content: {application/json: {schema: {$ref: "#/components/schemas/Entry"}}}}

  /_mock/sandboxes/{id}/report:
    parameters: *id
    get:
      operationId: getReport
      summary: Judge the client by the journal
      parameters:
        - name: callers
          in: query
          schema: {type: integer, minimum: 1, maximum: 10000}
          description: How many workers make each call, if that is known. With 1, even an instant repeat is a retry.
        - name: workers
          in: query
          schema: {type: integer, minimum: 1}
          description: At least this many workers share the sandbox, whatever each calls. The pytest plugin counts them.
      responses:
        <<: *in_sandbox
        "422": *problem
        "200":
          description: What the client did wrong.
          content:
            application/json:
              schema:
                type: object
                required: [findings]
                properties:
                  findings:
                    type: array
                    items:
                      type: object
                      required: [rule, severity, message, requests]
                      properties:
                        rule: {type: string}
                        severity: {enum: [fail, warn]}
                        message: {type: string}
                        requests: {type: array, items: {type: integer}, description: The ids of journal entries.}

components:
  responses:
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

    Clock:
      type: object
      required: [now, speed]
      properties: {now: *instant, speed: *speed}
    Sandbox:
      type: object
      required: [id, token, tokens, plan, now, speed, started_at, seed, latency, soft_overage, suspended, ready_made, curl]
      properties:
        id: *name
        description: {type: string}
        token: {type: string}
        tokens: {type: object, additionalProperties: {type: string}}
        plan: {$ref: "#/components/schemas/Plan"}
        now: *instant
        speed: *speed
        seed: *count
        latency: *latency
        started_at: {<<: *instant, description: "In real time, when it was created or last reset. Journal ids start over then."}
        soft_overage: {type: boolean}
        suspended: {type: boolean}
        ready_made: {type: boolean}
        curl: {type: string, description: A shell command that makes one call to this sandbox.}
    Usage:
      type: object
      required: [now, counters, caps]
      properties:
        now: *instant
        counters:
          type: array
          items:
            type: object
            description: It also has a member for each thing that the limit is counted by, with `*` for any.
            required: [limit, scope, allow, used, remaining, window, per, counts, resets_at, resets_in]
            properties:
              limit: {type: string}
              scope: *maybe_text
              allow: {type: [integer, "null"], description: Null for a counter that never refuses.}
              used: {type: integer}
              remaining: {type: [integer, "null"]}
              window: {type: string}
              per: {type: number, description: The window's length in seconds.}
              counts: {type: string}
              resets_at: {<<: *instant, description: When `remaining` next grows.}
              resets_in: {type: number}
        caps:
          type: array
          items:
            type: object
            required: [cap, used, allowed]
            properties: {cap: {type: string}, used: {type: [integer, "null"]}, allowed: {type: [integer, "null"]}}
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
            title: With commit, say how the answer is lost, by an error, a status or a drop.
            required: [commit]
            properties: {commit: {const: true}, error: false, status: false, drop: false}
      properties:
        error: {$ref: "#/components/schemas/Error"}
        status: {type: integer, minimum: 200, maximum: 599, description: "A raw answer, with none of the API's headers."}
        body: {description: "With `status`: text, or any JSON value."}
        headers:
          type: object
          maxProperties: 50
          propertyNames: {pattern: "^[A-Za-z0-9_-]{1,100}$"}
          additionalProperties: {type: [string, "null"], maxLength: 4096}
        retry_after:
          description: Seconds, which are enforced. Text is sent as it is, and null sends no header.
          type: [number, string, "null"]
          minimum: -100000000000
          maximum: 100000000000
          maxLength: 200
        retry_after_date: {type: boolean, description: Send the wait as an HTTP date.}
        delay: {type: number, minimum: 0, maximum: 3600, description: Real seconds before the answer leaves.}
        hold: {type: boolean, description: Keep the answer until it is released.}
        drop: {enum: [reset, truncate]}
        commit: {type: boolean, description: "Carry out the call, then lose its answer to the `error`, `status` or reset."}
        times: {<<: *count, type: [integer, "null"], minimum: 1, description: "The default is 1, or for ever (null) with `share`."}
        nth: {<<: *count, minimum: 1, description: Start at this matching call.}
        share: {type: number, minimum: 0, maximum: 1, description: Strike this seeded share of the matching calls.}
        match:
          type: object
          additionalProperties: false
          properties:
            method: {type: string, pattern: "^[A-Za-z]{1,20}$"}
            path: {type: string, pattern: "^[/*]", maxLength: 500, description: "A path or a path template. `*` is a wildcard."}
            operation: {$ref: "#/components/schemas/OperationId"}
    ActiveFault:
      type: object
      description: The members that the fault was given, and its progress.
      required: [id, times, struck, held]
      properties: {id: *count, times: {type: [integer, "null"]}, struck: *count, held: *count}
    Entry:
      type: object
      required: [id, at, method, path, query, status, operation, error, limit, wait, line]
      properties:
        id: *count
        at: *instant
        answered_at: {type: [string, "null"], format: date-time, description: Null while the answer is delayed or held.}
        method: {type: string}
        path: {type: string}
        query: {type: string}
        status: {type: [integer, "null"], description: Null if the connection was reset.}
        operation: *maybe_text
        token: {<<: *maybe_text, description: The token's name.}
        connection: {type: string}
        succeeded: {type: boolean, description: "Whether the call was carried out, even if its answer was lost."}
        error: *maybe_text
        limit: {<<: *maybe_text, description: The limit that refused the call.}
        counter: {<<: *maybe_text, description: "That limit, with what it is counted by."}
        figures:
          type: [object, "null"]
          description: The `plan`, `used` and `allowed` at a refusal, with a limit's `cost` or the `feature` that the plan lacks.
        wait: {type: [number, "null"], description: Seconds until the refusal ends.}
        retry_after: *maybe_text
        fault: {type: [object, "null"]}
        idempotency_key: *maybe_text
        replayed: {type: boolean}
        page: {type: [object, "null"], description: "For a page of a list, its `start` and the `next` one's. Each is null at its end."}
        abandoned: {type: boolean, description: The client hung up first.}
        line: {type: string, description: The entry as one line of the log.}
        request: &message
          type: object
          required: [headers, body, size]
          properties:
            headers: {type: object, additionalProperties: {type: string}}
            body: {type: string, description: Its first 8 KiB.}
            size: *count
        response: *message
    Profile:
      type: object
      required: [title, default_plan, plans, errors, scopes, operations]
      properties:
        title: {type: string}
        default_plan: {type: string}
        plans: {type: array, items: {type: object, required: [name, limits, caps, without, api]}}
        errors: {type: array, items: {type: object, required: [code, status, retry]}}
        scopes: {type: array, items: {type: string}}
        operations:
          type: array
          items: {type: object, required: [id, method, path, summary, scopes, costs, simulated]}
