paths:
  /_mock/sandboxes:
    get:
      operationId: listSandboxes
      summary: The ready-made sandboxes, then the 100 newest others
      responses:
        "200":
          description: The sandboxes.
          content:
            application/json:
              schema:
                type: object
                required: [sandboxes, total]
                properties:
                  total: {$ref: "#/components/schemas/Count"}
                  server: {type: string, description: Changes when the server is restarted.}
                  loaded: {type: string, description: Changes when the profile is reloaded.}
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
                now: {$ref: "#/components/schemas/InstantAsWritten"}
                speed: {$ref: "#/components/schemas/Speed"}
                seed: {$ref: "#/components/schemas/Count"}
                latency: {$ref: "#/components/schemas/Latency"}
                description: {$ref: "#/components/schemas/Name"}
                page_size: {type: integer, minimum: 1, maximum: 1000000, description: The most records that a page holds.}
                token_lifetime: {type: number, minimum: 1, maximum: 315360000, description: Seconds that OAuth's access tokens last.}
                odd_pages:
                  enum: [empty-page, empty-last-page, last-null, last-absent, last-blank]
                  description: Send lists in an odd but legal way, where their schema allows it.
                records:
                  description: Starting records by collection, in place of the fixture's.
                  type: object
                  additionalProperties: {$ref: "#/components/schemas/WrittenRecords"}
                stock:
                  description: Makes a list operation hold exactly this many records.
                  type: object
                  additionalProperties: false
                  required: [operation, count]
                  properties:
                    operation: {$ref: "#/components/schemas/OperationId"}
                    count: {type: integer, minimum: 0, maximum: 100000}
      responses: {"201": {$ref: "#/components/responses/Sandbox"}}
  /_mock/sandboxes/{id}:
    get: {operationId: getSandbox, summary: Describe a sandbox, responses: {"200": {$ref: "#/components/responses/Sandbox"}}}
    delete:
      operationId: deleteSandbox
      summary: Remove a sandbox. A ready-made one can only be reset.
      responses: {"204": {description: Removed.}, "409": {$ref: "#/components/responses/Problem"}}
  /_mock/sandboxes/{id}/reset:
    post:
      operationId: resetSandbox
      summary: Return a sandbox to how it was created, with the same tokens
      responses: {"200": {$ref: "#/components/responses/Sandbox"}}
  /_mock/sandboxes/{id}/account:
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
                latency: {$ref: "#/components/schemas/Latency"}
      responses: {"200": {$ref: "#/components/responses/Sandbox"}}

schemas:
  Sandbox:
    type: object
    required: [id, token, tokens, plan, now, speed, started_at, seed, latency, soft_overage, suspended, ready_made, curl]
    properties:
      id: {$ref: "#/components/schemas/Name"}
      description: {type: string}
      token: {type: string}
      tokens: {type: object, additionalProperties: {type: string}}
      plan: {$ref: "#/components/schemas/Plan"}
      now: {$ref: "#/components/schemas/Instant"}
      speed: {$ref: "#/components/schemas/Speed"}
      seed: {$ref: "#/components/schemas/Count"}
      latency: {$ref: "#/components/schemas/Latency"}
      started_at: {$ref: "#/components/schemas/Instant", description: "In real time, when it was created or last reset. Journal ids start over then."}
      soft_overage: {type: boolean}
      suspended: {type: boolean}
      ready_made: {type: boolean}
      curl: {type: string, description: A shell command that makes one call to this sandbox.}
