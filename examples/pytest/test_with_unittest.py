"""The same without the plugin: `python -m unittest examples/pytest/test_with_unittest.py`."""

import unittest

from hosttracker import HostTracker

from mockapi.control.launch import launch
from mockapi.testing.bridge import bridged


class Retries(unittest.TestCase):
    @classmethod
    def setUpClass(cls):
        cls.server = cls.enterClassContext(launch("hosttracker"))

    def setUp(self):
        self.sandbox = self.enterContext(self.server.sandbox(now="2030-01-01T00:00:00Z"))
        self.enterContext(bridged(self.sandbox))
        self.client = self.enterContext(HostTracker(base_url=self.sandbox.url, token=self.sandbox.token))

    def test_an_outage_is_waited_out(self):
        self.sandbox.inject("service_unavailable", retry_after=45)
        self.assertTrue(self.client.monitors.list_monitor().data)
        self.assertEqual(self.sandbox.clock.now().isoformat(), "2030-01-01T00:00:45+00:00")
        self.sandbox.assert_well_behaved()
