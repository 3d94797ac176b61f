# One chat operation behind OpenAI's rate-limit headers and refusals.
spec: chat.openapi.yaml
dialect: openai
limits:
  requests: {allow: 500, per: minute, counts: attempts}
  budget: {allow: 10000, per: calendar-month, error: insufficient_quota, report: false}
check: {write: createChatCompletion, stream: createChatCompletion}
