//! The JSX tags that name a component of the module or an imported one.

use std::collections::HashSet;

use tree_sitter::Node;

use super::site::Site;
use crate::extractor::Extractor;
use crate::module::Owners;
use crate::strings::inside_quotes;
use crate::tree::Syntax;
use crate::{Element, Expr, ExprKind};

pub(super) fn read<'t>(
    extractor: &mut Extractor<'t>,
    tags: &[Site<'t>],
    owners: &Owners,
) -> Vec<Element> {
    let mut plain = HashSet::new();
    let mut elements: Vec<Element> =
        tags.iter().filter_map(|site| element(extractor, site, owners)).collect();
    elements.retain(|element| {
        element.name.is_some()
            || element.props.is_some()
            || plain.insert((element.tag.clone(), element.owner.clone()))
    });
    elements
}

fn element<'t>(extractor: &mut Extractor<'t>, site: &Site<'t>, owners: &Owners) -> Option<Element> {
    let source = extractor.source;
    let tag: Vec<String> =
        source.of(site.node.field("name")?).split('.').map(|step| step.trim().to_owned()).collect();
    let is_intrinsic =
        tag.len() == 1 && tag[0].starts_with(|first: char| first.is_ascii_lowercase());
    if is_intrinsic || !site.scope.sees_top_level(&tag[0]) {
        return None;
    }
    let attributes = site.node.parts();
    let last_named = |name: &str| {
        attributes.iter().copied().rfind(|attribute| {
            attribute.kind() == "jsx_attribute"
                && attribute.first_part().is_some_and(|key| source.of(key) == name)
        })
    };
    let last_spread = attributes.iter().rfind(|attribute| attribute.kind() == "jsx_expression");
    let name = last_named("name").map(|attribute| match last_spread {
        Some(spread) if spread.start_byte() > attribute.start_byte() => {
            extractor.located(ExprKind::Unknown, attribute)
        }
        _ => attribute_value(extractor, attribute, site),
    });
    let props = last_named("props").map(|attribute| attribute_value(extractor, attribute, site));
    Some(Element { tag, owner: owners.at(site.node.start_byte()).map(Into::into), name, props })
}

fn attribute_value<'t>(
    extractor: &mut Extractor<'t>,
    attribute: Node<'t>,
    site: &Site<'t>,
) -> Expr {
    let Some(&value) = attribute.parts().get(1) else {
        return extractor.located(ExprKind::Bool(true), attribute);
    };
    let kind = match (value.kind(), value.first_part()) {
        _ if value.is_broken() => ExprKind::Broken,
        // A backslash is no escape here.
        ("string", _) => ExprKind::Str(extractor.source.slice(inside_quotes(value)).to_owned()),
        ("jsx_expression", Some(inner)) => return extractor.expression(inner, &site.scope),
        _ => ExprKind::Unknown,
    };
    extractor.located(kind, value)
}
