//! The props of a React component, from its written types.

use agentsmap_db::{File, Place};
use agentsmap_syntax::{ExprKind, Imported, Member, Type, TypeDeclaration, TypeKind};

use super::lookup::{Lookup, Meaning, Space, Value};

#[derive(Debug, Clone)]
pub struct Prop<'db> {
    pub name: String,
    pub text: Option<String>,
    pub optional: bool,
    /// Where the prop's type is written.
    pub written: Option<(File, &'db Member)>,
}

impl Prop<'_> {
    pub fn place(&self) -> Option<Place> {
        self.written.map(|(file, member)| Place::syntax(file, member.at))
    }
}

/// A type, with the arguments of the generic declaration that it stands in.
#[derive(Clone)]
struct Scoped<'db> {
    file: File,
    value: &'db Type,
    arguments: Vec<(&'db str, Scoped<'db>)>,
}

impl<'db> Scoped<'db> {
    fn new(file: File, value: &'db Type) -> Self {
        Self { file, value, arguments: Vec::new() }
    }

    fn part(&self, value: &'db Type) -> Self {
        Self { value, ..self.clone() }
    }

    fn argument(&self, name: &str) -> Option<&Self> {
        self.arguments.iter().find(|argument| argument.0 == name).map(|argument| &argument.1)
    }

    /// The text with its type parameters filled in. `None` where that takes more than swapping words.
    fn text(&self) -> Option<String> {
        let text = &self.value.text;
        if let Some(argument) = self.argument(text) {
            return argument.text();
        }
        let is_word = |letter: char| letter.is_alphanumeric() || letter == '_' || letter == '$';
        if !text.split(|letter| !is_word(letter)).any(|word| self.argument(word).is_some()) {
            return Some(text.clone());
        }
        if text.contains(['"', '\'', '`']) {
            return None;
        }
        let (mut filled, mut rest) = (String::new(), text.as_str());
        for piece in text.split_inclusive(|letter| !is_word(letter)) {
            let word = piece.trim_end_matches(|letter| !is_word(letter));
            // A key or a qualified name only looks like a parameter.
            let is_key = rest[word.len()..].trim_start_matches('?').starts_with(':');
            let is_qualified = filled.ends_with('.') && !filled.ends_with("...");
            rest = &rest[piece.len()..];
            match self.argument(word).filter(|_| !is_key && !is_qualified).map(Self::text) {
                Some(Some(inner)) if inner.contains(['|', '&', '=']) => {
                    filled += &format!("({inner})")
                }
                Some(inner) => filled += &inner?,
                None => filled += word,
            }
            filled += &piece[word.len()..];
        }
        Some(filled).filter(|filled| filled.len() < 4096)
    }
}

impl<'db> Lookup<'db> {
    /// `None` unless every prop is known.
    pub fn props(&self, component: Value<'db>) -> Option<Vec<Prop<'db>>> {
        let value = self.settle(component)?;
        if let Some((file, annotation)) = value.annotation
            && let TypeKind::Reference { arguments, .. } = &annotation.kind
            && let Some(
                "FC"
                | "FunctionComponent"
                | "FunctionalComponent"
                | "Component"
                | "ComponentType"
                | "VFC",
            ) = self.react_name(file, annotation).as_deref()
        {
            return arguments
                .first()
                .map_or(Some(Vec::new()), |props| self.members(&Scoped::new(file, props)));
        }
        let of_type = |props: &'db Type| self.members(&Scoped::new(value.file, props));
        match &value.expr.kind {
            ExprKind::Function(function) => match function.parameters.first() {
                None => Some(Vec::new()),
                Some(parameter) => match &parameter.annotation {
                    Some(annotation) => of_type(annotation),
                    None => {
                        let prop = |(name, has_default): &(String, bool)| Prop {
                            name: name.clone(),
                            text: None,
                            optional: *has_default,
                            written: None,
                        };
                        Some(parameter.keys.as_ref()?.iter().map(prop).collect())
                    }
                },
            },
            ExprKind::Call(call) => {
                let position = match library_name(&self.follow(value.part(&call.callee)))? {
                    "memo" => 0,
                    "forwardRef" => 1,
                    _ => return None,
                };
                match call.type_arguments.get(position) {
                    Some(props) => of_type(props),
                    None => self.inside(&value, || self.props(value.part(call.arguments.first()?))),
                }
            }
            ExprKind::Class(Some(base)) => {
                match (&base.kind, self.react_name(value.file, base)?.as_str()) {
                    (TypeKind::Reference { arguments, .. }, "Component" | "PureComponent") => {
                        of_type(arguments.first()?)
                    }
                    _ => None,
                }
            }
            _ => None,
        }
    }

    fn members(&self, scoped: &Scoped<'db>) -> Option<Vec<Prop<'db>>> {
        self.descend(|| match &scoped.value.kind {
            TypeKind::Object { members, open: false } => {
                let prop = |member: &'db Member| {
                    let is_broken = member.value.kind == TypeKind::Broken;
                    if is_broken {
                        self.blame(scoped.file);
                    }
                    Prop {
                        name: member.name.clone(),
                        text: scoped.part(&member.value).text().filter(|_| !is_broken),
                        optional: member.optional,
                        written: Some((scoped.file, member)),
                    }
                };
                Some(members.iter().map(prop).collect())
            }
            TypeKind::Intersection(parts) => parts
                .iter()
                .map(|part| self.members(&scoped.part(part)))
                .collect::<Option<_>>()
                .map(merge),
            TypeKind::Reference { arguments, .. } => match scoped.argument(&scoped.value.text) {
                Some(argument) => self.members(argument),
                None => self.members_of_reference(scoped, arguments),
            },
            TypeKind::Broken => {
                self.blame(scoped.file);
                None
            }
            _ => None,
        })
    }

    fn members_of_reference(
        &self,
        scoped: &Scoped<'db>,
        arguments: &'db [Type],
    ) -> Option<Vec<Prop<'db>>> {
        let argument = |index: usize| arguments.get(index).map(|argument| scoped.part(argument));
        let inner = || self.members(&argument(0)?);
        let with_optional = |optional: bool| {
            Some(inner()?.into_iter().map(|prop| Prop { optional, ..prop }).collect())
        };
        match self.type_meaning(scoped.file, scoped.value) {
            Meaning::Type(file, declarations) => {
                let of_declaration = |declaration: &&'db TypeDeclaration| {
                    let mut bound = Vec::new();
                    for (index, (name, default)) in declaration.parameters.iter().enumerate() {
                        // A default may name the parameters before it.
                        let given = argument(index).or_else(|| {
                            Some(Scoped {
                                file,
                                value: default.as_ref()?,
                                arguments: bound.clone(),
                            })
                        })?;
                        bound.push((name.as_str(), given));
                    }
                    let key = format!("type {} {}", declaration.name, scoped.value.text);
                    self.once(file, &key, None, || {
                        self.members(&Scoped { file, value: &declaration.value, arguments: bound })
                    })
                };
                declarations.iter().map(of_declaration).collect::<Option<_>>().map(merge)
            }
            Meaning::Global(name) if !name.starts_with("React.") => match name.as_str() {
                "Readonly" => inner(),
                "Partial" => with_optional(true),
                "Required" => with_optional(false),
                "Pick" | "Omit" => {
                    let keys = self.keys(&argument(1)?)?;
                    Some(
                        inner()?
                            .into_iter()
                            .filter(|prop| keys.contains(&prop.name) == (name == "Pick"))
                            .collect(),
                    )
                }
                "Record" if arguments.iter().any(|argument| argument.text == "never") => {
                    Some(Vec::new())
                }
                _ => None,
            },
            _ if self.react_name(scoped.file, scoped.value)? == "PropsWithChildren" => {
                let own = if arguments.is_empty() { Vec::new() } else { inner()? };
                let children = Prop {
                    name: "children".to_owned(),
                    text: Some("ReactNode".to_owned()),
                    optional: true,
                    written: None,
                };
                let has_children = own.iter().any(|prop| prop.name == children.name);
                Some(own.into_iter().chain((!has_children).then_some(children)).collect())
            }
            _ => None,
        }
    }

    /// The members of a union of string literals.
    fn keys(&self, scoped: &Scoped<'db>) -> Option<Vec<String>> {
        self.descend(|| match &scoped.value.kind {
            TypeKind::StringLiteral(key) => Some(vec![key.clone()]),
            TypeKind::Union(parts) => parts
                .iter()
                .map(|part| self.keys(&scoped.part(part)))
                .collect::<Option<Vec<_>>>()
                .map(|keys| keys.concat()),
            _ => match (
                scoped.argument(&scoped.value.text),
                self.type_meaning(scoped.file, scoped.value),
            ) {
                (Some(argument), _) => self.keys(argument),
                (None, Meaning::Type(file, declarations)) => {
                    let alias = declarations.first()?;
                    self.once(file, &format!("keys {}", alias.name), None, || {
                        self.keys(&Scoped::new(file, &alias.value))
                    })
                }
                _ => None,
            },
        })
    }

    /// The first thing within `value` that JSON cannot carry, such as "a function".
    pub fn unserializable(&self, file: File, value: &'db Type) -> Option<String> {
        let within = |file: File, parts: &mut dyn Iterator<Item = &'db Type>| {
            self.descend(|| parts.filter_map(|part| self.unserializable(file, part)).next())
        };
        match &value.kind {
            TypeKind::Function => Some("a function".to_owned()),
            TypeKind::Keyword if matches!(value.text.as_str(), "bigint" | "symbol") => {
                Some(format!("a {}", value.text))
            }
            TypeKind::Object { members, .. } => {
                within(file, &mut members.iter().map(|member| &member.value))
            }
            TypeKind::Union(parts) | TypeKind::Intersection(parts) | TypeKind::List(parts) => {
                // `string | Date` admits the string that a date becomes.
                let admits_text = matches!(value.kind, TypeKind::Union(_))
                    && parts.iter().any(|part| part.text == "string");
                within(file, &mut parts.iter().filter(|part| !(admits_text && part.text == "Date")))
            }
            TypeKind::Reference { arguments, .. } => match self.type_meaning(file, value) {
                Meaning::Type(home, declarations) => {
                    let key = format!("json {}", declarations.first()?.name);
                    self.once(home, &key, None, || {
                        within(home, &mut declarations.iter().map(|declared| &declared.value))
                    })
                }
                Meaning::Global(name) if is_unserializable_class(&name) => {
                    Some(format!("a {name}"))
                }
                Meaning::Global(name)
                    if matches!(
                        name.as_str(),
                        "Array" | "ReadonlyArray" | "Record" | "Partial" | "Readonly"
                    ) =>
                {
                    within(file, &mut arguments.iter())
                }
                _ => {
                    let name = self.react_name(file, value)?;
                    (name.ends_with("Handler") || name == "Dispatch")
                        .then(|| "a function".to_owned())
                }
            },
            _ => None,
        }
    }

    fn type_meaning(&self, file: File, value: &'db Type) -> Meaning<'db> {
        let TypeKind::Reference { specifier, path, .. } = &value.kind else {
            return Meaning::Unknown;
        };
        let (start, rest) = match (specifier, path.split_first()) {
            (Some(specifier), _) => {
                (self.import(file, specifier, &Imported::Namespace, Space::Type), &path[..])
            }
            (None, None) => return Meaning::Unknown,
            (None, Some((first, rest))) => match self.name(file, &path.join("."), Space::Type) {
                declared @ Meaning::Type(..) => return declared,
                _ => (self.name(file, first, Space::Type), rest),
            },
        };
        rest.iter().fold(start, |object, name| self.member(object, name, Space::Type))
    }

    /// `React.FC` needs no import.
    fn react_name(&self, file: File, value: &'db Type) -> Option<String> {
        match self.type_meaning(file, value) {
            Meaning::Global(name) => name.strip_prefix("React.").map(str::to_owned),
            other => library_name(&other).map(str::to_owned),
        }
    }
}

/// In JavaScript, the names that a component destructures are all that it says of its props.
/// Preact and Solid write a component's type as React does.
fn library_name<'a>(meaning: &'a Meaning<'_>) -> Option<&'a str> {
    ["react", "preact", "solid-js"].into_iter().find_map(|package| meaning.name_in(package))
}

pub fn is_unserializable_class(name: &str) -> bool {
    [
        "Date",
        "Map",
        "Set",
        "ReadonlyMap",
        "ReadonlySet",
        "WeakMap",
        "WeakSet",
        "RegExp",
        "Promise",
        "Function",
        "Error",
    ]
    .contains(&name)
}

/// A prop that two parts declare is optional only if both say so. The narrower type stands,
/// which is the later one where an interface extends another.
fn merge(parts: Vec<Vec<Prop<'_>>>) -> Vec<Prop<'_>> {
    let mut merged: Vec<Prop<'_>> = Vec::new();
    for prop in parts.into_iter().flatten() {
        match merged.iter_mut().find(|earlier| earlier.name == prop.name) {
            Some(earlier) => {
                let optional = earlier.optional && prop.optional;
                *earlier = Prop {
                    optional,
                    ..if narrows(earlier, &prop) { earlier.clone() } else { prop }
                };
            }
            None => merged.push(prop),
        }
    }
    merged
}

/// Whether each alternative of one prop's type is plainly within the other's.
fn narrows(narrow: &Prop<'_>, wide: &Prop<'_>) -> bool {
    fn alternatives<'db>(prop: &Prop<'db>) -> Option<&'db [Type]> {
        let value = &prop.written?.1.value;
        Some(if let TypeKind::Union(parts) = &value.kind {
            parts
        } else {
            std::slice::from_ref(value)
        })
    }
    let is_within = |a: &Type, b: &Type| {
        a.text == b.text
            || b.text == "unknown"
            || (matches!(a.kind, TypeKind::StringLiteral(_)) && b.text == "string")
    };
    alternatives(narrow)
        .zip(alternatives(wide))
        .is_some_and(|(narrow, wide)| narrow.iter().all(|a| wide.iter().any(|b| is_within(a, b))))
}

impl From<Prop<'_>> for agentsmap_protocol::Prop {
    fn from(prop: Prop<'_>) -> Self {
        Self { name: prop.name, r#type: prop.text, optional: prop.optional }
    }
}
