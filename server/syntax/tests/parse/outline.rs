//! Facts as short lines that read like the source. `?` is unknown, and `«»` holds a comment.

use agentsmap_syntax::*;

pub fn outline(text: &str, parsed: &Parsed) -> String {
    let module = &parsed.module;
    let written = |at: SpanId| &text[parsed.span(at)];
    let mut lines =
        Vec::from_iter(module.doc.is_some().then(|| format!("file{}", doc(&module.doc))));
    for it in &module.imports {
        lines.push(format!(
            "import {}{} = {}",
            flag(it.type_only, "type "),
            it.local,
            from(&it.specifier, &it.imported)
        ));
    }
    lines.extend((!module.loads.is_empty()).then(|| format!("loads {}", module.loads.join(" "))));
    for it in &module.exports {
        assert_eq!(written(it.at).trim_matches('"'), it.name);
        let source = match &it.source {
            ExportSource::Local(name) if *name == it.name => String::new(),
            ExportSource::Local(name) => format!(" = {name}"),
            ExportSource::From { specifier, imported } => {
                format!(" = {}", from(specifier, imported))
            }
        };
        lines.push(format!("export {}{}{source}", flag(it.type_only, "type "), it.name));
    }
    for it in &module.star_exports {
        lines.push(format!("export {}* from {}", flag(it.type_only, "type "), it.specifier));
    }
    for it in &module.bindings {
        assert_eq!(written(it.at), it.name);
        let keyword = if it.mutated { "mutated" } else { "let" };
        lines.push(format!(
            "{keyword} {}{} = {}{}",
            it.name,
            annotation(&it.annotation),
            expr(&it.value),
            doc(&it.doc)
        ));
    }
    for it in &module.types {
        let parameters =
            generics(&it.parameters, |(name, default)| format!("{name}{}", annotation(default)));
        lines.push(format!("type {}{parameters} = {}", it.name, it.value.text));
        lines.push(format!("  {}", shape(&it.value)));
    }
    for it in &module.elements {
        let attribute =
            |key, value: &Option<Expr>| optional(value, |value| format!(" {key}={}", expr(value)));
        let owner = optional(&it.owner, |owner| format!(" in {owner}"));
        lines.push(format!(
            "<{}{}{}>{owner}",
            it.tag.join("."),
            attribute("name", &it.name),
            attribute("props", &it.props)
        ));
    }
    for it in &module.env_reads {
        assert_eq!(written(it.at), it.name);
        lines.push(format!("env {} {:?}", it.name, it.source));
    }
    lines.extend(module.error.map(|at| {
        let start = parsed.span(at).start;
        format!("error in line {}", text[..start].matches('\n').count() + 1)
    }));
    lines.extend(module.hides_exports.then(|| "hides exports".to_owned()));
    lines.extend(module.too_deep.then(|| "too deep".to_owned()));
    lines.into_iter().map(|line| line + "\n").collect()
}

pub fn expr(value: &Expr) -> String {
    let call = |it: &Call| {
        format!(
            "{}{}({})",
            expr(&it.callee),
            generics(&it.type_arguments, shape),
            list(&it.arguments, expr)
        )
    };
    match &value.kind {
        ExprKind::Str(text) => format!("{text:?}"),
        ExprKind::Concat(parts) => format!("concat({})", list(parts, expr)),
        ExprKind::Name(name) => name.clone(),
        ExprKind::Member(object, key) => format!("{}.{key}", expr(object)),
        ExprKind::Array(items) => {
            format!(
                "[{}]",
                list(items, |it| format!(
                    "{}{}{}",
                    flag(it.spread, "..."),
                    expr(&it.value),
                    comment(&it.comment)
                ))
            )
        }
        ExprKind::Object(properties) => format!("{{{}}}", list(properties, property)),
        ExprKind::Call(it) => call(it),
        ExprKind::New(it) => format!("new {}", call(it)),
        ExprKind::Function(it) => function(it),
        ExprKind::Class(base) => {
            format!("class{}", optional(base, |base| format!(" extends {}", shape(base))))
        }
        ExprKind::Local(id) => format!("${}", id.0),
        ExprKind::Result(id) => format!("#{}", id.0),
        ExprKind::Operation(operator, operands) => {
            format!("{operator:?}({})", list(operands, expr))
        }
        ExprKind::Unknown => "?".to_owned(),
        other => format!("{other:?}"),
    }
}

fn property(property: &Property) -> String {
    let key = match &property.key {
        Key::Name(name) => format!("{name}: "),
        Key::Spread => "...".to_owned(),
        Key::Unknown => "?: ".to_owned(),
    };
    format!("{key}{}{}", expr(&property.value), doc(&property.doc))
}

fn function(function: &Function) -> String {
    let parameter = |it: &Parameter| {
        let key = |(key, has_default): &(String, bool)| format!("{key}{}", flag(*has_default, "="));
        let pattern =
            it.keys.as_ref().map_or("_".to_owned(), |keys| format!("{{{}}}", list(keys, key)));
        pattern + &annotation(&it.annotation)
    };
    format!(
        "fn{}{}{}{}({}){}{}",
        optional(&function.body, |body| body.0.to_string()),
        optional(&function.name, |name| format!(" {name}")),
        doc(&function.doc),
        generics(&function.type_parameters, String::clone),
        list(&function.parameters, parameter),
        optional(&function.returns, |returns| format!(": {returns}")),
        optional(&function.result, |result| format!(" => {}", expr(result))),
    )
}

fn shape(value: &Type) -> String {
    match &value.kind {
        TypeKind::Object { members, open } => {
            let member = |it: &Member| {
                format!("{}{}: {}", it.name, flag(it.optional, "?"), shape(&it.value))
            };
            format!("{}{{{}}}", flag(*open, "open"), list(members, member))
        }
        TypeKind::Reference { specifier, path, arguments } => {
            format!(
                "{}{}{}",
                optional(specifier, |it| format!("{it}#")),
                path.join("."),
                generics(arguments, shape)
            )
        }
        TypeKind::Intersection(parts) => format!("all({})", list(parts, shape)),
        TypeKind::Union(parts) => format!("any({})", list(parts, shape)),
        TypeKind::List(parts) => format!("list({})", list(parts, shape)),
        TypeKind::StringLiteral(text) => format!("{text:?}"),
        TypeKind::Broken => "Broken".to_owned(),
        other => format!("{other:?}`{}`", value.text),
    }
}

fn from(specifier: &str, imported: &Imported) -> String {
    match imported {
        Imported::Name(name) => format!("{specifier}#{name}"),
        Imported::Namespace => format!("{specifier}#*"),
    }
}

fn annotation(value: &Option<Type>) -> String {
    optional(value, |value| format!(": {}", shape(value)))
}

fn doc(doc: &Option<Doc>) -> String {
    optional(doc, |doc| {
        comment(&doc.summary) + &optional(&doc.returns, |returns| format!(" «returns {returns}»"))
    })
}

pub fn comment(text: &Option<String>) -> String {
    optional(text, |text| format!(" «{text}»"))
}

fn generics<T>(items: &[T], show: impl Fn(&T) -> String) -> String {
    if items.is_empty() { String::new() } else { format!("<{}>", list(items, show)) }
}

pub fn list<T>(items: &[T], show: impl Fn(&T) -> String) -> String {
    items.iter().map(show).collect::<Vec<_>>().join(", ")
}

pub fn optional<T>(value: &Option<T>, show: impl Fn(&T) -> String) -> String {
    value.as_ref().map(show).unwrap_or_default()
}

pub fn flag(is_set: bool, text: &str) -> &str {
    if is_set { text } else { "" }
}
