paths:
  /_mock/sandboxes/{id}/webhooks:
    get:
      operationId: listWebhooks
      summary: The subscriptions, the events that the document has, and the secret that signs callbacks
      responses:
        "409": {$ref: "#/components/responses/Problem"}
        "200":
          description: The subscriptions, oldest first.
          content:
            application/json:
              schema:
                type: object
                required: [webhooks, events, secret]
                properties:
                  webhooks: {type: array, items: {$ref: "#/components/schemas/Webhook"}}
                  events: {type: array, items: {type: string}}
                  secret: {type: string}
    post:
      operationId: createWebhook
      summary: Subscribe a URL to the document's webhooks
      requestBody:
        required: true
        content:
          application/json:
            schema:
              type: object
              additionalProperties: false
              required: [url]
              properties:
                url: {type: string, maxLength: 2048}
                events: {type: array, minItems: 1, maxItems: 1000, items: {type: string}, description: The default is all.}
                secret: {$ref: "#/components/schemas/WebhookSecret"}
      responses:
        "201": {description: The subscription., content: {application/json: {schema: {$ref: "#/components/schemas/Webhook"}}}}
    delete:
      operationId: clearWebhooks
      summary: Remove every subscription, and drop its pending deliveries
      responses: {"204": {description: Removed.}, "409": {$ref: "#/components/responses/Problem"}}
  /_mock/sandboxes/{id}/events:
    post:
      operationId: createEvent
      summary: Make an event happen, and send it to each subscriber
      requestBody:
        required: true
        content:
          application/json:
            schema:
              type: object
              description: A profile may take further members, such as HostTracker's `monitor`.
              required: [event]
              properties:
                event: {type: string}
                data: {description: An object is merged over the event's sample.}
                tamper: {enum: [signature, timestamp, body], description: What is to be wrong with the delivery.}
                unchecked: {type: boolean, description: Send the data even if it breaks the document.}
                secret: {$ref: "#/components/schemas/WebhookSecret"}
      responses:
        "201":
          description: The signed delivery, for a test to give to its verifier.
          content:
            application/json:
              schema:
                type: object
                required: [id, headers, body, secret]
                properties:
                  id: {type: string}
                  headers: {type: object, additionalProperties: {type: string}}
                  body: {type: string, description: The exact text that is signed.}
                  secret: {type: string, description: The secret with which to verify it.}
  /_mock/sandboxes/{id}/deliveries:
    get:
      operationId: listDeliveries
      summary: The latest webhook deliveries, oldest first
      responses:
        "200":
          description: The deliveries.
          content:
            application/json:
              schema:
                type: object
                required: [deliveries]
                properties: {deliveries: {type: array, items: {$ref: "#/components/schemas/WebhookDelivery"}}}

schemas:
  WebhookSecret: {type: string, minLength: 1, maxLength: 512}
  Webhook:
    type: object
    required: [id, url, events, secret, enabled]
    properties:
      id: {type: string}
      url: {type: string}
      events: {type: [array, "null"], items: {type: string}}
      secret: {type: string}
      enabled: {type: boolean, description: False once its receiver has answered 410.}
  WebhookDelivery:
    type: object
    required: [id, event, url, state, reason, next_at, attempts]
    properties:
      id: {type: string, description: The event's.}
      event: {type: string}
      url: {type: string}
      state: {enum: [pending, delivered, failed, dropped, not_sent]}
      reason: {type: [string, "null"], description: Why it was dropped or not sent.}
      next_at: {type: [string, "null"], description: When its next attempt is due.}
      attempts:
        type: array
        description: Those that have ended.
        items:
          type: object
          required: [at, status, error]
          properties:
            at: {$ref: "#/components/schemas/Instant"}
            status: {type: [integer, "null"]}
            error: {type: [string, "null"], description: Why there was no answer.}
