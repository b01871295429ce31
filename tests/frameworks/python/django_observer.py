"""Sends requests to one Django app. Its settings are global, so each app needs a process.

It reads the requests as JSON, adds one for each pattern and method, and prints the answers.
"""

import json
import logging
import os
import sys

import django
from django.test import Client
from django.urls import URLResolver, get_resolver
from django.utils.regex_helper import normalize

import probe
from trial import exchange


def urls(patterns, prefix="/"):
    for it in patterns:
        regex = it.pattern.regex.pattern
        for form, names in normalize(regex):
            url = prefix + form % dict.fromkeys(names, "1")
            if isinstance(it, URLResolver):
                yield from urls(it.url_patterns, url)
            # Format suffixes are not listed.
            elif "<format>" not in regex:
                yield url


def main():
    sys.path.insert(0, os.getcwd())
    os.environ["DJANGO_SETTINGS_MODULE"] = "shop.settings"
    django.setup()
    logging.disable()
    methods = ["GET", "POST", "PUT", "PATCH", "DELETE"]
    requests = [tuple(it) for it in json.load(sys.stdin)]
    requests += [(it, url) for url in urls(get_resolver().url_patterns) for it in methods]
    client = Client()

    def send(method, url):
        response = client.generic(method, url)
        # DRF's own root view cannot record that it answered.
        if response.status_code == 200 and response.resolver_match.url_name == "api-root":
            probe.answer("root")

    answers = exchange(requests, send)
    json.dump([[*request, sorted(ran)] for request, ran in answers.items()], sys.stdout)


if __name__ == "__main__":
    main()
