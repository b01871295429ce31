//! Walks the URL patterns, from the root URLconf through each `include`.

use agentsmap_code::usage::Usage;
use agentsmap_db::{File, Place};
use agentsmap_index::may_have;
use agentsmap_python::machine::{Call, Machine, Object, Setup, Text, Value};
use agentsmap_python::place;

use super::kinds::Kind;
use super::reader::{Endpoint, Reader, Site};
use super::settings::Source;
use super::spelling::{Prefix, Spelling};
use crate::{Db, python};

const MAX_DEPTH: usize = 48;
const MAX_PATTERNS: usize = 50_000;

pub(super) fn read(db: &dyn Db, root: File, source: Source) -> Site {
    let setup = Setup {
        // A module may register a viewset on a router that it imports.
        matters: |db, file| {
            may_have(db, file, "urlpatterns") || may_have(db, file, "router register")
        },
        is_known_list: |machine, value| Kind::of(machine, value).is_some_and(|it| it.is_list()),
        ..python::SETUP
    };
    let mut reader = Reader {
        db,
        machine: Machine::new(db, setup),
        site: Site::default(),
        default_permissions: Value::UNKNOWN,
        requires_login: false,
        taken: Default::default(),
        visited: 0,
    };
    reader.machine.roots.push(root);
    let name = reader.read_settings(root, source);
    if let Some(path) = reader.machine.string(name).map(str::to_owned) {
        let module = reader.machine.import_path(source.file, &path);
        if let Object::Module(file) = reader.machine.object(module) {
            reader.site.table.servers.push(*file);
        }
    }
    reader.walk(name, &Prefix::default(), source.file);
    for (file, reason) in std::mem::take(&mut reader.machine.gaps) {
        reader.site.table.doubt(file, reason);
    }
    reader.site
}

impl<'db> Reader<'db> {
    /// Adds the routes of a pattern, a list of those, or a module that has one. `file` has the value.
    fn walk(&mut self, value: Value, prefix: &Prefix, file: File) {
        self.visited += 1;
        if prefix.depth > MAX_DEPTH || self.visited > MAX_PATTERNS {
            // A module that includes itself would else be walked until the other bound.
            self.visited = MAX_PATTERNS;
            return self.site.table.doubt(file, "its patterns are too many or too deep".to_owned());
        }
        let mut prefix = Prefix { depth: prefix.depth + 1, ..prefix.clone() };
        if let Some(kind) = Kind::of(&self.machine, value) {
            if !self.machine.assigned_names(value).is_empty() {
                prefix.is_doubted = true;
                self.site.table.doubt(file, "a pattern is changed after it is made".to_owned());
            }
            let added = if kind.is_list() { self.changes(value, &mut prefix) } else { Vec::new() };
            self.walk_known(kind, value, &prefix, file);
            for call in added {
                let prefix = prefix.under(call.branch.is_conditional());
                let last = call.arguments.all.last().map_or(Value::UNKNOWN, |it| it.value);
                self.walk(last, &prefix, call.file);
            }
            return;
        }
        match self.machine.object(self.machine.usual(value)).clone() {
            Object::Str(path) if path.is_whole() => {
                let module = self.machine.import_path(file, &path.text);
                self.walk(module, &prefix, file);
            }
            Object::Module(module) => {
                let patterns = self.machine.global(module, "urlpatterns");
                self.walk(patterns.unwrap_or(Value::UNKNOWN), &prefix, module);
            }
            Object::Either(..) if self.is_lists(value) => {
                let (list, defaults) =
                    self.without_empty_prefix(value).unwrap_or((value, Text::default()));
                self.walk_items(list, &prefix.then(&defaults, false), file);
            }
            Object::Either(..) => {
                for one in self.machine.alternatives(self.machine.usual(value)) {
                    self.walk(one, &prefix.under(true), file);
                }
            }
            Object::List(_) => self.walk_items(value, &prefix, file),
            Object::Installed(path) => self.read_shipped(&path, &prefix, file),
            _ => self.unread(&prefix, file),
        }
    }

    fn is_lists(&self, value: Value) -> bool {
        let all = self.machine.alternatives(value);
        all.iter().all(|it| matches!(self.machine.object(*it), Object::List(_)))
    }

    /// Of `if BASE: urlpatterns = [path(BASE, include(urlpatterns))]`, where `BASE` is empty by default:
    /// the list inside, and a text that names that setting.
    fn without_empty_prefix(&self, either: Value) -> Option<(Value, Text)> {
        let machine = &self.machine;
        let Object::Either(one, other) = *machine.object(either) else { return None };
        [(one, other), (other, one)].into_iter().find_map(|(outer, inner)| {
            let [only] = machine.items(outer).all[..] else { return None };
            let pattern = machine.call_of(only.value)?;
            let included = machine.call_of(pattern.arguments.get(1, "view")?)?;
            let route = pattern.arguments.get(0, "route")?;
            let text = machine.text(route);
            let is_empty =
                text.text.trim_matches(['^', '/']).is_empty() && !text.defaults.is_empty();
            (is_empty && included.arguments.get(0, "arg") == Some(inner))
                .then(|| (inner, text.with("")))
        })
    }

    fn walk_items(&mut self, list: Value, prefix: &Prefix, file: File) {
        let items = self.machine.items(list);
        if items.is_open {
            self.unread(prefix, file);
        }
        for item in items.all {
            self.walk(item.value, &prefix.under(item.is_conditional), file);
        }
    }

    fn unread(&mut self, prefix: &Prefix, file: File) {
        let top = prefix.forms[0].split('/').next().unwrap_or_default();
        self.site
            .table
            .doubt(file, format!("some patterns under `/{top}` could not be determined"));
    }

    /// The calls that add to an opaque list of patterns. Any other call on it is a doubt.
    fn changes(&mut self, list: Value, prefix: &mut Prefix) -> Vec<std::rc::Rc<Call<'db>>> {
        let mut added = Vec::new();
        for (name, call) in self.calls_on(list) {
            if ["append", "extend", "insert"].contains(&name.as_str()) {
                added.push(call);
            } else {
                prefix.is_doubted = true;
                self.site.table.doubt(call.file, format!("`{name}` changes a list of patterns"));
            }
        }
        added
    }

    fn walk_known(&mut self, kind: Kind, value: Value, prefix: &Prefix, file: File) {
        match (kind, self.machine.call_of(value)) {
            (Kind::Router(router), None) => match self.own_patterns(router) {
                Some((patterns, file)) => self.walk(patterns, prefix, file),
                None => self.read_router(router, value, prefix, file),
            },
            (Kind::Router(router), Some(_)) => self.read_router(router, value, prefix, file),
            (Kind::Admin, _) => self.add_all_below(prefix, Place::start(file)),
            (Kind::Pattern { is_regex }, Some(call)) => self.walk_pattern(&call, is_regex, prefix),
            (Kind::Include, Some(call)) => {
                let mut patterns = call.arguments.get(0, "arg").unwrap_or(Value::UNKNOWN);
                let items = self.machine.items(patterns).all;
                if let [first, name] = items[..]
                    && matches!(self.machine.object(name.value), Object::Str(_) | Object::None)
                {
                    patterns = first.value;
                }
                if self.machine.truth(patterns) == Some(false) {
                    // Nobody includes an empty list, unless code that we did not see fills it.
                    self.unread(prefix, call.file);
                }
                self.walk(patterns, prefix, call.file);
            }
            // Django serves these files only while `DEBUG` is on.
            (Kind::Static, Some(call)) => match call.arguments.get(0, "prefix") {
                Some(url) if self.machine.string(url).is_some_and(|it| !it.contains("//")) => {
                    let text = self.machine.text(url);
                    let inner = prefix.then(&text.with(text.text.trim_start_matches('/')), false);
                    self.add_all_below(&inner.under(true), place(call.file, call.at));
                }
                _ => self.site.is_loose = true,
            },
            (Kind::Suffixed, Some(call)) if call.arguments.get(1, "suffix_required").is_none() => {
                self.site.has_suffixes = true;
                let patterns = call.arguments.get(0, "urlpatterns").unwrap_or(Value::UNKNOWN);
                self.walk(patterns, prefix, call.file);
            }
            (Kind::Translated, Some(call)) if !call.arguments.is_open => {
                let is_bare = call.arguments.named("prefix_default_language") == Some(Value::FALSE);
                self.site.is_loose |= is_bare;
                let inner =
                    prefix.then(&Text::plain(if is_bare { "" } else { "<language>/" }), false);
                call.arguments.positional().for_each(|it| self.walk(it.value, &inner, call.file));
            }
            _ => self.unread(prefix, file),
        }
    }

    fn walk_pattern(&mut self, call: &Call<'db>, is_regex: bool, prefix: &Prefix) {
        let route = call.arguments.get(0, "route").or(call.arguments.named("regex"));
        let text = self.machine.text(route.unwrap_or(Value::UNKNOWN));
        let inner = prefix.then(&text, is_regex);
        let view = call.arguments.get(1, "view").unwrap_or(Value::UNKNOWN);
        let at = place(call.file, call.at);
        match (Kind::of(&self.machine, view), self.machine.object(view)) {
            (Some(Kind::Admin), _) => self.add_all_below(&inner, at),
            (Some(_), _) => self.walk(view, &inner, call.file),
            (None, Object::List(_)) => self.unread(&inner, call.file),
            (None, Object::Unknown | Object::Either(..) | Object::Attribute(..))
                if !text.is_whole() =>
            {
                self.unread(&inner, call.file);
            }
            (None, _) => {
                self.site.is_loose |= is_regex && Spelling::of_regex(&text.text).is_loose;
                let endpoints = self.endpoints(view, &at);
                self.add_routes(&inner, endpoints);
            }
        }
    }

    /// One route for a part of Django that answers everything below `prefix`.
    fn add_all_below(&mut self, prefix: &Prefix, place: Place) {
        let usage = Usage { is_doubted: true, ..Usage::default() };
        let endpoint = Endpoint { name: String::new(), method: None, place, usage };
        self.add_routes(&prefix.then(&Text::plain(".*"), true), vec![endpoint]);
    }
}
