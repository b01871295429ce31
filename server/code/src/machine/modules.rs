//! Imports and exports, in ES modules and in CommonJS.

use std::rc::Rc;

use agentsmap_db::File;
use agentsmap_syntax::{ExportSource, ExprKind, Imported};

use super::relevance::{is_one_of, relevant_files};
use super::state::Machine;
use super::value::{Foreign, FrameId, Link, Site, Value};
use crate::barrels::stars_for;
use crate::source::{dialect, module};
use crate::{resolve, with_imports};

impl<'db> Machine<'db> {
    /// Runs a module's top level, once.
    pub fn load(&mut self, file: File) -> FrameId {
        if let Some(frame) = self.modules.get(&file) {
            return *frame;
        }
        let frame = self.add_frame(file, None);
        self.modules.insert(file, frame);
        if self.is_relevant(file) {
            self.unread.extend(self.frames[frame.0].flow.is_partial.then_some(file));
            let declared = module(self.db, file);
            // Imports run first, and a `require` or an `import()` only where it stands.
            let text = file.text(self.db).unwrap_or_default();
            let is_called = |it: &str| {
                ['"', '\''].iter().any(|quote| text.contains(&format!("({quote}{it}{quote}")))
            };
            for specifier in declared.loads.iter().filter(|it| !is_called(it)) {
                let target =
                    resolve::source(self.db, file, specifier).filter(|it| self.is_relevant(*it));
                target.map(|target| self.descend(|this| this.load(target)));
            }
        }
        self.descend(|this| this.run(frame));
        frame
    }

    /// Runs a module that no entry imports, as one that may make logged values.
    pub fn load_as_relevant(&mut self, file: File) {
        if !self.modules.contains_key(&file) {
            let frame = self.add_frame(file, None);
            self.frame_mut(frame).is_live = true;
            self.modules.insert(file, frame);
            self.descend(|this| this.run(frame));
        }
    }

    pub fn loaded_files(&self) -> impl Iterator<Item = File> {
        self.modules.keys().copied()
    }

    /// What a top-level name of `file` stands for.
    pub fn top_level(&mut self, file: File, name: &str) -> Value<'db> {
        let frame = self.load(file);
        let value = self.name(frame, name);
        self.force(value)
    }

    /// The export, which may still be lazy.
    pub fn export(&mut self, file: File, name: &str) -> Value<'db> {
        self.descend(|this| this.find_export(file, name)).flatten().unwrap_or(Value::Nothing)
    }

    pub(super) fn exports(&mut self, file: File) -> (Vec<(Rc<str>, Value<'db>)>, bool) {
        let declared = module(self.db, file);
        let names = declared.exports.iter().filter(|it| !it.type_only);
        let mut all: Vec<_> =
            names.map(|it| (it.name.as_str().into(), self.export(file, &it.name))).collect();
        let mut is_open = declared.hides_exports;
        for star in declared.star_exports.iter().filter(|it| !it.type_only) {
            let target = resolve::source(self.db, file, &star.specifier);
            let (more, may_be_more) = target
                .and_then(|it| self.descend(|this| this.exports(it)))
                .unwrap_or((Vec::new(), true));
            all.extend(more.into_iter().filter(|(name, _)| **name != *"default"));
            is_open |= may_be_more;
        }
        (all, is_open)
    }

    pub(super) fn import(
        &mut self,
        file: File,
        specifier: &str,
        imported: &Imported,
    ) -> Value<'db> {
        let whole = self.require(file, specifier);
        match (imported, &whole) {
            (Imported::Namespace, _) => whole,
            (Imported::Name(name), Value::Module(_)) => self.member(&whole, name),
            // A package's default export, and CommonJS's, is as good as the whole of it.
            (Imported::Name(name), _) if name == "default" => whole,
            (Imported::Name(name), _) => self.member(&whole, name),
        }
    }

    /// The module that a call of `require` or `import` loads.
    pub(super) fn load_by(&mut self, site: &Site<'db>) -> Option<Value<'db>> {
        let (argument, file) = (site.arguments.first()?, self.file_of(site.call));
        let specifier = match argument.source.and_then(|it| self.location(it)) {
            Some(path) => {
                let mut folders = file.folder(self.db).ancestors().enumerate();
                let (levels, rest) =
                    folders.find_map(|(at, it)| Some((at, path.strip_prefix(it).ok()?)))?;
                format!("./{}{}", "../".repeat(levels), rest.to_str()?.replace('\\', "/"))
            }
            None => self.text(argument.value.clone())?.known()?.to_owned(),
        };
        let is_computed =
            argument.source.is_none_or(|it| !matches!(it.expr.kind, ExprKind::Str(_)));
        if is_computed && let Some(target) = resolve::source(self.db, file, &specifier) {
            let files = with_imports(self.db, vec![target]);
            self.discovered.extend(relevant_files(self.db, &files, &self.logged_packages));
        }
        let module = self.require(file, &specifier);
        if let Value::Module(target) = module {
            self.load(target);
        }
        Some(module)
    }

    fn require(&mut self, file: File, specifier: &str) -> Value<'db> {
        match resolve::source(self.db, file, specifier) {
            Some(target) if dialect(target.name(self.db)).is_none() => Value::Unknown,
            Some(target) => self.module_value(target),
            None if resolve::is_relative(specifier)
                || specifier.starts_with(['~', '#'])
                || specifier.starts_with("@/") =>
            {
                Value::Unknown
            }
            None => {
                let is_logged = is_one_of(&self.logged_packages, specifier);
                Value::Foreign(self.add_foreign(Foreign {
                    package: specifier.into(),
                    link: Link::Start,
                    is_logged,
                }))
            }
        }
    }

    /// An ES module, or what a CommonJS module exports.
    pub fn module_value(&mut self, file: File) -> Value<'db> {
        let declared = module(self.db, file);
        if !declared.exports.is_empty() || !declared.star_exports.is_empty() {
            return Value::Module(file);
        }
        let frame = self.load(file);
        let module = self.frame(frame).module.map_or(Value::Unknown, Value::Object);
        self.member(&module, "exports")
    }

    fn find_export(&mut self, file: File, name: &str) -> Option<Value<'db>> {
        let declared = module(self.db, file);
        match declared
            .exports
            .iter()
            .find(|it| it.name == name && !it.type_only)
            .map(|it| &it.source)
        {
            Some(ExportSource::From { specifier, imported }) => {
                Some(self.import(file, specifier, imported))
            }
            Some(ExportSource::Local(local)) => {
                let frame = self.load(file);
                Some(self.name(frame, local))
            }
            None => {
                let mut is_open = declared.hides_exports;
                for star in stars_for(self.db, file, name).into_iter().filter(|it| !it.type_only) {
                    let target = resolve::source(self.db, file, &star.specifier);
                    is_open |= target.is_none();
                    let found =
                        target.and_then(|it| self.descend(|this| this.find_export(it, name))?);
                    match found {
                        Some(Value::Unknown) => is_open = true,
                        Some(found) => return Some(found),
                        None => {}
                    }
                }
                is_open.then_some(Value::Unknown)
            }
        }
    }
}
