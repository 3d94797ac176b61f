openapi: 3.1.0
info:
  title: HostTracker API v2
  version: '2'
  description: >-
    An unofficial description of the part of the API that the mock simulates. Instants are Unix seconds.
    In a PATCH, a member left out is kept and null clears it. Each `POST <list>/q` is its list with the
    parameters in an optional JSON body, where null means "not sent".

# Pieces that the rest of this file merges in. Rows require no member but `id`, because `fields` can drop any other.
x-shared:
  values:
    - &text {type: string}
    - &label {type: string, maxLength: 1000}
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
    - &instantOrNull {<<: [*intOrNull, *instant]}
    - &textsOrNull {<<: [*listOrNull, *texts]}
    - &idsOrNull {<<: [*listOrNull, *ids]}
    - &someOrNull {<<: *listOrNull, minItems: 1}
    - &someTextsOrNull {<<: [*someOrNull, *texts]}
    - &someIdsOrNull {<<: [*someOrNull, *ids]}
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
    - &paging {limit: {<<: [*intOrNull, *pageSize]}, cursor: *textOrNull}
  access:
    - &readAccount {tags: [account], security: [{bearer: ['account:read']}]}
    - &readMonitors {tags: [monitors], security: [{bearer: ['monitor:read']}]}
    - &writeMonitors {tags: [monitors], security: [{bearer: ['monitor:write']}]}
    - &readContacts {tags: [contacts], security: [{bearer: ['contact:read']}]}
    - &writeContacts {tags: [contacts], security: [{bearer: ['contact:write']}]}
    - &readReports {tags: [reports], security: [{bearer: ['subs:read']}]}
    - &readPages {tags: [status pages], security: [{bearer: ['statuspage:read']}]}
    - &writePages {tags: [status pages], security: [{bearer: ['statuspage:write']}]}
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
    patch: {operationId: updateAccount, x-unimplemented: true}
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
        - {<<: *commas, name: preset, schema: {<<: &presets {type: array, items: *preset}, minItems: 1}}
        - {<<: *commas, name: tag, schema: *texts}
        - {<<: *repeated, name: url, schema: *texts}
        - {name: like, in: query, schema: *flag}
        - {name: enabled, in: query, schema: *flag}
        - {name: openStat, in: query, schema: *flag}
        - {name: pausedLast, in: query, schema: *flag}
        - *search
        - *updatedSince
        - *from
        - *to
        - name: sort
          in: query
          schema: &monitorSort
            type: string
            default: created
            enum: [name, 'name:asc', 'name:desc', state, 'state:asc', 'state:desc', type, 'type:asc', 'type:desc',
              interval, 'interval:asc', 'interval:desc', lastChange, 'lastChange:asc', 'lastChange:desc', url,
              'url:asc', 'url:desc', tags, 'tags:asc', 'tags:desc', created, 'created:asc', 'created:desc']
        - &monitorBlocksParam
          <<: *expand
          schema: &monitorBlocks
            type: array
            items: {type: string, enum: [settings, attached, subscription, maintenance, lastIncident, lastResult,
              lastResult.metrics, lastResult.recheck, spans, uptime, count, summary, '']}
        - &monitorFieldsParam
          <<: *fields
          schema: &monitorFields
            type: array
            minItems: 1
            items: {type: string, enum: [id, type, name, url, effectiveUrl, state, since, enabled, tags, created,
              updated, openStat, fullLog, interval, cronSchedule, slaTarget, locations, recheck, settings, attached,
              attachedResults, expirationDate, certNotBefore, subscription, maintenance, lastIncident, lastResult,
              uptime, spans, disabledSpans, maintenanceSpans]}
      responses: &listMonitor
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
  /monitor/q:
    post:
      <<: *readMonitors
      operationId: queryMonitor
      requestBody:
        content:
          application/json:
            schema:
              <<: *closed
              properties:
                <<: *paging
                id: *idsOrNull
                includeId: *someIdsOrNull
                type: {<<: [*someOrNull, *monitorTypes]}
                state: {<<: [*someOrNull, *monitorStates]}
                preset: {<<: [*someOrNull, *presets]}
                tag: *someTextsOrNull
                url: *someTextsOrNull
                like: *flagOrNull
                enabled: *flagOrNull
                openStat: *flagOrNull
                pausedLast: *flagOrNull
                q: *textOrNull
                updatedSince: {<<: [*textOrNull, *since]}
                from: *instantOrNull
                to: *instantOrNull
                sort: {anyOf: [*monitorSort, {type: 'null'}]}
                expand: {<<: [*listOrNull, *monitorBlocks]}
                fields: {<<: [*listOrNull, *monitorFields]}
      responses: {<<: [*listMonitor, *withBody]}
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
        - {<<: *commas, name: state, schema: {<<: &windowStates {type: array, items: *windowState}, minItems: 1}}
        - {<<: *commas, name: monitor, schema: *someIds}
        - *from
        - *to
        - *updatedSince
        - name: sort
          in: query
          schema: &windowSort
            type: string
            default: from
            enum: [from, 'from:asc', 'from:desc', created, 'created:asc', 'created:desc']
        - &windowBlocksParam
          <<: *expand
          schema: &windowBlocks
            type: array
            items: {type: string, enum: [monitor, monitor.settings, monitor.subscription, monitor.lastIncident,
              monitor.maintenance, '']}
        - &windowFieldsParam
          <<: *fields
          schema: &windowFields
            type: array
            minItems: 1
            items: {type: string, enum: [id, name, from, to, durationSec, timezone, recurrence, enabled, state,
              overlimited, suppress, monitorIds, monitors, created, updated]}
      responses: &listMaintenance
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
  /maintenance/q:
    post:
      <<: *readMonitors
      operationId: queryMaintenance
      requestBody:
        content:
          application/json:
            schema:
              <<: *closed
              properties:
                <<: *paging
                state: {<<: [*someOrNull, *windowStates]}
                monitor: *someIdsOrNull
                from: *instantOrNull
                to: *instantOrNull
                updatedSince: {<<: [*textOrNull, *since]}
                sort: {anyOf: [*windowSort, {type: 'null'}]}
                expand: {<<: [*listOrNull, *windowBlocks]}
                fields: {<<: [*listOrNull, *windowFields]}
      responses: {<<: [*listMaintenance, *withBody]}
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
      responses: &listMonitorMaintenance
        <<: *itemRefusals
        '200':
          <<: *read
          content: {application/json: {schema: {<<: *page, properties: {data: {items: {$ref: '#/components/schemas/Maintenance'}}}}}}
  /monitor/{monitorId}/maintenance/q:
    parameters: [*pathMonitor]
    post:
      <<: *readMonitors
      operationId: queryMonitorMaintenance
      requestBody:
        content:
          application/json:
            schema:
              <<: *closed
              properties:
                <<: *paging
                expand: {<<: [*listOrNull, *windowBlocks]}
                fields: {<<: [*listOrNull, *windowFields]}
      responses: {<<: [*listMonitorMaintenance, *withBody]}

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
          schema: &contactSort
            type: string
            default: created
            enum: [created, 'created:asc', 'created:desc', name, 'name:asc', 'name:desc', address, 'address:asc',
              'address:desc']
        - &contactBlocksParam
          <<: *expand
          schema: &contactBlocks
            type: array
            items: {type: string, enum: [subscription, template, group, count, summary, '']}
        - &contactFieldsParam
          <<: *fields
          schema: &contactFields
            type: array
            minItems: 1
            items: {type: string, enum: [id, type, name, address, confirmed, overlimited, alertDelay, sendCost,
              gateway, language, groupedAlerts, billingNotifications, sendNews, mimeType, httpHeaders, templates,
              activePeriod, botId, subscription, groups, created, updated]}
      responses: &listContact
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
  /contact/q:
    post:
      <<: *readContacts
      operationId: queryContact
      requestBody:
        content:
          application/json:
            schema:
              <<: *closed
              properties:
                <<: *paging
                id: *idsOrNull
                type: {<<: [*someOrNull, *contactTypes]}
                confirmed: *flagOrNull
                q: *textOrNull
                updatedSince: {<<: [*textOrNull, *since]}
                sort: {anyOf: [*contactSort, {type: 'null'}]}
                expand: {<<: [*listOrNull, *contactBlocks]}
                fields: {<<: [*listOrNull, *contactFields]}
      responses: {<<: [*listContact, *withBody]}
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
          schema: &monitorReportFields
            type: array
            minItems: 1
            items: {type: string, enum: [id, contact, frequencies, created]}
      responses: &listMonitorReport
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
  /monitor/{monitorId}/report/q:
    parameters: [*pathMonitor]
    post:
      <<: *readMonitors
      operationId: queryMonitorReport
      requestBody:
        content: {application/json: {schema: {<<: *closed, properties: {<<: *paging, fields: {<<: [*listOrNull, *monitorReportFields]}}}}}
      responses: {<<: [*listMonitorReport, *withBody]}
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
          schema: &contactReportFields
            type: array
            minItems: 1
            items: {type: string, enum: [id, monitor, frequencies, created]}
      responses: &listContactReport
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
  /contact/{id}/report/q:
    parameters: [*pathId]
    post:
      <<: *readContacts
      operationId: queryContactReport
      requestBody:
        content: {application/json: {schema: {<<: *closed, properties: {<<: *paging, fields: {<<: [*listOrNull, *contactReportFields]}}}}}
      responses: {<<: [*listContactReport, *withBody]}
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
        - {<<: *commas, name: monitor.id, schema: *someIds}
        - {<<: *commas, name: monitor.type, schema: {<<: *monitorTypes, minItems: 1}}
        - {<<: *commas, name: monitor.tag, schema: *texts}
        - {<<: *repeated, name: monitor.url, schema: *texts}
        - {name: monitor.like, in: query, schema: *flag}
        - {name: monitor.q, in: query, schema: *text}
        - {<<: *commas, name: contact.id, schema: *someIds}
        - {<<: *commas, name: contact.type, schema: {<<: *contactTypes, minItems: 1}}
        - {name: contact.confirmed, in: query, schema: *flag}
        - {name: contact.q, in: query, schema: *text}
        - &reportFieldsParam
          <<: *fields
          schema: &reportFields
            type: array
            minItems: 1
            items: {type: string, enum: [id, monitor, contact, frequencies, created]}
      responses: &listReportSubscription
        <<: *refusals
        '200':
          <<: *read
          content: {application/json: {schema: {<<: *page, properties: {data: {items: {$ref: '#/components/schemas/Subscription'}}}}}}
  /report/q:
    post:
      <<: *readReports
      operationId: queryReportSubscription
      requestBody:
        content:
          application/json:
            schema:
              <<: *closed
              properties:
                <<: *paging
                monitor.id: *someIdsOrNull
                monitor.type: {<<: [*someOrNull, *monitorTypes]}
                monitor.tag: *someTextsOrNull
                monitor.url: *someTextsOrNull
                monitor.like: *flagOrNull
                monitor.q: *textOrNull
                contact.id: *someIdsOrNull
                contact.type: {<<: [*someOrNull, *contactTypes]}
                contact.confirmed: *flagOrNull
                contact.q: *textOrNull
                fields: {<<: [*listOrNull, *reportFields]}
              if: {required: [monitor.like], properties: {monitor.like: {const: true}}}
              then: {required: [monitor.url], properties: {monitor.url: {type: array}}}
      responses: {<<: [*listReportSubscription, *withBody]}
  /report/{id}:
    parameters: [{<<: *pathId, schema: {type: string, pattern: '^[-0-9A-Fa-f]{36}_[-0-9A-Fa-f]{36}$'}}]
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
      tags: [reports]
      security: [{bearer: ['monitor:write', 'contact:write']}]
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
          schema: &pageSort
            type: string
            default: created
            enum: [created, 'created:asc', 'created:desc', title, 'title:asc', 'title:desc', slug, 'slug:asc',
              'slug:desc']
        - <<: *fields
          schema: &pageRowFields
            type: array
            minItems: 1
            items: {type: string, enum: [id, slug, title, componentCount, unresolvedIncidents, hasPassword, created]}
      responses: &listStatusPage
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
  /statuspage/q:
    post:
      <<: *readPages
      operationId: queryStatusPage
      requestBody:
        content:
          application/json:
            schema:
              <<: *closed
              properties:
                <<: *paging
                sort: {anyOf: [*pageSort, {type: 'null'}]}
                fields: {<<: [*listOrNull, *pageRowFields]}
      responses: {<<: [*listStatusPage, *withBody]}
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
          schema: &subscriberFields
            type: array
            minItems: 1
            items: {type: string, enum: [id, kind, url, email, componentId, confirmedAt, created]}
      responses: &listStatusPageSubscriber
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
  /statuspage/{id}/subscriber/q:
    parameters: [*pathId]
    post:
      <<: *readPages
      operationId: queryStatusPageSubscriber
      requestBody:
        content: {application/json: {schema: {<<: *closed, properties: {<<: *paging, fields: {<<: [*listOrNull, *subscriberFields]}}}}}
      responses: {<<: [*listStatusPageSubscriber, *withBody]}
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
            items: &checkType
              type: string
              enum: [http, ping, port, trace, dns, dnsbl, whois, webRisk, crawl, waterfall]
        - *from
        - *to
        - <<: *fields
          schema: &checkRowFields
            type: array
            minItems: 1
            items: {type: string, enum: [id, dbId, type, url, state, up, created, doneAt]}
      responses: &listInstantCheck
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
  /check/q:
    post:
      <<: *readChecks
      operationId: queryInstantCheck
      requestBody:
        content:
          application/json:
            schema:
              <<: *closed
              properties:
                <<: *paging
                type: {<<: *someOrNull, items: *checkType}
                from: *instantOrNull
                to: *instantOrNull
                fields: {<<: [*listOrNull, *checkRowFields]}
      responses: {<<: [*listInstantCheck, *withBody]}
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
        - {<<: *commas, name: state, schema: {<<: &jobStates {type: array, items: *jobState}, minItems: 1}}
        - <<: *fields
          schema: &jobRowFields
            type: array
            minItems: 1
            items: {type: string, enum: [id, kind, scope, state, progress, summary, cancelRequested, created,
              startedAt, finishedAt, interruptedAt, expiresAt, resumedCount, resultsUrl]}
      responses: &listJob
        <<: *refusals
        '200':
          <<: *read
          content: {application/json: {schema: {<<: *page, properties: {data: {items: {$ref: '#/components/schemas/Job'}}}}}}
  /job/q:
    post:
      <<: *jobs
      operationId: queryJob
      requestBody:
        content:
          application/json:
            schema:
              <<: *closed
              properties:
                <<: *paging
                kind: *someTextsOrNull
                state: {<<: [*someOrNull, *jobStates]}
                fields: {<<: [*listOrNull, *jobRowFields]}
      responses: {<<: [*listJob, *withBody]}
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
          schema: &monitorTypeFields
            type: array
            minItems: 1
            items: {type: string, enum: [id, type, label, creatable, minInterval, fixedInterval, requiresPool,
              entitlement, presets, attachable, attachableTo, accountLimits]}
      responses: &listMonitorType
        <<: *openRefusals
        '200':
          <<: *read
          content: {application/json: {schema: {<<: *page, properties: {data: {items: {$ref: '#/components/schemas/MonitorType'}}}}}}
  /monitor/type/q:
    post:
      <<: *catalogue
      operationId: queryMonitorType
      requestBody:
        content: {application/json: {schema: {<<: *closed, properties: {<<: *paging, fields: {<<: [*listOrNull, *monitorTypeFields]}}}}}
      responses: {<<: [*listMonitorType, *withBody]}
  /contact/type:
    get:
      <<: *catalogue
      operationId: listContactType
      summary: List contact types
      parameters: [*limit, *cursor]
      responses: &listContactType
        <<: *openRefusals
        '200':
          <<: *read
          content: {application/json: {schema: {<<: *page, properties: {data: {items: {$ref: '#/components/schemas/Type'}}}}}}
  /contact/type/q:
    post:
      <<: *catalogue
      operationId: queryContactType
      requestBody:
        content: {application/json: {schema: {<<: *closed, properties: *paging}}}
      responses: {<<: [*listContactType, *withBody]}
  /alert/type:
    get:
      <<: *catalogue
      operationId: listAlertType
      summary: List alert types
      parameters: [*limit, *cursor]
      responses: &listAlertType
        <<: *openRefusals
        '200':
          <<: *read
          content: {application/json: {schema: {<<: *page, properties: {data: {items: {$ref: '#/components/schemas/Type'}}}}}}
  /alert/type/q:
    post:
      <<: *catalogue
      operationId: queryAlertType
      requestBody:
        content: {application/json: {schema: {<<: *closed, properties: *paging}}}
      responses: {<<: [*listAlertType, *withBody]}
  /report/type:
    get:
      <<: *catalogue
      operationId: listReportType
      summary: List report types
      parameters:
        - *limit
        - *cursor
        - <<: *fields
          schema: &reportTypeFields
            type: array
            minItems: 1
            items: {type: string, enum: [id, type, label, formats, sections, frequencies]}
      responses: &listReportType
        <<: *openRefusals
        '200':
          <<: *read
          content: {application/json: {schema: {<<: *page, properties: {data: {items: {$ref: '#/components/schemas/Type'}}}}}}
  /report/type/q:
    post:
      <<: *catalogue
      operationId: queryReportType
      requestBody:
        content: {application/json: {schema: {<<: *closed, properties: {<<: *paging, fields: {<<: [*listOrNull, *reportTypeFields]}}}}}
      responses: {<<: [*listReportType, *withBody]}
  /check/type:
    get:
      <<: *catalogue
      operationId: listInstantCheckType
      summary: List instant-check types
      parameters:
        - *limit
        - *cursor
        - <<: *fields
          schema: &checkTypeFields
            type: array
            minItems: 1
            items: {type: string, enum: [id, type, label, description, example, experimental, agentRouted, retryAfter,
              estimatedDurationSec, options]}
      responses: &listInstantCheckType
        <<: *openRefusals
        '200':
          <<: *read
          content: {application/json: {schema: {<<: *page, properties: {data: {items: {$ref: '#/components/schemas/Type'}}}}}}
  /check/type/q:
    post:
      <<: *catalogue
      operationId: queryInstantCheckType
      requestBody:
        content: {application/json: {schema: {<<: *closed, properties: {<<: *paging, fields: {<<: [*listOrNull, *checkTypeFields]}}}}}
      responses: {<<: [*listInstantCheckType, *withBody]}
  /check/device:
    get:
      <<: *catalogue
      operationId: listInstantCheckDevice
      summary: List the devices that a waterfall check can emulate
      parameters:
        - *limit
        - *cursor
        - <<: *fields
          schema: &deviceFields
            type: array
            minItems: 1
            items: {type: string, enum: [id, device, priority]}
      responses: &listInstantCheckDevice
        <<: *openRefusals
        '200':
          <<: *read
          content: {application/json: {schema: {<<: *page, properties: {data: {items: {$ref: '#/components/schemas/Device'}}}}}}
  /check/device/q:
    post:
      <<: *catalogue
      operationId: queryInstantCheckDevice
      requestBody:
        content: {application/json: {schema: {<<: *closed, properties: {<<: *paging, fields: {<<: [*listOrNull, *deviceFields]}}}}}
      responses: {<<: [*listInstantCheckDevice, *withBody]}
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
          schema: &agentFields
            type: array
            minItems: 1
            items: {type: string, enum: [id, name, city, region, country, lat, lon, ip, ipv6, provider, version,
              upFrom, visible, capabilities, pools]}
      responses: &listAgent
        <<: *openRefusals
        '200':
          <<: *read
          content: {application/json: {schema: {<<: *page, properties: {data: {items: {$ref: '#/components/schemas/Agent'}}}}}}
  /agent/q:
    post:
      <<: *catalogue
      operationId: queryAgent
      requestBody:
        content:
          application/json:
            schema:
              <<: *closed
              properties:
                <<: *paging
                country: *someTextsOrNull
                pool: *someTextsOrNull
                capability: {<<: [*someOrNull, *capabilities]}
                fields: {<<: [*listOrNull, *agentFields]}
      responses: {<<: [*listAgent, *withBody]}
  /agent/pool:
    get:
      <<: *catalogue
      operationId: listAgentPool
      summary: List pools of locations; a token adds the hidden ones
      parameters:
        - *limit
        - *cursor
        - <<: *fields
          schema: &poolFields
            type: array
            minItems: 1
            items: {type: string, enum: [id, name, hidden, priority, agents, agentIds, children, parents]}
      responses: &listAgentPool
        <<: *openRefusals
        '200':
          <<: *read
          content: {application/json: {schema: {<<: *page, properties: {data: {items: {$ref: '#/components/schemas/Pool'}}}}}}
  /agent/pool/q:
    post:
      <<: *catalogue
      operationId: queryAgentPool
      requestBody:
        content: {application/json: {schema: {<<: *closed, properties: {<<: *paging, fields: {<<: [*listOrNull, *poolFields]}}}}}
      responses: {<<: [*listAgentPool, *withBody]}
  /agent/ip:
    get:
      <<: *catalogue
      operationId: listAgentIp
      summary: List the addresses that checks come from
      parameters:
        - *limit
        - *cursor
        - {<<: *commas, name: country, schema: *texts}
        - {<<: *commas, name: family, schema: {<<: &families {type: array, items: {type: string, enum: [ipv4, ipv6]}}, minItems: 1}}
        - <<: *fields
          schema: &addressFields
            type: array
            minItems: 1
            items: {type: string, enum: [id, ip, family, country, addedAt]}
      responses: &listAgentIp
        <<: *openRefusals
        '200':
          <<: *read
          content: {application/json: {schema: {<<: *page, properties: {data: {items: {$ref: '#/components/schemas/AgentAddress'}}}}}}
  /agent/ip/q:
    post:
      <<: *catalogue
      operationId: queryAgentIp
      requestBody:
        content:
          application/json:
            schema:
              <<: *closed
              properties:
                <<: *paging
                country: *someTextsOrNull
                family: {<<: [*someOrNull, *families]}
                fields: {<<: [*listOrNull, *addressFields]}
      responses: {<<: [*listAgentIp, *withBody]}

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

  # The rest of the vendor's operations, which answer 501.
  /account/member: {get: {operationId: listAccountMember, x-unimplemented: true}}
  /account/member/q: {post: {operationId: queryAccountMember, x-unimplemented: true}}
  /monitor/bulk-update-validate: {post: {operationId: bulkUpdateValidateMonitor, x-unimplemented: true}}
  /monitor/bulk-validate: {post: {operationId: bulkValidateMonitor, x-unimplemented: true}}
  /monitor/resolve: {post: {operationId: resolveMonitorUrl, x-unimplemented: true}}
  /monitor/validate-cron: {post: {operationId: validateMonitorCron, x-unimplemented: true}}
  /monitor/{monitorId}/attached: {get: {operationId: getMonitorAttached, x-unimplemented: true}}
  /monitor/{monitorId}/attached/dnsbl/mute: {post: {operationId: muteMonitorDnsbl, x-unimplemented: true}}
  /monitor/{monitorId}/copy: {post: {operationId: copyMonitor, x-unimplemented: true}}
  /monitor/{monitorId}/reset-stats: {post: {operationId: resetMonitorStats, x-unimplemented: true}}
  /monitor/{monitorId}/span: {get: {operationId: listMonitorSpan, x-unimplemented: true}}
  /monitor/{monitorId}/span/q: {post: {operationId: queryMonitorSpan, x-unimplemented: true}}
  /monitor/type/schema: {get: {operationId: getMonitorSettingsSchema, x-unimplemented: true}}
  /monitor/type/{type}: {get: {operationId: getMonitorType, x-unimplemented: true}}
  /monitor/result: {get: {operationId: listResult, x-unimplemented: true}}
  /monitor/result/q: {post: {operationId: queryResult, x-unimplemented: true}}
  /monitor/result/summary: {get: {operationId: getResultSummary, x-unimplemented: true}}
  /monitor/result/summary/q: {post: {operationId: queryResultSummary, x-unimplemented: true}}
  /monitor/{monitorId}/result: {get: {operationId: listMonitorResult, x-unimplemented: true}}
  /monitor/{monitorId}/result/q: {post: {operationId: queryMonitorResult, x-unimplemented: true}}
  /monitor/{monitorId}/result/{id}: {get: {operationId: getMonitorResult, x-unimplemented: true}}
  /monitor/{monitorId}/result/{id}/snapshot: {get: {operationId: getMonitorResultSnapshot, x-unimplemented: true}}
  /monitor/incident: {get: {operationId: listIncident, x-unimplemented: true}}
  /monitor/incident/q: {post: {operationId: queryIncident, x-unimplemented: true}}
  /monitor/incident/{id}: {get: {operationId: getIncident, x-unimplemented: true}}
  /monitor/incident/{id}/check: {get: {operationId: listIncidentCheck, x-unimplemented: true}}
  /monitor/incident/{id}/check/q: {post: {operationId: queryIncidentCheck, x-unimplemented: true}}
  /monitor/incident/{id}/comment: {post: {operationId: commentIncident, x-unimplemented: true}}
  /monitor/{monitorId}/incident: {get: {operationId: listMonitorIncident, x-unimplemented: true}}
  /monitor/{monitorId}/incident/q: {post: {operationId: queryMonitorIncident, x-unimplemented: true}}
  /contact/bulk-validate: {post: {operationId: bulkValidateContact, x-unimplemented: true}}
  /contact/group:
    get: {operationId: listContactGroup, x-unimplemented: true}
    post: {operationId: createContactGroup, x-unimplemented: true}
  /contact/group/q: {post: {operationId: queryContactGroup, x-unimplemented: true}}
  /contact/group/{id}:
    get: {operationId: getContactGroup, x-unimplemented: true}
    patch: {operationId: updateContactGroup, x-unimplemented: true}
    delete: {operationId: deleteContactGroup, x-unimplemented: true}
  /contact/{id}/confirmation: {post: {operationId: resendContactConfirmation, x-unimplemented: true}}
  /contact/{id}/confirmation/verify: {post: {operationId: verifyContact, x-unimplemented: true}}
  /contact/{id}/group: {put: {operationId: setContactGroups, x-unimplemented: true}}
  /contact/{id}/test: {post: {operationId: testContact, x-unimplemented: true}}
  /alert: {get: {operationId: listAlertSubscription, x-unimplemented: true}}
  /alert/bulk: {post: {operationId: bulkWriteAlertSubscription, x-unimplemented: true}}
  /alert/by-contact: {get: {operationId: listAlertByContact, x-unimplemented: true}}
  /alert/by-contact/q: {post: {operationId: queryAlertByContact, x-unimplemented: true}}
  /alert/by-monitor: {get: {operationId: listAlertByMonitor, x-unimplemented: true}}
  /alert/by-monitor/q: {post: {operationId: queryAlertByMonitor, x-unimplemented: true}}
  /alert/q: {post: {operationId: queryAlertSubscription, x-unimplemented: true}}
  /alert/{id}: {get: {operationId: getAlertSubscription, x-unimplemented: true}}
  /contact/notification: {get: {operationId: listNotification, x-unimplemented: true}}
  /contact/notification/q: {post: {operationId: queryNotification, x-unimplemented: true}}
  /contact/notification/resend: {post: {operationId: resendNotification, x-unimplemented: true}}
  /contact/notification/summary: {get: {operationId: getNotificationSummary, x-unimplemented: true}}
  /contact/notification/summary/q: {post: {operationId: queryNotificationSummary, x-unimplemented: true}}
  /contact/notification/{id}: {get: {operationId: getNotification, x-unimplemented: true}}
  /contact/{id}/alert:
    get: {operationId: listContactAlert, x-unimplemented: true}
    delete: {operationId: deleteContactAlerts, x-unimplemented: true}
  /contact/{id}/alert/q: {post: {operationId: queryContactAlert, x-unimplemented: true}}
  /contact/{id}/alert/{monitorId}:
    get: {operationId: getContactAlert, x-unimplemented: true}
    put: {operationId: setContactAlert, x-unimplemented: true}
    delete: {operationId: deleteContactAlert, x-unimplemented: true}
  /contact/{id}/notification: {get: {operationId: listContactNotification, x-unimplemented: true}}
  /contact/{id}/notification/q: {post: {operationId: queryContactNotification, x-unimplemented: true}}
  /monitor/{monitorId}/alert:
    get: {operationId: listMonitorAlert, x-unimplemented: true}
    delete: {operationId: deleteMonitorAlerts, x-unimplemented: true}
  /monitor/{monitorId}/alert/q: {post: {operationId: queryMonitorAlert, x-unimplemented: true}}
  /monitor/{monitorId}/alert/{contactId}:
    get: {operationId: getMonitorAlert, x-unimplemented: true}
    put: {operationId: setMonitorAlert, x-unimplemented: true}
    delete: {operationId: deleteMonitorAlert, x-unimplemented: true}
  /monitor/report: {post: {operationId: generateReport, x-unimplemented: true}}
  /monitor/report/{id}: {get: {operationId: getReport, x-unimplemented: true}}
  /monitor/report/{id}/content: {get: {operationId: getReportContent, x-unimplemented: true}}
  /report/by-contact: {get: {operationId: listReportByContact, x-unimplemented: true}}
  /report/by-contact/q: {post: {operationId: queryReportByContact, x-unimplemented: true}}
  /report/by-monitor: {get: {operationId: listReportByMonitor, x-unimplemented: true}}
  /report/by-monitor/q: {post: {operationId: queryReportByMonitor, x-unimplemented: true}}
  /statuspage/{id}/component: {put: {operationId: setStatusPageComponents, x-unimplemented: true}}
  /statuspage/{id}/incident:
    get: {operationId: listStatusPageIncident, x-unimplemented: true}
    post: {operationId: createStatusPageIncident, x-unimplemented: true}
  /statuspage/{id}/incident/q: {post: {operationId: queryStatusPageIncident, x-unimplemented: true}}
  /statuspage/{id}/incident/{incidentId}:
    get: {operationId: getStatusPageIncident, x-unimplemented: true}
    patch: {operationId: updateStatusPageIncident, x-unimplemented: true}
    delete: {operationId: deleteStatusPageIncident, x-unimplemented: true}
  /statuspage/{id}/incident/{incidentId}/timeline: {post: {operationId: addStatusPageIncidentTimelineEntry, x-unimplemented: true}}
  /statuspage/{id}/template:
    get: {operationId: listStatusPageTemplate, x-unimplemented: true}
    post: {operationId: createStatusPageTemplate, x-unimplemented: true}
  /statuspage/{id}/template/q: {post: {operationId: queryStatusPageTemplate, x-unimplemented: true}}
  /statuspage/{id}/template/{templateId}: {delete: {operationId: deleteStatusPageTemplate, x-unimplemented: true}}
  /webhook:
    get: {operationId: listWebhook, x-unimplemented: true}
    post: {operationId: createWebhook, x-unimplemented: true}
  /webhook/q: {post: {operationId: queryWebhook, x-unimplemented: true}}
  /webhook/{id}:
    get: {operationId: getWebhook, x-unimplemented: true}
    patch: {operationId: updateWebhook, x-unimplemented: true}
    delete: {operationId: deleteWebhook, x-unimplemented: true}
  /webhook/{id}/delivery: {get: {operationId: listWebhookDelivery, x-unimplemented: true}}
  /webhook/{id}/delivery/q: {post: {operationId: queryWebhookDelivery, x-unimplemented: true}}
  /webhook/{id}/delivery/{deliveryId}/redeliver: {post: {operationId: redeliverWebhookDelivery, x-unimplemented: true}}
  /webhook/{id}/test: {post: {operationId: testWebhook, x-unimplemented: true}}
  /job/{id}/resume: {post: {operationId: resumeJob, x-unimplemented: true}}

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
        summary: *object
    Receipt:
      type: object
      required: [id, deleted]
      properties: {id: *id, deleted: *flag, type: *text, cascaded: &counts {type: object, additionalProperties: *int}}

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
        badges: *counts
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
        attachedResults: *objectOrNull
        subscription: *objects
        maintenance: {type: array, items: {$ref: '#/components/schemas/Maintenance'}}
        lastIncident: *objectOrNull
        lastResult: *objectOrNull
        uptime: *percentOrNull
        spans: *objects
        disabledSpans: *objects
        maintenanceSpans: *objects
        contacts: {<<: *objects, description: What became of the contacts sent with a create.}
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
          cronSchedule: {<<: *labelOrNull, pattern: '^[-0-9A-Za-z*/,?#]+( [-0-9A-Za-z*/,?#]+){4,6}$'}
          enabled: *flag
          openStat: *flag
          fullLog: *flag
          tags: {<<: *listOrNull, items: *label}
          slaTarget: *percentOrNull
          onOverlimit: {type: string, enum: [fail, disable]}
          locations:
            <<: *closedOrNull
            properties:
              pools: {<<: *texts, minItems: 1}
              fallback: {<<: *textOrNull, enum: [geo, starve, world, null]}
              excludedAgents: *ids
          recheck:
            <<: *closedOrNull
            properties:
              strategy: {type: string, enum: [noRecheck, fullAgreement, downFullAgreement, minNumDown]}
              minNumDown: {type: integer, minimum: 1, maximum: 10}
          attached:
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
            callback: {type: 'null', description: 'The vendor takes a webhook here, and the mock has none to name.'}
          onOverlimit: &onOverlimit {type: string, enum: [fail, disable, stop]}
          continueOnError: {<<: *flag, description: Another spelling of `onError`.}
        onDuplicate: {type: string, enum: [fail, skip, createAnyway]}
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
      properties: {matched: *int, truncated: *flag, max: *int, sample: *objects}

    Maintenance:
      type: object
      required: [id]
      properties:
        <<: {id: *id, name: *text, from: *int, to: *int, durationSec: *int, timezone: *text, enabled: *flag,
          state: *windowState, overlimited: *flag, monitorIds: *ids, monitors: *objects, created: *int, updated: *int}
        recurrence: {<<: *objectOrNull, properties: {weekDays: *weekDays}}
        suppress: {<<: *objectOrNull, description: Null unless every monitor has the same.}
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
          billingNotifications: *flag, mimeType: *textOrNull, httpHeaders: *listOrNull, templates: *listOrNull,
          activePeriod: *objectOrNull, subscription: *object, groups: *objects, created: *int, updated: *int}
        confirmation: {<<: *objectOrNull, description: On a write. Null if no code was issued.}
        subscriptions: {<<: *object, description: On a write that named any.}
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
      properties: {id: *text, monitor: *object, contact: *object, frequencies: *frequencies, created: *int}
    Frequencies: {<<: *closed, required: [frequencies], properties: {frequencies: *frequencies}}
    Unsubscribed: {type: object, required: [deleted, removed], properties: {deleted: *flag, removed: *int}}
    SubscriptionBulkWrite:
      <<: *closed
      anyOf: [*creates, *deletes]
      not:
        required: [allMonitors, allContacts]
        properties: {allMonitors: {const: true}, allContacts: {const: true}}
      properties:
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
        hasPassword: *flag, created: *int, settings: *object, components: *objects, customDomain: *textOrNull}
    StatusPagePatch:
      <<: *closed
      properties: &pageMembers
        title: {<<: *label, minLength: 1}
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
            language: {type: string, enum: [cs, de, en, es, fr, it, ja, nl, pl, pt, ru, tr, ua, zh]}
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
        components:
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
      properties: {id: *id, kind: *text, url: *text, componentId: *idOrNull, confirmedAt: *int, created: *int}
    NewSubscriber:
      <<: *closed
      required: [kind, url]
      properties: {kind: {type: string, enum: [webhook, slack, teams]}, url: *webUrl, componentId: *id}

    Check:
      type: object
      required: [id]
      properties:
        <<: {id: *id, dbId: *int, type: *text, url: *text, up: *flag, created: *int, doneAt: *intOrNull, retryAfter: *int}
        state: {type: string, enum: [running, done]}
        events: {type: array, items: {type: object, required: [agentId, doneAt]}}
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
        <<: {id: *id, kind: *text, scope: *text, state: *jobState, progress: *counts, summary: *counts,
          cancelRequested: *flag, created: *int, startedAt: *intOrNull, finishedAt: *intOrNull, expiresAt: *int,
          resumedCount: *int, resultsUrl: *text, nextCursor: *textOrNull, hasMore: *flag}
        results:
          type: array
          items:
            type: object
            required: [index]
            properties:
              <<: {index: *int, itemRef: *textOrNull, entityId: *idOrNull, result: *objectOrNull, processedAt: *intOrNull}
              status: {type: string, enum: [pending, created, createdDisabled, updated, deleted, skipped, failed, cancelled]}
              error: {$ref: '#/components/schemas/Problem'}

    Type: {type: object, properties: {type: *text, label: *text}}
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
