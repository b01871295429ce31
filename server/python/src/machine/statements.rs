//! Statements.

use std::rc::Rc;

use super::values::{Names, Slot};
use super::{Arguments, Class, Decorated, Function, Item, Machine, Object, Scope, Value};
use crate::syntax::{self, Expr, ExprKind, Statement};

/// How a statement ends.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum End {
    Next,
    /// Under an unknown condition, it goes to the loop's next turn.
    MayContinue,
    MayBreak,
    MayReturn,
    Continue,
    Break,
    Return,
    Raise,
}

impl End {
    fn weakened(self) -> Self {
        match self {
            Self::Continue => Self::MayContinue,
            Self::Break => Self::MayBreak,
            Self::Return => Self::MayReturn,
            // Set-up that raises leaves no app, so what follows it holds of every app that runs.
            Self::Raise => Self::Next,
            other => other,
        }
    }
}

impl<'db> Machine<'db> {
    pub(super) fn block(&mut self, scope: Scope, block: &'db [Statement]) -> End {
        let (file, outer, mut end) = (self.frame(scope).file, self.branch, End::Next);
        for statement in block {
            let own = self.step(file, |this| this.statement(scope, statement)).unwrap_or(End::Next);
            if own >= End::Continue {
                end = if end == End::Next || own == End::Return {
                    own
                } else {
                    end.max(own.weakened())
                };
                break;
            } else if own != End::Next {
                end = end.max(own);
                self.enter_branch();
            }
        }
        self.branch = outer;
        end
    }

    fn statement(&mut self, scope: Scope, statement: &'db Statement) -> End {
        match statement {
            Statement::Expr(expr) => _ = self.eval(scope, expr),
            Statement::Assign { targets, value: Some(value), .. } => {
                let value = self.eval(scope, value);
                targets.iter().for_each(|target| self.assign(scope, target, value));
            }
            Statement::Update { target, operator, value } => {
                let (old, value) = (self.eval(scope, target), self.eval(scope, value));
                if operator == "+" && matches!(self.object(old), Object::List(_)) {
                    self.extend(old, value);
                } else {
                    let new = self.operate(old, operator, value);
                    self.assign(scope, target, new);
                }
            }
            Statement::Import(all) => all.iter().for_each(|it| self.import(scope, it)),
            Statement::Function(syntax) => {
                let function = self.define(scope, syntax);
                self.decorate(scope, &syntax.name, function, &syntax.decorators);
            }
            Statement::Class(syntax) => {
                let class = self.define_class(scope, syntax);
                self.decorate(scope, &syntax.name, class, &syntax.decorators);
            }
            Statement::If { arms, otherwise } => return self.choose(scope, arms, otherwise),
            Statement::For { target, items, body } => {
                let items = self.eval(scope, items);
                return self.repeat(scope, target, items, &mut |this| this.block(scope, body));
            }
            Statement::While { body, .. } => {
                let end = self.fork(scope, None, &|this| this.block(scope, body), &|_| End::Next);
                return if end == End::MayReturn { end } else { End::Next };
            }
            Statement::Try { body, handlers, finally } => {
                let end = self.attempt(scope, body, handlers);
                return end.max(self.block(scope, finally));
            }
            Statement::With { items, body } => {
                for (value, target) in items {
                    let value = self.eval(scope, value);
                    target.iter().for_each(|target| self.assign(scope, target, value));
                }
                return self.block(scope, body);
            }
            Statement::Return(value) => {
                let value = value.as_ref().map_or(Value::NONE, |it| self.eval(scope, it));
                self.returned.push(value);
                return End::Return;
            }
            Statement::Delete(all) => {
                for target in all {
                    if let ExprKind::Item(object, _) = &target.kind {
                        let object = self.eval(scope, object);
                        self.unsettle(object);
                    }
                }
            }
            Statement::Outer(names) => {
                self.frame_mut(scope).outer.extend(names.iter().map(String::as_str));
            }
            Statement::Raise(_) => return End::Raise,
            Statement::Break => return End::Break,
            Statement::Continue => return End::Continue,
            Statement::Assign { value: None, .. } | Statement::Assert(_) => {}
        }
        End::Next
    }

    fn choose(
        &mut self,
        scope: Scope,
        mut arms: &'db [(Expr, Vec<Statement>)],
        otherwise: &'db [Statement],
    ) -> End {
        let file = self.frame(scope).file;
        while let Some(((test, body), rest)) = arms.split_first() {
            let test = self.eval(scope, test);
            match self.truth(test) {
                Some(true) => return self.block(scope, body),
                Some(false) => arms = rest,
                None => {
                    let other = |this: &mut Self| {
                        this.step(file, |this| this.choose(scope, rest, otherwise))
                            .unwrap_or(End::Next)
                    };
                    // Where all other ways raise, this one is taken by every app that runs.
                    return match (&body[..], rest, otherwise) {
                        ([.., Statement::Raise(_)], ..) => other(self),
                        (_, [], [.., Statement::Raise(_)]) => self.block(scope, body),
                        _ => self.fork(scope, Some(test), &|this| this.block(scope, body), &other),
                    };
                }
            }
        }
        self.block(scope, otherwise)
    }

    /// Only an import is expected to fail, since an optional package may be missing.
    fn attempt(
        &mut self,
        scope: Scope,
        body: &'db [Statement],
        handlers: &'db [Vec<Statement>],
    ) -> End {
        let file = self.frame(scope).file;
        let may_fail = body.iter().any(|it| {
            matches!(it, Statement::Import(all) if all.iter().any(|it| self.resolve(file, &it.module).is_none()))
        });
        let handler = handlers.iter().find(|it| !matches!(it[..], [.., Statement::Raise(_)]));
        let end = match may_fail && handler.is_some() {
            true => self.conditionally(|this| this.block(scope, body)).weakened(),
            false => self.block(scope, body),
        };
        match handler {
            Some(handler) if end == End::Raise => self.block(scope, handler),
            _ => end,
        }
    }

    /// Follows both ways, and then gives each name the values that it has after either.
    fn fork(
        &mut self,
        scope: Scope,
        test: Option<Value>,
        one: &dyn Fn(&mut Self) -> End,
        other: &dyn Fn(&mut Self) -> End,
    ) -> End {
        let before = self.frame(scope).names.clone();
        self.steps += before.len() / 8;
        let first = self.conditionally(one);
        let after_first = std::mem::replace(&mut self.frame_mut(scope).names, before);
        let second = self.conditionally(other);
        if second >= End::Return {
            self.frame_mut(scope).names = after_first;
        } else if first < End::Return {
            self.merge(scope, test, after_first);
        }
        match (first, second) {
            _ if first == second => first,
            (End::Raise, end) | (end, End::Raise) => end,
            _ => first.weakened().max(second.weakened()),
        }
    }

    fn merge(&mut self, scope: Scope, test: Option<Value>, first: Names<'db>) {
        let own = &self.frame(scope).names;
        let mut changed: Vec<_> =
            first.into_iter().filter(|it| own.get(&it.0) != Some(&it.1)).collect();
        changed.sort_by(|a, b| a.0.cmp(&b.0));
        for (name, mut slot) in changed {
            if let Some(second) = self.frame(scope).names.get(&name).copied() {
                let (one, other) = (self.force(slot), self.force(second));
                slot = Slot::Value(self.pick(test.unwrap_or(Value::UNKNOWN), one, other));
            }
            self.frame_mut(scope).names.insert(name, slot);
        }
    }

    /// Does `turn` with `target` set to each item, and once more with an unknown one if there may be more.
    pub(super) fn repeat(
        &mut self,
        scope: Scope,
        target: &'db Expr,
        items: Value,
        turn: &mut dyn FnMut(&mut Self) -> End,
    ) -> End {
        let (items, outer, mut end) = (self.iterate(items), self.branch, End::Next);
        let more =
            items.is_open.then_some(Item { is_conditional: true, ..Item::of(Value::UNKNOWN) });
        for item in items.all.into_iter().chain(more) {
            self.assign(scope, target, item.value);
            let own = match item.is_conditional {
                true => self.conditionally(|this| turn(this)).weakened(),
                false => turn(self),
            };
            end = if matches!(own, End::MayReturn | End::Return | End::Raise) { own } else { end };
            match own {
                End::MayBreak | End::MayReturn => self.enter_branch(),
                End::Break | End::Return | End::Raise => break,
                End::Next | End::MayContinue | End::Continue => {}
            }
        }
        self.branch = outer;
        end
    }

    fn assign(&mut self, scope: Scope, target: &'db Expr, value: Value) {
        match &target.kind {
            ExprKind::Name(name) => self.bind(scope, name, value),
            ExprKind::Attribute(object, name) => {
                let object = self.eval(scope, object);
                self.set_attribute(object, name, value);
            }
            ExprKind::Item(object, key) => {
                let (object, key) = (self.eval(scope, object), self.eval(scope, key));
                match self.object(object) {
                    Object::Dict(_) => self.put(object, Item { key, ..Item::of(value) }),
                    Object::List(_) => self.unsettle(object),
                    _ => {
                        let (callee, file) =
                            (self.attribute(object, "__setitem__"), self.frame(scope).file);
                        self.call(callee, Arguments::of(&[key, value]), file, target.at);
                    }
                }
            }
            ExprKind::List(targets) => {
                let items = self.iterate(value);
                let is_exact = !items.is_open
                    && items.all.len() == targets.len()
                    && items.all.iter().all(|it| !it.is_conditional);
                for (index, target) in targets.iter().enumerate() {
                    let value = if is_exact { items.all[index].value } else { Value::UNKNOWN };
                    self.assign(scope, target, value);
                }
            }
            ExprKind::Spread(_, inner) => self.assign(scope, inner, Value::UNKNOWN),
            _ => {}
        }
    }

    pub(super) fn define(&mut self, scope: Scope, syntax: &'db syntax::Function) -> Value {
        let file = self.frame(scope).file;
        let mut names = Names::default();
        for expr in syntax.signature() {
            expr.walk(&mut |it| {
                if let ExprKind::Name(name) = &it.kind {
                    names.extend(self.slot(scope, name).map(|slot| (name.as_str().into(), slot)));
                }
            });
        }
        let signature = self.open_scope(file, Some(scope));
        self.frame_mut(signature).names = names;
        self.make(Object::Function(Rc::new(Function { file, syntax, signature, closure: scope })))
    }

    fn define_class(&mut self, outer: Scope, syntax: &'db syntax::Class) -> Value {
        let file = self.frame(outer).file;
        let mut bases = Vec::new();
        for argument in syntax.arguments.iter().filter(|it| it.name.is_none()) {
            let base = self.eval(outer, &argument.value);
            // `Base[T]` is `Base`.
            let base =
                if let Object::Item(generic, _) = self.object(base) { *generic } else { base };
            bases.push(self.undecorated(base).1);
        }
        let (scope, ancestors) = (self.open_scope(file, Some(outer)), self.linearized(&bases));
        let class =
            self.make(Object::Class(Rc::new(Class { file, syntax, bases, ancestors, scope })));
        self.frame_mut(scope).class = Some(class);
        self.block(scope, &syntax.body);
        class
    }

    fn decorate(&mut self, scope: Scope, name: &'db str, mut inner: Value, all: &'db [Expr]) {
        let file = self.frame(scope).file;
        let decorators: Vec<_> = all.iter().map(|it| (it, self.eval(scope, it))).collect();
        for (written, decorator) in decorators.into_iter().rev() {
            let result = self.call(decorator, Arguments::of(&[inner]), file, written.at);
            let layer = Decorated { file, written, decorator, inner, result };
            inner = self.make(Object::Decorated(Rc::new(layer)));
        }
        self.bind(scope, name, inner);
    }
}
