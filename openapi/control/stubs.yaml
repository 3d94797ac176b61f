paths:
  /_mock/sandboxes/{id}/stubs:
    get:
      operationId: listStubs
      summary: The stubs, oldest first, with how many calls each has answered
      responses:
        "200":
          description: The stubs.
          content:
            application/json:
              schema:
                type: object
                required: [stubs]
                properties: {stubs: {type: array, items: {$ref: "#/components/schemas/ActiveStub"}}}
    post:
      operationId: createStub
      summary: Give some calls a special answer. The newest stub that matches wins.
      requestBody:
        required: true
        content: {application/json: {schema: {$ref: "#/components/schemas/Stub"}}}
      responses:
        "201": {description: The stub., content: {application/json: {schema: {$ref: "#/components/schemas/ActiveStub"}}}}
    delete:
      operationId: clearStubs
      summary: Remove every stub
      responses: {"204": {description: Removed.}}

schemas:
  Stub:
    type: object
    additionalProperties: false
    required: [match]
    properties:
      match: {$ref: "#/components/schemas/Match"}
      status: {type: integer, minimum: 200, maximum: 599, description: The default is the operation's success.}
      body: {description: An object is merged over the operation's sample.}
      body_base64: {type: string, description: "A body of bytes, in place of `body`."}
      events: {type: array, maxItems: 100000, description: "The events of a stream, in place of `body`."}
      content_type: {type: string, pattern: "^[!-~]+/[ -~]+$", maxLength: 200, description: The media type of the body.}
      example: {type: string, description: The name of one of the document's examples.}
      headers: {$ref: "#/components/schemas/Headers"}
      times: {type: [integer, "null"], minimum: 1, maximum: 1000000000000000, description: The default is for ever.}
      unchecked: {type: boolean, description: Send the answer even if it breaks the document.}
  ActiveStub:
    type: object
    description: The members that the stub was given, and its progress.
    required: [id, times, hits]
    properties: {id: {type: integer}, times: {type: [integer, "null"]}, hits: {type: integer}}
