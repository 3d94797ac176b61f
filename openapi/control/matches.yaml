paths:
  /_mock/sandboxes/{id}/matches:
    post:
      operationId: findMatches
      summary: Check that some calls were made, and if not, say which came nearest
      requestBody:
        required: true
        content:
          application/json:
            schema:
              type: object
              additionalProperties: false
              required: [match]
              properties:
                match: {$ref: "#/components/schemas/Match"}
                times: {$ref: "#/components/schemas/Count", description: Exactly how many calls should match. The default is one or more.}
      responses:
        "200":
          description: The calls that match, whatever they were answered.
          content:
            application/json:
              schema:
                type: object
                required: [requests, failure]
                properties:
                  requests: {type: array, items: {$ref: "#/components/schemas/Entry"}, description: Oldest first.}
                  failure:
                    $ref: "#/components/schemas/MaybeText"
                    description: Null if as many match as should. Otherwise a message for the test to print, with the near misses.
