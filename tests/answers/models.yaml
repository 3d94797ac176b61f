openapi: 3.1.0
info: {title: Models, version: "1"}
servers: [{url: /v1}]
security: [{bearer: []}, {key: []}]
paths:
  /chat/completions:
    post:
      operationId: chat
      requestBody: &request
        content: {application/json: {schema: {type: object, required: [model]}}}
      responses:
        "200":
          description: Only the whole answer is described.
          content:
            application/json:
              schema:
                type: object
                required: [id, object, created, model, choices]
                properties:
                  id: {type: string}
                  object: {const: chat.completion}
                  created: {type: integer}
                  model: {type: string}
                  choices:
                    type: array
                    items:
                      type: object
                      required: [index, message, finish_reason]
                      properties:
                        index: {type: integer}
                        finish_reason: {enum: [length, stop, tool_calls]}
                        message:
                          type: object
                          properties:
                            role: {const: assistant}
                            content: {type: [string, "null"]}
                            refusal: {type: [string, "null"]}
                            tool_calls: {type: array, items: {type: object}}
  /responses:
    post:
      operationId: respond
      requestBody: *request
      responses: &bare
        "200":
          description: Nothing is said of either answer.
          content: {application/json: {schema: {type: object}}, text/event-stream: {}}
  /completions:
    post: {operationId: complete, requestBody: *request, responses: *bare}
  /messages:
    post: {operationId: message, requestBody: *request, responses: *bare}
components:
  securitySchemes:
    bearer: {type: http, scheme: bearer}
    key: {type: apiKey, in: header, name: x-api-key}
