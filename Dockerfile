# Any base with Python 3.15 and its venv module will do.
ARG BASE=python:3.15-slim

FROM ${BASE} AS build
# pip stays in an environment of its own, and so out of the image.
RUN python3 -m venv /opt/installer && python3 -m venv --without-pip /opt/mockapi
COPY . /source
RUN /opt/installer/bin/pip --python /opt/mockapi/bin/python install --no-cache-dir --no-compile \
        --constraint /source/requirements.lock /source \
    && /opt/mockapi/bin/python -m compileall -q -j 0 --invalidation-mode unchecked-hash /opt/mockapi/lib

FROM ${BASE}
COPY --from=build /opt/mockapi /opt/mockapi
ENV PATH=/opt/mockapi/bin:${PATH} MOCKAPI_HOST=0.0.0.0 XDG_CACHE_HOME=/var/cache/mock
# The official images ship the standard library without bytecode, and only root can write it. Compile the part in use.
RUN python -c "import mockapi.cli.commands, mockapi.server.master, mockapi.server.serving, mockapi.app, uvloop" \
    && install -d -o 10001 -g 10001 /var/cache/mock
WORKDIR /mock
USER 10001:10001
# Reading the built-in files once fills the cache that later launches use.
RUN for profile in hosttracker newsfeed zactonz; do mockapi validate $profile >/dev/null; done
EXPOSE 8000

# The server calls itself, so there is no proxy to use and no certificate to verify.
HEALTHCHECK --interval=2s --timeout=3s --start-period=30s CMD ["python", "-I", "-S", "-c", "\
import http.client as http, os, ssl; \
option = lambda name: os.environ.get('MOCKAPI_' + name); \
address = option('HOST') or '127.0.0.1', int(option('PORT') or 8000); \
server = http.HTTPSConnection(*address, context=ssl._create_unverified_context()) \
if option('CERTFILE') else http.HTTPConnection(*address); \
server.request('GET', '/_mock/health', headers={'Host': 'localhost'}); \
raise SystemExit(server.getresponse().status != 200)"]

ENTRYPOINT ["mockapi"]
CMD ["serve"]
