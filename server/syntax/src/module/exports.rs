//! Export statements.

use std::collections::{HashMap, HashSet};

use tree_sitter::Node;

use super::imports::has_type_keyword;
use super::reader::Reader;
use crate::tree::Syntax;
use crate::words::first_word;
use crate::{Export, ExportSource, Imported, StarExport};

impl<'t> Reader<'_, 't> {
    pub(super) fn export(&mut self, statement: Node<'t>) {
        let source = self.extractor.source;
        let default = statement.child_of_kind("default");
        if let Some(declaration) = statement.field("declaration") {
            for declared in self.declare(declaration, statement) {
                let local = source.of(declared.name).to_owned();
                let name = default.map_or_else(|| local.clone(), |_| "default".to_owned());
                self.add_export(
                    name,
                    ExportSource::Local(local),
                    declared.type_only,
                    default.unwrap_or(declared.name),
                );
            }
        } else if let (Some(keyword), Some(value)) = (default, statement.field("value")) {
            self.export_default(statement, keyword, value);
        } else if let Some(literal) = statement.field("source") {
            if let Some(specifier) = source.string(literal) {
                self.export_from(statement, specifier);
            }
        } else {
            self.export_list(statement, None);
        }
    }

    fn export_default(&mut self, statement: Node<'t>, keyword: Node<'t>, value: Node<'t>) {
        let source = self.extractor.source;
        let name = source.of(value.unwrapped());
        let local = if value.unwrapped().kind() == "identifier"
            && !statement.is_broken()
            && !name.ends_with(')')
        {
            self.pending_docs
                .extend(source.doc_before(statement.start_byte()).map(|doc| (name, doc)));
            name
        } else {
            self.bind_default(statement, keyword, value);
            "default"
        };
        self.add_export(
            "default".to_owned(),
            ExportSource::Local(local.to_owned()),
            false,
            keyword,
        );
    }

    fn export_from(&mut self, statement: Node<'t>, specifier: String) {
        let source = self.extractor.source;
        // This reads the text, because the `type` of `export type *` is blanked in the tree.
        let type_only = source
            .of(statement)
            .strip_prefix("export")
            .is_some_and(|rest| first_word(rest.trim_start()) == "type");
        let first = self.module.exports.len();
        if let Some(alias) =
            statement.child_of_kind("namespace_export").and_then(|star| star.all_children().pop())
        {
            let from =
                ExportSource::From { specifier: specifier.clone(), imported: Imported::Namespace };
            self.add_export(source.key(alias).unwrap_or_default(), from, type_only, alias);
        } else if statement.child_of_kind("*").is_some() {
            self.module.star_exports.push(StarExport { specifier: specifier.clone(), type_only });
        } else {
            self.export_list(statement, Some(&specifier));
        }
        let added = &self.module.exports[first..];
        if !type_only && (added.is_empty() || added.iter().any(|export| !export.type_only)) {
            self.module.loads.push(specifier);
        }
    }

    fn export_list(&mut self, statement: Node<'t>, specifier: Option<&str>) {
        let source = self.extractor.source;
        let all_types = has_type_keyword(statement);
        for item in statement.child_of_kind("export_clause").map(Syntax::parts).unwrap_or_default()
        {
            let Some(original) = item.field("name") else { continue };
            let exported = item.field("alias").unwrap_or(original);
            let (Some(original), Some(name)) = (source.key(original), source.key(exported)) else {
                continue;
            };
            let from = match specifier {
                Some(specifier) => ExportSource::From {
                    specifier: specifier.to_owned(),
                    imported: Imported::Name(original),
                },
                None => ExportSource::Local(original),
            };
            self.add_export(name, from, all_types || has_type_keyword(item), exported);
        }
    }

    fn add_export(&mut self, name: String, source: ExportSource, type_only: bool, at: Node) {
        let at = self.extractor.span(at.byte_range());
        self.module.exports.push(Export { name, source, type_only, at });
    }

    /// Marks the exports of names that have no value, and merges those of one name: overloads,
    /// merged interfaces, or a value with its type.
    pub(super) fn settle_exports(&mut self) {
        let module = &mut *self.module;
        let types = module.types.iter().map(|declaration| declaration.name.as_str());
        let type_imports = module
            .imports
            .iter()
            .filter(|import| import.type_only)
            .map(|import| import.local.as_str());
        let mut valueless: HashSet<&str> =
            types.chain(type_imports).chain(self.ambient.iter().copied()).collect();
        for binding in &module.bindings {
            valueless.remove(binding.name.as_str());
        }
        for import in module.imports.iter().filter(|import| !import.type_only) {
            valueless.remove(import.local.as_str());
        }

        let mut positions = HashMap::new();
        for mut export in std::mem::take(&mut module.exports) {
            export.type_only |= matches!(&export.source, ExportSource::Local(name) if valueless.contains(name.as_str()));
            let position = *positions.entry(export.name.clone()).or_insert(module.exports.len());
            match module.exports.get_mut(position) {
                Some(earlier) if earlier.type_only && !export.type_only => *earlier = export,
                Some(_) => {}
                None => module.exports.push(export),
            }
        }
    }
}
