"""Seeded random apps in Django and DRF. Each guard records that it ran, and each view has a word."""
# ruff: noqa: E501

from draft import Draft

# What we do not model, or can only doubt. An app has at most one.
EXOTIC = [
    "dispatch-skips-super",
    "mixin-after-view",
    "get-permissions",
    "check-permissions",
    "either-permission",
    "conditional-decorator",
    "identity-decorator",
    "conditional-patterns",
    "decorated-in-loop",
    "patched-class",
    "router-adds-path",
    "router-own-routes",
    "setting-changed",
    "conditional-middleware",
    "popped-pattern",
    "rebound-view",
    "own-as-view",
    "conditional-default",
    "decorator-for-some",
    "permission-property",
    "conditional-dispatch",
    "init-sets-permissions",
    "class-decorator",
    "unknown-prefix",
    "rebound-patterns",
    "decorated-class",
    "allowed-by-as-view",
    "generic-view",
    "base-path",
    "per-action",
    "copied-dispatch",
]
VERBS = ["get", "post", "put", "patch", "delete"]
ACTIONS = ["list", "create", "retrieve", "update", "partial_update", "destroy"]
GUARDS = 4

HEAD = """\
import os
from django.http import HttpResponse
from django.utils.decorators import method_decorator
from django.views import View, generic
from django.views.decorators.csrf import csrf_exempt
from django.views.decorators.http import require_GET, require_POST, require_http_methods
from rest_framework import generics, mixins, viewsets
from rest_framework.decorators import action, api_view, permission_classes
from rest_framework.views import APIView
from probe import answer
from shop.guards import *
"""

URLS_HEAD = """\
import os
from django.conf import settings
from django.urls import include, path, re_path
from rest_framework import routers
from shop.guards import *
"""


def guards() -> str:
    text = """\
from functools import wraps
from django.http import HttpResponse
from rest_framework.permissions import BasePermission
from probe import passed
"""
    for n in range(GUARDS):
        text += f"""

def guard{n}(view):
    @wraps(view)
    def inner(request, *args, **kwargs):
        if passed("guard{n}"):
            return HttpResponse(status=403)
        return view(request, *args, **kwargs)
    return inner


def guard1{n}(role):
    def decorate(view):
        def inner(request, *args, **kwargs):
            if passed("guard1{n}"):
                return HttpResponse(status=403)
            return view(request, *args, **kwargs)
        return inner
    return decorate


class Guard2{n}Mixin:
    def dispatch(self, request, *args, **kwargs):
        if passed("guard2{n}"):
            return HttpResponse(status=403)
        return super().dispatch(request, *args, **kwargs)


class Guard3{n}(BasePermission):
    def has_permission(self, request, view):
        return not passed("guard3{n}")


def guard4{n}(get_response):
    def middleware(request):
        passed("guard4{n}")
        return get_response(request)
    return middleware
"""
    return text


class DjangoDraft(Draft):
    def word(self) -> str:
        return self.name("w")

    def some(self, items: list[str], least: int = 1) -> list[str]:
        return self.random.sample(items, self.random.randint(least, min(3, len(items))))

    def decorator(self) -> str:
        n = self.random.randrange(GUARDS)
        return self.random.choice([f"guard{n}", f'guard1{n}("staff")'])

    def mixin(self) -> str:
        return f"Guard2{self.random.randrange(GUARDS)}Mixin"

    def permissions(self) -> str:
        names = "".join(f"{it}, " for it in self.some([f"Guard3{n}" for n in range(GUARDS)], 0))
        return self.random.choice([f"[{names}]", f"({names})"])

    def method(self, name: str, word: str, above: str = "") -> str:
        guard = f"    @method_decorator({self.decorator()})\n" if self.chance(0.15) else ""
        head = f"    def {name}(self, request, *args, **kwargs):\n"
        return f'{above}{guard}{head}        return HttpResponse(answer("{word}"))\n'

    def function_view(self, word: str) -> tuple[str, str]:
        lines = [self.decorator() for _ in range(self.random.randrange(3))]
        limits = [
            "require_GET",
            "require_POST",
            'require_http_methods(["PUT", "GET"])',
            "csrf_exempt",
        ]
        lines += [self.random.choice(limits)] if self.chance(0.6) else []
        self.random.shuffle(lines)
        if self.chance(0.25):
            lines = [f"api_view({[it.upper() for it in self.some(VERBS)]})"]
            lines += [f"permission_classes({self.permissions()})"] if self.chance(0.6) else []
            lines += [self.decorator()] if self.chance(0.2) else []
        above = "".join(f"@{it}\n" for it in lines)
        return (
            f'{above}def {word}(request, **kwargs):\n    return HttpResponse(answer("{word}"))\n',
            word,
        )

    def class_view(self, word: str) -> tuple[str, str]:
        is_rest = self.chance(0.5)
        base = self.random.choice(["APIView", "generics.GenericAPIView"]) if is_rest else "View"
        name, text, verbs = word.upper(), "", self.some(VERBS)
        if self.chance(0.4):
            own = f"    permission_classes = {self.permissions()}\n" if is_rest else "    pass\n"
            text = f"class Base{name}({self.mixin()}, {base}):\n{own}\n"
            bases = [f"Base{name}"]
        else:
            bases = [self.mixin(), base] if self.chance(0.5) else [base]
        if self.chance(0.25):
            target = self.random.choice(["dispatch", verbs[0]])
            given = self.random.choice(
                [self.decorator(), f"[{self.decorator()}, {self.decorator()}]"]
            )
            text += f'@method_decorator({given}, name="{target}")\n'
        text += f"class {name}({', '.join(bases)}):\n"
        if is_rest and self.chance(0.5):
            text += f"    permission_classes = {self.permissions()}\n"
        if self.chance(0.15):
            text += f"    http_method_names = {sorted({verbs[0], 'get'})}\n"
        if self.chance(0.2):
            text += f"    @method_decorator({self.decorator()})\n    def dispatch(self, *args, **kwargs):\n"
            text += "        return super().dispatch(*args, **kwargs)\n"
        text += "".join(self.method(it, word) for it in verbs)
        options = (
            f"permission_classes={self.permissions()}" if is_rest and self.chance(0.15) else ""
        )
        return text, f"{name}.as_view({options})"

    def viewset(self, word: str) -> str:
        bases = [self.mixin()] if self.chance(0.2) else []
        base = self.random.choice(
            ["ViewSet", "GenericViewSet", "ReadOnlyModelViewSet", "ModelViewSet"]
        )
        inherited = {"ReadOnlyModelViewSet": ["list", "retrieve"], "ModelViewSet": ACTIONS}
        text = f"class {word.upper()}({', '.join([*bases, 'viewsets.' + base])}):\n"
        for share, line in [
            (0.5, f"permission_classes = {self.permissions()}"),
            (0.3, 'lookup_field = "slug"'),
            (0.1, 'lookup_url_kwarg = "key"'),
            (0.1, 'lookup_value_regex = "[0-9]+"'),
        ]:
            text += f"    {line}\n" if self.chance(share) else ""
        text += "".join(self.method(it, word) for it in inherited.get(base) or self.some(ACTIONS))
        for _ in range(self.random.randrange(3)):
            # The judge could not tell a one-segment action on the list from an item.
            name, options = self.word(), [f"detail={self.chance(0.5)}"]
            options += [f"methods={self.some(VERBS[:4])}"] if self.chance(0.6) else []
            options += [f'url_path="x/{name}"'] if "False" in options[0] or self.chance(0.3) else []
            options += [f"permission_classes={self.permissions()}"] if self.chance(0.3) else []
            text += self.method(name, name, f"    @action({', '.join(options)})\n")
            if self.chance(0.2):
                text += self.method(f"drop_{name}", name, f"    @{name}.mapping.delete\n")
        return text

    def pattern(self, word: str, view: str) -> str:
        view = f"{self.decorator()}({view})" if self.chance(0.15) else view
        return self.random.choice(
            [
                f'path("{word}/", {view})',
                f'path("{word}", {view}, name="{word}")',
                f'path("{word}/<int:pk>/", view={view})',
                f'path("{word}/<slug>-<str:kind>", {view})',
                f'path("{word}/<path:rest>", {view})',
                f're_path(r"^{word}/(?P<pk>\\d+)/$", {view})',
                f're_path(r"^{word}\\.txt$", {view})',
                f're_path(r"^{word}(?:/(?P<page>[0-9]+))?/?$", {view})',
            ]
        )

    def part(self, name: str) -> None:
        """Writes the views and the URLs of one of Django's own apps."""
        views, patterns, before, after = [HEAD], [], "", ""
        for _ in range(self.random.randint(2, 5)):
            word = self.word()
            text, view = self.random.choice([self.function_view, self.class_view])(word)
            views.append(text)
            patterns.append(self.pattern(word, f"views.{view}"))
        if self.chance(0.3):
            word = self.word()
            views.append(self.viewset(word).split("    @action")[0] + self.method("show", word))
            patterns.append(self.pattern(word, f'views.{word.upper()}.as_view({{"get": "show"}})'))
        if self.chance(0.6):
            kind = self.random.choice(["SimpleRouter", "DefaultRouter"])
            options = self.random.choice(["", "", "trailing_slash=False"])
            before = f"router = routers.{kind}({options})\n"
            for _ in range(self.random.randint(1, 2)):
                word = self.word()
                views.append(self.viewset(word))
                before += f'router.register(r"{word}", views.{word.upper()}, basename="{word}")\n'
            way = self.random.choice(['path("r/", include(router.urls))', "*router.urls", None])
            patterns += [way] if way else []
            after = "" if way else "urlpatterns += router.urls\n"
        if self.chance(0.3):
            inner = f"[{patterns.pop(0)}]"
            inner = self.random.choice([inner, f'({inner}, "inner")'])
            patterns.append(
                f'path("{self.random.choice(["in/", "in-", "<org>/in/"])}", include({inner}))'
            )
        if self.chance(0.3) and not patterns[-1].startswith("*"):
            after += f"urlpatterns.append({patterns.pop()})\n"
        imports = self.random.choice(["from . import views", f"from {name} import views"])
        listed = "".join(f"    {it},\n" for it in patterns)
        self.write(f"{name}/__init__.py", "")
        self.write(f"{name}/views.py", "\n\n".join(views))
        self.write(
            f"{name}/urls.py",
            f"{URLS_HEAD}{imports}\n\n{before}urlpatterns = [\n{listed}]\n{after}",
        )

    def odd_part(self) -> str:
        """Writes the app's exotic feature, and gives what it adds to the settings."""
        w = self.word()
        get = f'    def get(self, request):\n        return HttpResponse(answer("{w}"))\n'
        rest = f"class V(APIView):\n    permission_classes = [Guard30]\n{get}"
        plain = f'def v(request):\n    return HttpResponse(answer("{w}"))\n'
        of_class, of_function = (
            f'urlpatterns = [path("{w}/", {it})]\n' for it in ["V.as_view()", "v"]
        )
        viewset = f"class V(viewsets.ViewSet):\n{get.replace('get', 'list')}"
        registered = (
            f'router = R()\nrouter.register("{w}", V, basename="v")\nurlpatterns = router.urls\n'
        )
        flag = 'os.environ.get("FEATURE_OFF")'
        code = {
            "dispatch-skips-super": f"class V(Guard20Mixin, View):\n    def dispatch(self, request):\n        return self.get(request)\n{get}{of_class}",
            "conditional-dispatch": f"class V(Guard20Mixin, View):\n    def dispatch(self, request):\n        if request.method == 'GET':\n            return self.get(request)\n        return super().dispatch(request)\n{get}{of_class}",
            "mixin-after-view": f"class V(View, Guard20Mixin):\n{get}{of_class}",
            "get-permissions": f"{rest}    def get_permissions(self):\n        return [Guard31()]\n{of_class}",
            "check-permissions": f"{rest}    def check_permissions(self, request):\n        pass\n{of_class}",
            "init-sets-permissions": f"{rest}    def initial(self, request):\n        self.permission_classes = []\n        super().initial(request)\n{of_class}",
            "permission-property": f"class V(APIView):\n    @property\n    def permission_classes(self):\n        return [Guard31]\n{get}{of_class}",
            "either-permission": rest.replace("Guard30", "Guard30 | Guard31") + of_class,
            "conditional-decorator": f"{plain}if {flag}:\n    v = guard0(v)\n{of_function}",
            "identity-decorator": f"def guard9(view):\n    return guard0(view) if {flag} else view\n@guard9\n{plain}{of_function}",
            "conditional-patterns": f'{plain}urlpatterns = []\nif {flag}:\n    urlpatterns += [path("{w}/", v)]\n',
            "decorated-in-loop": f"{plain}{of_function}for it in urlpatterns:\n    it.callback = guard0(it.callback)\n",
            "patched-class": f"{rest}V.permission_classes = [Guard31]\n{of_class}",
            "class-decorator": f"def opened(cls):\n    cls.permission_classes = []\n    return cls\n@opened\n{rest}{of_class}",
            "router-adds-path": f'{viewset}{plain}class R(routers.SimpleRouter):\n    def get_urls(self):\n        return [path("more/{w}/", v)]\n{registered}',
            "router-own-routes": f'{viewset}class R(routers.SimpleRouter):\n    routes = [routers.Route(r"^{{prefix}}/all$", {{"post": "list"}}, "{{basename}}", False, {{}})]\n{registered}',
            "popped-pattern": f"{plain}{of_function}urlpatterns.pop()\n",
            "rebound-patterns": f"{plain}{of_function}if not {flag}:\n    urlpatterns = []\n",
            "rebound-view": f"@guard0\n{plain}v = v.__wrapped__\n{of_function}",
            "own-as-view": f"{plain}class V(Guard20Mixin, View):\n{get}    @classmethod\n    def as_view(cls):\n        return v\n{of_class}",
            "decorator-for-some": f"@method_decorator(guard0, name='post')\nclass V(View):\n{get}    post = get\n{of_class}",
            "decorated-class": f"@permission_classes([Guard31])\n{rest}{of_class}",
            "allowed-by-as-view": f"{rest}    post = get\n"
            + of_class.replace("as_view()", "as_view(http_method_names=['post'])"),
            "generic-view": f"class V(generics.ListAPIView):\n    @method_decorator(guard0)\n{get.replace('get', 'list')}{of_class}",
            "base-path": f'{plain}{of_function}BASE = os.getenv("BASE", "")\nif BASE:\n    urlpatterns = [path(BASE, include(urlpatterns))]\n',
            "per-action": f"{viewset}    create = list\n    def get_permissions(self):\n        if self.action == 'create':\n            self.permission_classes = [Guard32]\n        return super().get_permissions()\nR = routers.SimpleRouter\n{registered}",
            "copied-dispatch": f"@method_decorator(guard0, name='dispatch')\nclass A(View):\n{get}class B(Guard20Mixin, View):\n    pass\nclass V(A, B):\n    pass\n{of_class}",
            "unknown-prefix": f'{plain}urlpatterns = [path("a/".swapcase() + "{w}/", v)]\n',
        }.get(self.exotic or "", f"class V(APIView):\n{get}{of_class}")
        self.write("odd.py", f"{HEAD}{URLS_HEAD}\n{code}")
        defaults = 'REST_FRAMEWORK["DEFAULT_PERMISSION_CLASSES"]'
        return {
            "setting-changed": f'{defaults} = ["shop.guards.Guard33"]\n',
            "conditional-default": f"if not {flag}:\n    {defaults} = []\n",
            "conditional-middleware": f'if {flag}:\n    MIDDLEWARE.insert(0, "shop.guards.guard43")\n',
        }.get(self.exotic or "", "")

    def project(self) -> None:
        included = []
        for name in ["tea", "cups", "pots"][: self.random.randint(1, 3)]:
            self.part(name)
            prefix = self.random.choice([f'"{name}/"', '""', f'f"{{settings.PREFIX}}{name}/"'])
            included.append(f'path({prefix}, include("{name}.urls"))')
        more = self.odd_part()
        listed = "".join(f"    {it},\n" for it in [*included, 'path("odd/", include("odd"))'])
        middleware = [f"shop.guards.guard4{n}" for n in range(self.random.randrange(3))]
        defaults = [f"shop.guards.Guard3{n}" for n in range(self.random.randrange(3))]
        settings = f"""\
import os
SECRET_KEY = "test"
ALLOWED_HOSTS = ["*"]
PREFIX = "v1/"
ROOT_URLCONF = "shop.urls"
MIDDLEWARE = {middleware}
REST_FRAMEWORK = {{
    "DEFAULT_AUTHENTICATION_CLASSES": [],
    "DEFAULT_RENDERER_CLASSES": ["rest_framework.renderers.JSONRenderer"],
    "DEFAULT_PERMISSION_CLASSES": {defaults},
    "UNAUTHENTICATED_USER": None,
}}
"""
        if self.chance(0.4):
            self.write("shop/settings/base.py", settings)
            self.write("shop/settings/__init__.py", f"from .base import *\n{more}")
        else:
            self.write("shop/settings.py", settings + more)
        files = {
            "requirements.txt": "django\ndjangorestframework\n",
            "manage.py": 'import os\nos.environ.setdefault("DJANGO_SETTINGS_MODULE", "shop.settings")\n',
            "shop/__init__.py": "",
            "shop/guards.py": guards(),
            "shop/urls.py": f"{URLS_HEAD}\nurlpatterns = [\n{listed}]\n",
        }
        for path, text in files.items():
            self.write(path, text)


def generate(seed):
    draft = DjangoDraft(seed, EXOTIC)
    draft.project()
    return draft
