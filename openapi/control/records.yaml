paths:
  /_mock/sandboxes/{id}/records:
    get:
      operationId: listCollections
      summary: The collections, each with how many records it holds
      responses:
        "200":
          description: The collections.
          content:
            application/json:
              schema:
                type: object
                required: [collections]
                properties: {collections: {type: array, items: {type: object, required: [name, count]}}}
  /_mock/sandboxes/{id}/records/{collection}:
    get:
      operationId: getRecords
      summary: A collection's records, oldest first
      parameters:
        - &collection {name: collection, in: path, required: true, schema: {type: string}}
        - {name: last, in: query, description: Only this many of the newest., schema: {type: integer, minimum: 1}}
      responses: &records
        "200":
          description: The records.
          content:
            application/json:
              schema: {type: object, required: [records], properties: {records: {type: array, items: {type: object}}}}
    put:
      operationId: setRecords
      summary: Replace a collection's records
      parameters: [*collection]
      requestBody:
        required: true
        content: {application/json: {schema: {$ref: "#/components/schemas/WrittenRecords"}}}
      responses: *records

schemas:
  WrittenRecords:
    description: A list of records, a count of samples or, for a nested collection, either of those by parent.
    type: [array, integer, object]
    items: {type: object}
    minimum: 0
    maximum: 100000
