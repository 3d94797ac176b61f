import pytest

from tests.hosttracker.client import Account


@pytest.fixture
def trial():
    return Account(plan="trial")


@pytest.fixture
def business():
    return Account(plan="business")


@pytest.fixture
def api():
    return Account(plan="unlimited")
