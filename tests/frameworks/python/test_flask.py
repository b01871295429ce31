"""Generated Flask apps, with Flask-RESTful and Flask-RESTX."""

import re

from draft import indented
from layout import Project
from trial import check, exchange, imported

EXOTICS = [
    "api-in-nested-blueprint",
    "computed-prefix",
    "conditional-blueprint",
    "conditional-decorators",
    "conditional-hook",
    "conditional-route",
    "discovered-blueprint",
    "late-api",
    "moved-by-middleware",
    "optional-decorator",
    "replaced-view",
]
IMPORTS = [
    "import flask_restful, flask_restx",
    "from flask import Blueprint, Flask",
    "from flask.views import MethodView, View",
]


def test_we_state_nothing_false():
    check(generate, observe)


def observe(folder, requests):
    with imported(folder, "shop.main") as main:
        app = main.create_app() if hasattr(main, "create_app") else main.app
        for rule in app.url_map.iter_rules():
            url = getattr(app, "moved_to", "") + re.sub(r"<.*?>", "1", rule.rule)
            requests += [(it, url) for it in sorted(rule.methods - {"HEAD", "OPTIONS"})]
        client = app.test_client()
        return exchange(requests, lambda method, url: client.open(url, method=method))


def generate(seed):
    app = Project(seed, EXOTICS, "Flask-RESTful" if seed % 3 else "Flask>=3")
    app.start("main", *IMPORTS)
    maker = app.pick("Flask", "Flask", "Own")
    if maker == "Own":
        start = app.pick("super().__init__(name)", "Flask.__init__(self, name)")
        app.code("main", "class Own(Flask):", "    def __init__(self, name):", f"        {start}")
    lines = [f"app = {maker}(__name__)", *content(app, "app", 0)]
    for _ in range(app.pick(1, 2, 3)):
        lines += register(app, "main", "app", 0)
    if app.has("replaced-view"):
        lines += ['@app.route("/old")', f"@{app.decorator()}", "def old(): pass"]
        lines += ['app.view_functions["old"] = lambda: probe.answer("old")']
    if app.has("moved-by-middleware"):
        lines += ["from werkzeug.middleware.dispatcher import DispatcherMiddleware as Move"]
        lines += ['app.wsgi_app = Move(Flask("none"), {"/moved": app.wsgi_app})']
        lines += ['app.moved_to = "/moved"']
    if app.chance(0.6):
        lines = ["def create_app():", *indented(lines), "    return app"]
    app.code("main", *lines)
    return app


def register(app, user, owner, depth):
    module = blueprint(app, depth + 1)
    lines, name = app.reach(user, module, "bp")
    if app.has("discovered-blueprint"):
        found = f'importlib.import_module("shop.parts." + "{module[::-1]}"[::-1]).bp'
        lines, name = ["import importlib"], found
    options = f"url_prefix={app.prefix()}" if app.chance(0.4) else ""
    call = [f"{owner}.register_blueprint({name}, {options})"]
    return lines + app.perhaps("conditional-blueprint", call)


def blueprint(app, depth):
    name = app.name("part")
    module = f"parts/{name}"
    app.start(module, *IMPORTS)
    options = app.pick("", f"url_prefix={app.prefix()}", f'url_prefix={app.prefix()} + "/"')
    app.code(module, f'bp = Blueprint("{name}", __name__, {options})')
    views = module
    if app.chance(0.3):
        views = f"{module}_views"
        app.start(views, *IMPORTS, f"from .{name} import bp")
        app.code(module, f"from . import {name}_views")
    app.code(views, *content(app, "bp", depth))
    if depth < 3 and app.chance(0.3):
        app.code(module, *register(app, module, "bp", depth))
    return name


def content(app, owner, depth):
    lines = []
    for _ in range(app.pick(1, 2, 3)):
        lines += app.pick(function, function, function, view)(app, owner)
    if app.has("api-in-nested-blueprint") if depth > 1 else app.chance(0.3):
        lines += app.pick(restful, restx)(app, owner)
    if app.chance(0.3) or app.exotic == "conditional-hook":
        name = app.name("guard")
        hooks = ["before_request", "url_value_preprocessor"] + ["before_app_request"] * (depth > 0)
        hook = [f"@{owner}.{app.pick(*hooks)}", f"def {name}(*_):", f'    probe.passed("{name}")']
        lines += app.perhaps("conditional-hook", hook)
    return lines


def rule(app):
    return f'"/{app.name("h")}{app.pick("", "", "/", "/<id>", "/<int:id>/x", "/<path:rest>")}"'


def handler(app, name, first=""):
    decorators = [f"@{it}" for it in app.some(app.decorator, 0.3)]
    return [*decorators, f"def {name}({first}**_):", f'    return probe.answer("{name}")']


def function(app, owner):
    name = app.name("view")
    if app.chance(0.2):
        given = app.pick(name, f"{app.decorator()}({name})")
        return [*handler(app, name), f'{owner}.add_url_rule({rule(app)}, "{name}", {given})']
    lines = [f"@{it}" for it in app.some(app.decorator, 0.1)]
    for _ in range(app.pick(1, 1, 2)):
        call = app.pick("route({})", 'route({}, methods=("get", "POST"))', "post({})", "delete({})")
        lines += [f"@{owner}.{call.format(rule(app))}"]
    return app.perhaps("conditional-route", lines + handler(app, name))


def decorators(app):
    listed = f"[{', '.join(app.some(app.decorator, 0.3))}]"
    if app.has("conditional-decorators"):
        return f"[{app.decorator()}] if config.{app.pick('ON', 'OFF')} else {listed}"
    return listed


def resource(app, name, base, attribute):
    """A class whose methods answer, some of them inherited."""
    own = decorators(app)
    if base == "flask_restful.Resource" and attribute == "method_decorators" and app.chance(0.3):
        own = f'{{"post": {own}}}'
    lines = [f"class Base{name}({base}):", f"    {attribute} = {own}"]
    lines += indented(handler(app, "get", "self, "))
    return lines, [f"class {name}(Base{name}):", *indented(handler(app, "post", "self, "))]


def view(app, owner):
    name = app.name("View")
    if app.chance(0.3):
        lines = [f"class {name}(View):", f"    decorators = {decorators(app)}"]
        lines += ['    methods = ["PUT"]'] * app.chance(0.5)
        lines += indented(handler(app, "dispatch_request", "self, "))
    else:
        lines = sum(resource(app, name, "MethodView", "decorators"), [])
    return [*lines, f'{owner}.add_url_rule({rule(app)}, view_func={name}.as_view("{name}"))']


def restful(app, owner):
    name, attribute = app.name("Thing"), app.pick("decorators", "method_decorators")
    lines = sum(resource(app, name, "flask_restful.Resource", attribute), [])
    options = f"prefix={app.prefix()}, decorators={decorators(app)}"
    add = f"api.add_resource({name}, {rule(app)}, {rule(app)})"
    if app.chance(0.5) if owner == "app" else not app.has("late-api"):
        return [*lines, f"api = flask_restful.Api({owner}, {options})", add]
    return [*lines, f"api = flask_restful.Api({options})", add, f"api.init_app({owner})"]


def restx(app, owner):
    name = app.name("Thing")
    base, own = resource(app, name, "flask_restx.Resource", "method_decorators")
    path = app.pick("", f", {app.prefix()}")
    return [
        f"api = flask_restx.Api({owner}, doc=False, decorators={decorators(app)})",
        f'space = flask_restx.Namespace("{app.name("n")}", decorators={decorators(app)})',
        *base,
        f"@space.route({rule(app)})",
        '@space.doc("A thing")',
        *own,
        f"api.add_namespace(space{path})",
    ]
