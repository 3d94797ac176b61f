name: Contract tests
on: [push, pull_request]
jobs:
  test:
    runs-on: ubuntu-latest
    services:
      mockapi: # the job starts once the image's health check passes
        image: OWNER/mockapi:0.2
        env:
          MOCKAPI_TARGET: hosttracker
        ports: ["8000:8000"]
    steps:
      - uses: actions/checkout@v7
      - run: make test
        env:
          MOCKAPI_URL: http://localhost:8000
