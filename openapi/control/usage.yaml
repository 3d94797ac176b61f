paths:
  /_mock/sandboxes/{id}/usage:
    get: {operationId: getUsage, summary: Read every counter and cap, responses: {"200": {$ref: "#/components/responses/Usage"}}}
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
                remaining: {$ref: "#/components/schemas/Count"}
                scope: {$ref: "#/components/schemas/Scope", description: The default is every scope.}
                token: {$ref: "#/components/schemas/Name", description: "A token, or its name. The default is the sandbox's main one."}
                resets_in: {type: number, exclusiveMinimum: 0, maximum: 316224000, description: Seconds until this one window ends.}
                on_next_call: {type: boolean, description: "Do it when the next mocked call arrives, rather than now."}
      responses: {"200": {$ref: "#/components/responses/Usage"}}

schemas:
  Usage:
    type: object
    required: [now, counters, caps]
    properties:
      now: {$ref: "#/components/schemas/Instant"}
      counters:
        type: array
        items:
          type: object
          description: It also has a member for each thing that the limit is counted by, with `*` for any.
          required: [limit, scope, allow, used, remaining, window, per, counts, resets_at, resets_in]
          properties:
            limit: {type: string}
            scope: {$ref: "#/components/schemas/MaybeText"}
            allow: {type: [integer, "null"], description: Null for a counter that never refuses.}
            used: {type: integer}
            remaining: {type: [integer, "null"]}
            window: {type: string}
            per: {type: number, description: The window's length in seconds.}
            counts: {type: string}
            resets_at: {$ref: "#/components/schemas/Instant", description: When `remaining` next grows.}
            resets_in: {type: number}
            timed: {type: boolean, description: "False for calls in flight, which no reset frees."}
            soft: {type: boolean, description: "Once it is spent, calls go through on soft overage."}
      token_caps:
        type: array
        description: Counters in use as they bind a token with a cap of its own, which `capped` names.
        items: {type: object}
      caps:
        type: array
        items:
          type: object
          required: [cap, used, allowed]
          properties: {cap: {type: string}, used: {type: [integer, "null"]}, allowed: {type: [integer, "null"]}}
