spec: openapi.yaml
handlers: handlers.py
collections:
  "*": {samples: false}  # an id that was never stored is 404, as at the real service
records:
  users:
    - {id: usr_ada, name: Ada Byron, email: ada@example.com, role: admin}
    - {id: usr_bo, name: Bo Lind, email: bo@example.com, role: member}
plans:
  team: {}
  free:
    caps: {projects: 2}
    limits:
      burst: {allow: 5, per: minute}
