//! The names that a destructuring pattern binds.

use tree_sitter::Node;

use crate::tree::{Source, Syntax};

/// A longer path is not worth following, and would make facts deep.
const MAX_PATH: usize = 8;

pub(crate) struct Bound<'t> {
    pub name: Node<'t>,
    /// The keys that lead from the whole value to this name. `None` if keys alone cannot say.
    pub path: Option<Vec<String>>,
    /// The innermost default on the way to the name.
    pub default: Option<Node<'t>>,
}

/// The names in the order of the text. A name in an array pattern has no path.
pub(crate) fn bound_names<'t>(source: Source<'t>, pattern: Node<'t>) -> Vec<Bound<'t>> {
    names_in(source, pattern, false)
}

/// Like [`bound_names`], but the path to a name in an array pattern holds its index.
pub(crate) fn bound_names_with_indices<'t>(
    source: Source<'t>,
    pattern: Node<'t>,
) -> Vec<Bound<'t>> {
    names_in(source, pattern, true)
}

fn names_in<'t>(source: Source<'t>, pattern: Node<'t>, with_indices: bool) -> Vec<Bound<'t>> {
    let mut names = Vec::new();
    let mut pending = vec![(pattern, Some(Vec::new()), None)];
    while let Some((node, path, default)) = pending.pop() {
        match node.kind() {
            _ if node.is_missing() => {}
            "identifier" | "shorthand_property_identifier_pattern" => {
                names.push(Bound { name: node, path, default })
            }
            "assignment_pattern" => {
                pending.extend(node.field("left").map(|left| (left, path, node.field("right"))))
            }
            "array_pattern" if with_indices => {
                let path = path.filter(|path| path.len() < MAX_PATH);
                let children = node.all_children();
                let slots: Vec<&[Node]> = children.split(|child| child.kind() == ",").collect();
                for (index, slot) in slots.into_iter().enumerate().rev() {
                    let path = path.as_ref().map(|path| [&path[..], &[index.to_string()]].concat());
                    let item = slot.iter().find(|child| child.is_named() && !child.is_comment());
                    pending.extend(item.map(|item| (*item, path, default)));
                }
            }
            "array_pattern" | "rest_pattern" => {
                pending.extend(node.parts().into_iter().rev().map(|part| (part, None, default)));
            }
            "object_pattern" => {
                for part in node.parts().into_iter().rev() {
                    let Some(entry) = Entry::of(part) else {
                        pending.push((part, None, default));
                        continue;
                    };
                    let path =
                        path.clone().filter(|path| path.len() < MAX_PATH).and_then(|mut path| {
                            path.push(source.key(entry.key)?);
                            Some(path)
                        });
                    pending.push((entry.target, path, entry.default.or(default)));
                }
            }
            _ => {}
        }
    }
    names
}

/// `key`, `key = default`, `key: target` or `key: target = default` in an object pattern.
pub(crate) struct Entry<'t> {
    pub key: Node<'t>,
    pub target: Node<'t>,
    pub default: Option<Node<'t>>,
}

impl<'t> Entry<'t> {
    /// `None` for a rest element or an error.
    pub fn of(node: Node<'t>) -> Option<Self> {
        let (key, value) = match node.kind() {
            "shorthand_property_identifier_pattern" => (node, node),
            "object_assignment_pattern" => (node.field("left")?, node),
            "pair_pattern" => (node.field("key")?, node.field("value")?),
            _ => return None,
        };
        let has_default = value.kind().ends_with("assignment_pattern");
        let target = if has_default { value.field("left")? } else { value };
        Some(Entry { key, target, default: value.field("right").filter(|_| has_default) })
    }
}
