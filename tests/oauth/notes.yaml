openapi: 3.2.0
info: {title: Notes, version: "1"}
servers: [{url: "https://api.notes.example/v1"}]
paths:
  /notes:
    get:
      operationId: listNotes
      security: [{oauth: [notes:read]}, {openid: [notes:read]}]
      responses: &ok
        "200":
          description: Done.
          content: {application/json: {schema: {type: object}, example: {ok: true}}}
  /sync:
    post: {operationId: sync, security: [{oauth: [notes:write]}], responses: *ok}
components:
  securitySchemes:
    oauth:
      type: oauth2
      flows:
        clientCredentials: &flow
          tokenUrl: https://login.notes.example/oauth/token
          scopes: {notes:read: Read notes, notes:write: Write notes}
        password: {<<: *flow, refreshUrl: /oauth/refresh}
        authorizationCode: {<<: *flow, authorizationUrl: "https://login.notes.example/oauth/authorize"}
        implicit: {authorizationUrl: "https://login.notes.example/oauth/authorize", scopes: {}}
        deviceAuthorization: {<<: *flow, deviceAuthorizationUrl: "https://login.notes.example/oauth/device"}
    openid:
      type: openIdConnect
      openIdConnectUrl: https://login.notes.example/realms/main/.well-known/openid-configuration
