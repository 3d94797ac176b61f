openapi: 3.1.0
info:
  title: HostTracker API v2
  version: '2'
  description: >-
    An unofficial description of the API, as the mock serves it. Instants are Unix seconds.
    In a PATCH, a member left out is kept and null clears it. Each `POST <list>/q` is its list with the
    parameters in an optional JSON body, where null means "not sent".

# Pieces that the rest of this file merges in. Rows require no member but `id`, because `fields` can drop any other.
x-shared:
  values:
    - &text {type: string}
    - &label {type: string, maxLength: 1000}
    - &title {<<: *label, minLength: 1}
    - &flag {type: boolean}
    - &int {type: integer}
    - &int32 {type: integer, minimum: -2147483648, maximum: 2147483647}
    - &number {type: number}
    - &id {type: string, format: uuid}
    - &instant {type: integer, minimum: 0, maximum: 253370764799}
    - &object {type: object}
    - &texts {type: array, items: *text}
    - &ints {type: array, items: *int}
    - &ids {type: array, items: *id}
    - &someIds {<<: *ids, minItems: 1}
    - &objects {type: array, items: *object}
    - &textOrNull {type: [string, 'null']}
    - &labelOrNull {<<: [*textOrNull, *label]}
    - &flagOrNull {type: [boolean, 'null']}
    - &intOrNull {type: [integer, 'null']}
    - &objectOrNull {type: [object, 'null']}
    - &listOrNull {type: [array, 'null']}
    - &idOrNull {<<: [*textOrNull, *id]}
    - &textsOrNull {<<: [*listOrNull, *texts]}
    - &percentOrNull {type: [number, 'null'], minimum: 0, maximum: 100}
    - &closed {type: object, additionalProperties: false}
    - &closedOrNull {<<: [*objectOrNull, *closed]}
    - &pageSize {type: integer, minimum: 1, maximum: 500, default: 50}
    - &since {type: string, pattern: '^(sync-)?[0-9]{1,12}$', description: An instant or a `syncCursor`.}
    - &webUrl {type: string, maxLength: 2048, pattern: '^https?://[A-Za-z0-9][-.:@A-Za-z0-9_]*([/?#][!-~]*)?$'}
  vocabularies:
    - &monitorType
      type: string
      enum: [http, api, ping, port, waterfall, tran, cntCheck, counter, database, snmp, sslExp, domainExp, dnsbl, webRisk]
    - &monitorTypes {type: array, items: *monitorType}
    - &monitorState {type: string, enum: [up, down, paused, maintenance]}
    - &monitorStates {type: array, items: *monitorState}
    - &preset {type: string, enum: ['bl:ru']}
    - &contactType
      type: string
      enum: [email, sms, voiceCall, http, webPush, telegram, viber, discord, facebook, googleChat, skype]
    - &contactTypes {type: array, items: *contactType}
    - &alertType {type: string, enum: [up, down, repeatedlyDown]}
    - &alertTypes {type: array, minItems: 1, items: *alertType}
    - &frequency {type: string, enum: [daily, weekly, monthly, quarterly, yearly]}
    - &frequencies {type: array, minItems: 1, items: *frequency}
    - &weekDays {type: array, items: {type: string, enum: [Monday, Tuesday, Wednesday, Thursday, Friday, Saturday, Sunday]}}
    - &windowState {type: string, enum: [scheduled, active, finished]}
    - &jobState {type: string, enum: [queued, running, succeeded, partial, failed, cancelled, interrupted]}
    - &groupEvents
      type: array
      minItems: 1
      items: {type: string, enum: [up, down, repeatedlyDown, daily, weekly, monthly, quarterly, yearly]}
    - &incidentState {type: string, enum: [investigating, identified, monitoring, resolved]}
    - &incidentKind {type: string, enum: [incident, maintenance]}
    - &impact {type: string, enum: [minor, major]}
    - &anyEvent
      type: string
      enum: [monitor.down, monitor.up, monitor.repeatedlyDown, incident.opened, incident.closed, monitor.created,
        monitor.updated, monitor.deleted, maintenance.ended, certificate.expiring, domain.expiring, contact.confirmed,
        contact.updated, job.completed, job.progress]
  # Objects inside an answer. They list the members that a client relies on, so that a stub's sample has them too.
  parts:
    - &reference {type: object, required: [id], properties: {id: *id, name: *textOrNull}}
    - &location {type: object, required: [id], properties: {id: *id, country: *text, city: *text}}
    - &failure {type: object, required: [code], properties: {code: *int, codename: *text, message: *text}}
    - &range {type: object, required: [from, to], properties: {from: *int, to: *int}}
    - &stamped {type: array, items: {type: object, required: [at], properties: {at: *int}}}
    - &suppression {type: object, required: [alerts, stats], additionalProperties: *flag}
    - &memberships {type: array, items: {type: object, properties: {id: *id, name: *text, events: *groupEvents}}}
    - &verdicts
      type: array
      items:
        type: object
        required: [index, valid]
        properties: {index: *int, valid: *flag, overlimit: {type: string, enum: [fits, wouldDisable, wouldFail]}}
    - &counts {type: object, additionalProperties: *int}
    - &subscriptionSummary {type: object, required: [alerts, reports], properties: {alerts: *int, reports: *int}}
  parameters:
    - &repeated {in: query, style: form, explode: true}
    - &commas {<<: *repeated, x-comma-separated: true}
    - &fields {<<: *commas, name: fields, description: The members to keep on each row besides `id`.}
    - &expand {<<: *commas, name: expand, description: Blocks to add. Sending it replaces the defaults even if it is empty.}
    - &limit {name: limit, in: query, schema: *pageSize}
    - &cursor {name: cursor, in: query, schema: *text, description: The last `nextCursor` of the same query.}
    - &from {name: from, in: query, schema: *instant}
    - &to {name: to, in: query, schema: *instant}
    - &search {name: q, in: query, schema: *text, description: Part of the name or the address in any letter case.}
    - &updatedSince {name: updatedSince, in: query, schema: *since}
    - &byId {<<: *commas, name: id, schema: *someIds}
    - &pathId {name: id, in: path, required: true, schema: *id}
    - &pathMonitor {<<: *pathId, name: monitorId}
    - &key {name: Idempotency-Key, in: header, schema: *text, description: Replays the first success for 24 hours.}
    - &neededKey {<<: *key, required: true, schema: {type: string, pattern: '[!-~]'}}
    - &byMonitor {<<: *commas, name: monitor, schema: *ids}
    - &byContact {<<: *commas, name: contact, schema: *someIds}
    - &byUrl {<<: *repeated, name: url, schema: *texts}
    - &like {name: like, in: query, schema: *flag, description: Makes `url` match a part of the address.}
    - &pathToken {<<: *pathId, schema: {type: string, pattern: '^[-0-9A-Za-z_]{1,100}$'}}
    - &pathPair {<<: *pathId, schema: {type: string, pattern: '^[-0-9A-Fa-f]{36}_[-0-9A-Fa-f]{36}$'}}
    - &names {type: array, minItems: 1}
  access:
    - &readAccount {tags: [account], security: [{bearer: ['account:read']}]}
    - &readMonitors {tags: [monitors], security: [{bearer: ['monitor:read']}]}
    - &writeMonitors {tags: [monitors], security: [{bearer: ['monitor:write']}]}
    - &readContacts {tags: [contacts], security: [{bearer: ['contact:read']}]}
    - &writeContacts {tags: [contacts], security: [{bearer: ['contact:write']}]}
    - &readReports {tags: [reports], security: [{bearer: ['subs:read']}]}
    - &readPages {tags: [status pages], security: [{bearer: ['statuspage:read']}]}
    - &writePages {tags: [status pages], security: [{bearer: ['statuspage:write']}]}
    - &readAlerts {<<: *readReports, tags: [alerts]}
    - &writeBoth {security: [{bearer: ['monitor:write', 'contact:write']}]}
    - &readHooks {tags: [webhooks], security: [{bearer: ['webhook:read']}]}
    - &writeHooks {tags: [webhooks], security: [{bearer: ['webhook:write']}]}
    - &readChecks {tags: [checks], security: [{bearer: ['check:read']}]}
    - &jobs {tags: [jobs], security: [{bearer: []}], x-dynamic-scopes: true}
    - &catalogue {tags: [catalogues], security: &anyone [{}, {bearer: []}]}
  headers:
    - &headers
      X-Request-Id: {$ref: '#/components/headers/X-Request-Id'}
      RateLimit-Limit: {$ref: '#/components/headers/RateLimit-Limit'}
      RateLimit-Remaining: {$ref: '#/components/headers/RateLimit-Remaining'}
      RateLimit-Reset: {$ref: '#/components/headers/RateLimit-Reset'}
      RateLimit-Policy: {$ref: '#/components/headers/RateLimit-Policy'}
    - &waitHeaders {<<: *headers, Retry-After: &retryAfter {$ref: '#/components/headers/Retry-After'}}
    - &writeHeaders {<<: *headers, Idempotency-Replayed: {$ref: '#/components/headers/Idempotency-Replayed'}}
    - &createdHeaders {<<: *writeHeaders, Location: {$ref: '#/components/headers/Location'}}
  responses:
    - &read {description: What was asked for., headers: *headers}
    - &polled {description: Where the work stands. `Retry-After` comes until it ends., headers: *waitHeaders}
    - &written {description: Done., headers: *writeHeaders}
    - &created {description: Created., headers: *createdHeaders}
    - &accepted {description: Started. Poll `Location`., headers: {<<: *createdHeaders, Retry-After: *retryAfter}}
    - &problem {$ref: '#/components/responses/Problem'}
    - &openRefusals
      '400': *problem
      '413': *problem
      '422': *problem
      '429': {$ref: '#/components/responses/TooManyRequests'}
      '500': *problem
      '502': *problem
      '503': *problem
    - &refusals {<<: *openRefusals, '401': *problem, '403': *problem}
    - &itemRefusals {<<: *refusals, '404': *problem, '405': *problem} # an id such as `q` makes another path
    - &withBody {'415': *problem}
    - &deleteRefusals {<<: *itemRefusals, '409': *problem}
    - &createRefusals {<<: [*refusals, *withBody], '409': *problem}
    - &editRefusals {<<: [*deleteRefusals, *withBody]}
    - &jobStarted
      <<: *createRefusals
      '202': {<<: *accepted, content: {application/json: {schema: {$ref: '#/components/schemas/JobAccepted'}}}}
    - &selection
      <<: [*refusals, *withBody]
      '200': {<<: *read, content: {application/json: {schema: {$ref: '#/components/schemas/Selection'}}}}
    - &deleted
      <<: *deleteRefusals
      '200': {<<: *written, content: {application/json: {schema: {$ref: '#/components/schemas/Receipt'}}}}
    - &unsubscribed
      <<: *deleteRefusals
      '200': {<<: *written, content: {application/json: {schema: {$ref: '#/components/schemas/Unsubscribed'}}}}
  envelope:
    - &page {$ref: '#/components/schemas/Page'}

paths:
  /account:
    patch:
      <<: {tags: [account], security: [{bearer: ['account:write']}]}
      operationId: updateAccount
      summary: Change the holder's details and the account's defaults
      parameters: [*key]
      requestBody: {content: {application/json: {schema: {$ref: '#/components/schemas/AccountPatch'}}}}
      responses:
        <<: *createRefusals
        '200':
          <<: *written
          content: {application/json: {schema: {$ref: '#/components/schemas/Account'}}}
    get:
      <<: *readAccount
      operationId: getAccount
      summary: The plan, its limits and how much of it is used
      parameters:
        - <<: *expand
          schema:
            type: array
            items: {type: string, enum: [quota, '']}
        - <<: *fields
          schema:
            type: array
            minItems: 1
            items: {type: string, enum: [id, login, timezone, language, profile, defaultAgentPools, flags, package,
              usage, overlimits, limits, badges, quota]}
      responses:
        <<: *refusals
        '200': {<<: *read, content: {application/json: {schema: {$ref: '#/components/schemas/Account'}}}}
  /account/quota:
    get:
      <<: *readAccount
      operationId: getAccountQuota
      summary: Every quota window, at no cost to any of them
      parameters:
        - <<: *fields
          schema:
            type: array
            minItems: 1
            items: {type: string, enum: [id, apiEnabled, limit, used, remaining, resetAt, pools, tokenCap, scopes]}
      responses:
        <<: *refusals
        '200': {<<: *read, content: {application/json: {schema: {$ref: '#/components/schemas/Quota'}}}}
  /account/usage:
    get:
      <<: *readAccount
      operationId: getAccountUsage
      summary: Records held against records allowed
      parameters:
        - <<: *fields
          schema:
            type: array
            minItems: 1
            items: {type: string, enum: [id, monitor, contact, report, maintenance]}
      responses:
        <<: *refusals
        '200': {<<: *read, content: {application/json: {schema: {$ref: '#/components/schemas/Usage'}}}}

  /monitor:
    get:
      <<: *readMonitors
      operationId: listMonitor
      summary: List monitors
      parameters:
        - *limit
        - *cursor
        - *byId
        - {<<: *commas, name: includeId, schema: *someIds}
        - {<<: *commas, name: type, schema: {<<: *monitorTypes, minItems: 1}}
        - {<<: *commas, name: state, schema: {<<: *monitorStates, minItems: 1}}
        - {<<: *commas, name: preset, schema: {<<: {type: array, items: *preset}, minItems: 1}}
        - {<<: *commas, name: tag, schema: *texts}
        - *byUrl
        - *like
        - {name: enabled, in: query, schema: *flag}
        - {name: openStat, in: query, schema: *flag}
        - {name: pausedLast, in: query, schema: *flag}
        - *search
        - *updatedSince
        - *from
        - *to
        - name: sort
          in: query
          schema:
            type: string
            default: created
            enum: [name, 'name:asc', 'name:desc', state, 'state:asc', 'state:desc', type, 'type:asc', 'type:desc',
              interval, 'interval:asc', 'interval:desc', lastChange, 'lastChange:asc', 'lastChange:desc', url,
              'url:asc', 'url:desc', tags, 'tags:asc', 'tags:desc', created, 'created:asc', 'created:desc']
        - &monitorBlocksParam
          <<: *expand
          schema:
            type: array
            items: {type: string, enum: [settings, attached, subscription, maintenance, lastIncident, lastResult,
              lastResult.metrics, lastResult.recheck, spans, uptime, count, summary, '']}
        - &monitorFieldsParam
          <<: *fields
          schema:
            type: array
            minItems: 1
            items: {type: string, enum: [id, type, name, url, effectiveUrl, state, since, enabled, tags, created,
              updated, openStat, fullLog, interval, cronSchedule, slaTarget, locations, recheck, settings, attached,
              attachedResults, expirationDate, certNotBefore, subscription, maintenance, lastIncident, lastResult,
              uptime, spans, disabledSpans, maintenanceSpans]}
      responses:
        <<: *refusals
        '200':
          <<: *read
          content: {application/json: {schema: {<<: *page, properties: {data: {items: {$ref: '#/components/schemas/Monitor'}}}}}}
    post:
      <<: *writeMonitors
      operationId: createMonitor
      summary: Create a monitor, or with `dryRun` only try to
      parameters:
        - *key
        - {name: dryRun, in: query, schema: *flag}
      requestBody: {required: true, content: {application/json: {schema: {$ref: '#/components/schemas/NewMonitor'}}}}
      responses:
        <<: *createRefusals
        '200': {<<: *written, content: {application/json: {schema: {$ref: '#/components/schemas/Monitor'}}}}
        '201': {<<: *created, content: {application/json: {schema: {$ref: '#/components/schemas/Monitor'}}}}
  /monitor/{id}:
    parameters: [*pathId]
    get:
      <<: *readMonitors
      operationId: getMonitor
      summary: Read a monitor, by default with its settings
      parameters: [*from, *to, *monitorBlocksParam, *monitorFieldsParam]
      responses:
        <<: *itemRefusals
        '200': {<<: *read, content: {application/json: {schema: {$ref: '#/components/schemas/Monitor'}}}}
    patch:
      <<: *writeMonitors
      operationId: updateMonitor
      summary: Change a monitor
      parameters: [*key]
      requestBody: {required: true, content: {application/json: {schema: {$ref: '#/components/schemas/MonitorPatch'}}}}
      responses:
        <<: *editRefusals
        '200': {<<: *written, content: {application/json: {schema: {$ref: '#/components/schemas/Monitor'}}}}
    delete:
      <<: *writeMonitors
      operationId: deleteMonitor
      summary: Delete a monitor and its subscriptions
      parameters: [*key]
      responses: *deleted
  /monitor/bulk:
    post:
      <<: *writeMonitors
      operationId: bulkCreateMonitor
      summary: Start a job that creates monitors
      parameters: [*neededKey]
      requestBody: {required: true, content: {application/json: {schema: {$ref: '#/components/schemas/MonitorBulkCreate'}}}}
      responses: *jobStarted
  /monitor/bulk-update:
    post:
      <<: *writeMonitors
      operationId: bulkUpdateMonitor
      summary: Start a job that changes monitors
      parameters: [*neededKey]
      requestBody: {required: true, content: {application/json: {schema: {$ref: '#/components/schemas/MonitorBulkUpdate'}}}}
      responses: *jobStarted
  /monitor/bulk-delete:
    post:
      <<: *writeMonitors
      operationId: bulkDeleteMonitor
      summary: Start a job that deletes monitors
      parameters: [*neededKey]
      requestBody: {required: true, content: {application/json: {schema: {$ref: '#/components/schemas/MonitorBulkDelete'}}}}
      responses: *jobStarted
  /monitor/bulk-delete-validate:
    post:
      <<: *writeMonitors
      operationId: bulkDeleteValidateMonitor
      summary: Count the monitors that a filter would delete
      requestBody: {required: true, content: {application/json: {schema: {$ref: '#/components/schemas/MonitorSelection'}}}}
      responses: *selection

  /maintenance:
    get:
      <<: *readMonitors
      operationId: listMaintenance
      summary: List maintenance windows
      parameters:
        - *limit
        - *cursor
        - {<<: *commas, name: state, schema: {<<: {type: array, items: *windowState}, minItems: 1}}
        - {<<: *commas, name: monitor, schema: *someIds}
        - *from
        - *to
        - *updatedSince
        - name: sort
          in: query
          schema:
            type: string
            default: from
            enum: [from, 'from:asc', 'from:desc', created, 'created:asc', 'created:desc']
        - &windowBlocksParam
          <<: *expand
          schema:
            type: array
            items: {type: string, enum: [monitor, monitor.settings, monitor.subscription, monitor.lastIncident,
              monitor.maintenance, '']}
        - &windowFieldsParam
          <<: *fields
          schema:
            type: array
            minItems: 1
            items: {type: string, enum: [id, name, from, to, durationSec, timezone, recurrence, enabled, state,
              overlimited, suppress, monitorIds, monitors, created, updated]}
      responses:
        <<: *refusals
        '200':
          <<: *read
          content: {application/json: {schema: {<<: *page, properties: {data: {items: {$ref: '#/components/schemas/Maintenance'}}}}}}
    post:
      <<: *writeMonitors
      operationId: createMaintenance
      summary: Schedule a maintenance window
      parameters: [*key]
      requestBody: {required: true, content: {application/json: {schema: {$ref: '#/components/schemas/NewMaintenance'}}}}
      responses:
        <<: *createRefusals
        '201': {<<: *created, content: {application/json: {schema: {$ref: '#/components/schemas/Maintenance'}}}}
  /maintenance/{id}:
    parameters: [*pathId]
    get:
      <<: *readMonitors
      operationId: getMaintenance
      summary: Read a maintenance window
      parameters: [*windowBlocksParam, *windowFieldsParam]
      responses:
        <<: *itemRefusals
        '200': {<<: *read, content: {application/json: {schema: {$ref: '#/components/schemas/Maintenance'}}}}
    patch:
      <<: *writeMonitors
      operationId: updateMaintenance
      summary: Change a maintenance window
      parameters: [*key]
      requestBody: {required: true, content: {application/json: {schema: {$ref: '#/components/schemas/MaintenancePatch'}}}}
      responses:
        <<: *editRefusals
        '200': {<<: *written, content: {application/json: {schema: {$ref: '#/components/schemas/Maintenance'}}}}
    delete:
      <<: *writeMonitors
      operationId: deleteMaintenance
      summary: Delete a maintenance window
      parameters: [*key]
      responses: *deleted
  /monitor/{monitorId}/maintenance:
    parameters: [*pathMonitor]
    get:
      <<: *readMonitors
      operationId: listMonitorMaintenance
      summary: List the windows that cover a monitor
      parameters: [*limit, *cursor, *windowBlocksParam, *windowFieldsParam]
      responses:
        <<: *itemRefusals
        '200':
          <<: *read
          content: {application/json: {schema: {<<: *page, properties: {data: {items: {$ref: '#/components/schemas/Maintenance'}}}}}}

  /contact:
    get:
      <<: *readContacts
      operationId: listContact
      summary: List contacts
      parameters:
        - *limit
        - *cursor
        - *byId
        - {<<: *commas, name: type, schema: {<<: *contactTypes, minItems: 1}}
        - {name: confirmed, in: query, schema: *flag}
        - *search
        - *updatedSince
        - name: sort
          in: query
          schema:
            type: string
            default: created
            enum: [created, 'created:asc', 'created:desc', name, 'name:asc', 'name:desc', address, 'address:asc',
              'address:desc']
        - &contactBlocksParam
          <<: *expand
          schema:
            type: array
            items: {type: string, enum: [subscription, template, group, count, summary, '']}
        - &contactFieldsParam
          <<: *fields
          schema:
            type: array
            minItems: 1
            items: {type: string, enum: [id, type, name, address, confirmed, overlimited, alertDelay, sendCost,
              gateway, language, groupedAlerts, billingNotifications, sendNews, mimeType, httpHeaders, templates,
              activePeriod, botId, subscription, groups, created, updated]}
      responses:
        <<: *refusals
        '200':
          <<: *read
          content: {application/json: {schema: {<<: *page, properties: {data: {items: {$ref: '#/components/schemas/Contact'}}}}}}
    post:
      <<: *writeContacts
      operationId: createContact
      summary: Create a contact, or answer 200 with the same one if it exists
      parameters: [*key]
      requestBody: {required: true, content: {application/json: {schema: {$ref: '#/components/schemas/NewContact'}}}}
      responses:
        <<: *createRefusals
        '200': {<<: *written, content: {application/json: {schema: {$ref: '#/components/schemas/Contact'}}}}
        '201': {<<: *created, content: {application/json: {schema: {$ref: '#/components/schemas/Contact'}}}}
  /contact/{id}:
    parameters: [*pathId]
    get:
      <<: *readContacts
      operationId: getContact
      summary: Read a contact
      parameters: [*contactBlocksParam, *contactFieldsParam]
      responses:
        <<: *itemRefusals
        '200': {<<: *read, content: {application/json: {schema: {$ref: '#/components/schemas/Contact'}}}}
    patch:
      <<: *writeContacts
      operationId: updateContact
      summary: Change a contact
      parameters: [*key]
      requestBody: {required: true, content: {application/json: {schema: {$ref: '#/components/schemas/ContactPatch'}}}}
      responses:
        <<: *editRefusals
        '200': {<<: *written, content: {application/json: {schema: {$ref: '#/components/schemas/Contact'}}}}
    delete:
      <<: *writeContacts
      operationId: deleteContact
      summary: Delete a contact and its subscriptions
      parameters: [*key]
      responses: *deleted
  /contact/bulk:
    post:
      <<: *writeContacts
      operationId: bulkWriteContact
      summary: Start a job that creates, changes and deletes contacts
      parameters: [*neededKey]
      requestBody: {required: true, content: {application/json: {schema: {$ref: '#/components/schemas/ContactBulkWrite'}}}}
      responses: *jobStarted
  /contact/bulk-delete:
    post:
      <<: *writeContacts
      operationId: bulkDeleteContact
      summary: Start a job that deletes contacts
      parameters: [*neededKey]
      requestBody: {required: true, content: {application/json: {schema: {$ref: '#/components/schemas/ContactBulkDelete'}}}}
      responses: *jobStarted
  /contact/bulk-delete-validate:
    post:
      <<: *writeContacts
      operationId: bulkDeleteValidateContact
      summary: Count the contacts that a filter would delete
      requestBody: {required: true, content: {application/json: {schema: {$ref: '#/components/schemas/ContactSelection'}}}}
      responses: *selection

  /monitor/{monitorId}/report:
    parameters: [*pathMonitor]
    get:
      <<: *readMonitors
      operationId: listMonitorReport
      summary: List a monitor's report subscriptions
      parameters:
        - *limit
        - *cursor
        - &monitorReportFieldsParam
          <<: *fields
          schema:
            type: array
            minItems: 1
            items: {type: string, enum: [id, contact, frequencies, created]}
      responses:
        <<: *itemRefusals
        '200':
          <<: *read
          content: {application/json: {schema: {<<: *page, properties: {data: {items: {$ref: '#/components/schemas/Subscription'}}}}}}
    delete:
      <<: *writeMonitors
      operationId: deleteMonitorReports
      summary: End all of a monitor's report subscriptions
      parameters: [*key]
      responses: *unsubscribed
  /monitor/{monitorId}/report/{contactId}:
    parameters: [*pathMonitor, {<<: *pathId, name: contactId}]
    get:
      <<: *readMonitors
      operationId: getMonitorReport
      summary: Read the subscription of one pair
      parameters: [*monitorReportFieldsParam]
      responses:
        <<: *itemRefusals
        '200': {<<: *read, content: {application/json: {schema: {$ref: '#/components/schemas/Subscription'}}}}
    put:
      <<: *writeMonitors
      operationId: setMonitorReport
      summary: Replace the frequencies of one pair
      parameters: [*key]
      requestBody: {required: true, content: {application/json: {schema: {$ref: '#/components/schemas/Frequencies'}}}}
      responses:
        <<: *editRefusals
        '200': {<<: *written, content: {application/json: {schema: {$ref: '#/components/schemas/Subscription'}}}}
    delete:
      <<: *writeMonitors
      operationId: deleteMonitorReport
      summary: End the subscription of one pair
      parameters: [*key]
      responses: *unsubscribed
  /contact/{id}/report:
    parameters: [*pathId]
    get:
      <<: *readContacts
      operationId: listContactReport
      summary: List a contact's report subscriptions
      parameters:
        - *limit
        - *cursor
        - &contactReportFieldsParam
          <<: *fields
          schema:
            type: array
            minItems: 1
            items: {type: string, enum: [id, monitor, frequencies, created]}
      responses:
        <<: *itemRefusals
        '200':
          <<: *read
          content: {application/json: {schema: {<<: *page, properties: {data: {items: {$ref: '#/components/schemas/Subscription'}}}}}}
    delete:
      <<: *writeContacts
      operationId: deleteContactReports
      summary: End all of a contact's report subscriptions
      parameters: [*key]
      responses: *unsubscribed
  /contact/{id}/report/{monitorId}:
    parameters: [*pathId, *pathMonitor]
    get:
      <<: *readContacts
      operationId: getContactReport
      summary: Read the subscription of one pair
      parameters: [*contactReportFieldsParam]
      responses:
        <<: *itemRefusals
        '200': {<<: *read, content: {application/json: {schema: {$ref: '#/components/schemas/Subscription'}}}}
    put:
      <<: *writeContacts
      operationId: setContactReport
      summary: Replace the frequencies of one pair
      parameters: [*key]
      requestBody: {required: true, content: {application/json: {schema: {$ref: '#/components/schemas/Frequencies'}}}}
      responses:
        <<: *editRefusals
        '200': {<<: *written, content: {application/json: {schema: {$ref: '#/components/schemas/Subscription'}}}}
    delete:
      <<: *writeContacts
      operationId: deleteContactReport
      summary: End the subscription of one pair
      parameters: [*key]
      responses: *unsubscribed
  /report:
    get:
      <<: *readReports
      operationId: listReportSubscription
      summary: List all report subscriptions
      parameters:
        - *limit
        - *cursor
        - &monitorId {<<: *commas, name: monitor.id, schema: *someIds}
        - &monitorKind {<<: *commas, name: monitor.type, schema: {<<: *monitorTypes, minItems: 1}}
        - &monitorTag {<<: *commas, name: monitor.tag, schema: *texts}
        - &monitorUrl {<<: *repeated, name: monitor.url, schema: *texts}
        - &monitorLike {name: monitor.like, in: query, schema: *flag}
        - &monitorText {name: monitor.q, in: query, schema: *text}
        - &contactId {<<: *commas, name: contact.id, schema: *someIds}
        - &contactKind {<<: *commas, name: contact.type, schema: {<<: *contactTypes, minItems: 1}}
        - &contactConfirmed {name: contact.confirmed, in: query, schema: *flag}
        - &contactText {name: contact.q, in: query, schema: *text}
        - &reportFieldsParam
          <<: *fields
          schema:
            type: array
            minItems: 1
            items: {type: string, enum: [id, monitor, contact, frequencies, created]}
      responses:
        <<: *refusals
        '200':
          <<: *read
          content: {application/json: {schema: {<<: *page, properties: {data: {items: {$ref: '#/components/schemas/Subscription'}}}}}}
  /report/{id}:
    parameters: [*pathPair]
    get:
      <<: *readReports
      operationId: getReportSubscription
      summary: Read a report subscription
      parameters: [*reportFieldsParam]
      responses:
        <<: *itemRefusals
        '200': {<<: *read, content: {application/json: {schema: {$ref: '#/components/schemas/Subscription'}}}}
  /report/bulk:
    post:
      <<: *writeBoth
      tags: [reports]
      operationId: bulkWriteReportSubscription
      summary: Add and remove report subscriptions, all or none
      parameters: [*key]
      requestBody: {required: true, content: {application/json: {schema: {$ref: '#/components/schemas/SubscriptionBulkWrite'}}}}
      responses:
        <<: *createRefusals
        '200': {<<: *written, content: {application/json: {schema: {$ref: '#/components/schemas/SubscriptionCounts'}}}}

  /statuspage:
    get:
      <<: *readPages
      operationId: listStatusPage
      summary: List status pages
      parameters:
        - *limit
        - *cursor
        - name: sort
          in: query
          schema:
            type: string
            default: created
            enum: [created, 'created:asc', 'created:desc', title, 'title:asc', 'title:desc', slug, 'slug:asc',
              'slug:desc']
        - <<: *fields
          schema:
            type: array
            minItems: 1
            items: {type: string, enum: [id, slug, title, componentCount, unresolvedIncidents, hasPassword, created]}
      responses:
        <<: *refusals
        '200':
          <<: *read
          content: {application/json: {schema: {<<: *page, properties: {data: {items: {$ref: '#/components/schemas/StatusPage'}}}}}}
    post:
      <<: *writePages
      operationId: createStatusPage
      summary: Create a status page
      parameters: [*key]
      requestBody: {required: true, content: {application/json: {schema: {$ref: '#/components/schemas/NewStatusPage'}}}}
      responses:
        <<: *createRefusals
        '201': {<<: *created, content: {application/json: {schema: {$ref: '#/components/schemas/StatusPage'}}}}
  /statuspage/{id}:
    parameters: [*pathId]
    get:
      <<: *readPages
      operationId: getStatusPage
      summary: Read a status page
      parameters:
        - <<: *fields
          schema:
            type: array
            minItems: 1
            items: {type: string, enum: [id, slug, title, componentCount, unresolvedIncidents, hasPassword, created,
              settings, components, customDomain]}
      responses:
        <<: *itemRefusals
        '200': {<<: *read, content: {application/json: {schema: {$ref: '#/components/schemas/StatusPage'}}}}
    patch:
      <<: *writePages
      operationId: updateStatusPage
      summary: Change the title or settings of a status page
      parameters: [*key]
      requestBody: {required: true, content: {application/json: {schema: {$ref: '#/components/schemas/StatusPagePatch'}}}}
      responses:
        <<: *editRefusals
        '200': {<<: *written, content: {application/json: {schema: {$ref: '#/components/schemas/StatusPage'}}}}
    delete:
      <<: *writePages
      operationId: deleteStatusPage
      summary: Delete a status page and its subscribers
      parameters: [*key]
      responses: *deleted
  /statuspage/{id}/subscriber:
    parameters: [*pathId]
    get:
      <<: *readPages
      operationId: listStatusPageSubscriber
      summary: List a page's subscribers
      parameters:
        - *limit
        - *cursor
        - <<: *fields
          schema:
            type: array
            minItems: 1
            items: {type: string, enum: [id, kind, url, email, componentId, confirmedAt, created]}
      responses:
        <<: *itemRefusals
        '200':
          <<: *read
          content: {application/json: {schema: {<<: *page, properties: {data: {items: {$ref: '#/components/schemas/Subscriber'}}}}}}
    post:
      <<: *writePages
      operationId: addStatusPageSubscriber
      summary: Subscribe a channel to a page
      parameters: [*key]
      requestBody: {required: true, content: {application/json: {schema: {$ref: '#/components/schemas/NewSubscriber'}}}}
      responses:
        <<: *editRefusals
        '201': {<<: *created, content: {application/json: {schema: {$ref: '#/components/schemas/Subscriber'}}}}
  /statuspage/{id}/subscriber/{subscriberId}:
    parameters: [*pathId, {<<: *pathId, name: subscriberId}]
    delete:
      <<: *writePages
      operationId: deleteStatusPageSubscriber
      summary: Remove a subscriber
      parameters: [*key]
      responses: *deleted

  /check:
    get:
      <<: *readChecks
      operationId: listInstantCheck
      summary: List instant checks, newest first
      parameters:
        - *limit
        - *cursor
        - <<: *commas
          name: type
          schema:
            type: array
            minItems: 1
            items:
              type: string
              enum: [http, ping, port, trace, dns, dnsbl, whois, webRisk, crawl, waterfall]
        - *from
        - *to
        - <<: *fields
          schema:
            type: array
            minItems: 1
            items: {type: string, enum: [id, dbId, type, url, state, up, created, doneAt]}
      responses:
        <<: *refusals
        '200':
          <<: *read
          content: {application/json: {schema: {<<: *page, properties: {data: {items: {$ref: '#/components/schemas/Check'}}}}}}
    post:
      tags: [checks]
      security: [{bearer: ['check:write']}]
      operationId: createInstantCheck
      summary: Start an instant check
      parameters: [*key]
      requestBody: {required: true, content: {application/json: {schema: {$ref: '#/components/schemas/NewCheck'}}}}
      responses:
        <<: *createRefusals
        '202': {<<: *accepted, content: {application/json: {schema: {$ref: '#/components/schemas/CheckAccepted'}}}}
  /check/{dbId}/{id}:
    parameters: [{<<: *pathId, name: dbId, schema: *int}, *pathId]
    get:
      <<: *readChecks
      operationId: getInstantCheck
      summary: Poll an instant check
      parameters:
        - <<: *fields
          schema:
            type: array
            minItems: 1
            items: {type: string, enum: [id, dbId, type, url, state, created, doneAt, retryAfter, events]}
      responses:
        <<: *itemRefusals
        '200': {<<: *polled, content: {application/json: {schema: {$ref: '#/components/schemas/Check'}}}}

  /job:
    get:
      <<: *jobs
      operationId: listJob
      summary: List the jobs of the last seven days, newest first
      parameters:
        - *limit
        - *cursor
        - {<<: *commas, name: kind, schema: *texts}
        - {<<: *commas, name: state, schema: {<<: {type: array, items: *jobState}, minItems: 1}}
        - <<: *fields
          schema:
            type: array
            minItems: 1
            items: {type: string, enum: [id, kind, scope, state, progress, summary, cancelRequested, created,
              startedAt, finishedAt, interruptedAt, expiresAt, resumedCount, resultsUrl]}
      responses:
        <<: *refusals
        '200':
          <<: *read
          content: {application/json: {schema: {<<: *page, properties: {data: {items: {$ref: '#/components/schemas/Job'}}}}}}
  /job/{id}:
    parameters: [*pathId]
    get:
      <<: *jobs
      operationId: getJob
      summary: Poll a job, with the scope that started it
      parameters:
        - *limit
        - *cursor
        - <<: *fields
          schema:
            type: array
            minItems: 1
            items: {type: string, enum: [id, kind, scope, state, progress, summary, cancelRequested, created,
              startedAt, finishedAt, interruptedAt, expiresAt, resumedCount, error, resultSummary, results, nextCursor,
              hasMore]}
      responses:
        <<: *itemRefusals
        '200': {<<: *polled, content: {application/json: {schema: {$ref: '#/components/schemas/Job'}}}}
  /job/{id}/cancel:
    parameters: [*pathId]
    post:
      <<: *jobs
      operationId: cancelJob
      summary: Cancel a job that has not ended
      parameters: [*key, *limit, *cursor]
      responses:
        <<: *deleteRefusals
        '202': {<<: *written, content: {application/json: {schema: {$ref: '#/components/schemas/Job'}}}}

  /monitor/type:
    get:
      <<: *catalogue
      operationId: listMonitorType
      summary: List monitor types; a token adds the plan's floors
      parameters:
        - *limit
        - *cursor
        - <<: *fields
          schema:
            type: array
            minItems: 1
            items: {type: string, enum: [id, type, label, creatable, minInterval, fixedInterval, requiresPool,
              entitlement, presets, attachable, attachableTo, accountLimits]}
      responses:
        <<: *openRefusals
        '200':
          <<: *read
          content: {application/json: {schema: {<<: *page, properties: {data: {items: {$ref: '#/components/schemas/MonitorType'}}}}}}
  /contact/type:
    get:
      <<: *catalogue
      operationId: listContactType
      summary: List contact types
      parameters: [*limit, *cursor]
      responses:
        <<: *openRefusals
        '200':
          <<: *read
          content: {application/json: {schema: {<<: *page, properties: {data: {items: {$ref: '#/components/schemas/Type'}}}}}}
  /alert/type:
    get:
      <<: *catalogue
      operationId: listAlertType
      summary: List alert types
      parameters: [*limit, *cursor]
      responses:
        <<: *openRefusals
        '200':
          <<: *read
          content: {application/json: {schema: {<<: *page, properties: {data: {items: {$ref: '#/components/schemas/Type'}}}}}}
  /report/type:
    get:
      <<: *catalogue
      operationId: listReportType
      summary: List report types
      parameters:
        - *limit
        - *cursor
        - <<: *fields
          schema:
            type: array
            minItems: 1
            items: {type: string, enum: [id, type, label, formats, sections, frequencies]}
      responses:
        <<: *openRefusals
        '200':
          <<: *read
          content: {application/json: {schema: {<<: *page, properties: {data: {items: {$ref: '#/components/schemas/Type'}}}}}}
  /check/type:
    get:
      <<: *catalogue
      operationId: listInstantCheckType
      summary: List instant-check types
      parameters:
        - *limit
        - *cursor
        - <<: *fields
          schema:
            type: array
            minItems: 1
            items: {type: string, enum: [id, type, label, description, example, experimental, agentRouted, retryAfter,
              estimatedDurationSec, options]}
      responses:
        <<: *openRefusals
        '200':
          <<: *read
          content: {application/json: {schema: {<<: *page, properties: {data: {items: {$ref: '#/components/schemas/Type'}}}}}}
  /check/device:
    get:
      <<: *catalogue
      operationId: listInstantCheckDevice
      summary: List the devices that a waterfall check can emulate
      parameters:
        - *limit
        - *cursor
        - <<: *fields
          schema:
            type: array
            minItems: 1
            items: {type: string, enum: [id, device, priority]}
      responses:
        <<: *openRefusals
        '200':
          <<: *read
          content: {application/json: {schema: {<<: *page, properties: {data: {items: {$ref: '#/components/schemas/Device'}}}}}}
  /agent:
    get:
      <<: *catalogue
      operationId: listAgent
      summary: List monitoring locations
      parameters:
        - *limit
        - *cursor
        - {<<: *commas, name: country, schema: *texts}
        - {<<: *commas, name: pool, schema: *texts}
        - <<: *commas
          name: capability
          schema: {<<: &capabilities {type: array, items: {type: string, enum: [browser, icmp, internal]}}, minItems: 1}
        - <<: *fields
          schema:
            type: array
            minItems: 1
            items: {type: string, enum: [id, name, city, region, country, lat, lon, ip, ipv6, provider, version,
              upFrom, visible, capabilities, pools]}
      responses:
        <<: *openRefusals
        '200':
          <<: *read
          content: {application/json: {schema: {<<: *page, properties: {data: {items: {$ref: '#/components/schemas/Agent'}}}}}}
  /agent/pool:
    get:
      <<: *catalogue
      operationId: listAgentPool
      summary: List pools of locations; a token adds the hidden ones
      parameters:
        - *limit
        - *cursor
        - <<: *fields
          schema:
            type: array
            minItems: 1
            items: {type: string, enum: [id, name, hidden, priority, agents, agentIds, children, parents]}
      responses:
        <<: *openRefusals
        '200':
          <<: *read
          content: {application/json: {schema: {<<: *page, properties: {data: {items: {$ref: '#/components/schemas/Pool'}}}}}}
  /agent/ip:
    get:
      <<: *catalogue
      operationId: listAgentIp
      summary: List the addresses that checks come from
      parameters:
        - *limit
        - *cursor
        - {<<: *commas, name: country, schema: *texts}
        - {<<: *commas, name: family, schema: {<<: {type: array, items: {type: string, enum: [ipv4, ipv6]}}, minItems: 1}}
        - <<: *fields
          schema:
            type: array
            minItems: 1
            items: {type: string, enum: [id, ip, family, country, addedAt]}
      responses:
        <<: *openRefusals
        '200':
          <<: *read
          content: {application/json: {schema: {<<: *page, properties: {data: {items: {$ref: '#/components/schemas/AgentAddress'}}}}}}

  /mcp:
    post:
      operationId: mcp
      tags: [mcp]
      summary: The MCP server, as JSON-RPC over streamable HTTP with no session
      security: *anyone
      requestBody:
        content:
          application/json:
            schema: {description: One JSON-RPC message. Anything else gets a JSON-RPC error.}
            example: {jsonrpc: '2.0', id: 1, method: tools/list}
      responses:
        <<: [*openRefusals, *withBody]
        '200': {<<: *read, description: One event that holds the reply., content: {text/event-stream: {}}}
        '202': {<<: *read, description: A notification was taken.}
        '429': {description: This address has spent its minute. There is no body., headers: *waitHeaders}

  /account/member:
    get:
      <<: *readAccount
      operationId: listAccountMember
      summary: List the contacts that share the account
      parameters:
        - *limit
        - *cursor
        - {<<: *fields, schema: {<<: *names, items: {type: string, enum: [id, userId, contact, rights,
          state]}}}
      responses:
        <<: *refusals
        '200':
          <<: *read
          content: {application/json: {schema: {<<: *page, properties: {data: {items: {$ref: '#/components/schemas/Member'}}}}}}

  /monitor/bulk-validate:
    post:
      <<: *writeMonitors
      operationId: bulkValidateMonitor
      summary: Judge each item of a bulk create, and create nothing
      requestBody: {required: true, content: {application/json: {schema: {$ref: '#/components/schemas/MonitorBatch'}}}}
      responses:
        <<: [*refusals, *withBody]
        '200':
          <<: *read
          content: {application/json: {schema: {$ref: '#/components/schemas/MonitorVerdicts'}}}
  /monitor/bulk-update-validate:
    post:
      <<: *writeMonitors
      operationId: bulkUpdateValidateMonitor
      summary: Count the monitors that a bulk update would change
      requestBody: {required: true, content: {application/json: {schema: {$ref: '#/components/schemas/MonitorBulkEdit'}}}}
      responses: *selection
  /monitor/resolve:
    post:
      <<: *readMonitors
      operationId: resolveMonitorUrl
      summary: Give a host's addresses, which the mock invents
      requestBody: {required: true, content: {application/json: {schema: {$ref: '#/components/schemas/Target'}}}}
      responses:
        <<: [*refusals, *withBody]
        '200':
          <<: *read
          content: {application/json: {schema: {$ref: '#/components/schemas/Resolved'}}}
  /monitor/validate-cron:
    post:
      <<: *writeMonitors
      operationId: validateMonitorCron
      summary: Judge a cron schedule, and give its next five runs
      requestBody: {required: true, content: {application/json: {schema: {$ref: '#/components/schemas/Cron'}}}}
      responses:
        <<: [*refusals, *withBody]
        '200':
          <<: *read
          content: {application/json: {schema: {$ref: '#/components/schemas/CronPreview'}}}
  /monitor/{monitorId}/attached:
    parameters: [*pathMonitor]
    get:
      <<: *readMonitors
      operationId: getMonitorAttached
      summary: Read what a monitor's sub-checks found
      parameters:
        - {<<: *fields, schema: {<<: *names, items: {type: string, enum: [id, dnsbl, sslExp, domainExp,
          webRisk]}}}
      responses:
        <<: *itemRefusals
        '200':
          <<: *read
          content: {application/json: {schema: {$ref: '#/components/schemas/Attached'}}}
  /monitor/{monitorId}/attached/dnsbl/mute:
    parameters: [*pathMonitor]
    post:
      <<: *writeMonitors
      operationId: muteMonitorDnsbl
      summary: Mute blocklists, or hear them again
      parameters: [*key]
      requestBody: {required: true, content: {application/json: {schema: {$ref: '#/components/schemas/Muting'}}}}
      responses:
        <<: *editRefusals
        '200':
          <<: *written
          content: {application/json: {schema: {$ref: '#/components/schemas/Attached'}}}
  /monitor/{monitorId}/copy:
    parameters: [*pathMonitor]
    post:
      <<: *writeMonitors
      operationId: copyMonitor
      summary: Copy a monitor; more than ten copies need a key, and are a job
      parameters: [*key]
      requestBody: {required: true, content: {application/json: {schema: {$ref: '#/components/schemas/MonitorCopy'}}}}
      responses:
        <<: *editRefusals
        '201':
          <<: *created
          content: {application/json: {schema: {$ref: '#/components/schemas/Copies'}}}
        '202': &acceptedJobAccepted
          <<: *accepted
          content: {application/json: {schema: {$ref: '#/components/schemas/JobAccepted'}}}
  /monitor/{monitorId}/reset-stats:
    parameters: [*pathMonitor]
    post:
      <<: *writeMonitors
      operationId: resetMonitorStats
      summary: Start a job that forgets a monitor's history
      parameters: [*neededKey]
      requestBody: {content: {application/json: {schema: {$ref: '#/components/schemas/JobOptions'}}}}
      responses:
        <<: *editRefusals
        '202': *acceptedJobAccepted
  /monitor/type/schema:
    get:
      <<: *catalogue
      operationId: getMonitorSettingsSchema
      summary: One JSON Schema for the settings of every type
      responses:
        <<: *openRefusals
        '200':
          <<: *read
          content: {application/json: {schema: {$ref: '#/components/schemas/JsonSchema'}}}
  /monitor/type/{type}:
    parameters: [{<<: *pathId, name: type, schema: *text}]
    get:
      <<: *catalogue
      operationId: getMonitorType
      summary: Read a type, with the schema of its settings
      parameters:
        - {<<: *fields, schema: {<<: *names, items: {type: string, enum: [id, type, schema,
          attachedSchema]}}}
      responses:
        <<: *openRefusals
        '404': *problem
        '405': *problem
        '200':
          <<: *read
          content: {application/json: {schema: {$ref: '#/components/schemas/TypeSchema'}}}

  /monitor/result:
    get:
      <<: *readMonitors
      operationId: listResult
      summary: List check results; those of the whole account for 30 days at most
      parameters:
        - *limit
        - *cursor
        - *byMonitor
        - *byUrl
        - *like
        - *search
        - *from
        - *to
        - &byLocation {<<: *commas, name: location, schema: *someIds}
        - &byOutcome {<<: *commas, name: state, schema: {<<: *names, items: {type: string, enum: [up, down]}}}
        - &feedSort {name: sort, in: query, schema: {type: string, default: time, enum: [time, 'time:desc', monitor,
          'monitor:asc', 'monitor:desc']}}
        - &resultBlocks {<<: *expand, schema: {type: array, items: {type: string, enum: [monitor, monitor.settings,
          monitor.subscription, monitor.lastIncident, monitor.maintenance, metrics, recheck, count, '']}}}
        - &resultMask {<<: *fields, schema: {<<: *names, items: {type: string, enum: [id, monitorId, monitor, at,
          durationSec, state, checkNumber, checkCount, location, underMaintenance, error, hasSnapshot, snapshotUrl,
          metrics, recheck, assertFails, assertEv, policyViolations]}}}
      responses:
        <<: *refusals
        '200': &readResultPage
          <<: *read
          content: {application/json: {schema: {<<: *page, properties: {data: {items: {$ref: '#/components/schemas/Result'}}}}}}
  /monitor/result/summary:
    get:
      <<: *readMonitors
      operationId: getResultSummary
      summary: Uptime and timings, for each monitor or for all together
      parameters:
        - *limit
        - *cursor
        - *byMonitor
        - *from
        - *to
        - {name: groupBy, in: query, schema: {type: string, default: monitor, enum: [monitor, account]}}
        - {name: bucket, in: query, schema: {type: string, default: none, enum: [none, hour, day, week, month]}}
        - {name: sla, in: query, schema: {type: number, minimum: 0, maximum: 100}}
        - {<<: *commas, name: metrics, schema: {<<: *names, items: {type: string, enum: [responseTime, dns, connect,
          tls, ttfb, transfer]}}}
        - {<<: *expand, schema: {type: array, items: {type: string, enum: [monitor, monitor.settings,
          monitor.subscription, monitor.lastIncident, monitor.maintenance, incidentCounts, count, '']}}}
        - {<<: *fields, schema: {<<: *names, items: {type: string, enum: [id, monitorId, monitor, from, to,
          upSec, downSec, totalSec, maintenance, downSpans, checks, uptimePercent, slaTarget, slaMet,
          errorBudgetSecRemaining, incidents, metrics, monitors, scope, sampled]}}}
      responses:
        <<: *refusals
        '200':
          <<: *read
          content: {application/json: {schema: {<<: *page, properties: {data: {items: {$ref: '#/components/schemas/Uptime'}}}}}}
  /monitor/{monitorId}/result:
    parameters: [*pathMonitor]
    get:
      <<: *readMonitors
      operationId: listMonitorResult
      summary: List a monitor's results, newest first
      parameters: [*limit, *cursor, *from, *to, *byLocation, *byOutcome, *resultBlocks, *resultMask]
      responses:
        <<: *itemRefusals
        '200': *readResultPage
  /monitor/{monitorId}/result/{id}:
    parameters: [*pathMonitor, *pathToken]
    get:
      <<: *readMonitors
      operationId: getMonitorResult
      summary: Read a result
      parameters: [*resultBlocks, *resultMask]
      responses:
        <<: *itemRefusals
        '200':
          <<: *read
          content: {application/json: {schema: {$ref: '#/components/schemas/Result'}}}
  /monitor/{monitorId}/result/{id}/snapshot:
    parameters: [*pathMonitor, *pathToken]
    get:
      <<: *readMonitors
      operationId: getMonitorResultSnapshot
      summary: Download the picture taken at a failed check
      parameters:
        - {name: as, in: query, schema: {type: string, enum: [png, jpeg, jpg, webp]}}
        - {name: If-None-Match, in: header, schema: *text}
      responses:
        <<: *itemRefusals
        '200':
          <<: &cached {<<: *read, headers: {<<: *headers, ETag: {schema: *text}, Cache-Control: {schema: *text}}}
          content: {image/png: {}, image/jpeg: {}, image/webp: {}}
        '304': {<<: *cached, description: The copy in hand is current.}
  /monitor/{monitorId}/span:
    parameters: [*pathMonitor]
    get:
      <<: *readMonitors
      operationId: listMonitorSpan
      summary: List the stretches in which a monitor was up or down, oldest first
      parameters:
        - {name: limit, in: query, schema: {type: integer, minimum: 1, maximum: 500}}
        - *cursor
        - *from
        - *to
        - {<<: *fields, schema: {<<: *names, items: {type: string, enum: [id, from, to, up, eventCount,
          incidentId, comment, firstCheckNumber, lastCheckNumber]}}}
      responses:
        <<: *itemRefusals
        '200':
          <<: *read
          content: {application/json: {schema: {<<: *page, properties: {data: {items: {$ref: '#/components/schemas/Span'}}}}}}
  /monitor/incident:
    get:
      <<: *readMonitors
      operationId: listIncident
      summary: List outages
      parameters:
        - *limit
        - *cursor
        - *byMonitor
        - *byUrl
        - *like
        - *search
        - *from
        - *to
        - &bySeverity {<<: *commas, name: severity, schema: {<<: *names, items: {type: string, enum: [minor, major,
          critical]}}}
        - &byOpenness {<<: *commas, name: state, schema: {<<: *names, items: {type: string, enum: [open, resolved]}}}
        - *feedSort
        - &incidentBlocks {<<: *expand, schema: {type: array, items: {type: string, enum: [monitor, monitor.settings,
          monitor.subscription, monitor.lastIncident, monitor.maintenance, recheck, count, '']}}}
        - &incidentMask {<<: *fields, schema: {<<: *names, items: {type: string, enum: [id, monitorId, monitor, start,
          end, durationSec, state, severity, cause, underMaintenance, comment, checkCount, timeline, recheck]}}}
      responses:
        <<: *refusals
        '200': &readIncidentPage
          <<: *read
          content: {application/json: {schema: {<<: *page, properties: {data: {items: {$ref: '#/components/schemas/Incident'}}}}}}
  /monitor/{monitorId}/incident:
    parameters: [*pathMonitor]
    get:
      <<: *readMonitors
      operationId: listMonitorIncident
      summary: List a monitor's outages, newest first
      parameters: [*limit, *cursor, *from, *to, *bySeverity, *byOpenness, *incidentBlocks, *incidentMask]
      responses:
        <<: *itemRefusals
        '200': *readIncidentPage
  /monitor/incident/{id}:
    parameters: [*pathToken]
    get:
      <<: *readMonitors
      operationId: getIncident
      summary: Read an outage, with the checks that began and ended it
      parameters: [*incidentBlocks, *incidentMask]
      responses:
        <<: *itemRefusals
        '200':
          <<: *read
          content: {application/json: {schema: {$ref: '#/components/schemas/Incident'}}}
  /monitor/incident/{id}/check:
    parameters: [*pathToken]
    get:
      <<: *readMonitors
      operationId: listIncidentCheck
      summary: List the failed checks of an outage
      parameters:
        - *limit
        - *cursor
        - {<<: *expand, schema: {type: array, items: {type: string, enum: [monitor, monitor.settings,
          monitor.subscription, monitor.lastIncident, monitor.maintenance, metrics, recheck, '']}}}
        - *resultMask
      responses:
        <<: *itemRefusals
        '200': *readResultPage
  /monitor/incident/{id}/comment:
    parameters: [*pathToken]
    post:
      <<: *writeMonitors
      operationId: commentIncident
      summary: Set the note on an outage
      parameters: [*key]
      requestBody: {required: true, content: {application/json: {schema: {$ref: '#/components/schemas/Comment'}}}}
      responses:
        <<: *editRefusals
        '200':
          <<: *written
          content: {application/json: {schema: {$ref: '#/components/schemas/Incident'}}}
  /monitor/report:
    post:
      <<: *readMonitors
      operationId: generateReport
      summary: Start a job that makes an uptime report
      parameters: [*neededKey]
      requestBody: {required: true, content: {application/json: {schema: {$ref: '#/components/schemas/NewReport'}}}}
      responses: *jobStarted
  /monitor/report/{id}:
    parameters: [*pathToken]
    get:
      <<: *readMonitors
      operationId: getReport
      summary: Read what a report covers
      parameters:
        - {<<: *fields, schema: {<<: *names, items: {type: string, enum: [id, type, format, range,
          monitorIds, sections, sizeBytes, expiresAt, state, contentUrl]}}}
      responses:
        <<: *itemRefusals
        '200':
          <<: *read
          content: {application/json: {schema: {$ref: '#/components/schemas/Report'}}}
  /monitor/report/{id}/content:
    parameters: [*pathToken]
    get:
      <<: *readMonitors
      operationId: getReportContent
      summary: Download a report
      responses:
        <<: *itemRefusals
        '200':
          <<: *read
          headers: {<<: *headers, Content-Disposition: {schema: *text}}
          content: {application/pdf: {}, text/csv: {}, application/xml: {}, text/html: {}}

  /contact/bulk-validate:
    post:
      <<: *writeContacts
      operationId: bulkValidateContact
      summary: Judge each item of a bulk write, and change nothing
      requestBody: {required: true, content: {application/json: {schema: {$ref: '#/components/schemas/ContactBatch'}}}}
      responses:
        <<: [*refusals, *withBody]
        '200':
          <<: *read
          content: {application/json: {schema: {$ref: '#/components/schemas/ContactVerdicts'}}}
  /contact/{id}/confirmation:
    parameters: [*pathId]
    post:
      <<: *writeContacts
      operationId: resendContactConfirmation
      summary: Send the confirmation code again
      parameters: [*key]
      responses:
        <<: *deleteRefusals
        '200': &writtenConfirmation
          <<: *written
          content: {application/json: {schema: {$ref: '#/components/schemas/Confirmation'}}}
        '202': *writtenConfirmation
  /contact/{id}/confirmation/verify:
    parameters: [*pathId]
    post:
      <<: *writeContacts
      operationId: verifyContact
      summary: Confirm a contact by its code
      parameters: [*key]
      requestBody: {required: true, content: {application/json: {schema: {$ref: '#/components/schemas/Code'}}}}
      responses:
        <<: *editRefusals
        '200':
          <<: *written
          content: {application/json: {schema: {$ref: '#/components/schemas/Contact'}}}
  /contact/{id}/test:
    parameters: [*pathId]
    post:
      <<: *writeContacts
      operationId: testContact
      summary: Send a contact a trial alert
      parameters: [*key]
      requestBody: {content: {application/json: {schema: {$ref: '#/components/schemas/ContactTest'}}}}
      responses:
        <<: *editRefusals
        '200':
          <<: *written
          content: {application/json: {schema: {$ref: '#/components/schemas/ContactTested'}}}
  /contact/{id}/group:
    parameters: [*pathId]
    put:
      <<: *writeContacts
      operationId: setContactGroups
      summary: Replace the groups that a contact is in
      parameters: [*key]
      requestBody: {required: true, content: {application/json: {schema: {$ref: '#/components/schemas/Memberships'}}}}
      responses:
        <<: *editRefusals
        '200':
          <<: *written
          content: {application/json: {schema: {$ref: '#/components/schemas/ContactGroups'}}}
  /contact/group:
    get:
      <<: *readContacts
      operationId: listContactGroup
      summary: List contact groups
      parameters:
        - *limit
        - *cursor
        - {name: sort, in: query, schema: {type: string, default: name, enum: [name, 'name:asc', 'name:desc', created,
          'created:asc', 'created:desc']}}
        - &groupMask {<<: *fields, schema: {<<: *names, items: {type: string, enum: [id, name, created, items]}}}
      responses:
        <<: *refusals
        '200':
          <<: *read
          content: {application/json: {schema: {<<: *page, properties: {data: {items: {$ref: '#/components/schemas/Group'}}}}}}
    post:
      <<: *writeContacts
      operationId: createContactGroup
      summary: Create a group, which subscribes nobody
      parameters: [*key]
      requestBody: {required: true, content: {application/json: {schema: {$ref: '#/components/schemas/NewGroup'}}}}
      responses:
        <<: *createRefusals
        '201':
          <<: *created
          content: {application/json: {schema: {$ref: '#/components/schemas/Group'}}}
  /contact/group/{id}:
    parameters: [*pathId]
    get:
      <<: *readContacts
      operationId: getContactGroup
      summary: Read a group
      parameters: [*groupMask]
      responses:
        <<: *itemRefusals
        '200':
          <<: *read
          content: {application/json: {schema: {$ref: '#/components/schemas/Group'}}}
    patch:
      <<: *writeContacts
      operationId: updateContactGroup
      summary: Rename a group, or replace its members
      parameters: [*key]
      requestBody: {content: {application/json: {schema: {$ref: '#/components/schemas/GroupPatch'}}}}
      responses:
        <<: *editRefusals
        '200':
          <<: *written
          content: {application/json: {schema: {$ref: '#/components/schemas/Group'}}}
    delete:
      <<: *writeContacts
      operationId: deleteContactGroup
      summary: Delete a group, and none of its contacts
      parameters: [*key]
      responses: *deleted
  /contact/notification:
    get:
      <<: *readContacts
      operationId: listNotification
      summary: List what contacts were sent, newest first
      parameters:
        - *limit
        - *cursor
        - *byContact
        - *from
        - *to
        - &bySending {<<: *commas, name: outcome, schema: {<<: *names, items: {type: string, enum: [billingFailed,
          blocked, cancelled, grouped, insufficientBalance, noProfile, renderFailed, sendFailed, sent, startingError,
          superseded]}}}
        - &notificationBlocks {<<: *expand, schema: {type: array, items: {type: string, enum: [monitor,
          monitor.settings, monitor.subscription, monitor.lastIncident, monitor.maintenance, '']}}}
        - &notificationMask {<<: *fields, schema: {<<: *names, items: {type: string, enum: [id, sentAt, kind, channel,
          gateway, contact, monitor, checkNumber, subject, preview, attempts]}}}
      responses:
        <<: *refusals
        '200': &readNotificationPage
          <<: *read
          content: {application/json: {schema: {<<: *page, properties: {data: {items: {$ref: '#/components/schemas/Notification'}}}}}}
  /contact/{id}/notification:
    parameters: [*pathId]
    get:
      <<: *readContacts
      operationId: listContactNotification
      summary: List what one contact was sent
      parameters: [*limit, *cursor, *from, *to, *bySending, *notificationBlocks, *notificationMask]
      responses:
        <<: *itemRefusals
        '200': *readNotificationPage
  /contact/notification/{id}:
    parameters: [*pathToken]
    get:
      <<: *readContacts
      operationId: getNotification
      summary: Read a notification, with its whole text
      parameters:
        - {<<: *fields, schema: {<<: *names, items: {type: string, enum: [id, sentAt, kind, channel,
          gateway, contact, monitor, checkNumber, subject, preview, attempts, body]}}}
      responses:
        <<: *itemRefusals
        '200':
          <<: *read
          content: {application/json: {schema: {$ref: '#/components/schemas/Notification'}}}
  /contact/notification/summary:
    get:
      <<: *readContacts
      operationId: getNotificationSummary
      summary: Count notifications by contact, outcome and day
      parameters:
        - *limit
        - *cursor
        - *from
        - *to
        - *byContact
        - {<<: *fields, schema: {<<: *names, items: {type: string, enum: [id, contact, outcome, day,
          count]}}}
      responses:
        <<: *refusals
        '200':
          <<: *read
          content: {application/json: {schema: {<<: *page, properties: {data: {items: {$ref: '#/components/schemas/NotificationCount'}}}}}}
  /contact/notification/resend:
    post:
      <<: *writeContacts
      operationId: resendNotification
      summary: Send a period's scheduled report again
      parameters: [*key]
      requestBody: {required: true, content: {application/json: {schema: {$ref: '#/components/schemas/Resend'}}}}
      responses:
        <<: *createRefusals
        '202':
          <<: *written
          content: {application/json: {schema: {$ref: '#/components/schemas/Resent'}}}

  /monitor/{monitorId}/alert:
    parameters: [*pathMonitor]
    get:
      <<: *readMonitors
      operationId: listMonitorAlert
      summary: List a monitor's alert subscriptions
      parameters:
        - *limit
        - *cursor
        - &monitorAlertMask {<<: *fields, schema: {<<: *names, items: {type: string, enum: [id, contact, alertTypes,
          created]}}}
      responses:
        <<: *itemRefusals
        '200': &readSubscriptionPage
          <<: *read
          content: {application/json: {schema: {<<: *page, properties: {data: {items: {$ref: '#/components/schemas/Subscription'}}}}}}
    delete:
      <<: *writeMonitors
      operationId: deleteMonitorAlerts
      summary: End all of a monitor's alert subscriptions
      parameters: [*key]
      responses: *unsubscribed
  /monitor/{monitorId}/alert/{contactId}:
    parameters: [*pathMonitor, {<<: *pathId, name: contactId}]
    get:
      <<: *readMonitors
      operationId: getMonitorAlert
      summary: Read the alerts of one pair
      parameters: [*monitorAlertMask]
      responses:
        <<: *itemRefusals
        '200': &readSubscription
          <<: *read
          content: {application/json: {schema: {$ref: '#/components/schemas/Subscription'}}}
    put:
      <<: *writeMonitors
      operationId: setMonitorAlert
      summary: Replace the alerts of one pair
      parameters: [*key]
      requestBody: {required: true, content: {application/json: {schema: {$ref: '#/components/schemas/AlertTypes'}}}}
      responses:
        <<: *editRefusals
        '200': &writtenSubscription
          <<: *written
          content: {application/json: {schema: {$ref: '#/components/schemas/Subscription'}}}
    delete:
      <<: *writeMonitors
      operationId: deleteMonitorAlert
      summary: End the alerts of one pair
      parameters: [*key]
      responses: *unsubscribed
  /contact/{id}/alert:
    parameters: [*pathId]
    get:
      <<: *readContacts
      operationId: listContactAlert
      summary: List a contact's alert subscriptions
      parameters:
        - *limit
        - *cursor
        - &contactAlertMask {<<: *fields, schema: {<<: *names, items: {type: string, enum: [id, monitor, alertTypes,
          created]}}}
      responses:
        <<: *itemRefusals
        '200': *readSubscriptionPage
    delete:
      <<: *writeContacts
      operationId: deleteContactAlerts
      summary: End all of a contact's alert subscriptions
      parameters: [*key]
      responses: *unsubscribed
  /contact/{id}/alert/{monitorId}:
    parameters: [*pathId, *pathMonitor]
    get:
      <<: *readContacts
      operationId: getContactAlert
      summary: Read the alerts of one pair
      parameters: [*contactAlertMask]
      responses:
        <<: *itemRefusals
        '200': *readSubscription
    put:
      <<: *writeContacts
      operationId: setContactAlert
      summary: Replace the alerts of one pair
      parameters: [*key]
      requestBody: {required: true, content: {application/json: {schema: {$ref: '#/components/schemas/AlertTypes'}}}}
      responses:
        <<: *editRefusals
        '200': *writtenSubscription
    delete:
      <<: *writeContacts
      operationId: deleteContactAlert
      summary: End the alerts of one pair
      parameters: [*key]
      responses: *unsubscribed
  /alert:
    get:
      <<: *readAlerts
      operationId: listAlertSubscription
      summary: List all alert subscriptions
      parameters:
        - *limit
        - *cursor
        - *monitorId
        - *monitorKind
        - *monitorTag
        - *monitorUrl
        - *monitorLike
        - *monitorText
        - *contactId
        - *contactKind
        - *contactConfirmed
        - *contactText
        - &alertMask {<<: *fields, schema: {<<: *names, items: {type: string, enum: [id, monitor, contact, alertTypes,
          created]}}}
      responses:
        <<: *refusals
        '200': *readSubscriptionPage
  /alert/{id}:
    parameters: [*pathPair]
    get:
      <<: *readAlerts
      operationId: getAlertSubscription
      summary: Read an alert subscription
      parameters: [*alertMask]
      responses:
        <<: *itemRefusals
        '200': *readSubscription
  /alert/bulk:
    post:
      <<: *writeBoth
      tags: [alerts]
      operationId: bulkWriteAlertSubscription
      summary: Add and remove alert subscriptions, all or none
      parameters: [*key]
      requestBody: {required: true, content: {application/json: {schema: {$ref: '#/components/schemas/AlertBulkWrite'}}}}
      responses:
        <<: *createRefusals
        '200':
          <<: *written
          content: {application/json: {schema: {$ref: '#/components/schemas/SubscriptionCounts'}}}
  /alert/by-monitor:
    get:
      <<: *readAlerts
      operationId: listAlertByMonitor
      summary: List alert subscriptions, gathered by monitor
      parameters:
        - *limit
        - *cursor
        - *monitorId
        - *monitorKind
        - *monitorTag
        - *monitorUrl
        - *monitorLike
        - *monitorText
        - *contactId
        - *contactKind
        - *contactConfirmed
        - *contactText
        - &monitorGroupingMask {<<: *fields, schema: {<<: *names, items: {type: string, enum: [id, monitor,
          subscriptions]}}}
      responses:
        <<: *refusals
        '200': &readGatheredPage
          <<: *read
          content: {application/json: {schema: {<<: *page, properties: {data: {items: {$ref: '#/components/schemas/Gathered'}}}}}}
  /alert/by-contact:
    get:
      <<: *readAlerts
      operationId: listAlertByContact
      summary: List alert subscriptions, gathered by contact
      parameters:
        - *limit
        - *cursor
        - *monitorId
        - *monitorKind
        - *monitorTag
        - *monitorUrl
        - *monitorLike
        - *monitorText
        - *contactId
        - *contactKind
        - *contactConfirmed
        - *contactText
        - &contactGroupingMask {<<: *fields, schema: {<<: *names, items: {type: string, enum: [id, contact,
          subscriptions]}}}
      responses:
        <<: *refusals
        '200': *readGatheredPage
  /report/by-monitor:
    get:
      <<: *readReports
      operationId: listReportByMonitor
      summary: List report subscriptions, gathered by monitor
      parameters: [*limit, *cursor, *monitorId, *monitorKind, *monitorTag, *monitorUrl, *monitorLike, *monitorText,
        *contactId, *contactKind, *contactConfirmed, *contactText, *monitorGroupingMask]
      responses:
        <<: *refusals
        '200': *readGatheredPage
  /report/by-contact:
    get:
      <<: *readReports
      operationId: listReportByContact
      summary: List report subscriptions, gathered by contact
      parameters: [*limit, *cursor, *monitorId, *monitorKind, *monitorTag, *monitorUrl, *monitorLike, *monitorText,
        *contactId, *contactKind, *contactConfirmed, *contactText, *contactGroupingMask]
      responses:
        <<: *refusals
        '200': *readGatheredPage

  /statuspage/{id}/component:
    parameters: [*pathId]
    put:
      <<: *writePages
      operationId: setStatusPageComponents
      summary: Replace a page's components
      parameters: [*key]
      requestBody: {required: true, content: {application/json: {schema: {$ref: '#/components/schemas/Components'}}}}
      responses:
        <<: *editRefusals
        '200':
          <<: *written
          content: {application/json: {schema: {$ref: '#/components/schemas/StatusPage'}}}
  /statuspage/{id}/incident:
    parameters: [*pathId]
    get:
      <<: *readPages
      operationId: listStatusPageIncident
      summary: List the incidents declared on a page, newest first
      parameters:
        - *limit
        - *cursor
        - &noticeMask {<<: *fields, schema: {<<: *names, items: {type: string, enum: [id, title, state, kind, impact,
          created, resolvedAt, scheduledStart, scheduledEnd, componentIds, componentNames, postmortem, timeline]}}}
      responses:
        <<: *itemRefusals
        '200':
          <<: *read
          content: {application/json: {schema: {<<: *page, properties: {data: {items: {$ref: '#/components/schemas/PageIncident'}}}}}}
    post:
      <<: *writePages
      operationId: createStatusPageIncident
      summary: Declare an incident
      parameters: [*neededKey]
      requestBody: {required: true, content: {application/json: {schema: {$ref: '#/components/schemas/NewPageIncident'}}}}
      responses:
        <<: *editRefusals
        '201':
          <<: *created
          content: {application/json: {schema: {$ref: '#/components/schemas/PageIncident'}}}
  /statuspage/{id}/incident/{incidentId}:
    parameters: [*pathId, &pathIncident {<<: *pathId, name: incidentId}]
    get:
      <<: *readPages
      operationId: getStatusPageIncident
      summary: Read a declared incident
      parameters: [*noticeMask]
      responses:
        <<: *itemRefusals
        '200':
          <<: *read
          content: {application/json: {schema: {$ref: '#/components/schemas/PageIncident'}}}
    patch:
      <<: *writePages
      operationId: updateStatusPageIncident
      summary: Correct a declared incident
      parameters: [*key]
      requestBody: {content: {application/json: {schema: {$ref: '#/components/schemas/PageIncidentPatch'}}}}
      responses:
        <<: *editRefusals
        '200': &writtenPageIncident
          <<: *written
          content: {application/json: {schema: {$ref: '#/components/schemas/PageIncident'}}}
    delete:
      <<: *writePages
      operationId: deleteStatusPageIncident
      summary: Delete a declared incident
      parameters: [*key]
      responses: *deleted
  /statuspage/{id}/incident/{incidentId}/timeline:
    parameters: [*pathId, *pathIncident]
    post:
      <<: *writePages
      operationId: addStatusPageIncidentTimelineEntry
      summary: Move a declared incident on
      parameters: [*neededKey]
      requestBody: {required: true, content: {application/json: {schema: {$ref: '#/components/schemas/TimelineEntry'}}}}
      responses:
        <<: *editRefusals
        '200': *writtenPageIncident
  /statuspage/{id}/template:
    parameters: [*pathId]
    get:
      <<: *readPages
      operationId: listStatusPageTemplate
      summary: List a page's incident templates
      parameters:
        - *limit
        - *cursor
        - {<<: *fields, schema: {<<: *names, items: {type: string, enum: [id, title, message,
          defaultImpact, created]}}}
      responses:
        <<: *itemRefusals
        '200':
          <<: *read
          content: {application/json: {schema: {<<: *page, properties: {data: {items: {$ref: '#/components/schemas/Template'}}}}}}
    post:
      <<: *writePages
      operationId: createStatusPageTemplate
      summary: Save a template
      parameters: [*key]
      requestBody: {required: true, content: {application/json: {schema: {$ref: '#/components/schemas/NewTemplate'}}}}
      responses:
        <<: *editRefusals
        '201':
          <<: *created
          content: {application/json: {schema: {$ref: '#/components/schemas/Template'}}}
  /statuspage/{id}/template/{templateId}:
    parameters: [*pathId, {<<: *pathId, name: templateId}]
    delete:
      <<: *writePages
      operationId: deleteStatusPageTemplate
      summary: Delete a template
      parameters: [*key]
      responses: *deleted

  /webhook:
    get:
      <<: *readHooks
      operationId: listWebhook
      summary: List webhooks
      parameters:
        - *limit
        - *cursor
        - *updatedSince
        - {name: sort, in: query, schema: {type: string, default: created, enum: [created, 'created:asc',
          'created:desc', updated, 'updated:asc', 'updated:desc', name, 'name:asc', 'name:desc', url, 'url:asc',
          'url:desc']}}
        - &webhookMask {<<: *fields, schema: {<<: *names, items: {type: string, enum: [id, url, events, scope, name,
          enabled, disabledReason, consecutiveFailures, lastDeliveryAt, headers, secret, created, updated]}}}
      responses:
        <<: *refusals
        '200':
          <<: *read
          content: {application/json: {schema: {<<: *page, properties: {data: {items: {$ref: '#/components/schemas/Webhook'}}}}}}
    post:
      <<: *writeHooks
      operationId: createWebhook
      summary: Register a webhook; only this answer shows its secret
      parameters: [*key]
      requestBody: {required: true, content: {application/json: {schema: {$ref: '#/components/schemas/NewWebhook'}}}}
      responses:
        <<: *createRefusals
        '201':
          <<: *created
          content: {application/json: {schema: {$ref: '#/components/schemas/Webhook'}}}
  /webhook/{id}:
    parameters: [*pathId]
    get:
      <<: *readHooks
      operationId: getWebhook
      summary: Read a webhook
      parameters: [*webhookMask]
      responses:
        <<: *itemRefusals
        '200':
          <<: *read
          content: {application/json: {schema: {$ref: '#/components/schemas/Webhook'}}}
    patch:
      <<: *writeHooks
      operationId: updateWebhook
      summary: Change a webhook, or rotate its secret
      parameters: [*key]
      requestBody: {content: {application/json: {schema: {$ref: '#/components/schemas/WebhookPatch'}}}}
      responses:
        <<: *editRefusals
        '200':
          <<: *written
          content: {application/json: {schema: {$ref: '#/components/schemas/Webhook'}}}
    delete:
      <<: *writeHooks
      operationId: deleteWebhook
      summary: Delete a webhook, and drop its retries
      parameters: [*key]
      responses: *deleted
  /webhook/{id}/delivery:
    parameters: [*pathId]
    get:
      <<: *readHooks
      operationId: listWebhookDelivery
      summary: List a webhook's deliveries, newest first
      parameters:
        - *limit
        - *cursor
        - *from
        - *to
        - {<<: *commas, name: event, schema: {<<: *names, items: *anyEvent}}
        - {<<: *commas, name: outcome, schema: {<<: *names, items: {type: string, enum: [pending, delivered, failed,
          dropped]}}}
        - {<<: *fields, schema: {<<: *names, items: {type: string, enum: [id, event, occurredAt, attempts,
          outcome, nextRetryAt, payloadDigest, resourceId]}}}
      responses:
        <<: *itemRefusals
        '200':
          <<: *read
          content: {application/json: {schema: {<<: *page, properties: {data: {items: {$ref: '#/components/schemas/Delivery'}}}}}}
  /webhook/{id}/delivery/{deliveryId}/redeliver:
    parameters: [*pathId, {<<: *pathToken, name: deliveryId}]
    post:
      <<: *writeHooks
      operationId: redeliverWebhookDelivery
      summary: Send a delivery again, signed afresh
      parameters: [*key]
      responses:
        <<: *deleteRefusals
        '200': &writtenSent
          <<: *written
          content: {application/json: {schema: {$ref: '#/components/schemas/Sent'}}}
  /webhook/{id}/test:
    parameters: [*pathId]
    post:
      <<: *writeHooks
      operationId: testWebhook
      summary: Send a made-up event, once
      parameters: [*key]
      requestBody: {content: {application/json: {schema: {$ref: '#/components/schemas/WebhookTest'}}}}
      responses:
        <<: *editRefusals
        '200': *writtenSent
  /job/{id}/resume:
    parameters: [*pathId]
    post:
      <<: *jobs
      operationId: resumeJob
      summary: Carry on with an interrupted job
      parameters: [*key, *limit, *cursor]
      responses:
        <<: *deleteRefusals
        '202':
          <<: *written
          content: {application/json: {schema: {$ref: '#/components/schemas/Job'}}}

  # A twin takes its body, its path parameters and its answers from its list, when the profile loads.
  /account/member/q: {post: {<<: *readAccount, operationId: queryAccountMember}}
  /monitor/q: {post: {<<: *readMonitors, operationId: queryMonitor}}
  /monitor/{monitorId}/span/q: {post: {<<: *readMonitors, operationId: queryMonitorSpan}}
  /monitor/type/q: {post: {<<: *catalogue, operationId: queryMonitorType}}
  /monitor/result/q: {post: {<<: *readMonitors, operationId: queryResult}}
  /monitor/result/summary/q: {post: {<<: *readMonitors, operationId: queryResultSummary}}
  /monitor/{monitorId}/result/q: {post: {<<: *readMonitors, operationId: queryMonitorResult}}
  /monitor/incident/q: {post: {<<: *readMonitors, operationId: queryIncident}}
  /monitor/incident/{id}/check/q: {post: {<<: *readMonitors, operationId: queryIncidentCheck}}
  /monitor/{monitorId}/incident/q: {post: {<<: *readMonitors, operationId: queryMonitorIncident}}
  /maintenance/q: {post: {<<: *readMonitors, operationId: queryMaintenance}}
  /monitor/{monitorId}/maintenance/q: {post: {<<: *readMonitors, operationId: queryMonitorMaintenance}}
  /contact/group/q: {post: {<<: *readContacts, operationId: queryContactGroup}}
  /contact/q: {post: {<<: *readContacts, operationId: queryContact}}
  /contact/type/q: {post: {<<: *catalogue, operationId: queryContactType}}
  /alert/by-contact/q: {post: {<<: *readAlerts, operationId: queryAlertByContact}}
  /alert/by-monitor/q: {post: {<<: *readAlerts, operationId: queryAlertByMonitor}}
  /alert/q: {post: {<<: *readAlerts, operationId: queryAlertSubscription}}
  /alert/type/q: {post: {<<: *catalogue, operationId: queryAlertType}}
  /contact/notification/q: {post: {<<: *readContacts, operationId: queryNotification}}
  /contact/notification/summary/q: {post: {<<: *readContacts, operationId: queryNotificationSummary}}
  /contact/{id}/alert/q: {post: {<<: *readContacts, operationId: queryContactAlert}}
  /contact/{id}/notification/q: {post: {<<: *readContacts, operationId: queryContactNotification}}
  /monitor/{monitorId}/alert/q: {post: {<<: *readMonitors, operationId: queryMonitorAlert}}
  /contact/{id}/report/q: {post: {<<: *readContacts, operationId: queryContactReport}}
  /monitor/{monitorId}/report/q: {post: {<<: *readMonitors, operationId: queryMonitorReport}}
  /report/by-contact/q: {post: {<<: *readReports, operationId: queryReportByContact}}
  /report/by-monitor/q: {post: {<<: *readReports, operationId: queryReportByMonitor}}
  /report/q: {post: {<<: *readReports, operationId: queryReportSubscription}}
  /report/type/q: {post: {<<: *catalogue, operationId: queryReportType}}
  /statuspage/q: {post: {<<: *readPages, operationId: queryStatusPage}}
  /statuspage/{id}/incident/q: {post: {<<: *readPages, operationId: queryStatusPageIncident}}
  /statuspage/{id}/subscriber/q: {post: {<<: *readPages, operationId: queryStatusPageSubscriber}}
  /statuspage/{id}/template/q: {post: {<<: *readPages, operationId: queryStatusPageTemplate}}
  /webhook/q: {post: {<<: *readHooks, operationId: queryWebhook}}
  /webhook/{id}/delivery/q: {post: {<<: *readHooks, operationId: queryWebhookDelivery}}
  /check/device/q: {post: {<<: *catalogue, operationId: queryInstantCheckDevice}}
  /check/q: {post: {<<: *readChecks, operationId: queryInstantCheck}}
  /check/type/q: {post: {<<: *catalogue, operationId: queryInstantCheckType}}
  /job/q: {post: {<<: *jobs, operationId: queryJob}}
  /agent/ip/q: {post: {<<: *catalogue, operationId: queryAgentIp}}
  /agent/pool/q: {post: {<<: *catalogue, operationId: queryAgentPool}}
  /agent/q: {post: {<<: *catalogue, operationId: queryAgent}}

components:
  securitySchemes:
    bearer: {type: http, scheme: bearer, description: A bare family such as `monitor` grants its read and write scopes.}
  headers:
    X-Request-Id: {required: true, schema: *id}
    RateLimit-Limit: {description: The size of the tightest window., schema: *int}
    RateLimit-Remaining: {description: What is left of it after this call., schema: {type: integer, minimum: 0}}
    RateLimit-Reset: {description: Seconds until it starts again., schema: *int}
    RateLimit-Policy: {description: 'Its name, as in `read_per_minute;q=60;w=60`, or `none`.', schema: *text}
    Retry-After: {description: Seconds to wait., schema: *int}
    Idempotency-Replayed: {description: Marks a stored answer., schema: {type: string, enum: ['true']}}
    Location: {description: A path from the API's root., schema: *text}
  responses:
    Problem:
      description: Refused. Branch on `code`.
      headers: *waitHeaders
      content: &problemBody {application/problem+json: {schema: {$ref: '#/components/schemas/Problem'}}}
    TooManyRequests:
      description: '`quota_exceeded`, which is not worth retrying before `resetAt`, or `rate_limited`, which is.'
      headers: *waitHeaders
      content: *problemBody

  schemas:
    Problem:
      type: object
      required: [type, title, status, code]
      properties:
        type: {type: string, format: uri}
        title: *text
        status: *int
        code: *text
        detail: *text
        instance: *text
        errors: {type: array, items: {type: object, properties: {pointer: *textOrNull}}}
    Page:
      type: object
      required: [data, nextCursor, hasMore]
      properties:
        data: {type: array}
        nextCursor: *textOrNull
        hasMore: *flag
        syncCursor: *text
        count: {type: object, required: [total, matched], properties: {total: *int, matched: *int}}
    Receipt:
      type: object
      required: [id, deleted]
      properties:
        <<: {id: *id, deleted: *flag, type: *text}
        wasActive: {<<: *flag, description: For a maintenance window.}
        cascaded:
          type: object
          description: What went with the record. Each resource has only the counts that apply to it.
          properties: {alertSubscriptions: *int, reportSubscriptions: *int, maintenanceSubscriptions: *int,
            monitorSubscriptions: *int, pendingDeliveries: *int, members: *int, components: *int, subscribers: *int,
            incidents: *int, templates: *int, timeline: *int}

    Account:
      type: object
      required: [id]
      properties:
        id: *id
        login: *text
        timezone: *text
        language: *text
        profile: *object
        defaultAgentPools: {type: object, additionalProperties: *texts}
        flags:
          type: object
          required: [enabled, active, overlimited, apiEnabled]
          additionalProperties: *flag
        package: {type: object, required: [id], properties: {id: *id, name: *text, features: *object}}
        usage: {$ref: '#/components/schemas/Usage'}
        overlimits: {type: array, items: {type: string, enum: [task, contact, report, maintenance]}}
        limits:
          type: object
          required: [maxBulkItems, maxBulkSelection, maxLimit, defaultLimit, maxInlineContacts]
          properties:
            intervals: {<<: *ints, description: Seconds.}
            alertDelays: {<<: *ints, description: Minutes.}
            monitor: &bulkLimits
              type: object
              properties: {maxBulkItems: *int, maxBulkSelection: *int, maxTotalRows: *intOrNull}
            contact: *bulkLimits
          additionalProperties: *int
        badges: {<<: *counts, required: [unconfirmedContacts, alerts24h, openIncidents]}
        quota: {$ref: '#/components/schemas/Quota'}
    Usage:
      type: object
      properties:
        monitor: &usage
          type: object
          required: [used, allowed]
          properties: {used: *int, allowed: {<<: *intOrNull, description: Null is unlimited.}}
        contact: *usage
        report: *usage
        maintenance: *usage
    Quota:
      type: object
      properties:
        <<: &tightest {limit: *intOrNull, used: *intOrNull, remaining: *intOrNull, resetAt: *intOrNull}
        apiEnabled: *flag
        tokenCap: *int
        scopes: {type: array, items: {type: object, properties: {scope: *text, description: *text}}}
        pools:
          type: object
          required: [account, ic]
          additionalProperties:
            type: object
            properties:
              <<: *tightest
              quotas:
                type: array
                items:
                  type: object
                  required: [limit, used, remaining, resetAt, windowSec, successOnly]
                  properties: {scope: *text, quota: *text, successOnly: *flag}
                  additionalProperties: *int

    Monitor:
      type: object
      required: [id]
      properties:
        id: *id
        type: *monitorType
        name: *textOrNull
        url: *text
        state: *monitorState
        since: *int
        enabled: {<<: *flag, description: As configured. One that a downgrade suspended is enabled and paused.}
        tags: *texts
        created: *int
        updated: {<<: *int, description: An edit does not move it.}
        openStat: *flag
        fullLog: *flag
        interval: *int
        cronSchedule: *textOrNull
        slaTarget: *percentOrNull
        locations: *objectOrNull
        recheck: *objectOrNull
        settings: *object
        attached: *objectOrNull
        attachedResults: {$ref: '#/components/schemas/Attached'}
        subscription: *objects
        maintenance: {type: array, items: {$ref: '#/components/schemas/Maintenance'}}
        lastIncident:
          <<: *objectOrNull
          properties: {eventNumber: *int, at: *int, durationSec: *int, underMaintenance: *flag}
        lastResult: {anyOf: [{$ref: '#/components/schemas/Result'}, {type: 'null'}]}
        expirationDate: *int
        certNotBefore: *int
        uptime: *percentOrNull
        spans: {type: array, items: {$ref: '#/components/schemas/Span'}}
        disabledSpans: {type: array, items: *range}
        maintenanceSpans: {type: array, items: {type: object, properties: {from: *int, to: *int, maintenanceId: *id}}}
        contacts:
          type: array
          description: What became of the contacts sent with a create.
          items: {type: object, properties: {id: *id, ref: *text, created: *flag, confirmed: *flag, overlimited: *flag}}
    MonitorPatch:
      <<: *closed
      allOf: [{not: {required: [tags, addTags]}}, {not: {required: [tags, removeTags]}}]
      properties:
        <<: &monitorMembers
          type:
            type: string
            description: It cannot change. `pageSpeed` is another name for `waterfall`.
            enum: [http, api, ping, port, waterfall, pageSpeed, tran, cntCheck, counter, database, snmp, sslExp,
              domainExp, dnsbl, webRisk]
          name: *labelOrNull
          url: &target {type: string, maxLength: 2048, description: 'By type: an http(s) URL, a host, or host:port.'}
          interval: {<<: *int32, description: Seconds. One of the account's `limits.intervals`.}
          cronSchedule: {<<: *labelOrNull, description: 'Five fields, or six with the second first. In UTC.'}
          enabled: *flag
          openStat: *flag
          fullLog: *flag
          tags: {<<: *listOrNull, items: *label}
          slaTarget: *percentOrNull
          onOverlimit: {type: string, enum: [fail, disable]}
          locations: &locations
            <<: *closedOrNull
            properties:
              pools: {<<: *texts, minItems: 1}
              fallback: {<<: *textOrNull, enum: [geo, starve, world, null]}
              excludedAgents: *ids
          recheck: &recheck
            <<: *closedOrNull
            properties:
              strategy: {type: string, enum: [noRecheck, fullAgreement, downFullAgreement, minNumDown]}
              minNumDown: {type: integer, minimum: 1, maximum: 10}
          attached: &attachments
            <<: *closed
            properties:
              dnsbl: &attachment {type: [boolean, object], properties: {enabled: *flag}}
              sslExp: *attachment
              domainExp: *attachment
              webRisk: *attachment
          settings: {<<: *object, description: The entry of `MonitorSettings` for the monitor's type.}
        addTags: &tags {type: array, items: *label}
        removeTags: *tags
    MonitorItem: &monitorItem
      <<: *closed
      properties:
        <<: *monitorMembers
        contacts:
          type: array
          maxItems: 10
          description: Sending any makes `Idempotency-Key` required.
          items:
            <<: *closed
            required: [ref, type, address]
            properties:
              <<: &contactBasics
                address: {<<: *target, description: 'By type: an email address, a phone number or an http(s) URL.'}
                name: *labelOrNull
                language: *labelOrNull
                gateway: *labelOrNull
                alertDelay: {<<: *int32, description: Minutes. One of the account's `limits.alertDelays`.}
              ref: *label
              type: {type: string, enum: [email, sms, voiceCall, http]}
        alertSubscriptions:
          type: array
          items:
            <<: *closed
            anyOf: &namesContacts [{required: [contactIds]}, {required: [contactRefs]}]
            properties: {contactIds: *ids, contactRefs: *texts, alertTypes: *alertTypes}
        reportSubscriptions:
          type: array
          items:
            <<: *closed
            allOf: [{anyOf: *namesContacts}, {anyOf: [{required: [frequency]}, {required: [type]}]}]
            properties: {contactIds: *ids, contactRefs: *texts, frequency: *frequency, type: *frequency}
    NewMonitor:
      <<: *monitorItem
      required: [type]
      examples: [{type: http, url: 'https://www.example.com', name: Home page, interval: 600}]
    MonitorSettings:
      description: What `settings` may hold, by monitor type. A PATCH is judged after it is merged in.
      $defs:
        http:
          <<: *closed
          not: &rowsAndSource {required: [asserts, assertsSource]}
          properties: &httpSettings
            <<:
              - &dnsSettings {dns: *texts, publicDns: *int, expectedDns: *texts, expectedIps: *texts, attached: *object}
              - &tlsSettings {requireValidChain: *flag, checkRevocation: *flag, requireStrongTls: *flag,
                blockWeakCiphers: *flag, certWatchDays: *ints}
              - {username: *text, password: *text, body: *text, postParameters: *text, userAgent: *text, accept: *text,
                referer: *text, keywords: *text, timeout: *int, maxSize: *int, maxRedirects: *int, forceRecheck: *int,
                followRedirect: *flag, errorOnRedirect: *flag, dnsNoCache: *flag, ignoredStatuses: *ints,
                errorStatuses: *ints, preset: *preset, assertMode: *flag, assertsText: *text, assertsSource: *text}
            method: {enum: [G, H, P, U, D, A]}
            authSchema: {enum: [Basic]}
            keywordMode: {enum: [PresentAll, PresentAny, ReverseAll, ReverseAny, ReverseWithResult]}
            headers: {type: array, items: {<<: *closed, required: [name, value], properties: {name: *text, value: *text}}}
            asserts:
              type: array
              items:
                <<: *closed
                required: [sub, op]
                properties:
                  <<: {sub: *text, name: *text, not: *flag, nocase: *flag, val: {}, vals: {type: array}, valSub: *text}
                  valT: {enum: [json, xml, yaml]}
                  op:
                    enum: [eq, lt, le, gt, ge, in, contains, containsAll, containsAny, startsWith, endsWith, matches,
                      exists, isNumber, unique]
        api:
          <<: *closed
          not: *rowsAndSource
          properties:
            <<: *httpSettings
            contentType: {enum: [application/json, text/plain, text/xml]}
            valueSelector: *text
            expectation:
              type: object
              required: [func]
              properties: {func: {enum: [eq, neq, ls, le, gt, ge, in, inr, out, outr, 'no', 'null']}}
        ping: {<<: *closed, properties: *dnsSettings}
        port: {<<: *closed, properties: {<<: [*dnsSettings, *tlsSettings], pattern: *text, ssl: *flag}}
        waterfall:
          <<: *closed
          properties: {deviceEmulation: *text, timeout: *int, xhr: *int, totalCount: *int, onDocument: *int,
            onScript: *int, onStylesheet: *int, onImage: *int, onFont: *int, onAjax: *int, onCpu: *int, onRam: *int,
            onConsoleWarning: *int, onConsoleError: *int}
        tran:
          <<: *closed
          required: [steps]
          properties:
            <<: {timeout: *int, skipMedia: *flag, finalScreenshot: *flag, consoleError: *flag}
            expectedConsoleErrors: *texts
            steps:
              type: array
              items:
                type: object
                required: [action]
                properties:
                  action:
                    enum: [navigate, back, click, hover, select, type, sleep, screenshot, checkContent, waitForNavigation]
        cntCheck:
          <<: *closed
          required: [keyword]
          properties: {keyword: *text, caseSensitive: *flag, keywordPresent: *flag, keywordAny: *flag,
            onlyVisible: *flag, timeout: *int}
        counter:
          <<: *closed
          properties:
            <<: {probeUrl: *text, host: *text, port: *int, label: *text, connectionString: *text, category: *text,
              name: *text, instance: *text, errorLevel1: *number, errorLevel2: *number, errorCheckCount: *int}
            monitorType: {enum: [aspnet4, php, custom]}
            counterType: {enum: [cpu, ram, disk, port, mssql, mysql, perfCounter]}
            deploymentType: {enum: [manual]}
            errorCondition: {enum: [eq, ne, ls, le, gt, ge, in, ine, ine1, ine2, out, oute, oute1, oute2, 'no']}
        database:
          <<: *closed
          required: [server]
          properties:
            <<: {server: *text, port: *int, database: *text, service: *text, login: *text, password: *text,
              query: *text, value1: *number, value2: *number, includeValue1: *flag, includeValue2: *flag,
              retrying: *flag, retryingCmd: *flag}
            serverType: {enum: [mssql, mysql, postgresql, oracle, firebird]}
            mode: {enum: [Scalar, NonQuery]}
            comparisonMode: {enum: ['No', Equal, NotEqual, GreaterThan, LessThan, InInterval, OutInterval]}
        snmp:
          <<: *closed
          required: [host, oid]
          properties:
            <<: {host: *text, oid: *text, port: *int, version: *int, community: *text, securityName: *text,
              authKey: *text, privKey: *text}
            verb: {enum: [Get, GetNext]}
            securityLevel: {enum: [noAuthNoPriv, authNoPriv, authPriv]}
            authProtocol: {enum: [MD5, SHA, SHA1, SHA-1, SHA256, SHA-256]}
            privProtocol: {enum: [DES, AES, AES128, AES-128, AES192, AES-192, AES256, AES-256]}
        dnsbl: {<<: *closed, properties: {scope: {enum: [firstWebIp, allWebIps, webAndMx]}}}
        sslExp: *closed
        domainExp: *closed
        webRisk: *closed
    MonitorFilter:
      <<: *closed
      anyOf:
        - &byText {required: [q], properties: {q: {type: string, minLength: 1}}}
        - &byType {required: [types], properties: {types: &some {minItems: 1}}}
        - {required: [monitorIds], properties: {monitorIds: *some}}
        - {required: [tags], properties: {tags: *some}}
        - {required: [states], properties: {states: *some}}
        - {required: [enabled], properties: {enabled: *flag}}
      properties: {monitorIds: *ids, types: *monitorTypes, tags: *texts, states: *monitorStates, enabled: *flagOrNull,
        q: *textOrNull}
    MonitorSelection:
      <<: *closed
      required: [filter]
      properties: {filter: &monitorFilter {$ref: '#/components/schemas/MonitorFilter'}}
    MonitorBulkCreate:
      <<: *closed
      required: [items]
      not: &twoSpellings
        required: [onError, continueOnError]
        anyOf:
          - properties: {onError: {const: stop}, continueOnError: {const: true}}
          - properties: {onError: {const: continue}, continueOnError: {const: false}}
      properties:
        <<: &monitorJobOptions
          <<: &jobOptions
            onError: {type: string, enum: [continue, stop]}
            callback: &callback
              <<: *closedOrNull
              required: [webhookId]
              properties: {webhookId: *id, 'on': {type: string, enum: [completed, progress]}}
          onOverlimit: &onOverlimit {type: string, enum: [fail, disable, stop]}
          continueOnError: {<<: *flag, description: Another spelling of `onError`.}
        onDuplicate: &onDuplicate {type: string, enum: [fail, skip, createAnyway]}
        defaults: {$ref: '#/components/schemas/MonitorItem'}
        items:
          type: array
          minItems: 1
          description: At most the account's `limits.maxBulkItems`.
          items: {$ref: '#/components/schemas/MonitorItem'}
    MonitorBulkUpdate:
      <<: *closed
      allOf:
        - anyOf: [{required: [patch]}, {required: [operation]}]
        - anyOf: [{required: [filter]}, {required: [ids]}]
        - not: {required: [ids, filter]}
        - not: *twoSpellings
      properties:
        <<: *monitorJobOptions
        ids: *someIds
        filter: *monitorFilter
        patch: {$ref: '#/components/schemas/MonitorPatch'}
        operation: {type: string, enum: [resetStats]}
    MonitorBulkDelete:
      <<: *closed
      required: [filter, expectedCount]
      not: *twoSpellings
      properties: {<<: *monitorJobOptions, filter: *monitorFilter, expectedCount: *int32}
    Selection:
      type: object
      required: [matched, truncated, max]
      properties: {matched: *int, truncated: *flag, max: *int, sample: {type: array, items: *reference}}

    Maintenance:
      type: object
      required: [id]
      properties:
        <<: {id: *id, name: *text, from: *int, to: *int, durationSec: *int, timezone: *text, enabled: *flag,
          state: *windowState, overlimited: *flag, monitorIds: *ids, created: *int, updated: *int}
        recurrence: {<<: *objectOrNull, properties: {weekDays: *weekDays}}
        monitors: {type: array, items: {type: object, properties: {monitorId: *id, suppress: *suppression}}}
        suppress: {<<: [*objectOrNull, *suppression], description: Null unless every monitor has the same.}
    MaintenancePatch: &maintenancePatch
      <<: *closed
      allOf:
        - &oneLength {not: {required: [to, durationSec]}}
        - &oneCoverage {not: {required: [monitors, monitorIds]}}
        - &oneSuppression {not: {required: [monitors, suppress]}}
      properties:
        name: *label
        from: *instant
        to: *instant
        durationSec: {type: integer, minimum: 1, maximum: 31536000}
        timezone: {<<: *label, description: An IANA zone.}
        enabled: *flag
        recurrence: {<<: *closedOrNull, required: [weekDays], properties: {weekDays: {<<: *weekDays, minItems: 1}}}
        monitorIds: *someIds
        suppress: &suppress
          <<: *closed
          properties: {alerts: *flag, stats: *flag}
          anyOf:
            - {required: [alerts], properties: {alerts: {const: true}}}
            - {required: [stats], properties: {stats: {const: true}}}
        monitors:
          type: array
          minItems: 1
          items: {<<: *closed, required: [monitorId, suppress], properties: {monitorId: *id, suppress: *suppress}}
    NewMaintenance:
      <<: *maintenancePatch
      required: [name, from]
      allOf:
        - *oneLength
        - *oneCoverage
        - *oneSuppression
        - anyOf: [{required: [to]}, {required: [durationSec]}]
        - anyOf: [{required: [monitorIds]}, {required: [monitors]}]

    Contact:
      type: object
      required: [id]
      properties:
        <<: {id: *id, type: *contactType, name: *textOrNull, address: *textOrNull, confirmed: *flag, overlimited: *flag,
          alertDelay: *int, gateway: *textOrNull, language: *textOrNull, groupedAlerts: *flag, sendNews: *flag,
          billingNotifications: *flag, mimeType: *textOrNull, httpHeaders: {<<: [*listOrNull, *objects]}, templates: *objects,
          subscription: *subscriptionSummary, groups: *memberships, created: *int, updated: *int}
        activePeriod: {<<: *objectOrNull, properties: {start: *text, end: *text}}
        confirmation: {anyOf: [{$ref: '#/components/schemas/Confirmation'}, {type: 'null'}], description: On a write.}
        subscriptions: {<<: *subscriptionSummary, description: On a write that named any.}
    ContactPatch: &contactPatch
      <<: *closed
      properties: &contactMembers
        <<: *contactBasics
        type: {type: string, enum: [email, sms, voiceCall, http, webPush], description: It cannot change.}
        groupedAlerts: *flag
        billingNotifications: *flag
        sendNews: *flag
        mimeType: *labelOrNull
        httpHeaders:
          <<: *listOrNull
          items: {<<: *closed, required: [header], properties: {header: *label, value: *textOrNull}}
        templates:
          <<: *listOrNull
          items: {<<: *closed, required: [event], properties: {event: *alertType, content: *text}}
        activePeriod:
          <<: *closedOrNull
          properties:
            start: &timeOfDay {type: string, pattern: '^([01][0-9]|2[0-3]):[0-5][0-9](:[0-5][0-9])?$'}
            end: *timeOfDay
            days: *weekDays
            timezone: *label
        pushSubscription:
          <<: *closed
          required: [endpoint, p256dh, auth]
          properties: {endpoint: *webUrl, p256dh: *label, auth: *label}
        defaultSubscriptions: {<<: *closed, properties: {alerts: *flag, reports: *flag}}
        alertSubscriptions:
          type: array
          items:
            <<: *closed
            required: [monitorIds, alertTypes]
            properties: {monitorIds: *someIds, alertTypes: *alertTypes}
        reportSubscriptions:
          type: array
          items:
            <<: *closed
            required: [monitorIds, frequency]
            properties: {monitorIds: *someIds, frequency: *frequency}
    NewContact:
      <<: *contactPatch
      required: [type]
      description: Email, sms and voiceCall need an `Idempotency-Key`. webPush has a `pushSubscription` for an address.
      examples: [{type: http, address: 'https://hooks.example.com/alerts'}]
    ContactSelection:
      <<: *closed
      required: [filter]
      properties:
        filter: &contactFilter
          <<: *closed
          anyOf:
            - *byText
            - *byType
            - {required: [contactIds], properties: {contactIds: *some}}
            - {required: [confirmed], properties: {confirmed: *flag}}
          properties: {contactIds: *ids, types: *contactTypes, confirmed: *flagOrNull, q: *textOrNull}
    ContactBulkDelete:
      <<: *closed
      required: [filter, expectedCount]
      properties: {<<: *jobOptions, filter: *contactFilter, expectedCount: *int32}
    ContactBulkWrite:
      <<: *closed
      description: From 1 to 500 items in the three lists together.
      anyOf:
        - &creates {required: [create], properties: {create: *some}}
        - {required: [update], properties: {update: *some}}
        - &deletes {required: [delete], properties: {delete: *some}}
      properties:
        <<: *jobOptions
        onOverlimit: *onOverlimit
        create: {type: array, items: {$ref: '#/components/schemas/NewContact'}}
        update: {type: array, items: {<<: *closed, required: [id], properties: {<<: *contactMembers, id: *id}}}
        delete: *ids

    Subscription:
      type: object
      properties: {id: *text, monitor: *reference, contact: *reference, frequencies: *frequencies, alertTypes: *alertTypes,
        created: *int}
    Frequencies: {<<: *closed, required: [frequencies], properties: {frequencies: *frequencies}}
    Unsubscribed: {type: object, required: [deleted, removed], properties: {deleted: *flag, removed: *int}}
    SubscriptionBulkWrite: &subscriptionBulkWrite
      <<: *closed
      anyOf: [*creates, *deletes]
      not:
        required: [allMonitors, allContacts]
        properties: {allMonitors: {const: true}, allContacts: {const: true}}
      properties:
        <<: &wildcards
          allMonitors: {<<: *flag, description: Stands in for `monitorIds` in every entry.}
          allContacts: {<<: *flag, description: Stands in for `contactIds` in every entry.}
        create: &subscriptionEntries
          type: array
          items:
            <<: *closed
            required: [frequencies]
            properties: {monitorIds: *someIds, contactIds: *someIds, frequencies: *frequencies}
        delete: *subscriptionEntries
    SubscriptionCounts: {<<: *counts, required: [created, deleted, unchanged, pairs]}

    StatusPage:
      type: object
      required: [id]
      properties: {id: *id, slug: *text, title: *text, componentCount: *int, unresolvedIncidents: *int,
        hasPassword: *flag, created: *int, customDomain: *textOrNull,
        settings: {type: object, properties: {showGroups: *flag, robotsIndex: *flag, hideBranding: *flag, autoAddMonitors: *flag}},
        components: {type: array, items: {type: object, properties: {id: *id, name: *text, thirdParty: *flag}}}}
    StatusPagePatch:
      <<: *closed
      properties: &pageMembers
        title: *title
        settings:
          <<: *closed
          properties:
            <<: {showGroups: *flag, robotsIndex: *flag, hideBranding: *flag, autoAddMonitors: *flag,
              announcement: *textOrNull, googleAnalyticsId: *labelOrNull, slaTarget: *percentOrNull}
            homepageUrl: &link {<<: [*textOrNull, *webUrl]}
            logoUrl: *link
            darkLogoUrl: *link
            faviconUrl: *link
            themeColor: &colour {<<: *textOrNull, pattern: '^#[0-9A-Fa-f]{6}$'}
            headerBgColor: *colour
            headerTextColor: *colour
            theme: {type: string, enum: [light, dark]}
            density: {type: string, enum: [wide, compact]}
            logoAlignment: {type: string, enum: [left, center]}
            language: &language {type: string, enum: [cs, de, en, es, fr, it, ja, nl, pl, pt, ru, tr, ua, zh]}
            features:
              type: array
              items:
                type: string
                enum: [barCharts, detailsPages, downtimeFeed, floatingBar, hidePaused, monitorUrls, outageDetails,
                  overallUptime, subscribe, uptimePercent]
    NewStatusPage:
      <<: *closed
      required: [slug, title]
      examples: [{slug: example-status, title: Example status}]
      properties:
        <<: *pageMembers
        slug: {type: string, maxLength: 100, pattern: '^[a-z0-9]+(-[a-z0-9]+)*$'}
        components: &components
          type: array
          items:
            <<: *closed
            properties:
              <<: {id: *id, monitorId: *id, thirdParty: *flag, name: *label, group: *label}
              manualState: {type: string, enum: [operational, degraded, down]}
            anyOf:
              - {required: [thirdParty, name], properties: {thirdParty: {const: true}}, not: {required: [thirdParty, monitorId]}}
              - {required: [monitorId], properties: {thirdParty: {const: false}}, not: {required: [monitorId, manualState]}}
    Subscriber:
      type: object
      required: [id]
      properties: {id: *id, kind: &channel {type: string, enum: [webhook, slack, teams]},
        url: *text, componentId: *idOrNull, confirmedAt: *int, created: *int}
    NewSubscriber:
      <<: *closed
      required: [kind, url]
      properties: {kind: *channel, url: *webUrl, componentId: *id}

    Check:
      type: object
      required: [id]
      properties:
        <<: {id: *id, dbId: *int, type: *text, url: *text, up: *flag, created: *int, doneAt: *intOrNull, retryAfter: *int}
        state: {type: string, enum: [running, done]}
        events: {type: array, items: {type: object, required: [agentId, doneAt], properties: {agentId: *id, doneAt: *int}}}
    NewCheck:
      <<: *closed
      required: [url]
      examples: [{url: 'https://www.example.com', type: http}]
      properties:
        url: *target
        type: {type: string, enum: [http, ping, port, trace, dns, dnsbl, whois, webRisk, crawl, waterfall, pageSpeed]}
        pools: *texts
        locations: &places
          type: array
          items:
            <<: *closed
            minProperties: 1
            properties: {countries: *texts, states: *texts, cities: *texts, agents: *ids, ips: *texts}
        excludeLocations: *places
        strictTls: *flag
        deviceEmulation: *text
        dnsQuery: {type: array, items: {type: string, enum: [A, AAAA, CNAME, MX, TXT]}}
    CheckAccepted:
      type: object
      required: [id, dbId, retryAfter, estimatedDurationSec, resultUrl, created]
      properties: {id: *id, resultUrl: *text}
      additionalProperties: *int

    JobAccepted: {type: object, required: [jobId, accepted], properties: {jobId: *id, accepted: *int, alsoJobId: *id}}
    Job:
      type: object
      required: [id]
      properties:
        <<: {id: *id, kind: *text, scope: *text, state: *jobState, progress: {<<: *counts, required: [done, total]},
          summary: {<<: *counts, required: [created, updated, skipped, failed, deleted]},
          cancelRequested: *flag, created: *int, startedAt: *intOrNull, finishedAt: *intOrNull, expiresAt: *int,
          resumedCount: *int, resultsUrl: *text, interruptedAt: *intOrNull, resultSummary: *objectOrNull,
          nextCursor: *textOrNull, hasMore: *flag}
        results:
          type: array
          items:
            type: object
            required: [index]
            properties:
              <<: {index: *int, itemRef: *textOrNull, entityId: *idOrNull, result: *objectOrNull, processedAt: *intOrNull}
              status: {type: string, enum: [pending, created, createdDisabled, updated, deleted, skipped, failed, cancelled]}
              error: {$ref: '#/components/schemas/Problem'}

    JobOptions: {<<: *closed, properties: {callback: *callback}}

    AccountPatch:
      <<: *closed
      properties:
        firstName: &personName {type: string, maxLength: 50}
        lastName: *personName
        company: {type: string, maxLength: 100}
        phone: {type: string, maxLength: 20}
        country: {type: string, pattern: '^([A-Za-z]{2})?$', description: ISO 3166-1.}
        language: *language
        timezone: *label
        defaultAgentPools:
          <<: *closedOrNull
          description: Replaces the map. An entry is a pool, a location, or a location after `-` to leave it out.
          properties: {net: &poolList {<<: *texts, maxItems: 200}, waterfall: *poolList, internal: *poolList,
            legacy: *poolList, meta: *poolList}
    Member: {type: object, properties: {id: *id, userId: *idOrNull, contact: *reference, rights: *texts,
      state: {type: string, enum: [active, pending, disabled]}}}

    MonitorBatch:
      <<: *closed
      required: [items]
      properties:
        onOverlimit: *onOverlimit
        onDuplicate: *onDuplicate
        defaults: *object
        items: {<<: *objects, minItems: 1, description: Each is judged as a `MonitorItem`.}
    MonitorVerdicts: {type: object, properties: {valid: *int, invalid: *int, wouldDisable: *int, items: *verdicts}}
    MonitorBulkEdit:
      <<: *closed
      anyOf: [{required: [filter]}, {required: [ids]}]
      not: {required: [ids, filter]}
      properties:
        ids: *someIds
        filter: *monitorFilter
        patch: {$ref: '#/components/schemas/MonitorPatch'}
        operation: {type: string, enum: [resetStats]}
    MonitorCopy:
      <<: *closed
      required: [urls]
      properties:
        <<: {includeAlerts: *flag, includeReports: *flag, includeMaintenance: *flag, name: *label}
        onOverlimit: {type: string, enum: [fail, disable]}
        urls:
          type: array
          minItems: 1
          items: {anyOf: [*target, {<<: *closed, required: [url], properties: {url: *target, name: *label}}]}
        overrides:
          <<: *closed
          properties: {attached: *attachments, cronSchedule: *labelOrNull, enabled: *flag, fullLog: *flag,
            interval: *int32, locations: *locations, openStat: *flag, recheck: *recheck, settings: *object,
            slaTarget: *percentOrNull, tags: *tags}
    Copies:
      type: object
      required: [summary, data]
      properties: {summary: {<<: *counts, required: [created, createdDisabled, alertSubscriptions, reportSubscriptions, maintenanceWindows]},
        data: {type: array, items: {$ref: '#/components/schemas/Monitor'}}}
    Target: {<<: *closed, required: [url], properties: {url: *target}}
    Resolved: {type: object, properties: {url: *text, host: *text, addresses: *objects}}
    Cron: {<<: *closed, required: [cronSchedule], properties: {cronSchedule: {<<: *label, pattern: '[!-~]'}}}
    CronPreview: {type: object, required: [valid], properties: {valid: *flag, next: *ints,
      reason: {type: string, enum: [unparseable, neverFires, tooFrequent]}}}
    Attached: {type: object, properties: {dnsbl: *object, webRisk: *object,
      sslExp: {type: object, properties: {notAfter: *int, daysLeft: *int, revoked: *flag}},
      domainExp: {type: object, properties: {expiresAt: *int, daysLeft: *int, sharedDomain: *flag}}}}
    Muting:
      <<: *closed
      required: [listings]
      properties: {listings: {type: array, minItems: 1, maxItems: 100, items: *title}, muted: *flag}
    JsonSchema: *object
    TypeSchema:
      type: object
      properties: {type: {$ref: '#/components/schemas/MonitorType'}, schema: *object, attachedSchema: *object}

    Result:
      type: object
      required: [id]
      properties: {id: *text, monitorId: *id, monitor: *reference, at: *int, durationSec: *int, checkNumber: *int,
        state: {type: string, enum: [up, down]}, checkCount: *int, location: *location, underMaintenance: *flag,
        error: *failure, hasSnapshot: *flag, snapshotUrl: *text, metrics: *object, recheck: *object}
    Span:
      type: object
      properties: {from: *int, to: *int, up: *flag, eventCount: *int, incidentId: *text, comment: *text,
        firstCheckNumber: *int, lastCheckNumber: *int}
    Uptime:
      type: object
      properties: {monitorId: *id, monitor: *reference, from: *int, to: *int, upSec: *int, downSec: *int, totalSec: *int,
        maintenance: {<<: *counts, required: [upSec, downSec]}, downSpans: *int,
        checks: {<<: *counts, required: [total, up, down, maintenanceUp, maintenanceDown]},
        uptimePercent: *percentOrNull, slaTarget: *number,
        slaMet: *flag, errorBudgetSecRemaining: *int, incidents: {<<: *counts, required: [opened, restored]},
        metrics: *object, monitors: *int,
        scope: {type: string, enum: [account, selection]}, sampled: *flag}
    Incident:
      type: object
      required: [id]
      properties: {id: *text, monitorId: *id, monitor: *reference, start: *int, end: *int, durationSec: *int,
        state: {type: string, enum: [open, resolved]}, severity: {type: string, enum: [minor, major, critical]},
        cause: *failure, underMaintenance: *flag,
        comment: *text, checkCount: *int, recheck: *object,
        timeline: {type: array, items: {type: object, properties: {at: *int, checkNumber: *int, underMaintenance: *flag}}}}
    Comment: {<<: *closed, required: [comment], properties: {comment: *label}}
    NewReport:
      <<: *closed
      required: [monitorIds]
      properties:
        <<: {monitorIds: {<<: *someIds, maxItems: 500}, from: *instant, to: *instant, timezone: *label}
        language: *language
        callback: *callback
        type: {type: string, enum: [uptime]}
        format: {type: string, enum: [pdf, csv, xml, html]}
        sections: {type: array, items: {type: string, enum: [state, stats, outages, incidents, log]}}
    Report:
      type: object
      required: [id]
      properties: {id: *text, type: *text, format: *text, range: *range, monitorIds: *ids, sections: *texts,
        sizeBytes: *int, expiresAt: *int, state: *text, contentUrl: *text}

    ContactBatch:
      <<: *closed
      description: A `ContactBulkWrite`, whose items are judged one by one.
      anyOf: [*creates, {required: [update], properties: {update: *some}}, *deletes]
      properties: {<<: *jobOptions, onOverlimit: *onOverlimit, create: *objects, update: *objects, delete: *ids}
    ContactVerdicts:
      type: object
      required: [valid]
      properties: {valid: *flag, create: *verdicts, update: *verdicts, delete: *verdicts,
        summary: {<<: *counts, required: [create, update, delete, invalid, wouldDisable]}}
    Confirmation:
      type: object
      required: [sent, triesAllowed]
      properties: {sent: *flag, channel: *text, expiresAt: *int, triesAllowed: *int, reason: *text}
    Code: {<<: *closed, required: [code], properties: {code: *title}}
    ContactTest: {<<: *closed, properties: {alertType: *alertType}}
    ContactTested:
      type: object
      required: [contactId, alertType, outcome, origin]
      properties: {contactId: *id, alertType: *text, outcome: *text, origin: *text, notificationId: *text,
        exchange: *object}
    Group: {type: object, required: [id], properties: {id: *id, name: *text, created: *int, items: *objects}}
    GroupPatch: &groupPatch
      <<: *closed
      properties:
        name: *title
        items:
          type: array
          minItems: 1
          maxItems: 500
          items: {<<: *closed, required: [contact, events], properties: {contact: *id, events: *groupEvents}}
    NewGroup: {<<: *groupPatch, required: [name, items]}
    Memberships:
      <<: *closed
      required: [groups]
      properties:
        groups: {type: array, maxItems: 500, items: {<<: *closed, required: [id], properties: {id: *id, events: *groupEvents}}}
    ContactGroups: {type: object, properties: {contact: *reference, groups: *memberships}}
    Notification:
      type: object
      required: [id]
      properties: {id: *text, sentAt: *int, kind: {type: string, enum: [alert, info]}, channel: *text, gateway: *text,
        contact: *reference, monitor: *reference, checkNumber: *int, subject: *text, preview: *text, body: *text,
        attempts: *stamped}
    NotificationCount: {type: object, properties: {contact: *reference, outcome: *text, day: *int, count: *int}}
    Resend: {<<: *closed, required: [at, frequency], properties: {at: *instant, frequency: *frequency}}
    Resent: {type: object, required: [accepted, at], properties: {accepted: *flag, frequency: *frequency, at: *int}}
    AlertTypes: {<<: *closed, required: [alertTypes], properties: {alertTypes: *alertTypes}}
    AlertBulkWrite:
      <<: *subscriptionBulkWrite
      properties:
        <<: *wildcards
        create: &alertEntries
          type: array
          items:
            <<: *closed
            required: [alertTypes]
            properties: {monitorIds: *someIds, contactIds: *someIds, alertTypes: *alertTypes}
        delete: *alertEntries
    Gathered:
      type: object
      properties:
        <<: {monitor: *reference, contact: *reference}
        subscriptions: {type: array, items: {$ref: '#/components/schemas/Subscription'}}

    Components: {<<: *closed, required: [components], properties: {components: *components}}
    PageIncident:
      type: object
      required: [id]
      properties: {id: *id, title: *text, state: *incidentState, kind: *incidentKind, impact: *impact, created: *int,
        resolvedAt: *intOrNull, scheduledStart: *intOrNull, scheduledEnd: *intOrNull, componentIds: *ids,
        componentNames: *texts, postmortem: *textOrNull, timeline: *stamped}
    NewPageIncident:
      <<: *closed
      required: [title, state, message]
      properties: {title: *title, state: *incidentState, message: &message {type: string, minLength: 1, maxLength: 20000},
        kind: *incidentKind, impact: *impact, componentIds: *ids, scheduledStart: *instant, scheduledEnd: *instant}
    PageIncidentPatch:
      <<: *closed
      properties: {title: *title, kind: *incidentKind, componentIds: *ids, postmortem: *textOrNull}
    TimelineEntry: {<<: *closed, required: [state, message], properties: {state: *incidentState, message: *message}}
    Template:
      type: object
      required: [id]
      properties: {id: *id, title: *text, message: *text, defaultImpact: *impact, created: *int}
    NewTemplate:
      <<: *closed
      required: [title, message]
      properties: {title: *title, message: *message, defaultImpact: *impact}

    Webhook:
      type: object
      required: [id]
      properties: {id: *id, url: *text, events: *texts, name: *textOrNull, enabled: *flag,
        disabledReason: *text, consecutiveFailures: *int, lastDeliveryAt: *intOrNull, headers: *objects,
        scope: {type: object, properties: {monitorCount: *int}},
        secret: {type: object, properties: {set: *flag, value: *text}}, created: *int, updated: *int}
    WebhookPatch: &webhookPatch
      <<: *closed
      properties:
        <<: {url: *target, name: *labelOrNull, enabled: *flag}
        events:
          <<: *names
          items:
            type: string
            enum: [monitor.down, monitor.up, monitor.repeatedlyDown, incident.opened, incident.closed, monitor.created,
              monitor.updated, monitor.deleted, maintenance.ended, certificate.expiring, domain.expiring,
              contact.confirmed, contact.updated]
        scope:
          <<: *closed
          minProperties: 1
          maxProperties: 1
          properties: {all: {type: boolean, const: true}, monitorIds: *someIds, tags: {<<: *tags, minItems: 1}}
        headers:
          type: array
          maxItems: 20
          items:
            <<: *closed
            required: [header]
            properties:
              header: {<<: *label, pattern: '^[-0-9A-Za-z_]+$'}
              value: {<<: *label, pattern: '^[ -~]*$'}
        secret:
          anyOf:
            - {type: string, maxLength: 200, pattern: '^[!-~]+$'}
            - {<<: *closed, required: [rotate], properties: {rotate: {type: boolean, const: true}}}
    NewWebhook:
      <<: *webhookPatch
      required: [url, events, scope]
      examples: [{url: 'https://hooks.example.com/uptime', events: [monitor.down], scope: {all: true}}]
    WebhookTest: {<<: *closed, properties: {event: *anyEvent}}
    Delivery:
      type: object
      required: [id]
      properties: {id: *text, event: *anyEvent, occurredAt: *int, attempts: *stamped,
        outcome: {type: string, enum: [pending, delivered, failed, dropped]},
        nextRetryAt: *intOrNull, payloadDigest: *text, resourceId: *textOrNull}
    Sent:
      type: object
      required: [latencyMs]
      properties: {deliveryId: *text, event: *anyEvent, statusCode: *intOrNull, latencyMs: *int,
        responseExcerpt: *textOrNull, signatureSent: *text, outcome: {type: string, enum: [delivered, failed]},
        error: *textOrNull}

    Type:
      type: object
      description: A row of one of the small catalogues, each of which has only some of these members.
      properties: {type: *text, label: *text, creatable: *flag, requiresRegistration: *flag, confirmable: *flag,
        supportsReports: *flag, experimental: *flag, agentRouted: *flag, retryAfter: *int, estimatedDurationSec: *int}
    MonitorType:
      type: object
      properties:
        <<: {type: *monitorType, label: *text, creatable: *flag, minInterval: *int, fixedInterval: *intOrNull,
          requiresPool: *flag, attachable: *flag, attachableTo: *textsOrNull, presets: *texts}
        accountLimits: {type: object, properties: {minInterval: *int, available: *flag}}
    Device: {type: object, properties: {device: *text, priority: *int}}
    Agent:
      type: object
      required: [id]
      properties: {id: *id, name: *text, city: *text, region: *text, country: *text, ip: *text, ipv6: *flag,
        visible: *flag, capabilities: *capabilities, pools: *texts}
    Pool:
      type: object
      required: [id]
      properties: {id: *text, name: *text, hidden: *flag, priority: *int, agents: *counts, agentIds: *ids,
        children: *texts, parents: *texts}
    AgentAddress: {type: object, properties: {ip: *text, family: *text, country: *text, addedAt: *int}}
