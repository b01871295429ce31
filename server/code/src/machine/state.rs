//! The machine's tables. Values refer to their rows by index, so that cycles among them free easily.

use std::rc::Rc;

use agentsmap_db::{File, Place};
use agentsmap_syntax::{BodyId, CallId, Context, Expr, Flow, Function, GuardId, SpanId};
use rustc_hash::{FxHashMap, FxHashSet};

use super::value::{
    Argument, Condition, Foreign, ForeignId, FrameId, Holder, Lazy, Link, ListId, ObjectId, Value,
};
use crate::Db;

const MAX_STEPS: usize = 1_000_000;
const MAX_DEPTH: usize = 400;

pub struct Machine<'db> {
    pub db: &'db dyn Db,
    /// The packages whose calls are logged.
    pub(super) logged_packages: Vec<&'static str>,
    /// The files whose code may make a logged value.
    pub(super) relevant: &'db FxHashSet<File>,
    /// Those that no import names, and that turned out to be relevant when a `require` found them.
    pub(super) discovered: FxHashSet<File>,
    pub(super) frames: Vec<Frame<'db>>,
    pub(super) lists: Vec<List<'db>>,
    pub(super) objects: Vec<Object<'db>>,
    pub(super) foreigns: Vec<Foreign<'db>>,
    pub(super) modules: FxHashMap<File, FrameId>,
    pub(super) attached: FxHashMap<Holder, Object<'db>>,
    /// What is spread, though its items are not known. These are only compared.
    pub(super) spreads: FxHashSet<*const Expr>,
    /// Each call on a logged value, and each that passes one to code that is not followed. A function
    /// that is not known at all has no package.
    pub log: Vec<ForeignId>,
    /// The relevant files that could not be read in full.
    pub unread: Vec<File>,
    /// The limit on its work was reached.
    pub is_exhausted: bool,
    /// The functions that are being run. They are only compared.
    pub(super) running: Vec<*const Function>,
    steps: usize,
    depth: usize,
}

/// One run of a module, of a function, or of a loop's body.
pub(super) struct Frame<'db> {
    pub file: File,
    pub flow: &'db Flow,
    /// The frame whose variables this one sees.
    pub parent: Option<FrameId>,
    pub body: Option<BodyId>,
    /// The loop of which this is one turn, and that turn's item.
    pub turn: Option<(GuardId, Value<'db>)>,
    pub arguments: Vec<Argument<'db>>,
    pub this: Option<Value<'db>>,
    /// CommonJS's `module`, if this is a module's frame.
    pub module: Option<ObjectId>,
    pub conditions: Vec<Condition>,
    /// Its calls may touch a logged value.
    pub is_live: bool,
    pub results: FxHashMap<CallId, Value<'db>>,
    /// By the span of the variable's name: those that have been assigned to, or that hold a literal
    /// which may be changed.
    pub variables: FxHashMap<SpanId, Value<'db>>,
}

#[derive(Default, Clone)]
pub(super) struct List<'db> {
    /// A spread whose items are not known stands here as one item.
    pub items: Vec<Value<'db>>,
}

#[derive(Default, Clone)]
pub(super) struct Object<'db> {
    pub properties: Vec<(Rc<str>, Value<'db>)>,
    /// It may have further properties.
    pub is_open: bool,
    /// The class that it is an instance of.
    pub class: Option<Value<'db>>,
}

impl<'db> Machine<'db> {
    pub fn new(
        db: &'db dyn Db,
        logged_packages: Vec<&'static str>,
        relevant: &'db FxHashSet<File>,
    ) -> Self {
        Self {
            db,
            logged_packages,
            relevant,
            frames: Vec::new(),
            lists: Vec::new(),
            objects: Vec::new(),
            foreigns: Vec::new(),
            modules: FxHashMap::default(),
            log: Vec::new(),
            unread: Vec::new(),
            is_exhausted: false,
            discovered: FxHashSet::default(),
            attached: FxHashMap::default(),
            spreads: FxHashSet::default(),
            running: Vec::new(),
            steps: 0,
            depth: 0,
        }
    }

    pub fn foreign(&self, id: ForeignId) -> &Foreign<'db> {
        &self.foreigns[id.0]
    }

    /// A logged value that no package made, such as the instance that a plugin is given.
    pub fn stand_in(&mut self) -> ForeignId {
        self.add_foreign(Foreign { package: "".into(), link: Link::Start, is_logged: true })
    }

    pub fn object_with(&mut self, name: &str, value: Value<'db>) -> Value<'db> {
        Value::Object(
            self.add_object(Object { properties: vec![(name.into(), value)], ..Object::default() }),
        )
    }

    /// An object with the properties of each of `parts`, where a later one wins.
    pub fn merge(&mut self, parts: &[Value<'db>]) -> Value<'db> {
        let mut object = Object::default();
        for part in parts {
            let (properties, is_open) = self.properties(part.clone());
            properties.into_iter().for_each(|(name, value)| object.set(&name, value));
            object.is_open |= is_open;
        }
        Value::Object(self.add_object(object))
    }

    /// Whether it stands for any number of items, as `a` does in `[...a]`.
    pub fn is_spread(&self, lazy: Lazy<'db>) -> bool {
        self.spreads.contains(&std::ptr::from_ref(lazy.expr))
    }

    /// The text of an expression, for what a flow does not keep: a number or a pattern.
    pub fn source_text(&self, lazy: Lazy<'db>) -> &'db str {
        self.text_around(&self.place(lazy)).1
    }

    /// The text before a place, and the text at it.
    pub(super) fn text_around(&self, place: &Place) -> (&'db str, &'db str) {
        let (text, range) =
            (place.file.text(self.db).unwrap_or_default(), crate::source::range(self.db, place));
        (&text[..range.start], &text[range])
    }

    /// A condition that no branch in the source stands for, and that equals no other.
    pub(super) fn new_condition(&mut self, frame: FrameId) -> Condition {
        self.steps += 1;
        Condition(frame, u32::MAX - self.steps as u32)
    }

    pub(super) fn is_relevant(&self, file: File) -> bool {
        self.relevant.contains(&file) || self.discovered.contains(&file)
    }

    pub fn file_of(&self, lazy: Lazy<'db>) -> File {
        self.frame(lazy.frame).file
    }

    pub fn file_of_frame(&self, frame: FrameId) -> File {
        self.frame(frame).file
    }

    pub fn place(&self, lazy: Lazy<'db>) -> Place {
        Place::syntax(self.file_of(lazy), lazy.expr.at)
    }

    pub(super) fn frame(&self, id: FrameId) -> &Frame<'db> {
        &self.frames[id.0]
    }

    pub(super) fn frame_mut(&mut self, id: FrameId) -> &mut Frame<'db> {
        &mut self.frames[id.0]
    }

    /// `id`, and each frame whose variables it sees.
    pub(super) fn chain(&self, id: FrameId) -> impl Iterator<Item = FrameId> + use<'_, 'db> {
        std::iter::successors(Some(id), |id| self.frame(*id).parent)
    }

    /// The frame, seen from `id`, in which the code at `context` runs.
    pub(super) fn home(&self, id: FrameId, context: Context) -> FrameId {
        let holds = |id: &FrameId| {
            let Frame { flow, body, turn, .. } = self.frame(*id);
            let mut guards = std::iter::successors(context.guard, |it| flow[*it].context.guard);
            *body == context.body && turn.as_ref().is_none_or(|(of, _)| guards.any(|it| it == *of))
        };
        self.chain(id).find(holds).unwrap_or(id)
    }

    pub(super) fn add_frame(&mut self, file: File, parent: Option<FrameId>) -> FrameId {
        self.frames.push(Frame {
            file,
            flow: crate::source::flow(self.db, file),
            parent,
            body: parent.and_then(|parent| self.frame(parent).body),
            turn: None,
            arguments: Vec::new(),
            this: None,
            module: None,
            conditions: Vec::new(),
            is_live: self.is_relevant(file) || parent.is_some_and(|it| self.frame(it).is_live),
            results: FxHashMap::default(),
            variables: FxHashMap::default(),
        });
        FrameId(self.frames.len() - 1)
    }

    pub(super) fn add_list(&mut self, items: Vec<Value<'db>>) -> Value<'db> {
        // Items count as steps, since spreads can double a list again and again.
        self.steps += items.len();
        self.lists.push(List { items });
        Value::List(ListId(self.lists.len() - 1))
    }

    pub(super) fn add_object(&mut self, object: Object<'db>) -> ObjectId {
        self.objects.push(object);
        ObjectId(self.objects.len() - 1)
    }

    pub(super) fn add_foreign(&mut self, foreign: Foreign<'db>) -> ForeignId {
        self.foreigns.push(foreign);
        ForeignId(self.foreigns.len() - 1)
    }

    /// Runs `step` one level down, unless that is past a limit.
    pub fn descend<T>(&mut self, step: impl FnOnce(&mut Self) -> T) -> Option<T> {
        self.steps += 1;
        if self.steps > MAX_STEPS || self.depth >= MAX_DEPTH {
            self.is_exhausted |= self.steps > MAX_STEPS;
            return None;
        }
        self.depth += 1;
        let result = step(self);
        self.depth -= 1;
        Some(result)
    }
}

impl<'db> Object<'db> {
    pub fn get(&self, name: &str) -> Option<&Value<'db>> {
        self.properties.iter().find(|(key, _)| **key == *name).map(|(_, value)| value)
    }

    pub fn set(&mut self, name: &str, value: Value<'db>) {
        match self.properties.iter_mut().find(|(key, _)| **key == *name) {
            Some((_, old)) => *old = value,
            None => self.properties.push((name.into(), value)),
        }
    }
}
