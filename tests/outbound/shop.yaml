openapi: 3.1.0
info: {title: Shop, version: "1"}
servers: [{url: "https://shop.example/v1"}]
security: [{bearer: []}]
paths:
  /orders:
    post:
      operationId: createOrder
      requestBody: {required: true, content: {application/json: {schema: {$ref: "#/components/schemas/Order"}}}}
      responses: {"201": {$ref: "#/components/responses/Order"}, "409": {description: It exists.}}
  /orders/{id}:
    parameters: [{name: id, in: path, required: true, schema: {type: integer}}]
    get: {operationId: getOrder, responses: {"200": {$ref: "#/components/responses/Order"}}}
    delete: {operationId: deleteOrder, responses: {"204": {description: Gone.}}}
    patch:
      operationId: changeOrder
      requestBody: {content: {application/json: {schema: {type: object, properties: {item: {type: string}}}}}}
      responses: {"200": {$ref: "#/components/responses/Order"}}
      callbacks:
        changed:
          "{$response.body#/notify}": {post: {responses: {"200": {description: Heard.}}}}
  /exports:
    post:
      operationId: createExport
      parameters: [{name: job, in: query, schema: {type: integer}}]
      requestBody: {content: {application/json: {schema: {type: object, properties: {url: {type: string}}}}}}
      responses:
        "202":
          description: Started.
          content: {application/json: {schema: {type: object, properties: {id: {type: string}}}}}
      callbacks:
        exported:
          "{$request.body#/url}/done?job={$request.query.job}":
            put:
              parameters: [{name: X-Export-Format, in: header, required: true, schema: {const: csv}}]
              requestBody:
                content:
                  application/json:
                    schema:
                      type: object
                      required: [exportId, rows]
                      properties: {exportId: {type: string}, rows: {type: integer}}
              responses: {"200": {description: Heard.}}
webhooks:
  order.created:
    post:
      requestBody:
        content:
          application/json:
            schema:
              type: object
              required: [id, type, timestamp, data]
              properties:
                id: {type: string}
                type: {type: string}
                timestamp: {type: string, format: date-time}
                data: {$ref: "#/components/schemas/Order"}
      responses: {"200": {description: Heard.}}
  order.deleted:
    post:
      requestBody:
        content:
          application/json:
            schema:
              type: object
              required: [order_id, reason]
              properties: {order_id: {type: integer}, reason: {enum: [cancelled, expired]}}
      responses: {"200": {description: Heard.}}
components:
  securitySchemes: {bearer: {type: http, scheme: bearer}}
  responses:
    Order: {description: The order., content: {application/json: {schema: {$ref: "#/components/schemas/Order"}}}}
  schemas:
    Order:
      type: object
      required: [id, item]
      properties: {id: {type: integer, readOnly: true}, item: {type: string}, notify: {type: string}}
