paths:
  /_mock/sandboxes/{id}/tokens:
    get:
      operationId: listTokens
      summary: List the sandbox's own tokens, then the latest 200 that OAuth issued
      responses: &tokens
        "200":
          description: The tokens.
          content: {application/json: {schema: {$ref: "#/components/schemas/Tokens"}}}
    post:
      operationId: createToken
      summary: Mint a token
      requestBody:
        content:
          application/json:
            schema:
              type: object
              additionalProperties: false
              properties:
                scopes: {type: array, maxItems: 100, items: {$ref: "#/components/schemas/Scope"}}
                cap: {$ref: "#/components/schemas/Count"}
                expires_at: {$ref: "#/components/schemas/InstantAsWritten"}
                revoked: {type: boolean}
                addresses: {type: array, maxItems: 100, items: {$ref: "#/components/schemas/Name"}, description: The only client addresses that may use it.}
      responses:
        "201":
          description: The token, and its name in the journal and the counters.
          content:
            application/json:
              schema: {type: object, required: [token, name], properties: {token: {$ref: "#/components/schemas/Name"}, name: {$ref: "#/components/schemas/Name"}}}
  /_mock/sandboxes/{id}/tokens/expire:
    post:
      operationId: expireTokens
      summary: Expire tokens without moving the clock, and list those that were valid
      requestBody: {content: {application/json: {schema: {$ref: "#/components/schemas/TokenChoice"}}}}
      responses: *tokens
  /_mock/sandboxes/{id}/tokens/revoke:
    post:
      operationId: revokeTokens
      summary: Revoke tokens, and list those that were valid
      requestBody: {content: {application/json: {schema: {$ref: "#/components/schemas/TokenChoice"}}}}
      responses: *tokens

schemas:
  TokenKind: {enum: [api, access, refresh, code, device], description: "`api` is a sandbox's own token. The rest are OAuth's."}
  TokenChoice:
    type: object
    not: {title: Give either token or kinds., required: [token, kinds]}
    additionalProperties: false
    properties:
      kinds: {type: array, minItems: 1, maxItems: 5, items: {$ref: "#/components/schemas/TokenKind"}, description: "The default is `[access]`."}
      token: {$ref: "#/components/schemas/Name", description: "Only this one, by its value or its name."}
      after: {$ref: "#/components/schemas/Count", description: "Not now, but once so many more calls have come with an access token."}
  Tokens:
    type: object
    required: [tokens, total]
    properties:
      total: {type: integer}
      tokens:
        type: array
        items:
          type: object
          required: [name, kind, token, state, scopes, expires_at, parent]
          properties:
            name: {type: string}
            kind: {$ref: "#/components/schemas/TokenKind"}
            token: {$ref: "#/components/schemas/MaybeText", description: Null for a credential that the mock did not make.}
            state: {enum: [valid, expired, revoked, spent]}
            scopes: {type: [array, "null"], items: {type: string}, description: Null is every scope.}
            expires_at: {type: [string, "null"], format: date-time}
            parent: {$ref: "#/components/schemas/MaybeText", description: "The name of the token that it was given for, whose counters it shares."}
