"""Install the peers, run them beside mockapi in interleaved rounds, and print the ratios.

Needs Linux, Node, Java and wrk. OpenAPI documents given as arguments are launched beside Steady and Prism too.
"""

import argparse
import json
import subprocess
import sys
import time
from collections import defaultdict
from pathlib import Path
from statistics import median
from tempfile import TemporaryDirectory, mkdtemp

import workload
import yaml
from harness import MOCKAPI, running, table

from mockapi.spec import example_request, load_document

HOME = Path(__file__).with_name(".peers")
NPM = ["@stoplight/prism-cli@5.16.0", "wiremock@3.13.2", "@mockoon/cli@9.9.0", "@stdy/cli@0.22.2"]
MEASURES = {
    "Launch to first 200, ms": "lower",
    "Launch plus 1,000 calls, ms": "lower",
    "GET a second": "higher",
    "POST a second": "higher",
    "Resident memory (RSS), MB": "lower",
    "With shared pages divided (PSS), MB": "lower",
}


def install():
    (HOME / "wiremock/mappings").mkdir(parents=True, exist_ok=True)
    if not (HOME / "venv/bin/mocklimit").exists():
        subprocess.run(["npm", "install", "--prefix", HOME, "--ignore-scripts", "--silent", *NPM], check=True)
        subprocess.run([sys.executable, "-m", "venv", HOME / "venv"], check=True)
        subprocess.run([HOME / "venv/bin/pip", "install", "--quiet", "mocklimit==0.6.0"], check=True)
    for name, content in [
        ("openapi", workload.document),
        ("mockapi", workload.mockapi),
        ("mocklimit", workload.mocklimit),
    ]:
        (HOME / f"{name}.yaml").write_text(yaml.safe_dump(json.loads(json.dumps(content())), sort_keys=False))
    (HOME / "mockoon.json").write_text(json.dumps(workload.mockoon()))
    (HOME / "wiremock/mappings/parcels.json").write_text(json.dumps(workload.wiremock()))


def mockapi(target):
    return [MOCKAPI, "serve", target, "--port", "PORT", "--quiet"]


def steady(document):
    """Its own binary, without the Node script that npm puts in front of it."""
    return [
        next(HOME.glob("node_modules/@stdy/cli-*/bin/steady")),
        "--host",
        "127.0.0.1",
        "-p",
        "PORT",
        "--log=false",
        document,
    ]


def prism(document):
    return [HOME / "node_modules/.bin/prism", "mock", document, "-h", "127.0.0.1", "-p", "PORT", "-v", "silent"]


def servers():
    jar = next(HOME.glob("node_modules/wiremock/build/*.jar"))
    quiet_wiremock = ["--no-request-journal", "--disable-request-logging", "--root-dir", HOME / "wiremock"]
    quiet_mockoon = ["-X", "--disable-admin-api", "-d", HOME / "mockoon.json"]
    quiet_mocklimit = [
        "--log-level",
        "ERROR",
        "--spec",
        HOME / "openapi.yaml",
        "--rate-config",
        HOME / "mocklimit.yaml",
    ]
    return {
        "mockapi": mockapi(HOME / "mockapi.yaml"),
        "Steady": steady(HOME / "openapi.yaml"),
        "Prism": prism(HOME / "openapi.yaml"),
        "WireMock": ["java", "-jar", jar, "--bind-address", "127.0.0.1", "--port", "PORT", *quiet_wiremock],
        "Mockoon": [HOME / "node_modules/.bin/mockoon-cli", "start", "-l", "127.0.0.1", "-p", "PORT", *quiet_mockoon],
        "mocklimit": [HOME / "venv/bin/mocklimit", "serve", "--host", "127.0.0.1", "--port", "PORT", *quiet_mocklimit],
    }


def measure(command, seconds):
    with running(command, workload.GET):
        pass  # so that its files are in the page cache, and Python's bytecode is written
    with running(command, workload.GET) as server:
        statuses = {server.call(*(workload.POST if number % 5 == 4 else workload.GET)) for number in range(1000)}
        figures = [server.first_200 * 1000, (time.perf_counter() - server.started) * 1000]
        assert statuses <= {200, 201}, statuses
        for call in (workload.GET, workload.POST):
            server.throughput(call, 2 * seconds)  # lets a JIT compiler warm up
            figures.append(server.throughput(call, seconds))
        return [*figures, server.megabytes(), server.megabytes("Pss")]


def compare(names, rounds, seconds):
    results = defaultdict(list)
    for _ in range(rounds):
        for name in names:
            results[name].append(measure(servers()[name], seconds))
    medians = {name: [median(column) for column in zip(*runs, strict=True)] for name, runs in results.items()}

    def cell(name, place, better):
        ours, theirs = medians["mockapi"][place], medians[name][place]
        ratio = ours / theirs if better == "higher" else theirs / ours
        return f"{theirs:,.0f}" + ("" if name == "mockapi" else f" ({ratio:.1f}x)")

    rows = [
        [label, *(cell(name, place, better) for name in names)]
        for place, (label, better) in enumerate(MEASURES.items())
    ]
    table(["Measure (mockapi's lead in brackets)", *names], rows)


def first_call(path):
    """The simplest operation of a document, with every kind of credential that it could want."""
    document = load_document(path)
    operation = min(
        document.operations.values(), key=lambda it: (it.method != "GET", "requestBody" in it.raw, len(it.parameters))
    )
    request = example_request(operation)
    headers = {"Accept": "application/json", **request.headers}
    for name in operation.security[0] if operation.security else ():
        scheme = document.schemes[name]
        known = {"bearer": {"Authorization": "Bearer a"}, "basic": {"Authorization": "Basic YTpi"}}
        headers |= known.get(scheme.kind, {scheme.name: "a"})
    target = request.path.removeprefix(document.base_path) + (f"?{request.query}" if request.query else "")
    return request.method, target, request.body or None, headers


def start_up(path, rounds):
    """A first launch has an empty cache, as in a new container."""

    def first_time(path):
        return ["env", f"XDG_CACHE_HOME={mkdtemp(dir=caches)}", *mockapi(path)]

    call, times = first_call(path), {first_time: [], mockapi: [], steady: [], prism: []}
    with TemporaryDirectory() as caches:
        for _ in range(rounds):
            for command, taken in times.items():
                try:
                    with running(command(path), call) as server:
                        taken.append(server.first_200 * 1000)
                except RuntimeError as failure:
                    print(path.name, failure, file=sys.stderr)
    return f"{path.parent.name}/{path.name}", *(f"{median(it):,.0f}" if it else "fails" for it in times.values())


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("documents", nargs="*", type=Path)
    parser.add_argument("--rounds", type=int, default=3)
    parser.add_argument("--seconds", type=int, default=4, help="The length of each throughput run.")
    parser.add_argument("--peers", nargs="*", default=["Steady", "Prism", "WireMock", "Mockoon", "mocklimit"])
    options = parser.parse_args()
    install()
    compare(["mockapi", *options.peers], options.rounds, options.seconds)
    if options.documents:
        rows = (start_up(path.resolve(), options.rounds) for path in options.documents)
        table(["Launch to first 200, ms", "mockapi, first time", "mockapi, again", "Steady", "Prism"], rows)


if __name__ == "__main__":
    main()
