//! The tables of SQLAlchemy, Flask-SQLAlchemy and SQLModel: mapped classes, and Core's `Table`.

use agentsmap_db::{File, project};
use agentsmap_index::{has_phrase, has_word};
use agentsmap_protocol::{DataModel, Field};
use agentsmap_python::machine::{Call, Machine, Value};
use agentsmap_python::place;
use agentsmap_python::syntax::{Expr, ExprKind};
use heck::ToSnakeCase;

use super::python_models::{
    self, Member, Models, called, classes_in, flag, is_migration, keyword, last_name, members,
};
use crate::Db;
use crate::library::{AppCode, Assembly, Library};
use crate::python::project::{depends_on, sources_with};

const WORDS: [&str; 4] = ["__tablename__", "mapped_column", "Column", "table"];
const COLUMNS: [&str; 2] = ["Column", "mapped_column"];

pub(super) struct SqlAlchemy;

impl Library for SqlAlchemy {
    fn extend(&self, db: &dyn Db, app: AppCode<'_>, assembly: &mut Assembly) {
        if app.is_python(db) {
            let orm = if depends_on(db, app.root, "sqlmodel") { "SQLModel" } else { "SQLAlchemy" };
            python_models::add(db, app.root, orm, models(db, app.root), assembly);
        }
    }
}

#[salsa::tracked]
fn models(db: &dyn Db, root: File) -> Models {
    let mut files = sources_with(db, root, &WORDS);
    if sources_with(db, root, &["sqlalchemy", "flask_sqlalchemy", "sqlmodel"]).is_empty() {
        files.clear();
    }
    files.retain(|file| {
        let has_any = WORDS[..3].iter().any(|it| has_word(db, *file, it))
            || has_phrase(db, *file, "table=True");
        has_any && !is_migration(db, root, *file)
    });
    let (mut machine, classes) = classes_in(db, root, &files);
    let mut listed = Vec::new();
    for value in classes {
        let place = machine.class(value).map(|it| place(it.file, it.syntax.at));
        listed.extend(of_class(&mut machine, value).zip(place));
    }
    for call in machine.calls.iter().filter(|it| files.contains(&it.file)) {
        listed.extend(of_table(&machine, call).map(|it| (it, place(call.file, call.at))));
    }
    Models { listed, gaps: machine.gaps }
}

#[derive(Clone, Copy, PartialEq)]
enum Base {
    Declarative,
    /// `db.Model`, which names a table after its class.
    Flask,
    SqlModel,
}

fn base(machine: &Machine<'_>, value: Value) -> Option<Base> {
    let maker = machine.call_of(value).map_or(value, |it| it.callee);
    match machine.name_in(maker, "sqlalchemy") {
        Some("DeclarativeBase" | "DeclarativeBaseNoMeta" | "declarative_base") => {
            Some(Base::Declarative)
        }
        _ if machine.is(value, "sqlmodel", "SQLModel") => Some(Base::SqlModel),
        _ => is_of_flask(machine, value, "Model").then_some(Base::Flask),
    }
}

/// Whether the value is `db.name`, of Flask-SQLAlchemy's object.
fn is_of_flask(machine: &Machine<'_>, value: Value, name: &str) -> bool {
    let is_db = |it: Value| {
        machine.lineage(it).iter().any(|it| machine.is(*it, "flask_sqlalchemy", "SQLAlchemy"))
    };
    machine.member(value).is_some_and(|it| &*it.1 == name && is_db(it.0))
}

fn of_class(machine: &mut Machine<'_>, value: Value) -> Option<DataModel> {
    let (class, lineage) = (machine.class(value)?, machine.lineage(value));
    let kind = lineage.iter().find_map(|it| base(machine, *it));
    let name = &class.syntax.name;
    let is_named =
        machine.own_member(value, "__tablename__").is_some_and(|it| machine.string(it).is_some());
    let is_root = class.bases.iter().any(|it| {
        machine.name_in(*it, "sqlalchemy").is_some_and(|it| it.starts_with("DeclarativeBase"))
    });
    let fields: Vec<Field> =
        members(machine, value).iter().filter_map(|it| field(machine, it, kind)).collect();
    let is_table =
        match kind {
            Some(Base::SqlModel) => class.syntax.arguments.iter().any(|it| {
                it.name.as_deref() == Some("table") && it.value.kind == ExprKind::Bool(true)
            }),
            Some(_) => !is_root && (is_named || !fields.is_empty()),
            // The base may come from a package, or from a decorator.
            None => {
                is_named
                    && !fields.is_empty()
                    && !(class.bases.is_empty() && class.syntax.decorators.is_empty())
            }
        };
    // A class with `__table__` maps a `Table`, which is listed by itself.
    if !is_table
        || ["__abstract__", "__table__"]
            .iter()
            .any(|it| machine.own_member(value, it).is_some_and(|it| it != Value::FALSE))
    {
        return None;
    }
    let table = match (machine.inherited(value, "__tablename__"), kind) {
        (Some((_, given)), _) => machine.string(given).map(str::to_owned),
        (None, Some(Base::SqlModel)) => Some(name.to_lowercase()),
        // A class that inherits from another model may share its table.
        (None, Some(Base::Flask))
            if class.bases.iter().any(|it| base(machine, *it).is_some())
                && !name.contains(char::is_numeric) =>
        {
            Some(name.to_snake_case())
        }
        (None, _) => None,
    };
    let is_foreign = |it: &Value| {
        let is_harmless = ["builtins", "typing", "sqlalchemy", "flask_login", "abc"]
            .iter()
            .any(|name| machine.name_in(*it, name).is_some());
        machine.class(*it).is_none() && base(machine, *it).is_none() && !is_harmless
    };
    let has_computed = lineage.iter().filter_map(|it| machine.class(*it)).flat_map(|it| &it.syntax.body).any(|it| {
        matches!(it, agentsmap_python::syntax::Statement::Function(it)
            if !it.name.starts_with("__") && it.decorators.iter().any(|it| last_name(it) == Some("declared_attr")))
    });
    let (file, partial) = (
        project::relative(machine.db, class.file).clone(),
        has_computed || lineage.iter().any(is_foreign),
    );
    Some(DataModel { name: name.clone(), file, table, fields, partial })
}

fn field(machine: &Machine<'_>, member: &Member<'_>, kind: Option<Base>) -> Option<Field> {
    let source = |it: &Expr| {
        let text = member.file.text(machine.db)?.get(it.at.start as usize..it.at.end as usize)?;
        Some(text.split_whitespace().collect::<Vec<_>>().join(" ").replace(['"', '\''], ""))
    };
    let annotated = member.annotation.and_then(|it| match &it.kind {
        ExprKind::Item(outer, inner)
            if last_name(outer).is_some_and(|it| it.ends_with("Mapped")) =>
        {
            source(inner)
        }
        ExprKind::Item(outer, _) if last_name(outer) == Some("ClassVar") => None,
        _ => source(it).filter(|_| kind == Some(Base::SqlModel) && !member.name.starts_with('_')),
    });
    let call = member.value.filter(|it| called(it).is_some());
    let is_column = call.and_then(called).is_some_and(|it| COLUMNS.contains(&it));
    let is_relation =
        call.and_then(called).is_some_and(|it| it.eq_ignore_ascii_case("relationship"));
    let Some(annotated) = annotated else {
        let r#type = call.filter(|_| is_column).and_then(column_type);
        let optional = call.filter(|_| is_column).and_then(|it| is_nullable(it, true));
        return (is_column || is_relation).then(|| Field {
            name: member.name.to_owned(),
            r#type,
            optional,
        });
    };
    let inner = annotated.strip_prefix("Optional[").and_then(|it| it.strip_suffix(']'));
    let bare = inner.or(annotated.strip_suffix(" | None")).or(annotated.strip_prefix("None | "));
    let is_plain_column = call.and_then(called) == Some("Column");
    let optional = call.map_or(Some(bare.is_some()), |it| match keyword(it, "sa_column") {
        Some(column) => is_nullable(column, true),
        None => is_nullable(it, bare.is_some() || is_plain_column),
    });
    Some(Field {
        name: member.name.to_owned(),
        r#type: Some(bare.unwrap_or(&annotated).to_owned()),
        optional,
    })
}

fn is_nullable(column: &Expr, default: bool) -> Option<bool> {
    flag(
        column,
        "nullable",
        flag(column, "primary_key", Some(false)).map(|is_key| default && !is_key),
    )
}

fn column_type(column: &Expr) -> Option<String> {
    let ExprKind::Call(_, arguments) = &column.kind else { return None };
    let given = arguments.iter().find(|it| it.name.is_none() && it.value.as_str().is_none())?;
    last_name(given.value.head()).map(str::to_owned)
}

fn of_table(machine: &Machine<'_>, call: &Call<'_>) -> Option<DataModel> {
    if !machine.is(call.callee, "sqlalchemy", "Table")
        && !is_of_flask(machine, call.callee, "Table")
    {
        return None;
    }
    let table = machine.string(call.arguments.get(0, "name")?)?.to_owned();
    let column = |it: &Expr| {
        let ExprKind::Call(_, arguments) = &it.kind else { return None };
        let name = arguments.first()?.value.as_str().filter(|_| called(it) == Some("Column"))?;
        Some(Field {
            name: name.to_owned(),
            r#type: column_type(it),
            optional: is_nullable(it, true),
        })
    };
    let fields = call.arguments.positional().filter_map(|it| column(it.written?)).collect();
    let is_unread = |it: &agentsmap_python::machine::Argument<'_>| {
        it.written.is_none_or(|it| called(it).is_none())
    };
    let partial = call.arguments.is_open
        || call.arguments.positional().skip(2).any(is_unread)
        || call.arguments.named("autoload_with").is_some();
    let name = machine.origin(call.result).map_or(table.clone(), |it| it.1.to_owned());
    let file = project::relative(machine.db, call.file).clone();
    Some(DataModel { name, file, table: Some(table), fields, partial })
}
