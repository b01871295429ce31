"""Runs seeded random apps in their real framework, and holds our inventory against what they do.

`cargo xtask test --only-framework python` runs this. These env vars change what it tries:

    AGENTSMAP_FUZZ=50    Fifty times the 60 apps for each framework.
    AGENTSMAP_SEED=12    One app. It prints the files, and what we state.
"""

import contextlib
import importlib
import json
import os
import subprocess
import sys
import tempfile
from pathlib import Path

import probe
from judge import claims, guards, is_partial, judge

COUNT = round(60 * float(os.environ.get("AGENTSMAP_FUZZ", 1)))
# Doubting everything is never false, so doubts about ordinary apps are bounded.
MOST_DOUBT = 0.05


def check(generate, observe):
    """`generate(seed)` gives a Draft. `observe(folder, requests)` sends those requests, and one for
    each route in the framework's own table. It gives the guards that ran for each answer.
    """
    only = os.environ.get("AGENTSMAP_SEED")
    failed, handlers, unsure, ordinary, partial = [], 0, 0, 0, 0
    for seed in [int(only)] if only else range(COUNT):
        app = generate(seed)
        with tempfile.TemporaryDirectory() as temporary:
            folder = Path(temporary).resolve() / "project"
            (folder / ".git").mkdir(parents=True)
            for path, text in app.files.items():
                (folder / path).parent.mkdir(parents=True, exist_ok=True)
                (folder / path).write_text(text)
                if only:
                    print(f"#- {path}\n{text}")
            stated = inventory(folder)
            if only:
                print(*claims(stated), *stated["middleware"], stated.get("partial"), sep="\n")
            answers = observe(folder, [it.request for it in claims(stated) if it.is_sure])
        faults = judge(stated, answers)
        if faults:
            failed.append(f"seed {seed} ({app.exotic or 'ordinary'}): {faults[0]}")
        if not app.exotic:
            ordinary += 1
            partial += is_partial(stated)
            handlers += len(claims(stated))
            unsure += sum(not it.is_sure or bool(it.maybe) for it in claims(stated))
    print(f"{ordinary} ordinary apps, {partial} partial; {handlers} handlers, {unsure} in doubt")
    assert not failed, "\n".join(failed)
    assert unsure <= handlers * MOST_DOUBT, "too many ordinary handlers are in doubt"
    assert partial <= ordinary * MOST_DOUBT, "too many ordinary apps are partial"


def inventory(folder):
    home = str(folder.parent / "home")
    env = {name: home for name in ["HOME", "USERPROFILE", "APPDATA", "LOCALAPPDATA"]}
    env |= {name: os.environ.get(name, "") for name in ["PATH", "SystemRoot"]}
    command = [os.environ["AGENTSMAP_BINARY"], "inventory", "--json"]
    env["AGENTSMAP_DAEMON"] = "0"
    output = subprocess.run(command, cwd=folder, env=env, capture_output=True, check=True)
    apps = json.loads(output.stdout)["apps"]
    return apps[0] if apps else {"routes": [], "middleware": []}


@contextlib.contextmanager
def imported(folder, module):
    """Imports a module of the app in this process, and forgets all of the app afterwards."""
    root = folder / "src" if (folder / "src").exists() else folder
    sys.path.insert(0, str(root))
    os.environ["FEATURE_ON"] = "yes"
    try:
        yield importlib.import_module(module)
    finally:
        sys.path.remove(str(root))
        for name in [it for it in sys.modules if it.split(".")[0] == module.split(".")[0]]:
            del sys.modules[name]


def exchange(requests, send):
    answers = {}
    for request in dict.fromkeys(requests):
        probe.ran.clear()
        probe.answered.clear()
        send(*request)
        if probe.answered:
            answers[request] = guards(probe.ran)
    return answers
