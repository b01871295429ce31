"""Generated FastAPI apps."""

import re
import warnings

from draft import indented
from layout import Project
from trial import check, exchange, imported

EXOTICS = [
    "added-after-include",
    "bare-route",
    "cleared-dependencies",
    "computed-prefix",
    "conditional-dependency",
    "conditional-include",
    "conditional-middleware",
    "conditional-route",
    "discovered-router",
    "hidden-signature",
    "optional-decorator",
    "overridden-dependency",
    "route-class",
    "two-markers",
]
IMPORTS = [
    "from typing import Annotated",
    "from fastapi import APIRouter, Depends, FastAPI, Security",
]


def test_we_state_nothing_false():
    check(generate, observe)


def observe(folder, requests):
    with warnings.catch_warnings(action="ignore"), imported(folder, "shop.main") as main:
        from fastapi.testclient import TestClient

        client = TestClient(main.app, follow_redirects=False)
        return exchange(requests + list(table(main.app)), client.request)


def table(app, prefix=""):
    """The schema has the whole path of each included route, in every version of FastAPI."""
    for path, methods in app.openapi()["paths"].items():
        yield from ((it.upper(), re.sub(r"{.*?}", "1", prefix + path)) for it in methods)
    for route in app.routes:
        if hasattr(getattr(route, "app", None), "openapi"):
            yield from table(route.app, prefix + route.path)


def generate(seed):
    app = Project(seed, EXOTICS, "fastapi")
    app.code("guards", *IMPORTS)
    app.start("main", *IMPORTS)
    lines = server(app, "app", depth=0)
    if app.chance(0.5):
        lines = ["def create_app():", *indented(lines), "    return app", "app = create_app()"]
    app.code("main", *lines)
    return app


def server(app, name, depth):
    lines = [f"{name} = FastAPI({dependencies(app, 0.2)})"]
    for _ in app.some(int, 0.3) + [0] * (app.exotic == "conditional-middleware"):
        lines += app.perhaps("conditional-middleware", middleware(app, name))
    lines += route(app, name)
    for _ in range(app.pick(1, 2, 3)):
        lines += include(app, "main", name, depth)
    if depth == 0 and app.chance(0.3):
        lines += [*server(app, "inner", 1), f"{name}.mount({app.prefix()}, inner)"]
    if app.has("overridden-dependency"):
        guard = dependency(app)
        lines += route(app, name, f"user=Depends({guard})")
        lines += [f"{name}.dependency_overrides[{guard}] = lambda: None"]
    if app.has("bare-route"):
        word = app.name("h")
        lines += ["from fastapi import Response", f"def {word}(request):"]
        lines += [f'    return Response(probe.answer("{word}"))']
        lines += [f'{name}.add_route("/{word}", {word})']
    return lines


def middleware(app, owner):
    name = app.name("guard")
    if app.chance(0.5):
        return [
            f'@{owner}.middleware("http")',
            f"async def {name}(request, call_next):",
            f'    probe.passed("{name}")',
            "    return await call_next(request)",
        ]
    app.code("guards", f"class {name}:", "    def __init__(self, app):", "        self.app = app")
    app.code("guards", "    async def __call__(self, *given):", f'        probe.passed("{name}")')
    app.code("guards", "        await self.app(*given)")
    return [f"{owner}.add_middleware(guards.{name})"]


def dependency(app):
    name = app.name("guard")
    record = f'probe.passed("{name}")'
    way = app.pick("function", "function", "instance", "factory")
    if way == "function":
        app.code("guards", f"{app.pick('', 'async ')}def {name}():", f"    {record}")
        return f"guards.{name}"
    if way == "instance":
        app.code("guards", f"class Of{name}:", "    def __call__(self):", f"        {record}")
        app.code("guards", f"{name} = Of{name}()")
        return f"guards.{name}"
    app.code("guards", f"def {name}(role):", "    def check():", f"        {record}")
    app.code("guards", "    return check")
    return f'guards.{name}("admin")'


def marker(app):
    return f"{app.pick('Depends', 'Depends', 'Security')}({dependency(app)})"


def dependencies(app, share):
    markers = ", ".join(app.some(lambda: marker(app), share))
    if app.has("conditional-dependency"):
        return f"dependencies=[{marker(app)}] if config.{app.pick('ON', 'OFF')} else [{markers}]"
    return f"dependencies=[{markers}]" if markers else ""


def parameter(app):
    name = app.name("given")
    if app.has("two-markers"):
        return f"{name}: Annotated[object, {marker(app)}, {marker(app)}]"
    way = app.pick("default", "annotated", "alias")
    if way == "default":
        return f"{name}={marker(app)}"
    annotation = f"Annotated[object, {marker(app)}]"
    if way == "annotated":
        return f"{name}: {annotation}"
    app.code("guards", f"Of{name} = {annotation.replace('guards.', '')}")
    return f"{name}: guards.Of{name}"


def route(app, owner, *given):
    word = app.name("h")
    path = f'"/{word}{app.pick("", "", "/", "/{id}", "/{id:int}/x", "/{rest:path}")}"'
    parameters = ", ".join([*given, *app.some(lambda: parameter(app))])
    function = [f"@{it}" for it in app.some(app.decorator, 0.2)]
    if app.has("hidden-signature"):
        app.code("guards", "def hide(view):", "    return lambda: view(user=None)")
        function, parameters = ["@guards.hide"], f"user={marker(app)}"
    function += [f"def {word}({parameters and '*, '}{parameters}):"]
    function += [f'    return probe.answer("{word}")']
    options, way = dependencies(app, 0.2), app.pick("verb", "verb", "methods", "call")
    if way == "call":
        lines = [*function, f"{owner}.add_api_route({path}, {word}, {options})"]
    elif way == "methods":
        lines = [f'@{owner}.api_route({path}, methods=["PUT", "post"], {options})', *function]
    else:
        verb = app.pick("get", "post", "put", "patch", "delete")
        above = [f"@{it}" for it in app.some(app.decorator, 0.1)]
        lines = [*above, f"@{owner}.{verb}({path}, {options})", *function]
    return app.perhaps("conditional-route", lines)


def include(app, user, owner, depth):
    module = router(app, depth + 1)
    lines, name = app.reach(user, module, "router")
    if app.has("discovered-router"):
        found = f'importlib.import_module("shop.parts." + "{module[::-1]}"[::-1]).router'
        lines, name = ["import importlib"], found
    prefix, options = app.pick('""', app.prefix()), dependencies(app, 0.3)
    if app.chance(0.3):
        call = [f"for prefix, each in {{{prefix}: {name}}}.items():"]
        call += [f"    {owner}.include_router(each, prefix=prefix, {options})"]
    else:
        call = [f"{owner}.include_router({name}, prefix={prefix}, {options})"]
    lines += app.perhaps("conditional-include", call)
    return lines + (route(app, name) if app.has("added-after-include") else [])


def router(app, depth):
    name = app.name("part")
    module, options = f"parts/{name}", dependencies(app, 0.3)
    app.start(module, *IMPORTS)
    if app.chance(0.6):
        options = f"prefix={app.prefix()}, {options}"
    if app.has("route-class"):
        guard = app.name("guard")
        app.code(module, "from fastapi.routing import APIRoute", f"class {guard}(APIRoute):")
        app.code(module, "    def get_route_handler(self):")
        app.code(module, "        own = super().get_route_handler()")
        app.code(module, "        async def handle(request):")
        app.code(module, f'            if probe.passed("{guard}"): raise PermissionError')
        app.code(module, "            return await own(request)", "        return handle")
        options = f"route_class={guard}, {options}"
    if app.chance(0.2):
        app.code(module, "class Own(APIRouter):", "    def __init__(self, **options):")
        app.code(module, "        super().__init__(**options)", f"router = Own({options})")
    else:
        app.code(module, f"router = APIRouter({options})")
    if app.has("cleared-dependencies"):
        app.code(module, app.pick("router.dependencies.clear()", "router.dependencies = []"))
    for _ in range(app.pick(1, 2, 3)):
        app.code(module, *route(app, "router"))
    if depth < 3 and app.chance(0.3):
        app.code(module, *include(app, module, "router", depth))
    return name
