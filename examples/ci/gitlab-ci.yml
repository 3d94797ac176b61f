contract-tests:
  image: python:3.15
  services:
    - name: OWNER/mockapi:0.2
      alias: mockapi
      variables:
        MOCKAPI_TARGET: hosttracker
  variables:
    MOCKAPI_URL: http://mockapi:8000
  script:
    - make test
