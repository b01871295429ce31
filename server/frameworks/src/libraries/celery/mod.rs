//! The schedules of Celery's beat: `beat_schedule`, its setting in Django, and `add_periodic_task`.

use agentsmap_db::{File, Part, project};
use agentsmap_protocol::{Job, Section};
use agentsmap_python::imports::resolve;
use agentsmap_python::machine::{Machine, Object, Value};
use agentsmap_python::syntax::{At, Expr, ExprKind, Statement, each_expr, each_statement};
use agentsmap_python::{module, place};

use super::python_models::{called, keyword, last_name};
use crate::library::{AppCode, Assembly, Library};
use crate::prose::prose;
use crate::python::project::sources_with;
use crate::{Db, Prose, python};

const SETTINGS: [&str; 3] = ["beat_schedule", "CELERY_BEAT_SCHEDULE", "CELERYBEAT_SCHEDULE"];
const ADDER: &str = "add_periodic_task";

pub(super) struct Celery;

impl Library for Celery {
    fn extend(&self, db: &dyn Db, app: AppCode<'_>, assembly: &mut Assembly) {
        if !app.is_python(db) {
            return;
        }
        for file in sources_with(db, app.root, &[&SETTINGS[..], &[ADDER]].concat()) {
            let mut jobs = assembly.notes.adopt(jobs_in(db, file));
            // Settings that import others with a star have their schedules too.
            jobs.retain(|job| assembly.facts.jobs.iter().all(|it| it.name != job.name));
            if !jobs.is_empty() {
                let line =
                    prose!["Celery's schedules are in ", Prose::path(db, app.root, file), "."];
                assembly.open(Section::Jobs, line);
            }
            assembly.facts.jobs.extend(jobs);
        }
        assembly.facts.jobs.sort_by(|a, b| a.name.cmp(&b.name));
    }
}

/// A job, with what is not known of it left `None`.
struct Entry {
    name: Option<String>,
    task: Option<String>,
    schedule: Value,
    at: At,
}

#[salsa::tracked]
fn jobs_in(db: &dyn Db, file: File) -> Part<Job> {
    let mut machine = Machine::new(db, python::SETUP);
    let entries = entries(&mut machine, file);
    Part::of(|notes| {
        let mut jobs: Vec<Job> = Vec::new();
        for entry in entries {
            let Some(name) = entry.name else {
                notes.doubt(
                    Section::Jobs,
                    file,
                    "not all of Celery's schedules could be determined".to_owned(),
                );
                continue;
            };
            if jobs.iter().any(|it| it.name == name) {
                continue;
            }
            let home = entry.task.and_then(|it| resolve(db, file, it.rsplit_once('.')?.0));
            notes.define(Section::Jobs, &name, place(file, entry.at));
            let file =
                project::relative(db, home.filter(|it| it.is_file(db)).unwrap_or(file)).clone();
            jobs.push(Job { name, file, schedule: schedule(&machine, entry.schedule), tz: None });
        }
        jobs
    })
}

fn entries<'db>(machine: &mut Machine<'db>, file: File) -> Vec<Entry> {
    let (body, mut dicts, mut entries) =
        (&module(machine.db, file).body, Vec::<&'db Expr>::new(), Vec::new());
    let is_setting =
        |it: &Expr| last_name(it).or(it.as_str()).is_some_and(|it| SETTINGS.contains(&it));
    let (mut keyed, mut calls) = (Vec::new(), Vec::new());
    each_statement(body, &mut |statement| {
        let Statement::Assign { targets, value: Some(value), .. } = statement else { return };
        for target in targets {
            match &target.kind {
                // A top-level name holds what later statements add to it too.
                ExprKind::Name(_)
                    if is_setting(target) && body.iter().any(|it| std::ptr::eq(it, statement)) =>
                {
                    dicts.push(target)
                }
                ExprKind::Item(object, key) if is_setting(object) => keyed.push((&**key, value)),
                ExprKind::Item(_, key) if is_setting(key) => dicts.push(value),
                _ if is_setting(target) => dicts.push(value),
                _ => {}
            }
        }
    });
    each_expr(body, &mut |expr| match &expr.kind {
        ExprKind::Call(_, arguments) if called(expr) == Some(ADDER) => {
            calls.push((expr, arguments))
        }
        ExprKind::Call(callee, arguments) => {
            dicts.extend(SETTINGS.iter().filter_map(|it| keyword(expr, it)));
            if matches!(&callee.kind, ExprKind::Attribute(object, name) if name == "update" && is_setting(object))
            {
                dicts.extend(arguments.first().map(|it| &it.value));
            }
        }
        ExprKind::Dict(all) => dicts
            .extend(all.iter().filter(|it| it.0.as_ref().is_some_and(is_setting)).map(|it| &it.1)),
        _ => {}
    });
    if dicts.is_empty() && keyed.is_empty() && calls.is_empty() {
        return entries;
    }
    let scope = machine.scope_of(file);
    let entry = |machine: &Machine<'db>, key: Value, options: Value, at: At| Entry {
        name: machine.string(key).map(str::to_owned),
        task: machine
            .entry(options, "task")
            .and_then(|it| machine.string(it.value))
            .map(str::to_owned),
        schedule: machine.entry(options, "schedule").map_or(Value::UNKNOWN, |it| it.value),
        at,
    };
    for expr in dicts {
        let dict = machine.eval(scope, expr);
        // Django's settings are read by themselves.
        let is_setting = machine.name_in(dict, "django.conf.settings").is_some();
        let items = machine.items(dict);
        entries.extend(items.all.iter().map(|it| entry(machine, it.key, it.value, expr.at)));
        entries.extend(
            (items.is_open && !is_setting)
                .then(|| entry(machine, Value::UNKNOWN, Value::UNKNOWN, expr.at)),
        );
    }
    for (key, options) in keyed {
        let (name, options) = (machine.eval(scope, key), machine.eval(scope, options));
        entries.push(entry(machine, name, options, key.at));
    }
    for (call, arguments) in calls {
        let given = |position: usize, name: &str| {
            arguments
                .get(position)
                .filter(|it| it.name.is_none())
                .map(|it| &it.value)
                .or(keyword(call, name))
        };
        let signature = given(1, "sig").and_then(|it| it.head().dotted());
        let task = signature.map(|it| it.trim_end_matches(".si").trim_end_matches(".s").to_owned());
        let name = keyword(call, "name").map_or(task, |it| it.as_str().map(str::to_owned));
        let schedule = given(0, "schedule").map_or(Value::UNKNOWN, |it| machine.eval(scope, it));
        entries.push(Entry { name, task: None, schedule, at: call.at });
    }
    entries
}

/// A `crontab` as five fields, and an interval in words.
fn schedule(machine: &Machine<'_>, value: Value) -> Option<String> {
    let whole = |it: Value| {
        Some(machine.text(it))
            .filter(|it| it.is_whole() && it.defaults.is_empty())
            .map(|it| it.text)
    };
    let every = |count: Value, unit: &str| match machine.object(count) {
        Object::Int(1) => Some(format!("every {}", unit.trim_end_matches('s'))),
        Object::Int(count) => Some(format!("every {count} {unit}")),
        _ => None,
    };
    let Some(call) = machine.call_of(value) else { return every(value, "seconds") };
    if machine.is(call.callee, "datetime", "timedelta") {
        let [only] = &call.arguments.all[..] else { return None };
        return every(only.value, only.name.as_deref().unwrap_or("days"));
    }
    // The order of the later parameters is not cron's, and people mistake it.
    if !machine.is(call.callee, "celery", "crontab") || call.arguments.positional().count() > 2 {
        return None;
    }
    let names =
        ["minute", "hour", "day_of_month", "month_of_year", "day_of_week"].into_iter().enumerate();
    let fields = names.map(|(position, name)| {
        call.arguments.get(position, name).map_or(Some("*".to_owned()), whole)
    });
    Some(fields.collect::<Option<Vec<_>>>()?.join(" "))
}
