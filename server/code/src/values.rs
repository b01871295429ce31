//! Reading constants: strings, lists and the properties of objects.

use agentsmap_db::{Fact, Place};
use agentsmap_syntax::{ExprKind, Key, Property};
use rustc_hash::FxHashMap;

use super::lookup::{Lookup, Meaning, Value};

const MAX_STRING_BYTES: usize = 1 << 16;

/// An element of an array, or a spread whose elements are unknown.
pub struct Item<'db> {
    pub value: Value<'db>,
    pub comment: Option<&'db str>,
    pub is_opaque_spread: bool,
}

/// The properties of an object, with those that it spreads in.
pub struct Entries<'db> {
    /// As in JavaScript, a repeated key keeps its first position and takes its last value.
    pub known: Vec<Entry<'db>>,
    /// The object, a spread or a computed key could not be read, so there may be more.
    pub is_partial: bool,
}

pub struct Entry<'db> {
    pub name: &'db str,
    pub value: Value<'db>,
    pub property: &'db Property,
}

impl Entry<'_> {
    /// Where the key is written.
    pub fn place(&self) -> Place {
        Place::syntax(self.value.file, self.property.at)
    }

    /// The first paragraph of the property's doc comment.
    pub fn summary(&self) -> Option<String> {
        self.property.doc.as_ref()?.summary.clone()
    }
}

impl<'db> Lookup<'db> {
    /// Follows `value`, also through calls such as `defineConfig(…)` that return their argument.
    pub fn settle(&self, value: Value<'db>) -> Option<Value<'db>> {
        let Meaning::Value(value) = self.follow(value) else { return None };
        let ExprKind::Call(call) = &value.expr.kind else { return Some(value) };
        let callee = self.follow(value.part(&call.callee));
        let is_transparent = matches!(&callee, Meaning::Global(name) if name == "Object.freeze")
            || self.db.returns_its_argument(&|package| callee.name_in(package));
        match call.arguments.first() {
            Some(argument) if is_transparent => self
                .inside(&value, || self.settle(value.part(argument)))
                .map(|inner| inner.reached_from(&value)),
            _ => Some(value),
        }
    }

    pub fn string(&self, value: Value<'db>) -> Fact<String> {
        let Some(value) = self.settle(value) else { return Fact::Unknown };
        match &value.expr.kind {
            ExprKind::Str(text) => Fact::Known(text.clone()),
            ExprKind::Nothing => Fact::Absent,
            ExprKind::Concat(parts) => Fact::from(self.inside(&value, || {
                let joined: Option<String> =
                    parts.iter().map(|part| self.string(value.part(part)).known()).collect();
                joined.filter(|joined| joined.len() <= MAX_STRING_BYTES)
            })),
            _ => Fact::Unknown,
        }
    }

    pub fn items(&self, value: Value<'db>) -> Fact<Vec<Item<'db>>> {
        let Some(value) = self.settle(value) else { return Fact::Unknown };
        let elements = match &value.expr.kind {
            ExprKind::Array(elements) => elements,
            ExprKind::Nothing => return Fact::Absent,
            _ => return Fact::Unknown,
        };
        Fact::from(self.inside(&value, || {
            let mut items = Vec::new();
            for element in elements {
                let part = value.part(&element.value);
                match element.spread.then(|| self.items(part).known()).flatten() {
                    Some(spread) => items.extend(spread),
                    None => items.push(Item {
                        value: part,
                        comment: element.comment.as_deref(),
                        is_opaque_spread: element.spread,
                    }),
                }
            }
            Some(items)
        }))
    }

    /// The value of one property. It is not followed, so its place is where the object names it.
    pub fn property(&self, object: Value<'db>, name: &str) -> Fact<Value<'db>> {
        let Some(object) = self.settle(object) else { return Fact::Unknown };
        let ExprKind::Object(properties) = &object.expr.kind else { return Fact::Unknown };
        let search = || {
            for property in properties.iter().rev() {
                let value = Value { doc: property.doc.as_ref(), ..object.part(&property.value) };
                match &property.key {
                    Key::Name(key) if key == name => {
                        return Fact::Known(Value { name: Some(key), ..value });
                    }
                    Key::Name(_) => {}
                    Key::Spread => match self.property(value, name) {
                        Fact::Absent => {}
                        found => return found,
                    },
                    Key::Unknown => {
                        self.blame(object.file);
                        return Fact::Unknown;
                    }
                }
            }
            Fact::Absent
        };
        self.inside(&object, || Some(search())).unwrap_or(Fact::Unknown)
    }

    pub fn entries(&self, object: Value<'db>) -> Entries<'db> {
        let mut written = Vec::new();
        let is_partial = !self.gather(object, &mut written);
        let (mut known, mut positions) = (Vec::new(), FxHashMap::default());
        for entry in written {
            let position = *positions.entry(entry.name).or_insert(known.len());
            match known.get_mut(position) {
                Some(earlier) => *earlier = entry,
                None => known.push(entry),
            }
        }
        Entries { known, is_partial }
    }

    /// Adds the object's properties in the order of the text, and says whether all were readable.
    fn gather(&self, object: Value<'db>, entries: &mut Vec<Entry<'db>>) -> bool {
        let Some(object) = self.settle(object) else { return false };
        let ExprKind::Object(properties) = &object.expr.kind else { return false };
        let read = || {
            let mut is_whole = true;
            for property in properties {
                let value = object.part(&property.value);
                match &property.key {
                    Key::Name(name) => entries.push(Entry { name, value, property }),
                    Key::Spread => is_whole &= self.gather(value, entries),
                    Key::Unknown => is_whole = false,
                }
            }
            Some(is_whole)
        };
        self.inside(&object, read).unwrap_or(false)
    }

    pub fn path(&self, object: Value<'db>, names: &[&str]) -> Fact<Value<'db>> {
        names.iter().fold(Fact::Known(object), |found, name| {
            found.and_then(|object| self.property(object, name))
        })
    }

    /// Runs `step` on the parts of `value`, unless `value` is a part of itself.
    pub fn inside<T>(&self, value: &Value<'db>, step: impl FnOnce() -> Option<T>) -> Option<T> {
        self.once(value.file, &format!("#{}", value.expr.at.0), None, || self.descend(step))
    }
}
