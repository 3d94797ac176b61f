services:
  mockapi:
    image: OWNER/mockapi:0.2
    environment:
      MOCKAPI_TARGET: openapi.yaml
      MOCKAPI_LIMIT: 60/minute
    volumes: [".:/mock:ro"]
    ports: ["127.0.0.1:8000:8000"] # for the dashboard
  tests:
    build: .
    command: make test
    environment:
      MOCKAPI_URL: http://mockapi:8000
    depends_on:
      mockapi: {condition: service_healthy}
