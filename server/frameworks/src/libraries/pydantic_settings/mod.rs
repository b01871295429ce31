//! The env vars that the fields of a `BaseSettings` class stand for.

use agentsmap_code::env::Declaration;
use agentsmap_code::env::catalog::Catalog;
use agentsmap_db::File;
use agentsmap_index::{has_phrase, has_word};
use agentsmap_python::machine::{Machine, Value};
use agentsmap_python::syntax::{Expr, ExprKind, Statement};
use agentsmap_python::{module, place};

use super::python_models::{Member, called, classes_in, keyword, last_name, members};
use crate::library::{AppCode, Library};
use crate::python::project::sources_with;
use crate::{Db, python};

const MAX_NESTING: usize = 3;

pub(super) struct PydanticSettings;

impl Library for PydanticSettings {
    fn declare_env(&self, db: &dyn Db, app: AppCode<'_>, catalog: &mut Catalog) {
        if !app.is_python(db) {
            return;
        }
        let found = variables(db, app.root);
        found.declared.iter().for_each(|(name, it)| catalog.declare(name, it));
        catalog.unnamed_in = catalog.unnamed_in.or(found.unnamed_in);
        catalog.is_partial |= found.unnamed_in.is_some();
        let homes: Vec<File> =
            found.declared.iter().filter_map(|it| Some(it.1.place.as_ref()?.file)).collect();
        let fullest = homes.chunk_by(|a, b| a == b).max_by_key(|it| it.len());
        catalog.schema_file = catalog.schema_file.or(fullest.map(|it| it[0]));
    }
}

#[derive(Default, PartialEq)]
struct Variables {
    declared: Vec<(String, Declaration)>,
    unnamed_in: Option<File>,
}

/// How one class of settings names its variables.
struct Naming {
    delimiter: Option<String>,
    keeps_case: bool,
}

#[salsa::tracked]
fn variables(db: &dyn Db, root: File) -> Variables {
    let mut files = sources_with(db, root, &["BaseSettings"]);
    files.retain(|it| has_word(db, *it, "BaseSettings"));
    let statements = files.iter().flat_map(|it| &module(db, *it).body);
    let names: Vec<&str> = statements
        .filter_map(|it| if let Statement::Class(it) = it { Some(it.name.as_str()) } else { None })
        .collect();
    for file in sources_with(db, root, &names) {
        let extends = |name: &&str| {
            [")", ","].iter().any(|end| has_phrase(db, file, &format!("({name}{end}")))
        };
        files.extend((!files.contains(&file) && names.iter().any(extends)).then_some(file));
    }
    let (mut machine, mut classes) = classes_in(db, root, &files);
    let is_base = |it: &Value| {
        machine.path(*it).is_some_and(|it| python::SETUP.settings_classes.contains(&it))
    };
    classes.retain(|it| machine.lineage(*it).iter().any(is_base));
    // A subclass may give the fields of its base another prefix, and a class in a field is nested.
    let mut inner: Vec<Value> =
        classes.iter().flat_map(|it| machine.lineage(*it).split_off(1)).collect();
    for class in &classes {
        if option(&mut machine, *class, "env_nested_delimiter").is_some()
            && option(&mut machine, *class, "env_prefix").is_some()
        {
            inner
                .extend(members(&machine, *class).iter().filter_map(|it| nested(&mut machine, it)));
        }
    }
    let mut found = Variables::default();
    for class in classes.into_iter().filter(|it| !inner.contains(it)) {
        let mut text = |name: &str| {
            option(&mut machine, class, name).map(|it| machine.string(it).map(str::to_owned))
        };
        let (prefix, delimiter) = (
            text("env_prefix").unwrap_or(Some(String::new())),
            text("env_nested_delimiter").flatten(),
        );
        let naming = Naming {
            delimiter,
            keeps_case: option(&mut machine, class, "case_sensitive") == Some(Value::TRUE),
        };
        match prefix.filter(|_| option(&mut machine, class, "alias_generator").is_none()) {
            Some(prefix) => found.add(&mut machine, class, &prefix, &naming, 0),
            None => found.unnamed_in = machine.class(class).map(|it| it.file),
        }
    }
    found
}

impl Variables {
    fn add(
        &mut self,
        machine: &mut Machine<'_>,
        class: Value,
        prefix: &str,
        naming: &Naming,
        depth: usize,
    ) {
        for member in members(machine, class) {
            let Some(annotation) = member.annotation else { continue };
            let is_constant = matches!(&annotation.kind, ExprKind::Item(outer, _) if last_name(outer) == Some("ClassVar"));
            if is_constant || member.name.starts_with('_') || member.name == "model_config" {
                continue;
            }
            let mut field = member.value.filter(|it| called(it) == Some("Field"));
            annotation
                .walk(&mut |it| field = field.or((called(it) == Some("Field")).then_some(it)));
            let alias = field.and_then(|it| {
                ["validation_alias", "alias", "env"].iter().find_map(|name| keyword(it, name))
            });
            let name = match alias.map(first_string) {
                Some(Some(alias)) if depth == 0 => alias.to_owned(),
                Some(Some(alias)) => format!("{prefix}{alias}"),
                None => format!("{prefix}{}", member.name),
                Some(None) => {
                    self.unnamed_in = Some(member.file);
                    continue;
                }
            };
            if let Some(delimiter) = naming.delimiter.as_ref().filter(|_| depth < MAX_NESTING)
                && let Some(inner) = nested(machine, &member)
            {
                self.add(machine, inner, &format!("{name}{delimiter}"), naming, depth + 1);
                continue;
            }
            let has_default = member.value.is_some_and(|it| called(it) != Some("Field"))
                || field.is_some_and(gives_default);
            let mut is_secret = false;
            annotation.walk(&mut |it| {
                is_secret |= matches!(last_name(it), Some("SecretStr" | "SecretBytes"))
            });
            let declaration = Declaration {
                // A nested field is needed only if the field around it has no default.
                required: (has_default || depth == 0).then_some(!has_default),
                secret: is_secret.then_some(true),
                description: field
                    .and_then(|it| keyword(it, "description")?.as_str())
                    .map(str::to_owned),
                place: Some(place(member.file, member.target.at)),
                ..Declaration::default()
            };
            self.declared
                .push((if naming.keeps_case { name } else { name.to_uppercase() }, declaration));
        }
    }
}

/// An option of `model_config` or of the class `Config`, which subclasses inherit one by one.
fn option(machine: &mut Machine<'_>, class: Value, name: &str) -> Option<Value> {
    machine.lineage(class).into_iter().find_map(|class| {
        let Some(config) = machine.own_member(class, "model_config") else {
            let config = machine.own_member(class, "Config")?;
            return Some(machine.inherited(config, name)?.1);
        };
        let given = machine.call_of(config).and_then(|it| it.arguments.named(name));
        given.or_else(|| Some(machine.entry(config, name)?.value))
    })
}

/// The project's Pydantic class that is the type of the member.
fn nested(machine: &mut Machine<'_>, member: &Member<'_>) -> Option<Value> {
    let class = machine.global(member.file, &member.annotation?.dotted()?)?;
    let is_model = |it: &Value| {
        machine
            .path(*it)
            .is_some_and(|it| it.ends_with(".BaseModel") || it.ends_with(".BaseSettings"))
    };
    (machine.class(class).is_some() && machine.lineage(class).iter().any(is_model)).then_some(class)
}

/// An alias, or the first of an `AliasChoices`.
fn first_string(alias: &Expr) -> Option<&str> {
    match &alias.kind {
        ExprKind::Call(_, arguments) => arguments.first()?.value.as_str(),
        ExprKind::List(all) => all.first()?.as_str(),
        _ => alias.as_str(),
    }
}

fn gives_default(field: &Expr) -> bool {
    let ExprKind::Call(_, arguments) = &field.kind else { return false };
    let is_default = |it: &&agentsmap_python::syntax::Argument| {
        it.name.as_deref().is_none_or(|it| it.starts_with("default"))
    };
    // `Field(...)` has none.
    arguments.iter().find(is_default).is_some_and(|it| !matches!(&it.value.kind, ExprKind::Other(inside) if inside.is_empty() && it.value.at.end - it.value.at.start == 3))
}
