paths:
  /_mock/sandboxes/{id}/report:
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
