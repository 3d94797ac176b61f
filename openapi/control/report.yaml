paths:
  /_mock/sandboxes/{id}/report:
    get:
      operationId: getReport
      summary: Judge the client by the journal
      parameters:
        - &callers
          name: callers
          in: query
          schema: {type: integer, minimum: 1, maximum: 10000}
          description: Exactly this many workers make each call, and make it once. `mockapi check` counts them.
        - &workers
          name: workers
          in: query
          schema: {type: integer, minimum: 1}
          description: At least this many workers share the sandbox, whatever each calls.
        - &max_workers
          name: max_workers
          in: query
          schema: {type: integer, minimum: 1}
          description: At most this many threads or tasks made the calls. With 1, even an instant repeat is a retry.
      responses:
        "200":
          description: What the client did wrong.
          content:
            application/json:
              schema:
                type: object
                required: [findings]
                properties: {findings: {$ref: "#/components/schemas/Findings"}}
  /_mock/sandboxes/{id}/verdict:
    get:
      operationId: getVerdict
      summary: Pass or fail a test, by the report and by whether its calls and faults met their mark
      parameters:
        - name: expect
          in: query
          schema: {type: array, items: {$ref: "#/components/schemas/Rule"}}
          description: Rules that the test breaks on purpose. Each must be found, and does not fail it.
        - {name: strict, in: query, schema: {type: boolean}, description: Fail for warnings too.}
        - *callers
        - *workers
        - *max_workers
      responses:
        "200":
          description: The verdict.
          content:
            application/json:
              schema:
                type: object
                required: [passed, message, findings]
                properties:
                  passed: {type: boolean}
                  message: {type: string, description: The text of a failed assertion.}
                  findings: {$ref: "#/components/schemas/Findings"}

schemas:
  Rule:
    type: string
    enum:
      - no-calls
      - unused-fault
      - unknown-operation
      - invalid-request
      - early-retry
      - retried-spent-quota
      - retried-permanent-error
      - unbounded-retries
      - idempotency-key-changed
      - body-changed
      - duplicate-write
      - lost-page
      - stale-refresh-token
      - no-backoff
      - no-jitter
      - too-concurrent
      - refresh-stampede
      - stream-not-retried
      - no-read-timeout
  Findings:
    type: array
    items:
      type: object
      required: [rule, severity, message, requests]
      properties:
        rule: {$ref: "#/components/schemas/Rule"}
        severity: {enum: [fail, warn]}
        message: {type: string}
        requests: {type: array, items: {type: integer}, description: The ids of journal entries.}
