//! The paths on disk that code builds from the place of its own file.

use std::path::PathBuf;

use agentsmap_protocol::normalize;
use agentsmap_syntax::{Expr, ExprKind};

use super::state::Machine;
use super::value::{Lazy, Value};

impl<'db> Machine<'db> {
    /// Reads `__dirname + "/a"`, `join(import.meta.dirname, "a")` and their like.
    pub fn location(&mut self, lazy: Lazy<'db>) -> Option<PathBuf> {
        self.descend(|this| this.find_location(lazy))?.map(|it| normalize(&it))
    }

    fn find_location(&mut self, lazy: Lazy<'db>) -> Option<PathBuf> {
        let Lazy { expr, frame } = self.written_as(lazy);
        let (db, file) = (self.db, self.frame(frame).file);
        let below = |this: &mut Self, parts: &'db [Expr], separator: &str| {
            let (first, rest) = parts.split_first()?;
            let start = this.location(Lazy { expr: first, frame })?;
            let texts = rest.iter().map(|expr| {
                let text = this.text(Value::Lazy(Lazy { expr, frame }))?;
                text.known().map(str::to_owned)
            });
            let path = texts.collect::<Option<Vec<_>>>()?.join(separator);
            Some(start.join(path.trim_start_matches('/')))
        };
        let own = |name: &str| match name {
            "dirname" | "dir" => Some(file.folder(db).to_path_buf()),
            "filename" | "url" => Some(file.path(db).to_path_buf()),
            _ => None,
        };
        match &expr.kind {
            ExprKind::Name(name) => own(name.strip_prefix("__")?),
            // `import.meta` is no name.
            ExprKind::Member(object, name) if object.kind == ExprKind::Unknown => own(name),
            ExprKind::Concat(parts) => {
                let is_empty = |it: &&Expr| matches!(&it.kind, ExprKind::Str(it) if it.is_empty());
                below(self, &parts[parts.iter().take_while(is_empty).count()..], "")
            }
            ExprKind::Result(id) => {
                let site = &self.frame(frame).flow[*id];
                match (site.name()?, &site.call().arguments[..]) {
                    ("join" | "resolve" | "fileURLToPath", parts) => below(self, parts, "/"),
                    ("dirname", [expr]) => Some(self.location(Lazy { expr, frame })?.join("..")),
                    _ => None,
                }
            }
            _ => None,
        }
    }
}
