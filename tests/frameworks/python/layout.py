"""What the generated apps of FastAPI and Flask share: their folders, imports and prefixes."""

from draft import Draft


class Project(Draft):
    """Its code is the package `shop`, with one module of guards and one for each router."""

    def __init__(self, seed, exotics, requirement):
        super().__init__(seed, exotics)
        self.package = self.pick("shop", "src/shop")
        if self.chance(0.5):
            self.write("requirements.txt", requirement)
        else:
            self.write("pyproject.toml", "[project]", f'dependencies = ["{requirement}"]')
        self.code("__init__")
        self.code("parts/__init__")
        self.code("config", "import os", "from pydantic_settings import BaseSettings")
        self.code("config", 'ON = os.getenv("FEATURE_ON")', 'OFF = os.getenv("FEATURE_OFF")')
        self.code("guards", "import functools", "import probe")
        self._is_unused = True

    def code(self, module, *lines):
        self.write(f"{self.package}/{module}.py", *lines)

    def has(self, feature):
        """Whether to write this exotic feature here. The first place that asks always gets it."""
        if self.exotic != feature or not (self._is_unused or self.chance(0.3)):
            return False
        self._is_unused = False
        return True

    def start(self, module, *imports):
        head = ["import probe", "from shop import config, guards"]
        self.code(module, *head, *imports)

    def reach(self, user, module, name):
        """Gives the lines that import a name of a module in `parts`, and what it is then called."""
        dots = "." if user.startswith("parts/") else ".parts."
        alias = self.name("alias")
        way = self.pick("absolute", "relative", "module", *["dotted", "again"] * (dots != "."))
        if way == "again":
            self.code("parts/__init__", f"from .{module} import {name} as {alias}")
            return [f"from shop.parts import {alias}"], alias
        return {
            "relative": ([f"from {dots}{module} import {name} as {alias}"], alias),
            "module": ([f"from shop.parts import {module}"], f"{module}.{name}"),
            "dotted": ([f"import shop.parts.{module}"], f"shop.parts.{module}.{name}"),
        }.get(way, ([f"from shop.parts.{module} import {name} as {alias}"], alias))

    def prefix(self):
        word, name = "/" + self.name("p"), self.name("PREFIX")
        if self.has("computed-prefix"):
            return f'"{word[::-1]}"[::-1]'
        way = self.pick("plain", "plain", "constant", "env", "settings", "format")
        if way == "plain":
            return f'"{word}"'
        if way == "settings":
            self.code("config", f"class Of{name}(BaseSettings):", f'    {name}: str = "{word}"')
            self.code("config", f"of_{name} = Of{name}()")
            return f"config.of_{name}.{name}"
        value = f'os.environ.get("{name}", "{word}")' if way == "env" else f'"{word}"'
        self.code("config", f"{name} = {value}")
        return f'f"{{config.{name}}}/v1"' if way == "format" else f"config.{name}"

    def decorator(self):
        """A decorator that records that it ran, as an expression."""
        name = self.name("guard")
        body = [
            "@functools.wraps(view)",
            "def inner(*args, **kwargs):",
            f'    probe.passed("{name}")',
            "    return view(*args, **kwargs)",
            "return inner",
        ]
        if self.has("optional-decorator"):
            body = ["import os", 'if not os.getenv("FEATURE_OFF"):', "    return view", *body]
        elif self.chance(0.1):
            body = ["return view"]
        plain = [f"def {name}(view):", *(f"    {it}" for it in body)]
        if self.chance(0.7):
            self.code("guards", *plain)
            return f"guards.{name}"
        plain[0] = "def decorate(view):"
        self.code("guards", f"def {name}(role):", *(f"    {it}" for it in plain))
        self.code("guards", "    return decorate")
        return f'guards.{name}("admin")'

    def some(self, make, share=0.4):
        return [make() for _ in range(2) if self.chance(share)]

    def perhaps(self, feature, lines):
        """The lines, under a condition if this is the app's exotic feature."""
        if not self.has(feature):
            return lines
        return [f"if config.{self.pick('ON', 'OFF')}:", *(f"    {it}" for it in lines)]
