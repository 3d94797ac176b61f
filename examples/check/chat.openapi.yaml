openapi: 3.1.0
info: {title: Chat, version: "1"}
security: [{bearer: []}]
paths:
  /v1/chat/completions:
    post:
      operationId: createChatCompletion
      requestBody:
        required: true
        content: {application/json: {schema: {type: object, required: [model, messages]}}}
      responses:
        "200":
          description: The model's answer.
          content:
            application/json:
              schema: {type: object}
              example:
                id: chatcmpl-1
                object: chat.completion
                created: 1900000000
                model: small
                choices: [{index: 0, finish_reason: stop, message: {role: assistant, content: Hello.}}]
components:
  securitySchemes:
    bearer: {type: http, scheme: bearer}
