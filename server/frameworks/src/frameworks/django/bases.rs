//! The classes of Django and DRF that a view may inherit from.

use agentsmap_python::machine::{Machine, Value};

#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Role {
    /// It ends the chain of `dispatch`.
    View,
    RestView,
    /// Its `dispatch` may refuse a request.
    Guard,
    /// It at most adds handlers.
    Mixin,
}

#[derive(Clone, Copy)]
pub(super) struct Base {
    pub role: Role,
    /// The methods that it has, of those that answer a request.
    pub handlers: &'static [&'static str],
}

const FORM: &[&str] = &["get", "post", "put"];

/// `None` for a class of the project, and for one of a package that we do not know.
pub(super) fn of(machine: &Machine<'_>, class: Value) -> Option<Base> {
    let path = machine.path(class)?;
    let (package, name) = (path.split('.').next()?, path.rsplit('.').next()?);
    let (role, handlers): (Role, &[&str]) = match package {
        "django" => of_django(path, name)?,
        "rest_framework" => of_rest(name)?,
        "builtins" | "abc" | "typing" => (Role::Mixin, &[]),
        _ => return None,
    };
    Some(Base { role, handlers })
}

/// The method to which one of DRF's generic views hands a request that its `handler` gets.
pub(super) fn delegate(machine: &Machine<'_>, class: Value, handler: &str) -> Option<&'static str> {
    let name = machine.name_in(class, "rest_framework.generics")?;
    let delegate = match handler {
        "get" if name.starts_with("List") => "list",
        "get" => "retrieve",
        "post" => "create",
        "put" => "update",
        "patch" => "partial_update",
        _ => "destroy",
    };
    of(machine, class)?.handlers.contains(&handler).then_some(delegate)
}

fn of_django(path: &str, name: &str) -> Option<(Role, &'static [&'static str])> {
    Some(match name {
        "LoginRequiredMixin" | "PermissionRequiredMixin" | "UserPassesTestMixin" => {
            (Role::Guard, &[])
        }
        "DeletionMixin" => (Role::Mixin, &["post", "delete"]),
        _ if name.ends_with("Mixin") => (Role::Mixin, &[]),
        "View" => (Role::View, &[]),
        "RedirectView" => (Role::View, &["get", "post", "put", "patch", "delete"]),
        "DeleteView" | "BaseDeleteView" => (Role::View, &["get", "post", "delete"]),
        "LogoutView" => (Role::View, &["post"]),
        "FormView"
        | "BaseFormView"
        | "ProcessFormView"
        | "CreateView"
        | "BaseCreateView"
        | "UpdateView"
        | "BaseUpdateView"
        | "LoginView"
        | "PasswordResetView"
        | "PasswordResetConfirmView"
        | "PasswordChangeView" => (Role::View, FORM),
        "PasswordResetDoneView"
        | "PasswordResetCompleteView"
        | "PasswordChangeDoneView"
        | "JavaScriptCatalog"
        | "JSONCatalog" => (Role::View, &["get"]),
        // The other generic views show a template, a list, an object or an archive.
        _ if path.starts_with("django.views.generic.") && name.ends_with("View") => {
            (Role::View, &["get"])
        }
        _ => return None,
    })
}

fn of_rest(name: &str) -> Option<(Role, &'static [&'static str])> {
    Some(match name {
        "CreateModelMixin" => (Role::Mixin, &["create"]),
        "ListModelMixin" => (Role::Mixin, &["list"]),
        "RetrieveModelMixin" => (Role::Mixin, &["retrieve"]),
        "UpdateModelMixin" => (Role::Mixin, &["update", "partial_update"]),
        "DestroyModelMixin" => (Role::Mixin, &["destroy"]),
        "ViewSetMixin" => (Role::Mixin, &[]),
        "APIView" | "GenericAPIView" | "ViewSet" | "GenericViewSet" => (Role::RestView, &[]),
        "ReadOnlyModelViewSet" => (Role::RestView, &["list", "retrieve"]),
        "ModelViewSet" => {
            (Role::RestView, &["list", "create", "retrieve", "update", "partial_update", "destroy"])
        }
        "APIRootView" | "ListAPIView" | "RetrieveAPIView" => (Role::RestView, &["get"]),
        "CreateAPIView" | "ObtainAuthToken" => (Role::RestView, &["post"]),
        "DestroyAPIView" => (Role::RestView, &["delete"]),
        "UpdateAPIView" => (Role::RestView, &["put", "patch"]),
        "ListCreateAPIView" => (Role::RestView, &["get", "post"]),
        "RetrieveUpdateAPIView" => (Role::RestView, &["get", "put", "patch"]),
        "RetrieveDestroyAPIView" => (Role::RestView, &["get", "delete"]),
        "RetrieveUpdateDestroyAPIView" => (Role::RestView, &["get", "put", "patch", "delete"]),
        _ => return None,
    })
}
