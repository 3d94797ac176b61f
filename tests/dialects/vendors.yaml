# A few paths in the style of each vendor. Every refusal is declared in a shape that no vendor's client could read.
openapi: 3.1.0
info: {title: Vendors, version: "1"}
security: [{bearer: [write]}]
paths:
  /user:
    get:
      responses: &ok
        "200":
          description: Done.
          content:
            application/json:
              example: {ok: true, id: "1", login: octocat, object: list, data: [], livemode: false, has_more: false}
        default:
          description: Refused.
          content: {application/json: {schema: {type: object, properties: {fault: {type: string}}}}}
  /models: &read {get: {responses: *ok}}
  /v1/models: *read
  /v1/balance: *read
  /users/@me: *read
  /channels/{channel}/messages/{message}: *read
  /admin/api/{version}/shop.json: *read
  /user/repos: &write
    post:
      requestBody:
        required: true
        content:
          application/json: &thing
            schema:
              type: object
              required: [needed]
              properties: {embed: {type: object, properties: {title: {maxLength: 3}}}}
          application/x-www-form-urlencoded: *thing
      responses: *ok
  /embeddings: *write
  /v1/messages: *write
  /v1/customers: *write
  /channels/{channel}/typing: *write
  /admin/api/{version}/products.json: *write
  /conversations.info:
    get:
      parameters:
        - {name: token, in: query, required: true, schema: {type: string}}
        - {name: channel, in: query, required: true, schema: {type: string}}
      responses: *ok
  /chat.postMessage:
    post:
      parameters: [{name: token, in: header, required: true, schema: {type: string}}]
      requestBody:
        content: {application/x-www-form-urlencoded: {schema: {type: object, required: [channel, text]}}}
      responses: *ok
components:
  securitySchemes:
    bearer: {type: http, scheme: bearer}
