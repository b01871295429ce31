//! Expressions.

use super::statements::End;
use super::values::of_truth;
use super::{Argument, Arguments, Decorated, Item, Machine, Object, Scope, Text, Value};
use crate::syntax::{self, Comprehension, Expr, ExprKind, Spread};

impl<'db> Machine<'db> {
    pub fn eval(&mut self, scope: Scope, expr: &'db Expr) -> Value {
        let file = self.frame(scope).file;
        self.step(file, |this| this.evaluate(scope, expr)).unwrap_or(Value::UNKNOWN)
    }

    fn evaluate(&mut self, scope: Scope, expr: &'db Expr) -> Value {
        match &expr.kind {
            ExprKind::None => Value::NONE,
            ExprKind::Bool(flag) => of_truth(Some(*flag)),
            ExprKind::Int(number) => self.make(Object::Int(*number)),
            ExprKind::Str(text) => self.make_text(Text::plain(text)),
            ExprKind::Format(parts) => {
                let mut text = Text::default();
                for part in parts {
                    let value = self.eval(scope, part);
                    text.push(&self.text(value));
                }
                self.make_text(text)
            }
            ExprKind::Name(name) => self.name(scope, name),
            ExprKind::Attribute(object, name) => {
                let object = self.eval(scope, object);
                self.attribute(object, name)
            }
            ExprKind::Item(object, index) => {
                let (object, index) = (self.eval(scope, object), self.eval(scope, index));
                self.item(object, index)
            }
            ExprKind::Call(written, arguments) => {
                let callee = self.eval(scope, written);
                if self.path(callee) == Some("builtins.super") {
                    return self.super_in(scope);
                }
                let arguments = self.arguments(scope, arguments);
                let inner = arguments.positional().next().map(|it| it.value);
                let inner =
                    inner.filter(|it| self.function(*it).is_some() || self.call_of(*it).is_some());
                let (file, first_new) = (self.frame(scope).file, Value(self.objects.len() as u32));
                let result = self.call(callee, arguments, file, expr.at);
                if let Some(inner) = inner.filter(|_| result >= first_new) {
                    let layer = Decorated { file, written, decorator: callee, inner, result };
                    self.wrappings.insert(result, layer.into());
                }
                result
            }
            ExprKind::List(all) => {
                let list = self.make_list(Vec::new(), false);
                for item in all {
                    let value = self.eval(scope, item);
                    match item.kind {
                        ExprKind::Spread(..) => self.extend(list, value),
                        _ => self.put(list, Item::of(value)),
                    }
                }
                list
            }
            ExprKind::Dict(all) => {
                let dict = self.make_dict();
                for (key, value) in all {
                    let key = key.as_ref().map(|it| self.eval(scope, it));
                    let value = self.eval(scope, value);
                    match key {
                        Some(key) => self.put(dict, Item { key, ..Item::of(value) }),
                        None => self.extend(dict, value),
                    }
                }
                dict
            }
            ExprKind::Spread(_, inner) => self.eval(scope, inner),
            ExprKind::Binary(left, operator, right) => self.binary(scope, left, operator, right),
            ExprKind::Not(inner) => {
                let inner = self.eval(scope, inner);
                match self.usual_truth(inner) {
                    Some((name, truth)) => self.make(Object::Default(name, of_truth(Some(!truth)))),
                    None => of_truth(self.truth(inner).map(|it| !it)),
                }
            }
            ExprKind::Choice(parts) => {
                let test = self.eval(scope, &parts[0]);
                if let Some(truth) = self.truth(test) {
                    return self.eval(scope, &parts[if truth { 1 } else { 2 }]);
                }
                let one = self.conditionally(|this| this.eval(scope, &parts[1]));
                let other = self.conditionally(|this| this.eval(scope, &parts[2]));
                self.pick(test, one, other)
            }
            ExprKind::Lambda(syntax) => self.define(scope, syntax),
            ExprKind::Comprehension(it) => {
                let inner = self.open_scope(self.frame(scope).file, Some(scope));
                let made = if it.key.is_some() {
                    self.make_dict()
                } else {
                    self.make_list(Vec::new(), false)
                };
                self.comprehend(inner, it, 0, made);
                made
            }
            ExprKind::Named(name, value) => {
                let value = self.eval(scope, value);
                self.bind(scope, name, value);
                value
            }
            ExprKind::Other(_) => Value::UNKNOWN,
        }
    }

    /// What `name` means in `scope`.
    pub fn name(&mut self, scope: Scope, name: &str) -> Value {
        if let Some(slot) = self.slot(scope, name) {
            return self.force(slot);
        }
        let top = self.scopes(scope).last().unwrap_or(scope);
        let module = match self.frame(top).stars[..] {
            _ if super::builtins::NAMES.contains(&name) => "builtins",
            [] => "builtins",
            [module] => module,
            _ => return Value::UNKNOWN,
        };
        self.make_installed(&format!("{module}.{name}"))
    }

    fn super_in(&mut self, scope: Scope) -> Value {
        let class = self.scopes(scope).find_map(|it| self.frame(it).class);
        let receiver = self.scopes(scope).find_map(|it| self.frame(it).receiver);
        class.zip(receiver).map_or(Value::UNKNOWN, |it| self.make(Object::Super(it.0, it.1)))
    }

    fn arguments(&mut self, scope: Scope, written: &'db [syntax::Argument]) -> Arguments<'db> {
        let mut arguments = Arguments::default();
        for syntax::Argument { name, value: expr } in written {
            let is_ignored =
                name.as_deref().is_some_and(|it| self.setup.ignored_keywords.contains(&it));
            let value = if is_ignored { Value::UNKNOWN } else { self.eval(scope, expr) };
            let ExprKind::Spread(spread, _) = expr.kind else {
                let name = name.as_deref().map(Into::into);
                arguments.all.push(Argument { name, value, written: Some(expr) });
                continue;
            };
            let items = self.items(value);
            arguments.is_open |= items.is_open;
            for item in items.all {
                let name = self.string(item.key).map(Into::into);
                if name.is_none() && (item.is_conditional || spread == Spread::Entries) {
                    arguments.is_open = true;
                    break;
                }
                let value = if item.is_conditional {
                    self.either(item.value, Value::NONE)
                } else {
                    item.value
                };
                arguments.all.push(Argument { name, value, written: None });
            }
        }
        arguments
    }

    fn comprehend(&mut self, scope: Scope, it: &'db Comprehension, clause: usize, made: Value) {
        let Some((target, expr)) = it.clauses.get(clause) else {
            let key = it.key.as_ref().map_or(Value::NONE, |key| self.eval(scope, key));
            let value = self.eval(scope, &it.value);
            return self.put(made, Item { key, ..Item::of(value) });
        };
        let (value, file) = (self.eval(scope, expr), self.frame(scope).file);
        let mut rest = |this: &mut Self| {
            this.step(file, |this| this.comprehend(scope, it, clause + 1, made));
            End::Next
        };
        match (target, self.truth(value)) {
            (Some(target), _) => {
                if self.iterate(value).is_open {
                    self.change(made, |items| items.is_open = true);
                }
                self.repeat(scope, target, value, &mut rest)
            }
            (None, Some(true)) => rest(self),
            (None, Some(false)) => End::Next,
            (None, None) => self.conditionally(rest),
        };
    }

    /// `one if test else other`, for a test that is not known.
    pub(super) fn pick(&mut self, test: Value, one: Value, other: Value) -> Value {
        let is_plain =
            |it: Value| matches!(self.object(self.usual(it)), Object::Str(_) | Object::None);
        match self.usual_truth(test) {
            Some((name, truth))
                if is_plain(one) && is_plain(other) && self.equals(one, other) != Some(true) =>
            {
                self.make(Object::Default(name, if truth { one } else { other }))
            }
            _ => self.either(one, other),
        }
    }

    fn binary(&mut self, scope: Scope, left: &'db Expr, operator: &str, right: &'db Expr) -> Value {
        let left = self.eval(scope, left);
        if !matches!(operator, "and" | "or") {
            let right = self.eval(scope, right);
            return self.operate(left, operator, right);
        }
        let is_or = operator == "or";
        match self.truth(left) {
            Some(truth) if truth == is_or => left,
            Some(_) => self.eval(scope, right),
            None => match self.conditionally(|this| this.eval(scope, right)) {
                right if is_or => self.pick(left, left, right),
                Value::FALSE => Value::FALSE,
                right => self.pick(left, right, left),
            },
        }
    }

    pub(super) fn operate(&mut self, left: Value, operator: &str, right: Value) -> Value {
        let is_text = |it: Value| matches!(self.object(self.usual(it)), Object::Str(_));
        let is_list = |it: Value| {
            (self.setup.is_known_list)(self, it)
                || self
                    .alternatives(it)
                    .iter()
                    .any(|it| matches!(self.object(self.usual(*it)), Object::List(_)))
        };
        match operator {
            "==" | "is" | "!=" | "is not" => {
                let is_wanted = matches!(operator, "==" | "is");
                if let Object::Default(name, _) = self.object(left).clone()
                    && let Some(is_equal) = self.equals(self.usual(left), right)
                {
                    return self.make(Object::Default(name, of_truth(Some(is_equal == is_wanted))));
                }
                of_truth(self.equals(left, right).map(|it| it == is_wanted))
            }
            "in" | "not in" => {
                of_truth(self.contains(right, left).map(|it| it == (operator == "in")))
            }
            "+" if is_text(left) || is_text(right) => {
                let mut text = self.text(left);
                text.push(&self.text(right));
                self.make_text(text)
            }
            "%" if is_text(left) => self.interpolate(left, right),
            "+" if is_list(left) || is_list(right) => {
                let list = self.make_list(Vec::new(), false);
                [left, right].into_iter().for_each(|it| self.extend(list, it));
                list
            }
            "|" if matches!(self.object(left), Object::Dict(_)) => {
                let dict = self.make_dict();
                [left, right].into_iter().for_each(|it| self.extend(dict, it));
                dict
            }
            // A union of types, or a combination of permissions, is a call of its operator.
            "|" | "&" => {
                let operator = self.make_installed(if operator == "|" {
                    "operator.or_"
                } else {
                    "operator.and_"
                });
                let operands = self.make_list(vec![Item::of(left), Item::of(right)], false);
                self.make(Object::Item(operator, operands))
            }
            _ => match (self.object(left), operator, self.object(right)) {
                (Object::Int(a), "+", Object::Int(b)) => {
                    self.make(Object::Int(a.saturating_add(*b)))
                }
                (Object::Int(a), "*", Object::Int(b)) => {
                    self.make(Object::Int(a.saturating_mul(*b)))
                }
                _ => Value::UNKNOWN,
            },
        }
    }

    fn contains(&self, holder: Value, wanted: Value) -> Option<bool> {
        let items = self.iterate(holder);
        let mut answer = (!items.is_open).then_some(false);
        for item in items.all {
            match self.equals(item.value, wanted) {
                Some(true) if !item.is_conditional => return Some(true),
                Some(false) => {}
                _ => answer = None,
            }
        }
        answer
    }

    fn item(&mut self, object: Value, index: Value) -> Value {
        match (self.object(object), self.object(index)) {
            (Object::Dict(_), _) => self.look_up(object, index, None),
            (Object::List(items), Object::Int(index)) => {
                let before = usize::try_from(*index).ok().and_then(|it| items.all.get(..=it));
                let sure =
                    before.filter(|it| !items.is_open && it.iter().all(|it| !it.is_conditional));
                sure.and_then(|it| it.last()).map_or(Value::UNKNOWN, |it| it.value)
            }
            (Object::List(_) | Object::Str(_) | Object::Unknown, _) => Value::UNKNOWN,
            _ => self.make(Object::Item(object, index)),
        }
    }
}
