//! Django's models: the classes that have a table, with the fields that they inherit.

use agentsmap_db::{File, project};
use agentsmap_index::has_phrase;
use agentsmap_protocol::{DataModel, Field};
use agentsmap_python::imports::declared_in;
use agentsmap_python::machine::{Machine, Value};
use agentsmap_python::syntax::Statement;
use agentsmap_python::{module, place};

use super::python_models::{self, Member, Models, called, classes_in, flag, is_migration, members};
use crate::Db;
use crate::library::{AppCode, Assembly, Library};
use crate::python::project::sources_with;

pub(super) struct DjangoOrm;

impl Library for DjangoOrm {
    fn extend(&self, db: &dyn Db, app: AppCode<'_>, assembly: &mut Assembly) {
        if app.is_python(db) {
            python_models::add(db, app.root, "Django", models(db, app.root), assembly);
        }
    }
}

#[salsa::tracked]
fn models(db: &dyn Db, root: File) -> Models {
    let mut files = sources_with(db, root, &["django class"]);
    files.retain(|it| {
        !is_migration(db, root, *it)
            && (package_of(db, root, *it).is_some() || has_phrase(db, *it, "models.Model)"))
    });
    let (mut machine, classes) = classes_in(db, root, &files);
    let listed = classes.into_iter().filter_map(|it| {
        let class = machine.class(it)?;
        Some((model(&mut machine, root, it)?, place(class.file, class.syntax.at)))
    });
    Models { listed: listed.collect(), gaps: machine.gaps }
}

fn model(machine: &mut Machine<'_>, root: File, value: Value) -> Option<DataModel> {
    let (db, class, lineage) = (machine.db, machine.class(value)?, machine.lineage(value));
    let is_plain = |it: &Value| machine.is(*it, "django", "Model");
    let is_of_django = |it: &Value| {
        is_plain(it)
            || machine.name_in(*it, "django.contrib").is_some_and(|it| it.starts_with("Abstract"))
    };
    let is_foreign = |it: &Value| {
        machine.class(*it).is_none()
            && !is_plain(it)
            && ["builtins", "typing"].iter().all(|name| machine.name_in(*it, name).is_none())
    };
    let (is_model, partial) = (lineage.iter().any(is_of_django), lineage.iter().any(is_foreign));
    let mut all = members(machine, value);
    let kinds: Vec<Option<bool>> = all.iter().map(|it| field_kind(machine, it)).collect();
    // A base from another package is a model if the class gives it Django's fields.
    if !(is_model || partial && kinds.contains(&Some(true))) || !has_table(machine, value) {
        return None;
    }
    let mut kinds = kinds.into_iter();
    all.retain(|_| kinds.next().flatten().is_some());
    let field = |it: &Member<'_>| Field {
        name: it.name.to_owned(),
        r#type: it.value.and_then(called).map(str::to_owned),
        optional: it.value.and_then(|it| flag(it, "null", Some(false))),
    };
    let mut fields: Vec<Field> = all.iter().map(field).collect();
    let has_key = all.iter().filter_map(|it| it.value).any(|it| {
        flag(it, "primary_key", Some(false)) != Some(false)
            || called(it) == Some("CompositePrimaryKey")
    });
    if !has_key && !partial && fields.iter().all(|it| it.name != "id") {
        fields.insert(0, Field { name: "id".to_owned(), r#type: None, optional: Some(false) });
    }
    let text = |machine: &mut Machine<'_>, name: &str| {
        let meta = machine.own_member(value, "Meta")?;
        let given = machine.inherited(meta, name)?.1;
        Some(machine.string(given).map(str::to_owned))
    };
    let label =
        text(machine, "app_label").unwrap_or_else(|| label(db, package_of(db, root, class.file)?));
    let usual = label.map(|it| format!("{it}_{}", class.syntax.name.to_lowercase()));
    let table = text(machine, "db_table").unwrap_or(usual);
    let file = project::relative(db, class.file).clone();
    Some(DataModel { name: class.syntax.name.clone(), file, table, fields, partial })
}

/// An abstract class and a proxy have none. Neither option is inherited.
fn has_table(machine: &mut Machine<'_>, class: Value) -> bool {
    let Some(meta) = machine.own_member(class, "Meta") else { return true };
    ["abstract", "proxy"]
        .iter()
        .all(|it| machine.own_member(meta, it).is_none_or(|it| it == Value::FALSE))
}

/// `None` if the member is no field, and else whether its class is surely one of Django's ORM.
fn field_kind(machine: &mut Machine<'_>, member: &Member<'_>) -> Option<bool> {
    called(member.value?)?;
    let value = machine.own_member(member.class, member.name)?;
    let paths: Vec<&str> =
        machine.lineage(value).into_iter().filter_map(|it| machine.path(it)).collect();
    let is_field =
        |it: &&str| ["Field", "ForeignKey", "PrimaryKey"].iter().any(|end| it.ends_with(end));
    paths.into_iter().find(is_field).map(|it| it.starts_with("django.db."))
}

/// The package whose `models` module holds the file.
fn package_of(db: &dyn agentsmap_db::Db, root: File, file: File) -> Option<File> {
    let inside = std::iter::successors(Some(file), |it| project::parent(db, *it))
        .take_while(|it| *it != root);
    project::parent(db, inside.filter(|it| ["models", "models.py"].contains(&it.name(db))).last()?)
}

/// The label that the package's `AppConfig` gives it, or else its name.
fn label(db: &dyn agentsmap_db::Db, package: File) -> Option<String> {
    let config = package.child(db, "apps.py");
    let body = if config.is_file(db) { &module(db, config).body[..] } else { &[] };
    let own = body.iter().find_map(|it| match it {
        Statement::Class(class) => declared_in(&class.body, "label"),
        _ => None,
    });
    match own {
        Some((Statement::Assign { value, .. }, _)) => value.as_ref()?.as_str().map(str::to_owned),
        _ => Some(package.name(db).to_owned()),
    }
}
