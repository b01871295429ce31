"""We state nothing false of Django and DRF."""

import json
import subprocess
import sys
from pathlib import Path

from django_apps import generate
from trial import check


def observe(folder, requests):
    command = [sys.executable, "-B", Path(__file__).with_name("django_observer.py")]
    output = subprocess.check_output(command, cwd=folder, input=json.dumps(requests), text=True)
    return {(method, url): set(ran) for method, url, ran in json.loads(output)}


def test_generated_apps():
    check(generate, observe)
