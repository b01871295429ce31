"""The judge can fail."""

import pytest

from judge import judge

HANDLER = {"method": "GET", "wrappers": ["guard1"]}
STATED = {
    "routes": [{"url": "/t/:id", "methods": ["GET"], "handlers": [HANDLER]}],
    "middleware": [],
}
TRUE = {("GET", "/t/1"): {"guard1"}}


def test_a_true_inventory_passes():
    assert judge(STATED, TRUE) == []


@pytest.mark.parametrize(
    ("answers", "fault"),
    [
        ({("GET", "/t/1"): set()}, "guard1 wraps it"),
        ({("GET", "/t/1"): {"guard1", "guard2"}}, "no guard2"),
        ({("POST", "/t/1"): set()}, "does not answer"),
        (TRUE | {("GET", "/u"): set()}, "missing"),
    ],
)
def test_each_false_statement_is_found(answers, fault):
    assert fault in judge(STATED, answers)[0]
