paths:
  /_mock/openapi.json:
    get: {operationId: getDocument, summary: The mocked API's document, responses: {"200": {$ref: "#/components/responses/Document"}}}
  /_mock/control.json:
    get: {operationId: getControlDocument, summary: This document, responses: {"200": {$ref: "#/components/responses/Document"}}}
  /_mock/fixture.json:
    get: {operationId: getFixtureSchema, summary: A JSON Schema of the fixture format, responses: {"200": {$ref: "#/components/responses/Document"}}}
  /_mock/profile:
    get:
      operationId: getProfile
      summary: The mocked API's plans, errors, scopes and operations
      responses:
        "200": {description: The profile., content: {application/json: {schema: {$ref: "#/components/schemas/Profile"}}}}

schemas:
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
        items: {type: object, required: [id, method, path, summary, scopes, costs]}
