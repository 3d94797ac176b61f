spec: api.yaml
plans:
  free:
    limits:
      burst: {allow: 10, per: minute}
      fortnightly: {allow: 1000, per: 14d, window: first-call}
  pro: {limits: {burst: {allow: 600, per: minute}}}
sandboxes:
  spent: {plan: free, token: spent-token, remaining: {burst: 0}}
streams: {pace: 20ms}
