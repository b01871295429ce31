"""Finds what we state of an app that its framework contradicts."""

import re
from dataclasses import dataclass

UNKNOWN = "<unknown>"


@dataclass
class Claim:
    """One handler of one route. Without a method, it takes any."""

    method: str | None
    url: str
    wrappers: list[str]
    maybe: list[str]
    is_doubted: bool
    is_sure: bool

    @property
    def request(self):
        return self.method or "GET", re.sub(r":\w+|\*\??", "1", self.url)

    def takes(self, method, url):
        parts = re.split(rf"({UNKNOWN}|:\w+|\*\??)", self.url)
        holes = ["[^/]+" if it.startswith(":") else ".*" for it in parts]
        pattern = "".join(holes[at] if at % 2 else re.escape(it) for at, it in enumerate(parts))
        return self.method in (None, method) and re.fullmatch(pattern, url)


def claims(stated):
    found = []
    for route in stated["routes"]:
        bare = [{"method": it, "wrappers": []} for it in route["methods"] or [None]]
        for it in route.get("handlers") or bare:
            url, doubted = route["url"], it.get("doubted", False)
            is_sure = not (doubted or route.get("conditional") or UNKNOWN in url)
            maybe = it.get("maybe", [])
            found.append(Claim(it["method"], url, it["wrappers"], maybe, doubted, is_sure))
    return found


def is_partial(stated):
    return any(it["section"] == "routes" for it in stated.get("partial", []))


def guards(names):
    """Only what is named after a guard records that it ran."""
    return {it.lower() for name in names for it in re.findall(r"(?i)guard\d+", name or "")}


def judge(stated, answers):
    """`answers` has the guards that ran, for each method and URL that a handler answered."""
    if not answers:
        return ["The generated app is broken: nothing answers."]
    every = claims(stated)
    faults = [
        f"We state {it.method} {it.url}, which does not answer."
        for it in every
        if it.is_sure and it.request not in answers
    ]
    middleware = stated["middleware"]
    always = guards(
        it["name"]
        for it in middleware
        if not (it.get("matcher") or it.get("conditional") or it.get("late"))
    )
    for (method, url), ran in answers.items():
        told = f"{method} {url} was answered after {sorted(ran)}"
        faults += [f"We state that {it} runs for all, but {told}." for it in always - ran]
        owners = [it for it in every if it.takes(method, url)]
        owners = [it for it in owners if UNKNOWN not in it.url] or owners
        if not owners and not is_partial(stated):
            faults.append(f"{told}. It is missing, and nothing is partial.")
        each = [of_wrappers(it, middleware, ran, told) for it in owners]
        # Of several routes that may not be served here, it is enough that one is the handler.
        if any(it.is_sure for it in owners) or all(each):
            faults += [fault for own in each for fault in own]
    return faults


def of_wrappers(claim, middleware, ran, told):
    faults = [f"We state that {it} wraps it, but {told}." for it in guards(claim.wrappers) - ran]
    if not claim.is_doubted:
        wide = [it["name"] for it in middleware if not it.get("matcher")]
        unstated = ran - guards(claim.wrappers + claim.maybe + wide)
        faults += [f"We state no {it} and no doubt, but {told}." for it in unstated]
    return faults
