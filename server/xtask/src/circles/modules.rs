//! Reads what each module of a crate defines, and the paths that it mentions.

use std::collections::{BTreeMap, BTreeSet};
use std::fs;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result};
use proc_macro2::{TokenStream, TokenTree};
use syn::visit::{self, Visit};
use syn::{Item, ItemMod, UseTree};

/// The segments of a path such as `crate::a::B`.
pub type Segments = Vec<String>;
/// Each module by its path from the crate's root.
pub type Modules = BTreeMap<Segments, Module>;

#[derive(Default)]
pub struct Module {
    pub file: PathBuf,
    pub defined: BTreeSet<String>,
    /// The path behind each name that a `use` brings in.
    pub imported: BTreeMap<String, Segments>,
    /// Every path in the module. That of a glob import ends in `*`.
    pub paths: Vec<Segments>,
}

pub fn read(entry: &Path) -> Result<Modules> {
    let mut modules = Modules::new();
    add(&mut modules, entry.parent().unwrap_or(entry), Vec::new(), entry, &items_in(entry)?)?;
    Ok(modules)
}

fn add(
    modules: &mut Modules,
    src: &Path,
    name: Segments,
    file: &Path,
    items: &[Item],
) -> Result<()> {
    let mut module = Module { file: file.to_owned(), ..Module::default() };
    for item in items {
        let Item::Mod(child) = item else {
            module.defined.extend(name_of(item));
            module.visit_item(item);
            continue;
        };
        if is_for_tests(child) {
            continue;
        }
        let name = [&name[..], &[child.ident.to_string()]].concat();
        if let Some((_, items)) = &child.content {
            add(modules, src, name, file, items)?;
        } else {
            let folder = src.join(name.join("/"));
            let file = Some(folder.with_extension("rs")).filter(|file| file.is_file());
            let file = file.unwrap_or_else(|| folder.join("mod.rs"));
            add(modules, src, name, &file, &items_in(&file)?)?;
        }
    }
    modules.insert(name, module);
    Ok(())
}

fn items_in(file: &Path) -> Result<Vec<Item>> {
    let parse = || anyhow::Ok(syn::parse_file(&fs::read_to_string(file)?)?.items);
    parse().with_context(|| format!("cannot read {}", file.display()))
}

fn is_for_tests(module: &ItemMod) -> bool {
    let mut lists = module.attrs.iter().filter_map(|it| it.meta.require_list().ok());
    lists.any(|list| list.path.is_ident("cfg") && list.tokens.to_string() == "test")
}

fn name_of(item: &Item) -> Option<String> {
    let name = match item {
        Item::Const(it) => &it.ident,
        Item::Enum(it) => &it.ident,
        Item::Fn(it) => &it.sig.ident,
        Item::Macro(it) => it.ident.as_ref()?,
        Item::Static(it) => &it.ident,
        Item::Struct(it) => &it.ident,
        Item::Trait(it) => &it.ident,
        Item::Type(it) => &it.ident,
        _ => return None,
    };
    Some(name.to_string())
}

impl Visit<'_> for Module {
    fn visit_item_use(&mut self, item: &syn::ItemUse) {
        self.add_use(&[], &item.tree);
    }

    fn visit_path(&mut self, path: &syn::Path) {
        self.add_path(path.segments.iter().map(|it| it.ident.to_string()).collect());
        visit::visit_path(self, path);
    }

    fn visit_macro(&mut self, call: &syn::Macro) {
        self.visit_path(&call.path);
        self.add_tokens(call.tokens.clone());
    }
}

impl Module {
    fn add_use(&mut self, prefix: &[String], tree: &UseTree) {
        let extended = |last: String| [prefix, &[last]].concat();
        let (last, alias) = match tree {
            UseTree::Path(it) => return self.add_use(&extended(it.ident.to_string()), &it.tree),
            UseTree::Group(it) => return it.items.iter().for_each(|it| self.add_use(prefix, it)),
            UseTree::Glob(_) => return self.paths.push(extended("*".to_owned())),
            UseTree::Name(it) => (&it.ident, None),
            UseTree::Rename(it) => (&it.ident, Some(it.rename.to_string())),
        };
        let path = if last == "self" { prefix.to_vec() } else { extended(last.to_string()) };
        self.imported.extend(alias.or(path.last().cloned()).map(|name| (name, path.clone())));
        self.paths.push(path);
    }

    /// A lone name is local, or else its `use` has been counted.
    fn add_path(&mut self, path: Segments) {
        if path.len() > 1 {
            self.paths.push(path);
        }
    }

    /// A macro's arguments have no known grammar, so each run of names joined by `::` is a path.
    fn add_tokens(&mut self, tokens: TokenStream) {
        let (mut path, mut colons) = (Vec::new(), 0);
        for token in tokens {
            if matches!(&token, TokenTree::Punct(it) if it.as_char() == ':') {
                colons += 1;
                continue;
            }
            if std::mem::take(&mut colons) != 2 {
                self.add_path(std::mem::take(&mut path));
            }
            match token {
                TokenTree::Ident(name) => path.push(name.to_string()),
                TokenTree::Group(group) => self.add_tokens(group.stream()),
                _ => {}
            }
        }
        self.add_path(path);
    }
}
