//! Follows set-up code without running it. What an installed package gives is opaque, and each call
//! of such a value is logged, for a framework's reader to interpret.
//!
//! A module is parsed only once one of its names is used, unless [`Setup::matters`] takes it. Where a
//! condition is not known, both ways are followed. Work and depth are bounded, and leave a gap.

mod attributes;
mod builtins;
mod calls;
mod expressions;
mod inspect;
mod modules;
mod statements;
mod values;

use std::rc::Rc;

use agentsmap_db::{Db, File};
use rustc_hash::{FxHashMap, FxHashSet};
pub use values::{
    Argument, Arguments, Branch, Call, Class, Decorated, Function, Item, Items, Object, Scope,
    Text, Value,
};
use values::{Frame, Names, Slot};

use crate::syntax::At;

const MAX_STEPS: usize = 2_000_000;
const MAX_DEPTH: usize = 160;
const MAX_TEXT_BYTES: usize = 4096;

/// What a framework's reader tells the machine.
#[derive(Clone, Copy)]
pub struct Setup {
    /// Whether importing the file may have an effect that the reader needs. It must not parse.
    pub matters: fn(&dyn Db, File) -> bool,
    /// The keyword arguments that the reader never looks at. They are not evaluated.
    pub ignored_keywords: &'static [&'static str],
    /// The installed classes whose subclasses take each field from an env var.
    pub settings_classes: &'static [&'static str],
    /// The env var that a call of an installed function reads, and its default. The machine knows `os` itself.
    pub reads_env: fn(&Machine<'_>, Value, &Arguments<'_>) -> Option<(String, Value)>,
    /// Whether an opaque value is a list that the reader knows. Added to another, it stays one item.
    pub is_known_list: fn(&Machine<'_>, Value) -> bool,
}

impl Setup {
    pub const PLAIN: Self = Self {
        matters: |_, _| false,
        ignored_keywords: &[],
        settings_classes: &[],
        reads_env: |_, _, _| None,
        is_known_list: |_, _| false,
    };
}

pub struct Machine<'db> {
    pub db: &'db dyn Db,
    /// The calls that were not followed, in order.
    pub calls: Vec<Rc<Call<'db>>>,
    /// What could not be read, each as a file and a clause.
    pub gaps: Vec<(File, String)>,
    /// More folders that hold top-level modules.
    pub roots: Vec<File>,
    setup: Setup,
    objects: Vec<Object<'db>>,
    installed: FxHashMap<Rc<str>, Value>,
    /// The attributes that code has set on anything but a module or a class.
    attributes: FxHashMap<(Value, Rc<str>), (Value, Branch)>,
    /// Each opaque attribute is one object, so that what is set on it can be found.
    members: FxHashMap<(Value, Rc<str>), Value>,
    /// The top-level name that each value was first given.
    origins: FxHashMap<Value, (File, &'db str)>,
    /// For a function that a function of the project made around another: the maker, and that other.
    wrapped: FxHashMap<Value, (Value, Value)>,
    /// The places of the calls that were reached.
    sites: FxHashSet<(File, At)>,
    /// The results of calls such as `guard(view)`, which do what a decorator does.
    wrappings: FxHashMap<Value, Rc<Decorated<'db>>>,
    frames: Vec<Frame<'db>>,
    modules: FxHashMap<File, Scope>,
    running: Vec<File>,
    /// The modules whose imports were searched for those that matter.
    visited: FxHashSet<File>,
    /// The branch around each branch.
    branches: Vec<Branch>,
    branch: Branch,
    /// The functions that are being followed.
    stack: Vec<Value>,
    /// What the innermost of them has returned so far.
    returned: Vec<Value>,
    steps: usize,
    depth: usize,
}

impl<'db> Machine<'db> {
    pub fn new(db: &'db dyn Db, setup: Setup) -> Self {
        Self {
            db,
            calls: Vec::new(),
            gaps: Vec::new(),
            roots: Vec::new(),
            setup,
            objects: vec![Object::Unknown, Object::None, Object::Bool(false), Object::Bool(true)],
            installed: [("typing.TYPE_CHECKING".into(), Value::FALSE)].into_iter().collect(),
            attributes: FxHashMap::default(),
            members: FxHashMap::default(),
            origins: FxHashMap::default(),
            wrapped: FxHashMap::default(),
            sites: FxHashSet::default(),
            wrappings: FxHashMap::default(),
            frames: Vec::new(),
            modules: FxHashMap::default(),
            running: Vec::new(),
            visited: FxHashSet::default(),
            branches: vec![Branch::ALWAYS],
            branch: Branch::ALWAYS,
            stack: Vec::new(),
            returned: Vec::new(),
            steps: 0,
            depth: 0,
        }
    }

    pub fn object(&self, value: Value) -> &Object<'db> {
        &self.objects[value.0 as usize]
    }

    pub fn make(&mut self, object: Object<'db>) -> Value {
        self.objects.push(object);
        Value(self.objects.len() as u32 - 1)
    }

    pub fn make_text(&mut self, text: Text) -> Value {
        let text = if text.text.len() > MAX_TEXT_BYTES { Text::gap() } else { text };
        self.make(Object::Str(Rc::new(text)))
    }

    pub fn make_installed(&mut self, path: &str) -> Value {
        self.installed.get(path).copied().unwrap_or_else(|| {
            let value = self.make(Object::Installed(path.into()));
            self.installed.insert(path.into(), value);
            value
        })
    }

    pub fn make_list(&mut self, all: Vec<Item>, is_open: bool) -> Value {
        self.steps += all.len();
        self.make(Object::List(Rc::new(Items { all, is_open, branch: self.branch })))
    }

    fn make_dict(&mut self) -> Value {
        self.make(Object::Dict(Rc::new(Items { branch: self.branch, ..Items::default() })))
    }

    fn either(&mut self, one: Value, other: Value) -> Value {
        if self.equals(one, other) == Some(true) {
            one
        } else {
            self.make(Object::Either(one, other))
        }
    }

    /// Whether `other` surely runs whenever `branch` does.
    pub fn implies(&self, mut branch: Branch, other: Branch) -> bool {
        while branch.0 > other.0 {
            branch = self.branches[branch.0 as usize];
        }
        branch == other
    }

    /// Does `work` as code that may not run.
    pub fn conditionally<T>(&mut self, work: impl FnOnce(&mut Self) -> T) -> T {
        let outer = self.branch;
        self.enter_branch();
        let result = work(self);
        self.branch = outer;
        result
    }

    fn enter_branch(&mut self) {
        self.branches.push(self.branch);
        self.branch = Branch(self.branches.len() as u32 - 1);
    }

    /// Does `work` one level deeper, if the bounds allow it.
    fn step<T>(&mut self, file: File, work: impl FnOnce(&mut Self) -> T) -> Option<T> {
        self.steps += 1;
        if self.steps > MAX_STEPS || self.depth > MAX_DEPTH {
            let reason = "its set-up is too long or too deep to follow";
            if self.gaps.iter().all(|it| it.1 != reason) {
                self.gap(file, reason.to_owned());
            }
            return None;
        }
        self.depth += 1;
        let result = work(self);
        self.depth -= 1;
        Some(result)
    }

    fn gap(&mut self, file: File, reason: String) {
        let gap = (file, reason);
        self.gaps.extend((!self.gaps.contains(&gap)).then_some(gap));
    }

    fn open_scope(&mut self, file: File, parent: Option<Scope>) -> Scope {
        let (names, outer, stars) = (Names::default(), Vec::new(), Vec::new());
        self.frames.push(Frame { file, parent, names, outer, stars, class: None, receiver: None });
        Scope(self.frames.len() as u32 - 1)
    }

    fn frame(&self, scope: Scope) -> &Frame<'db> {
        &self.frames[scope.0 as usize]
    }

    fn frame_mut(&mut self, scope: Scope) -> &mut Frame<'db> {
        &mut self.frames[scope.0 as usize]
    }

    fn scopes(&self, scope: Scope) -> impl Iterator<Item = Scope> {
        std::iter::successors(Some(scope), |it| self.frame(*it).parent)
    }

    fn slot(&self, scope: Scope, name: &str) -> Option<Slot<'db>> {
        // A method does not see the names of its class.
        let mut seen =
            self.scopes(scope).filter(|it| *it == scope || self.frame(*it).class.is_none());
        seen.find_map(|it| self.frame(it).names.get(name).copied())
    }

    fn bind(&mut self, scope: Scope, name: &'db str, value: Value) {
        let (mut home, mut value) = (scope, value);
        if self.frame(scope).outer.contains(&name) {
            let holder =
                self.scopes(scope).skip(1).find(|it| self.frame(*it).names.contains_key(name));
            home = holder.or(self.scopes(scope).last()).unwrap_or(scope);
            if self.branch.is_conditional()
                && let Some(Slot::Value(old)) = self.slot(home, name)
                && old != Value::NONE
            {
                value = self.either(old, value);
            }
        }
        if self.frame(home).parent.is_none() && value > Value::TRUE {
            let file = self.frame(home).file;
            self.origins.entry(value).or_insert((file, name));
        }
        self.frame_mut(home).names.insert(name.into(), Slot::Value(value));
    }
}
