//! Django and DRF. The generated apps in `tests/frameworks/python` try far more of their ways.

use agentsmap_protocol::Code;
use expect_test::expect;

use super::fixture::Fixture;
use super::servers::check;

/// A Django project. `files` keep their indentation, less that of their `#- name` lines.
pub(super) fn site(settings: &str, files: &str) -> Fixture {
    let mut fixture = Fixture::new("");
    fixture.remove("package.json");
    let start = "import os\nos.environ.setdefault('DJANGO_SETTINGS_MODULE', 'shop.settings')";
    fixture.write("manage.py", start);
    fixture.write("shop/settings.py", &format!("ROOT_URLCONF = 'shop.urls'\n{settings}"));
    fixture.write("shop/urls.py", "urlpatterns = []");
    let margin = files.find("#- ").map_or(0, |it| it.saturating_sub(1));
    let lines: Vec<&str> = files.lines().map(|it| it.get(margin..).unwrap_or_default()).collect();
    for file in lines.join("\n").split("#- ").skip(1) {
        let (name, text) = file.split_once('\n').unwrap();
        fixture.write(name, text);
    }
    fixture
}

#[test]
fn patterns_become_urls_and_what_is_not_read_is_said() {
    let fixture = site(
        "MIDDLEWARE = ['django.middleware.csrf.CsrfViewMiddleware']",
        r#"
        #- shop/urls.py
        import os
        from django.contrib import admin
        from django.urls import include, path, re_path
        from django.views.decorators.http import require_POST
        def tea(request): pass
        urlpatterns = [
            path("admin/", admin.site.urls),
            path("api-", include([path("v1/<int:pk>/<path:rest>", require_POST(tea))])),
            path("auth/", include("rest_framework.urls")),
            path("social/", include("allauth.urls")),
            re_path(r"^logo(?:/(?P<name>\w+))?\.png$", tea),
            re_path(r"^(?!static)x$", tea),
        ]
        BASE = os.getenv("BASE", "")
        if BASE:
            urlpatterns = [path(BASE, include(urlpatterns))]
        "#,
    );
    check(
        &fixture,
        expect![[r#"
        /<unknown> ? BASE
        /admin/*? ? doubted BASE
        /api-v1/:pk/* POST BASE
        /auth/login/ GET, POST, PUT BASE
        /auth/logout/ POST BASE
        /logo.png ? BASE
        /logo/:name.png ? BASE
        uses CsrfViewMiddleware
        shop/urls.py: `allauth.urls` adds routes from a package"#]],
    );
}

#[test]
fn a_nested_router_and_permissions_for_each_action() {
    let fixture = site(
        "REST_FRAMEWORK = {'DEFAULT_PERMISSION_CLASSES': ['rest_framework.permissions.IsAuthenticated']}",
        r#"
        #- shop/urls.py
        from rest_framework import permissions, viewsets
        from rest_framework_nested import routers
        class IsOwner(permissions.BasePermission):
            def has_object_permission(self, request, view, item): pass
        class Teas(viewsets.ReadOnlyModelViewSet):
            def get_permissions(self):
                return [] if self.action == "list" else super().get_permissions()
        class Cups(viewsets.ViewSet):
            permission_classes = [permissions.IsAdminUser, IsOwner]
            def create(self, request): pass
        router = routers.SimpleRouter()
        router.register("teas", Teas)
        inner = routers.NestedSimpleRouter(router, "teas", lookup="tea")
        inner.register("cups", Cups)
        urlpatterns = router.urls + inner.urls
        router.register("too-late", Teas)
        "#,
    );
    check(
        &fixture,
        expect![[r#"
        /teas/ GET
        /teas/:pk/ GET [IsAuthenticated]
        /teas/:tea_pk/cups/ POST [IsAdminUser] maybe [IsOwner]"#]],
    );
}

#[test]
fn a_module_that_includes_itself_or_does_not_parse_is_a_doubt() {
    let urls = "from django.urls import *\nurlpatterns = [path('a/', include('shop.urls'))] ";
    for text in [format!("{urls}+ [path('b/', include('shop.urls'))]"), format!("{urls}(")] {
        let mut fixture = site("", "");
        fixture.write("shop/urls.py", &text);
        assert!(!fixture.app().partial.is_empty(), "{text}");
    }
}

#[test]
fn a_view_without_the_guard_of_its_neighbours_breaks_the_convention() {
    let imports =
        "from django.contrib.auth import decorators, mixins\nfrom django.views import View
from rest_framework import permissions, views\n";
    let get = "    def get(self, request): pass\n";
    let kinds = [
        ("@decorators.login_required\n", "GUARDdef NAME(request): pass\n".to_owned(), ""),
        ("mixins.LoginRequiredMixin, ", format!("class NAME(GUARDView):\n{get}"), ".as_view()"),
        (
            "    permission_classes = [permissions.IsAdminUser]\n",
            format!("class NAME(views.APIView):\nGUARD{get}"),
            ".as_view()",
        ),
    ];
    for (guard, template, call) in kinds {
        let mut fixture = site("", "");
        let view =
            |n: usize, guard| template.replace("NAME", &format!("v{n}")).replace("GUARD", guard);
        let patterns: String = (0..6).map(|n| format!("path('{n}', views.v{n}{call}), ")).collect();
        let urls = format!(
            "from django.urls import path\nfrom . import views\nurlpatterns = [{patterns}]"
        );
        fixture.write("shop/urls.py", &urls);
        let guarded: String = (0..5).map(|n| view(n, guard)).collect();
        for (last, expected) in [(guard, 0), ("", 1)] {
            fixture.write("shop/views.py", &format!("{imports}{guarded}{}", view(5, last)));
            let app = agentsmap_frameworks::apps::all(&fixture.db)[0];
            let findings = &agentsmap_frameworks::apps::model(&fixture.db, app).notes.findings;
            let breaches = findings.iter().filter(|it| it.code == Code::BreaksConvention);
            assert_eq!(breaches.count(), expected, "{guard}");
        }
    }
}
