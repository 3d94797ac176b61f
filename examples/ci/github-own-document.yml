name: Contract tests
on: [push, pull_request]
jobs:
  test:
    runs-on: ubuntu-latest
    steps:
      - uses: actions/checkout@v7
      - name: Start mockapi
        run: |
          docker run --detach --name mockapi -p 127.0.0.1:8000:8000 -v "$PWD:/mock:ro" \
            -e MOCKAPI_TARGET=openapi.yaml -e MOCKAPI_LIMIT=60/minute OWNER/mockapi:0.2
          curl --fail --silent --retry 30 --retry-delay 1 --retry-all-errors http://127.0.0.1:8000/_mock/health
      - run: make test
        env:
          MOCKAPI_URL: http://127.0.0.1:8000
      - if: failure()
        run: docker logs mockapi
