# Every key of the engine in format version 1. Never edit this file: later releases must read it as it is.
version: 1
spec: ../projects.yaml
dialect: ratelimit
default_plan: free
several_spent: first
strict_parameters: true
max_body: 1000
vars: {tier: shared}
limits:
  burst: {per: 10s, window: bucket, refill: 1, by: [token], unit: requests, vars: {tier: own}, token_cap: true}
  flood: {allow: 50, per: 2s, window: run, by: [connection, endpoint], block: {for: 10s, by: connection}, screen: true}
plans:
  free:
    limits:
      burst: 20
      monthly:
        allow: 100
        per: calendar-month
        counts: successes
        error: spent
        cost: 1
        costs: [{operations: exportProject, when: {format: pdf}, cost: 5, plus: format, per_bytes: 100}]
        covers: {methods: [GET, POST], paths: "*", authenticated: true, except: {tags: projects, scopes: "*:write"}}
        soft: {X-Over: soft}
        report: true
    caps: {projects: 2}
    without: [deleteProject]
    features: {support: false}
  closed: {like: free, api: false}
auth: {token_format: "v1_$secret", tokens: {main: [projects]}, scope_families: true, scopes: [admin]}
sandboxes:
  default:
    description: All of it
    plan: free
    secret: one
    tokens: {old: {token: old-token, scopes: [projects:read], cap: 5, expires_at: 2029-01-01, revoked: false, addresses: [127.0.0.1]}}
    remaining: {monthly: 9}
    records: {projects: [{id: p1, name: First}]}
    now: 2030-01-31T23:59:00Z
    speed: 0
    seed: 7
    latency: 0
    soft_overage: false
    suspended: false
  other: {token: other-token}
headers:
  X-Month: {value: $used of $limit, of: monthly, unit: requests, each: false, otherwise: none}
  X-Tier: {value: $tier, of: burst}
request_id: {header: X-Trace, format: t-xxxx}
error_format: {content_type: application/json, body: {error: $code}, headers: {X-Error: $status}}
errors:
  spent: {replaces: quota_exceeded, status: 402, message: Pay., retry: after-reset, retry_after: 5, free: true, vars: {why: $name}}
idempotency: {header: X-Once, ttl: 1h, replay_header: X-Again, covers: {methods: POST}, declared_only: false}
etags: {methods: GET}
latency: [{operations: ping, seconds: [1, 2]}]
records: {projects: []}
check: {read: ping, write: createProject, list: listProjects}
