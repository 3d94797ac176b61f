openapi: 3.1.0
info: {title: Projects, version: "1"}
security: [{bearer: []}]
paths:
  /projects:
    get:
      operationId: listProjects
      tags: [projects]
      security: [{bearer: [projects:read]}]
      parameters: [{name: limit, in: query, schema: {type: integer, minimum: 1, maximum: 100}}]
      responses:
        "200":
          description: The projects.
          content: {application/json: {schema: {type: array, items: {$ref: "#/components/schemas/Project"}}}}
    post:
      operationId: createProject
      tags: [projects]
      security: [{bearer: [projects:write]}]
      requestBody:
        required: true
        content: {application/json: {schema: {$ref: "#/components/schemas/Project"}}}
      responses:
        "201": &project
          description: The project.
          content: {application/json: {schema: {$ref: "#/components/schemas/Project"}}}
  /projects/{id}:
    parameters: &id [{name: id, in: path, required: true, schema: {type: string}}]
    get: {operationId: getProject, responses: {"200": *project}}
    delete: {operationId: deleteProject, responses: {"204": {description: Deleted.}}}
  /projects/{id}/export:
    parameters: *id
    get:
      operationId: exportProject
      parameters: [{name: format, in: query, schema: {enum: [csv, pdf], default: csv}}]
      responses: &ok
        "200":
          description: Done.
          content: {application/json: {schema: {type: object}, example: {ok: true}}}
  /ping:
    get:
      operationId: ping
      parameters: [{name: n, in: query, schema: {type: integer}}]
      responses: *ok
  /status:
    get: {operationId: status, security: [], responses: *ok}
  /keyed:
    get: {operationId: keyed, security: [{headerKey: []}, {queryKey: []}, {cookieKey: []}, {basic: []}], responses: *ok}
components:
  securitySchemes:
    bearer: {type: http, scheme: bearer}
    basic: {type: http, scheme: basic}
    headerKey: {type: apiKey, in: header, name: X_Pass}
    queryKey: {type: apiKey, in: query, name: pass}
    cookieKey: {type: apiKey, in: cookie, name: pass}
  schemas:
    Project:
      type: object
      required: [id, name]
      properties:
        id: {type: string, readOnly: true}
        name: {type: string}
        notes: {type: string}
