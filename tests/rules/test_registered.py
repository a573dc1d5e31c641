from importlib import import_module
from importlib.metadata import distribution

import pytest

from turnpost.engine import codec, registry
from turnpost.testing import Conformance

NAMES = sorted(distribution("turnpost").entry_points.select(group="turnpost.rules").names)


@pytest.mark.parametrize("name", NAMES)
def test_every_registered_rule_set_has_a_conformance_test(name):
    module = import_module(f"tests.rules.{name}.test_conformance")
    tested = [
        suite.rule_set
        for title, suite in vars(module).items()
        if title.startswith("Test") and issubclass(suite, Conformance)
    ]
    assert registry.rule_set(name) in tested


@pytest.mark.parametrize("name", NAMES)
def test_a_rule_set_is_registered_under_its_own_name_and_has_schemas(name):
    rule_set = registry.rule_set(name)
    assert rule_set.name == name
    assert codec.adapter(rule_set, "options").json_schema()["additionalProperties"] is False
    assert "oneOf" in codec.adapter(rule_set, "order").json_schema()
