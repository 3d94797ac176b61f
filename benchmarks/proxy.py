"""`mockapi serve --upstream` beside `prism proxy`, in front of the same server. Both check each call and each answer.

Needs Linux, Node and wrk. The upstream is a second mockapi, which costs little and answers both alike.
"""

import argparse
from collections import defaultdict
from statistics import median

import workload
from harness import running, table
from peers import HOME, install, mockapi, prism


def proxies(upstream):
    program, _, document, *options = prism(HOME / "openapi.yaml")
    credential = f"Authorization: {workload.AUTH['Authorization']}"
    return {
        "mockapi": [*mockapi(HOME / "mockapi.yaml"), "--upstream", upstream, "--upstream-header", credential],
        "Prism": [program, "proxy", document, upstream, *options],
    }


def measure(command, seconds):
    with running(command, workload.GET) as proxy:
        figures = [proxy.first_200 * 1000]
        for call in (workload.GET, workload.POST):
            proxy.throughput(call, seconds)  # lets a JIT compiler warm up
            figures.append(proxy.throughput(call, seconds))
        return [*figures, proxy.megabytes()]


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--rounds", type=int, default=1)
    parser.add_argument("--seconds", type=int, default=3, help="The length of each throughput run.")
    options = parser.parse_args()
    install()
    results = defaultdict(list)
    with running(mockapi(HOME / "mockapi.yaml"), workload.GET) as upstream:
        for _ in range(options.rounds):
            for name, command in proxies(upstream.url).items():
                results[name].append(measure(command, options.seconds))
    ours, theirs = ([median(column) for column in zip(*runs, strict=True)] for runs in results.values())
    labels = ["Launch to first 200, ms", "GET a second", "POST a second", "Resident memory (RSS), MB"]
    rows = [
        [label, f"{our:,.0f}", f"{their:,.0f}", f"{our / their if 'second' in label else their / our:.1f}x"]
        for label, our, their in zip(labels, ours, theirs, strict=True)
    ]
    table(["Through a proxy", "mockapi", "Prism", "Lead"], rows)


if __name__ == "__main__":
    main()
