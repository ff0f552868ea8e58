"""What can be checked of the container files without a Docker engine."""

import re
from pathlib import Path

import yaml

from label_ranker.base.settings import PREFIX, Settings
from label_ranker.demo.server import RELEASE

ROOT = Path(__file__).parents[2]
SERVICES = yaml.safe_load((ROOT / "docker-compose.yml").read_text())["services"]


def test_every_setting_reaches_the_container():
    settings = {
        field.validation_alias or PREFIX + name.upper()
        for name, field in Settings.model_fields.items()
    }
    in_image = re.findall(r"(LABEL_\w+)=", (ROOT / "Dockerfile").read_text())
    passed_on = [name for name in SERVICES["label-ranker"]["environment"] if "LABEL_" in name]
    assert {*in_image, *passed_on} == settings


def test_compose_runs_the_label_studio_that_the_tests_do():
    assert SERVICES["label-studio"]["image"].endswith(f":{RELEASE}")


def test_the_settings_for_a_tls_proxy_reach_label_studio():
    for name in ("LABEL_STUDIO_HOST", "CSRF_TRUSTED_ORIGINS"):
        assert f"# {name}=https://" in (ROOT / ".env.example").read_text()
        assert SERVICES["label-studio"]["environment"][name] is None, "passed on if it is set"
