paths:
  /_mock/sandboxes/{id}/drift:
    get:
      operationId: getDrift
      summary: Each way in which the upstream's answers broke the document
      responses:
        "200":
          description: The findings, oldest first.
          content:
            application/json:
              schema:
                type: object
                required: [findings, checked]
                properties:
                  findings: {type: array, items: {$ref: "#/components/schemas/DriftFinding"}}
                  checked: {type: integer, description: How many of the upstream's answers were compared with the document.}
    delete:
      operationId: clearDrift
      summary: Forget the findings
      responses: {"204": {description: Forgotten.}}

schemas:
  DriftFinding:
    type: object
    required: [operation, status, message, count, requests]
    properties:
      operation: {type: string}
      status: {type: integer}
      message: {type: string}
      count: {type: integer, description: How many answers were wrong in this way.}
      requests: {type: array, items: {type: integer}, description: "The ids of their journal entries: the first 1,000."}
