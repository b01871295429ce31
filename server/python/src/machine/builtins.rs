//! The functions of the language, and the methods of its strings, lists and dicts.

use std::rc::Rc;

use agentsmap_db::File;

use super::values::of_truth;
use super::{Arguments, Item, Items, Machine, Object, Text, Value};
use crate::syntax::At;

/// The built-in names that a star import of an installed package is taken not to replace.
pub(super) const NAMES: &[&str] = &[
    "bool",
    "classmethod",
    "dict",
    "enumerate",
    "getattr",
    "int",
    "isinstance",
    "len",
    "list",
    "object",
    "property",
    "set",
    "setattr",
    "sorted",
    "staticmethod",
    "str",
    "super",
    "tuple",
];

impl<'db> Machine<'db> {
    /// `None` if `callee` is nothing that the machine knows.
    pub(super) fn built_in(
        &mut self,
        callee: Value,
        arguments: &Arguments<'db>,
        file: File,
        at: At,
    ) -> Option<Value> {
        let given: Vec<Value> = arguments.positional().map(|it| it.value).collect();
        if let Some((object, name)) = self.member(callee) {
            return match self.object(self.usual(object)) {
                Object::Str(_) => {
                    Some(self.of_text(object, &name, arguments).unwrap_or(Value::UNKNOWN))
                }
                Object::List(_) | Object::Dict(_) => {
                    Some(self.of_items(object, &name, &given, arguments))
                }
                _ => None,
            };
        }
        if let Some(made) = self.call_of(callee) {
            return match self.path(made.callee)? {
                "functools.wraps" => given.first().copied(),
                "functools.partial" => {
                    let (function, first) = made.arguments.all.split_first()?;
                    let is_open = made.arguments.is_open || arguments.is_open;
                    let all = [first, &arguments.all[..]].concat();
                    Some(self.call(function.value, Arguments { all, is_open }, file, at))
                }
                _ => None,
            };
        }
        let path = self.path(callee)?.to_owned();
        Some(match (path.strip_prefix("builtins.").unwrap_or(&path), &given[..]) {
            ("list" | "tuple" | "set" | "frozenset" | "sorted" | "itertools.chain", _) => {
                let list = self.make_list(Vec::new(), arguments.is_open);
                given.iter().for_each(|it| self.extend(list, *it));
                list
            }
            ("dict" | "collections.OrderedDict", _) => {
                let dict = self.make_dict();
                self.of_items(dict, "update", &given, arguments);
                dict
            }
            ("str", &[value]) => self.make_text(self.text(value)),
            ("typing.cast", &[_, value]) | ("functools.update_wrapper", &[value, ..]) => value,
            ("enumerate", &[list]) => {
                let mut items = self.iterate(list);
                let mut is_sure = !items.is_open;
                for (index, item) in (0..).zip(&mut items.all) {
                    let index =
                        if is_sure { self.make(Object::Int(index)) } else { Value::UNKNOWN };
                    item.value = self.make_list(vec![Item::of(index), Item::of(item.value)], false);
                    is_sure &= !item.is_conditional;
                }
                self.make_list(items.all, items.is_open)
            }
            ("getattr", &[object, name, ref default @ ..]) => {
                let name = self.string(name)?.to_owned();
                let value = self.attribute(object, &name);
                match (self.object(object).clone(), default) {
                    (Object::Module(module), &[default])
                        if self.global(module, &name).is_none() =>
                    {
                        default
                    }
                    // A setting of a module that only the deployment has.
                    (
                        Object::Unknown
                        | Object::Installed(_)
                        | Object::Result(_)
                        | Object::Either(..),
                        &[default],
                    ) if self.assigned(object, &name).is_none()
                        && self.alternatives(value).iter().all(|it| {
                            matches!(
                                self.object(*it),
                                Object::Unknown | Object::Installed(_) | Object::Attribute(..)
                            )
                        })
                        && !name.contains(char::is_lowercase) =>
                    {
                        self.make(Object::Default(name.into(), default))
                    }
                    _ => value,
                }
            }
            ("setattr", &[object, name, value]) => {
                let name = self.string(name)?.to_owned();
                self.set_attribute(object, &name, value);
                Value::NONE
            }
            ("isinstance", &[value, class]) => {
                let kind = match self.object(value) {
                    Object::Str(_) => "builtins.str",
                    Object::Dict(_) => "builtins.dict",
                    _ => {
                        return Some(of_truth(
                            self.lineage(value)[1..].contains(&class).then_some(true),
                        ));
                    }
                };
                of_truth(
                    self.path(class).filter(|it| it.starts_with("builtins.")).map(|it| it == kind),
                )
            }
            ("urllib.parse.urlparse" | "urllib.parse.urlsplit", &[url]) => {
                let rest = self.string(url)?.split_once("://")?.1.split(['?', '#']).next()?;
                let path = self.text(url).with(rest.find('/').map_or("", |it| &rest[it..]));
                let (parts, path) = (self.make(Object::Unknown), self.make_text(path));
                self.attributes.insert((parts, "path".into()), (path, self.branch));
                parts
            }
            ("hasattr" | "callable" | "len" | "type" | "id" | "print", _) => Value::UNKNOWN,
            ("importlib.import_module", &[name, ..]) => {
                let name = self.string(name)?.to_owned();
                self.import_path(file, &name)
            }
            _ => return None,
        })
    }

    fn of_text(
        &mut self,
        object: Value,
        method: &str,
        arguments: &Arguments<'db>,
    ) -> Option<Value> {
        let mut own = self.text(object);
        let word = |position| arguments.get(position, "").and_then(|it| self.string(it));
        let is_trimmed =
            |letter: char| word(0).map_or(letter.is_whitespace(), |it| it.contains(letter));
        let text = match method {
            "lower" => own.text.to_lowercase(),
            "upper" => own.text.to_uppercase(),
            "strip" | "lstrip" | "rstrip" if !arguments.all.is_empty() && word(0).is_none() => {
                return None;
            }
            "strip" => own.text.trim_matches(is_trimmed).to_owned(),
            "lstrip" => own.text.trim_start_matches(is_trimmed).to_owned(),
            "rstrip" => own.text.trim_end_matches(is_trimmed).to_owned(),
            "removeprefix" => own.text.strip_prefix(word(0)?).unwrap_or(&own.text).to_owned(),
            "removesuffix" => own.text.strip_suffix(word(0)?).unwrap_or(&own.text).to_owned(),
            "replace" if arguments.all.len() == 2 => own.text.replace(word(0)?, word(1)?),
            "startswith" | "endswith" if own.is_whole() => {
                let holds = if method == "startswith" {
                    own.text.starts_with(word(0)?)
                } else {
                    own.text.ends_with(word(0)?)
                };
                let truth = of_truth(Some(holds));
                return Some(
                    own.defaults
                        .first()
                        .map_or(truth, |it| self.make(Object::Default(it.as_str().into(), truth))),
                );
            }
            "join" => {
                let items = self.iterate(arguments.get(0, "")?);
                if items.is_open || items.all.iter().any(|it| it.is_conditional) {
                    return None;
                }
                let parts: Vec<Text> = items.all.iter().map(|it| self.text(it.value)).collect();
                own.defaults.extend(parts.iter().flat_map(|it| it.defaults.clone()));
                parts.into_iter().map(|it| it.text).collect::<Vec<_>>().join(&own.text)
            }
            "format" => {
                let (mut filled, mut rest, mut next) = (own.with(""), own.text.as_str(), 0..);
                while let Some(start) = rest.find(['{', '}']) {
                    let (before, hole) = rest.split_at(start);
                    filled.text.push_str(before);
                    if hole.starts_with("{{") || hole.starts_with("}}") {
                        filled.text.push_str(&hole[..1]);
                        rest = &hole[2..];
                        continue;
                    }
                    let (name, after) = hole[1..].split_once('}')?;
                    let position = if name.is_empty() { next.next() } else { name.parse().ok() };
                    let value = arguments.get(position.unwrap_or(usize::MAX), name);
                    filled.push(&self.text(value.unwrap_or(Value::UNKNOWN)));
                    rest = after;
                }
                filled.text.push_str(rest);
                return Some(self.make_text(filled));
            }
            _ => return None,
        };
        Some(self.make_text(own.with(text)))
    }

    /// `template % values`
    pub(super) fn interpolate(&mut self, template: Value, values: Value) -> Value {
        let values = match self.object(values) {
            Object::List(items) => items.all.iter().map(|it| it.value).collect(),
            _ => vec![values],
        };
        let template = self.text(template);
        let mut parts = template.text.split('%');
        let mut filled = template.with(parts.next().unwrap_or_default());
        for (index, part) in parts.enumerate() {
            let Some((rest, value)) = part.strip_prefix(['s', 'd']).zip(values.get(index)) else {
                return Value::UNKNOWN;
            };
            filled.push(&self.text(*value));
            filled.text.push_str(rest);
        }
        self.make_text(filled)
    }

    fn of_items(
        &mut self,
        object: Value,
        method: &str,
        given: &[Value],
        arguments: &Arguments<'db>,
    ) -> Value {
        let is_dict = matches!(self.object(self.usual(object)), Object::Dict(_));
        match (method, given) {
            ("append" | "add", &[value]) => self.put(object, Item::of(value)),
            ("insert", &[index, value]) => {
                self.put(object, Item::of(value));
                let index = if let Object::Int(it) = self.object(index) {
                    usize::try_from(*it).ok()
                } else {
                    None
                };
                self.change(object, |items| {
                    if let Some(rest) =
                        index.and_then(|it| items.all.get_mut(it..)).filter(|it| !it.is_empty())
                    {
                        rest.rotate_right(1);
                    }
                });
            }
            ("extend" | "update", _) => {
                given.iter().for_each(|it| self.extend(object, *it));
                for argument in &arguments.all {
                    if let Some(name) = &argument.name {
                        let key = self.make_text(Text::plain(&**name));
                        self.put(object, Item { key, ..Item::of(argument.value) });
                    }
                }
                self.change(object, |items| items.is_open |= arguments.is_open);
            }
            ("get" | "pop" | "setdefault", &[key, ..]) if is_dict => {
                let value =
                    self.look_up(object, key, Some(given.get(1).copied().unwrap_or(Value::NONE)));
                if method == "setdefault" {
                    self.put(object, Item { key, ..Item::of(value) });
                } else if method == "pop" {
                    self.remove(object, |it| it.key, key);
                }
                return value;
            }
            ("remove" | "discard", &[value]) => self.remove(object, |it| it.value, value),
            ("copy", []) => {
                let copy =
                    if is_dict { self.make_dict() } else { self.make_list(Vec::new(), false) };
                self.extend(copy, object);
                return copy;
            }
            ("keys" | "values" | "items", []) => {
                let mut items = self.items(object);
                for item in &mut items.all {
                    item.value = match method {
                        "keys" => item.key,
                        "values" => item.value,
                        _ => self.make_list(vec![Item::of(item.key), Item::of(item.value)], false),
                    };
                    item.key = Value::NONE;
                }
                return self.make_list(items.all, items.is_open);
            }
            ("index" | "count" | "sort" | "reverse", _) => return Value::UNKNOWN,
            _ => {
                self.unsettle(object);
                return Value::UNKNOWN;
            }
        }
        Value::NONE
    }

    /// What a loop over the value gets: the items of a list, or the keys of a dict.
    pub(super) fn iterate(&self, value: Value) -> Items {
        let mut items = self.items(value);
        if matches!(self.object(self.usual(value)), Object::Dict(_)) {
            items
                .all
                .iter_mut()
                .for_each(|it| it.value = std::mem::replace(&mut it.key, Value::NONE));
        }
        items
    }

    pub(super) fn look_up(&mut self, dict: Value, key: Value, default: Option<Value>) -> Value {
        let items = self.items(dict);
        self.steps += items.all.len() / 8;
        let found = items.all.iter().rfind(|it| self.equals(it.key, key) == Some(true));
        let is_absent =
            !items.is_open && items.all.iter().all(|it| self.equals(it.key, key) == Some(false));
        match (found, default) {
            (Some(item), Some(default)) if item.is_conditional => self.either(item.value, default),
            (Some(item), _) => item.value,
            (None, Some(default)) if is_absent => default,
            (None, _) => Value::UNKNOWN,
        }
    }

    pub(super) fn change(&mut self, holder: Value, change: impl FnOnce(&mut Items)) {
        if let Object::List(items) | Object::Dict(items) = &mut self.objects[holder.0 as usize] {
            change(Rc::make_mut(items));
        }
    }

    /// Adds an item to a list, or sets an entry of a dict.
    pub(super) fn put(&mut self, holder: Value, mut item: Item) {
        /// Only so many of a dict's first keys are searched for the same one.
        const MAX_KEYS: usize = 256;
        let (Object::List(items) | Object::Dict(items)) = self.object(holder) else { return };
        item.is_conditional |= !self.implies(items.branch, self.branch);
        let mut keys = items.all.iter().take(if item.key == Value::NONE { 0 } else { MAX_KEYS });
        let same = keys.position(|it| self.equals(it.key, item.key) == Some(true));
        if let Some(old) = same.map(|it| items.all[it]).filter(|_| item.is_conditional) {
            item = Item { value: self.either(old.value, item.value), ..old };
        }
        self.steps += 1;
        self.change(holder, |items| match same {
            Some(index) => items.all[index] = item,
            None => items.all.push(item),
        });
    }

    pub(super) fn extend(&mut self, holder: Value, more: Value) {
        if (self.setup.is_known_list)(self, more) {
            return self.put(holder, Item::of(more));
        }
        let is_dict = matches!(self.object(holder), Object::Dict(_));
        let more = if is_dict { self.items(more) } else { self.iterate(more) };
        // A list of pairs is not read as a dict.
        let (fitting, others): (Vec<Item>, Vec<Item>) =
            more.all.into_iter().partition(|it| !is_dict || it.key != Value::NONE);
        fitting.into_iter().for_each(|it| self.put(holder, it));
        self.change(holder, |items| items.is_open |= more.is_open || !others.is_empty());
    }

    fn remove(&mut self, holder: Value, part: fn(&Item) -> Value, wanted: Value) {
        let Items { all, branch, .. } = self.items(holder);
        let is_sure = self.implies(branch, self.branch);
        let kept = all.into_iter().filter_map(|item| match self.equals(part(&item), wanted) {
            Some(true) if is_sure => None,
            Some(false) => Some(item),
            _ => Some(Item { is_conditional: true, ..item }),
        });
        let kept = kept.collect();
        self.change(holder, |items| items.all = kept);
    }

    /// After a change that was not understood, any item may be gone, and others may be there.
    pub(super) fn unsettle(&mut self, holder: Value) {
        self.change(holder, |items| {
            items.is_open = true;
            items.all.iter_mut().for_each(|it| it.is_conditional = true);
        });
    }
}
