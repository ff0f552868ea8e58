"""What a lead reads about project 7, through each way of asking."""

import html
import json
import re
from dataclasses import dataclass

from flask.testing import FlaskClient
from prometheus_client.parser import text_string_to_metric_families

from label_ranker.web.app import create_app
from tests.support.live import run_cli


@dataclass
class Headlines:
    client: FlaskClient

    @classmethod
    def of(cls, service):
        client = create_app(service).test_client()
        client.environ_base["HTTP_AUTHORIZATION"] = service.credentials.admin.header
        return cls(client)

    def printed(self, succeeds=True):
        return run_cli({}, "status", 7, succeeds=succeeds)

    def status(self, succeeds=True):
        status = json.loads(run_cli({}, "status", 7, "--json", succeeds=succeeds))
        assert status == self.client.get("/api/projects/7").json
        return status

    def page(self, path="/admin/projects/7"):
        """Its words, without the markup."""
        answer = self.client.get(path)
        assert answer.status_code == 200
        return " ".join(html.unescape(re.sub(r"<[^>]*>", " ", answer.text)).split())

    def metrics(self):
        """By name, or by name and question."""
        values = {}
        for family in text_string_to_metric_families(self.client.get("/metrics").text):
            for sample in family.samples:
                name, question = (
                    sample.name.removeprefix("label_ranker_"),
                    sample.labels.get("question"),
                )
                values[(name, question) if question else name] = sample.value
        return values
