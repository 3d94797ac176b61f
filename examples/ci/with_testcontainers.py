import pytest
from testcontainers.core.container import DockerContainer
from testcontainers.core.wait_strategies import HealthcheckWaitStrategy


@pytest.fixture(scope="session")
def api_url():
    container = DockerContainer("OWNER/mockapi:0.2").with_env("MOCKAPI_TARGET", "hosttracker")
    with container.with_exposed_ports(8000).waiting_for(HealthcheckWaitStrategy()):
        yield f"http://{container.get_container_host_ip()}:{container.get_exposed_port(8000)}"
