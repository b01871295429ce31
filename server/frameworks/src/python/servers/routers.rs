//! The routers that a program makes, and what it puts on them.

use agentsmap_code::usage::{Usage, Use};
use agentsmap_db::{File, Place};
use agentsmap_protocol::Method;
use agentsmap_python::machine::{Branch, Call, Item, Machine, Object, Text, Value};
use agentsmap_python::place;
use rustc_hash::FxHashMap;

use crate::servers::Table;

pub(crate) struct Routers<'db> {
    pub db: &'db dyn crate::Db,
    pub machine: Machine<'db>,
    pub all: Vec<Router>,
    pub by_value: FxHashMap<Value, usize>,
    /// It has only doubts until the routers are flattened.
    pub table: Table,
    /// Something unknown was mounted, which may be any router that seems to be unused.
    pub has_lost_mount: bool,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Kind {
    App,
    Group,
}

/// How far what is known of a router's routes holds.
#[derive(Clone, Copy, Default, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) enum Trust {
    #[default]
    Sure,
    /// Their URLs may be others, and more may wrap them.
    Doubted,
    /// Even their wrappers may not run.
    Void,
}

pub(crate) struct Router {
    pub value: Value,
    pub kind: Kind,
    /// The last name of the installed class that it is of.
    pub class: String,
    pub place: Place,
    pub branch: Branch,
    /// The dialect applies it. Flattening does not.
    pub prefix: Text,
    /// What runs for its routes, and for those of the routers that it includes.
    pub guards: Vec<Guard>,
    /// What runs for every request to the app that it is, or is a part of.
    pub middleware: Vec<Guard>,
    pub entries: Vec<Entry>,
    pub trust: Trust,
    /// Its routes have a rule of their own for which requests they take.
    pub is_constrained: bool,
    pub is_mounted: bool,
}

#[derive(Clone)]
pub(crate) struct Guard {
    pub used: Use,
    pub place: Place,
    /// It runs only if this branch of the set-up did.
    pub branch: Branch,
    pub is_conditional: bool,
}

pub(crate) enum Entry {
    Route(Box<Route>),
    Child(Child),
    /// A path that is answered, and is not worth listing.
    Unlisted(Text),
    /// Another program gets every request below this prefix.
    Handover(Text),
}

#[derive(Clone)]
pub(crate) struct Route {
    pub path: Text,
    /// `None` if they are not known.
    pub methods: Option<Vec<Method>>,
    pub place: Place,
    pub guards: Vec<Guard>,
    /// What the handler's body does.
    pub usage: Usage,
    pub branch: Branch,
    pub is_conditional: bool,
    /// The guards of the routers around it do not run for it.
    pub skips_router_guards: bool,
}

pub(crate) struct Child {
    pub router: usize,
    pub prefix: Text,
    pub guards: Vec<Guard>,
    pub branch: Branch,
    pub is_conditional: bool,
    pub trust: Trust,
    /// It is a program of its own, for which the guards of the routers around it do not run.
    pub is_separate: bool,
    /// How many of its entries surely count. Some versions of a framework miss those added later.
    pub sure_entries: usize,
}

impl Child {
    pub fn new(router: usize, prefix: Text, call: &Call<'_>) -> Self {
        Self {
            router,
            prefix,
            guards: Vec::new(),
            branch: call.branch,
            is_conditional: false,
            trust: Trust::Sure,
            is_separate: false,
            sure_entries: usize::MAX,
        }
    }
}

impl Guard {
    /// One that `call` adds.
    pub fn new(used: Use, call: &Call<'_>, is_conditional: bool) -> Self {
        Self { used, place: place(call.file, call.at), branch: call.branch, is_conditional }
    }
}

impl<'db> Routers<'db> {
    pub fn add(&mut self, value: Value, kind: Kind, class: &str, call: &Call<'db>) -> usize {
        self.by_value.insert(value, self.all.len());
        self.all.push(Router {
            value,
            kind,
            class: class.to_owned(),
            place: place(call.file, call.at),
            branch: call.branch,
            prefix: Text::default(),
            guards: Vec::new(),
            middleware: Vec::new(),
            entries: Vec::new(),
            trust: Trust::Sure,
            is_constrained: false,
            is_mounted: false,
        });
        self.all.len() - 1
    }

    pub fn attach(&mut self, parent: usize, child: Child) {
        self.all[child.router].is_mounted = true;
        self.all[parent].entries.push(Entry::Child(child));
    }

    /// Each router that `value` may be, with whether it may be something else. Anything else is a doubt.
    pub fn mounted(&mut self, value: Option<Value>, call: &Call<'db>) -> Vec<(usize, bool)> {
        let all = self.machine.alternatives(value.unwrap_or(Value::UNKNOWN));
        let mut found = Vec::new();
        for value in all.iter().filter(|it| **it != Value::NONE) {
            match self.by_value.get(value) {
                Some(router) => found.push((*router, all.len() > 1)),
                None => {
                    self.has_lost_mount |= self.package_of(*value).is_none();
                    self.table.doubt(call.file, "a router that it mounts was not found".to_owned());
                }
            }
        }
        found
    }

    pub fn distrust(&mut self, router: usize, trust: Trust, file: File, reason: String) {
        self.all[router].trust = self.all[router].trust.max(trust);
        self.table.doubt(file, reason);
    }

    /// A path or a prefix. One that is left out, or `None`, is empty.
    pub fn path(&self, value: Option<Value>) -> Text {
        match value.map(|it| (it, self.machine.object(it))) {
            None | Some((_, Object::None)) => Text::default(),
            Some((_, Object::Default(name, Value::NONE))) => {
                Text { text: String::new(), defaults: vec![name.to_string()] }
            }
            Some((value, _)) => self.machine.text(value),
        }
    }

    /// The items of a list that may be left out, and whether they are all.
    pub fn list(&self, value: Option<Value>) -> (Vec<Item>, bool) {
        let items = self.machine.items(value.unwrap_or(Value::NONE));
        (items.all, !items.is_open)
    }

    /// A `methods` option. `None` if it is not known.
    pub fn methods(&self, value: Value) -> Option<Vec<Method>> {
        let (items, is_whole) = self.list(Some(value));
        let names =
            items.iter().map(|it| self.machine.string(it.value).filter(|_| !it.is_conditional));
        let names: Vec<&str> = names.collect::<Option<_>>().filter(|_| is_whole)?;
        Some(names.iter().filter_map(|it| Method::named(&it.to_uppercase())).collect())
    }

    /// The router that a value is, or is an attribute of, with the names of those attributes.
    pub fn holder(&self, mut value: Value) -> Option<(usize, Vec<std::rc::Rc<str>>)> {
        let mut names = Vec::new();
        loop {
            if let Some(router) = self.by_value.get(&value) {
                names.reverse();
                return Some((*router, names));
            }
            let (object, name) = self.machine.member(value)?;
            names.push(name);
            value = object;
        }
    }

    /// The installed package that a value comes from.
    pub fn package_of(&self, mut value: Value) -> Option<&str> {
        loop {
            value = match self.machine.object(value) {
                Object::Installed(path) => return path.split('.').next(),
                Object::Attribute(object, _) | Object::Item(object, _) => *object,
                Object::Result(call) => call.callee,
                Object::Instance(_) => self
                    .machine
                    .lineage(value)
                    .into_iter()
                    .find(|it| self.machine.path(*it).is_some())?,
                _ => return None,
            };
        }
    }
}
