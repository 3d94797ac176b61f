import json
import socket

import pytest
import trustme

pytest_plugins = ["pytester"]

PRELUDE = """
        import os, pathlib, time, pytest, requests
        def ping(mockapi, token=None):
            return requests.get(mockapi.url + "/ping", headers={"Authorization": f"Bearer {token or mockapi.token}"})
"""


def test_a_run_that_does_not_use_it_imports_and_patches_nothing(project, run):
    project.makepyfile("""
        import sys, time, types
        def test_it(pytestconfig):
            ours = {name for name in sys.modules if name.startswith(("mockapi", "freezegun"))}
            assert ours == {"mockapi", "mockapi.testing", "mockapi.testing.plugin"}
            assert isinstance(time.sleep, types.BuiltinFunctionType)
            manager = pytestconfig.pluginmanager
            hooks = {it.name for it in manager.get_hookcallers(manager.get_plugin("mockapi"))}
            assert hooks == {"pytest_addoption", "pytest_configure"}
    """)
    run().assert_outcomes(passed=1)


def test_each_worker_has_one_server_and_each_test_a_fresh_sandbox(project, run):
    project.makepyfile(f"""{PRELUDE}
        @pytest.mark.mockapi("mock.yaml", now="2030-01-01T00:00:00Z")
        @pytest.mark.parametrize("number", range(8))
        def test_it(mockapi, number, worker_id):
            assert [ping(mockapi).status_code for _ in range(11)] == [200] * 10 + [429]
            time.sleep(3600)
            assert mockapi.clock.now().isoformat() == "2030-01-01T01:00:00+00:00"
            assert mockapi.server.call("GET", "/sandboxes")["total"] == 3  # with `default` and `spent`
            pathlib.Path(f"{{number}}.seen").write_text(f"{{worker_id}} {{mockapi.url}}")
    """)
    run("-p", "xdist", "-n", "2").assert_outcomes(passed=8)
    seen = {tuple(it.read_text().split()) for it in project.path.glob("*.seen")}
    assert sorted(worker for worker, _ in seen) == ["gw0", "gw1"]
    assert len({url for _, url in seen}) == 2


def test_markers_set_up_the_server_and_the_sandbox(project, run):
    project.makepyfile(f"""{PRELUDE}
        pytestmark = pytest.mark.mockapi("mock.yaml", plan="pro", now="2030-01-01T00:00:00Z", seed=7)

        def test_the_modules_marker(mockapi):
            described = mockapi.call("GET", "")
            assert [described[it] for it in ("plan", "now", "seed", "speed")] == ["pro", "2030-01-01T00:00:00Z", 7, 0]

        @pytest.mark.mockapi(plan="free")
        def test_the_nearest_wins(mockapi):
            assert (ping(mockapi).headers["X-RateLimit-Limit"], time.gmtime().tm_year) == ("10", 2030)

        @pytest.mark.mockapi(from_="spent", plan="free")
        def test_from(mockapi):
            assert ping(mockapi).status_code == 429

        @pytest.mark.mockapi("api.yaml", plan=None, limit=["2/minute", "5/day"], dialect="ietf", strict_auth=True)
        def test_serve_options(mockapi):
            assert ping(mockapi, "a-strangers").status_code == 401
            assert "per_day" in ping(mockapi).headers["RateLimit-Policy"]
            assert [ping(mockapi).status_code for _ in range(2)] == [200, 429]

        @pytest.mark.mockapi(real_time=True)
        def test_real_time(mockapi):
            assert "built-in" in repr(time.sleep) and "built-in" in repr(time.time)
            assert mockapi.call("GET", "/clock")["speed"] == 1
    """)
    run().assert_outcomes(passed=5)


def test_the_marker_takes_records_an_upstream_and_a_certificate(project, run, live):
    authority = trustme.CA()
    authority.cert_pem.write_to_path(project.path / "ca.pem")
    authority.issue_cert("127.0.0.1").private_key_and_cert_chain_pem.write_to_path(project.path / "server.pem")
    with live("hosttracker").sandbox() as real:
        project.makepyfile(f"""{PRELUDE}
        def get(mockapi, path, **options):
            return requests.get(mockapi.url + path, headers={{"Authorization": f"Bearer {{mockapi.token}}"}}, **options)

        @pytest.mark.mockapi(records={{"monitors": 7}}, upstream="{real.url}", record="calls.yaml")
        @pytest.mark.mockapi(upstream_header={{"Authorization": "Bearer {real.token}"}})
        def test_upstream(mockapi):
            assert len(mockapi.records("monitors")) == 7
            assert get(mockapi, "/monitor").status_code == 200
            mockapi.assert_no_drift()

        @pytest.mark.mockapi("mock.yaml", certfile="server.pem", stateless=True, allow_outbound=["hooks.example"])
        def test_tls(mockapi):
            from concurrent.futures import ThreadPoolExecutor
            mockapi.inject(delay=0.03)
            started = time.time()
            with ThreadPoolExecutor(1) as pool:
                answered = pool.submit(lambda: (get(mockapi, "/ping", verify="ca.pem").ok, time.time() - started))
                time.sleep(3600)
            assert (mockapi.url[:6], answered.result()) == ("https:", (True, 0))
        """)
        run().assert_outcomes(passed=2)
        real.assert_called("listMonitor", times=1)
    assert "listMonitor" in (project.path / "calls.yaml").read_text()


def test_a_relative_target_is_looked_for_from_the_test_upwards(project, run, monkeypatch):
    project.makeini("[pytest]\nmockapi_target = mock.yaml")
    folder = project.mkdir("tests")
    (folder / "api.yaml").write_text((project.path / "api.yaml").read_text().replace("Pings", "Nearer"))
    project.makepyfile(
        **{
            "tests/test_it": """
        import pytest
        @pytest.mark.mockapi("api.yaml")
        def test_beside(mockapi):
            assert mockapi.server.profile()["title"] == "Nearer"

        @pytest.mark.mockapi("mock.yaml")
        def test_above(mockapi):
            assert mockapi.server.profile()["title"] == "Pings"

        def test_configured(mockapi):
            assert mockapi.server.profile()["default_plan"] == "free"
        """
        }
    )
    monkeypatch.chdir(project.mkdir("elsewhere"))
    run(folder).assert_outcomes(passed=3)


def test_mistakes_are_named_without_a_traceback(project, run):
    project.makepyfile("""
        import pytest
        mark = pytest.mark.mockapi
        markers = [mark("mock.yaml", plan="gold"), mark(pln="free"), mark("gone.yaml"), mark("a", "b"), mark(speed=2)]
        @pytest.mark.parametrize("case", [pytest.param(None, marks=it) for it in markers])
        def test_it(mockapi, case): ...
    """)
    result = run()
    result.assert_outcomes(errors=5)
    result.stdout.fnmatch_lines(
        [
            "mockapi: *plan*gold*free*pro*",
            "mockapi: The marker has no option pln. Its options are target, plan, *",
            "mockapi: *gone.yaml*",
            "mockapi: The marker takes one target.*",
            "mockapi: *speed needs real_time=True.",
        ]
    )
    result.stdout.no_fnmatch_line("*Traceback*")


def test_only_a_failed_test_prints_its_timeline(project, run):
    project.makepyfile(f"""{PRELUDE}
        pytestmark = pytest.mark.mockapi("mock.yaml", now="2030-01-01T00:00:00Z")

        def test_passes(mockapi):
            ping(mockapi)

        def test_comes_back_early(mockapi):
            mockapi.set_usage("burst", remaining=0)
            ping(mockapi)
            time.sleep(5)
            ping(mockapi)
            mockapi.assert_well_behaved()
    """)
    result = run("-rA")
    result.assert_outcomes(passed=1, failed=1)
    result.stdout.fnmatch_lines(
        [
            "E *early-retry: *(requests 1, 2)",
            "*- mockapi timeline -*",
            "#1 2030-01-01T00:00:00Z GET /ping 429 rate_limited by burst wait 60s",
            "#2 2030-01-01T00:00:05Z GET /ping 429 rate_limited by burst wait 55s",
        ]
    )
    assert result.stdout.str().count("mockapi timeline") == 1


class TestARunningServer:
    @pytest.fixture
    def url(self, live, project, monkeypatch, request):
        url = live(str(request.path.parent / "suites" / "mock.yaml"), "--control-token", "open-sesame").url
        monkeypatch.setenv("MOCKAPI_URL", url)
        return url

    def test_is_used_for_the_target_that_it_serves(self, url, project, run, monkeypatch):
        monkeypatch.setenv("MOCKAPI_CONTROL_TOKEN", "open-sesame")
        stricter = {"extends": "mock.yaml", "plans": {"free": {"limits": {"burst": 3}}}}
        project.makefile(".json", stricter=json.dumps(stricter))
        project.makepyfile(f"""{PRELUDE}
        @pytest.mark.mockapi("mock.yaml", from_="spent")
        def test_same_target(mockapi):
            time.sleep(int(ping(mockapi).headers["Retry-After"]))
            assert (ping(mockapi).status_code, mockapi.url) == (200, "{url}")

        def test_any_target(mockapi):
            assert mockapi.url == "{url}"

        @pytest.mark.mockapi("mock.yaml", limit="1/minute")
        def test_serve_options_need_a_server_of_their_own(mockapi):
            assert mockapi.url != "{url}"

        @pytest.mark.mockapi("newsfeed")
        def test_other_api(mockapi): ...

        @pytest.mark.mockapi("stricter.json")
        def test_other_figures(mockapi): ...
        """)
        result = run()
        result.assert_outcomes(passed=3, errors=2)
        result.stdout.fnmatch_lines(
            [
                f"mockapi: The test needs newsfeed, but the server at MOCKAPI_URL ({url}) serves Pings. *",
                "mockapi: The test needs *stricter.json, but * has other figures for the plan free. *",
            ]
        )

    def test_says_why_it_cannot_be_used(self, url, project, run):
        with socket.socket() as unlistening:
            unlistening.bind(("127.0.0.1", 0))
            urls = [url, f"http://127.0.0.1:{unlistening.getsockname()[1]}", url.removeprefix("http://")]
            project.makepyfile(f"""
                import pytest
                @pytest.fixture(params={urls}, autouse=True)
                def url(request, monkeypatch):
                    monkeypatch.setenv("MOCKAPI_URL", request.param)
                def test_it(mockapi): ...
            """)
            result = run()
        result.assert_outcomes(errors=3)
        result.stdout.fnmatch_lines(
            [
                "mockapi: * refused: * Give the secret in MOCKAPI_CONTROL_TOKEN.",
                f"mockapi: MOCKAPI_URL is {urls[1]}, where no mockapi answers: *refused. Start one, *",
                "mockapi: * Write it like http://localhost:8000.",
            ]
        )
