//! Which file an import means, and where a name is defined.

use agentsmap_db::{Db, File, Kind, project, tree};

use crate::files::module;
use crate::syntax::{At, ExprKind, Import, Statement};

const INIT: &str = "__init__.py";
/// A package that holds one of these is also run from inside, so its files are top-level modules.
const STARTS: &[&str] = &["manage.py", "pyproject.toml", "requirements.txt", "setup.py"];
/// How many modules a name is followed through.
const MAX_STEPS: usize = 64;

/// The module that `name`, with any leading dots, means in `from`. That is a `.py` file, or the
/// folder of a package without `__init__.py`. `None` if it is not in the project.
pub fn resolve(db: &dyn Db, from: File, name: &str) -> Option<File> {
    let rest = name.trim_start_matches('.');
    let folder = project::parent(db, from)?;
    if rest.len() < name.len() {
        let mut above = std::iter::successors(Some(folder), |it| project::parent(db, *it));
        return below(db, package(db, above.nth(name.len() - rest.len() - 1)?), rest);
    }
    let found = roots(db, folder).iter().filter_map(|root| below(db, *root, name));
    // `import redis` in `redis.py` means a package. A folder without `__init__.py` comes last.
    found
        .filter(|it| *it != from || name.contains('.') || from.name(db) == INIT)
        .min_by_key(|it| !it.is_file(db))
}

/// The module at the dotted `path` in a package or a root folder.
pub fn below(db: &dyn Db, start: File, path: &str) -> Option<File> {
    path.split('.').filter(|it| !it.is_empty()).try_fold(start, |parent, name| {
        let folder = match parent.is_file(db) {
            true => project::parent(db, parent).filter(|_| parent.name(db) == INIT)?,
            false => parent,
        };
        let child = |name: &str| {
            let path = || folder.path(db).join(name);
            tree::has_entry(db, folder, name).then(|| File::behind(db, &path()))
        };
        let inner = child(name).filter(|it| *it.kind(db) == Kind::Folder).map(|it| package(db, it));
        inner.filter(|it| it.is_file(db)).or_else(|| child(&format!("{name}.py"))).or(inner)
    })
}

fn package(db: &dyn Db, folder: File) -> File {
    if tree::has_entry(db, folder, INIT) { folder.child(db, INIT) } else { folder }
}

/// The folders in which code in `folder` finds top-level modules, nearest first.
#[salsa::tracked]
pub fn roots(db: &dyn Db, folder: File) -> Vec<File> {
    let above: Vec<File> =
        std::iter::successors(Some(folder), |it| project::parent(db, *it)).collect();
    let has =
        |folder: &File, names: &[&str]| names.iter().any(|it| tree::has_entry(db, *folder, it));
    let start = above.iter().position(|it| has(it, STARTS)).unwrap_or(above.len() - 1);
    let outermost_package = above[..start].iter().rposition(|it| has(it, &[INIT]));
    let outside = &above[outermost_package.map_or(0, |it| it + 1)..];
    let mut roots = outside.to_vec();
    roots.extend(outside.iter().filter(|it| has(it, &["src"])).map(|it| it.child(db, "src")));
    roots
}

/// The `__init__.py` of each package around `file`, outermost first. Python runs these before it.
pub fn packages_around(db: &dyn Db, file: File) -> Vec<File> {
    let above = std::iter::successors(project::parent(db, file), |it| project::parent(db, *it));
    let inside = above.take_while(|it| !STARTS.iter().any(|name| tree::has_entry(db, *it, name)));
    let mut all: Vec<File> = inside.map(|it| package(db, it)).collect();
    all.retain(|it| it.is_file(db) && *it != file);
    all.reverse();
    all
}

/// The project's modules that `file` loads when it is imported. They are found by its lines, without a parser.
#[salsa::tracked]
pub fn loads(db: &dyn Db, file: File) -> Vec<File> {
    let names = file.derive(db, "python imports", names_by_line).unwrap_or_default();
    let mut found = Vec::new();
    for target in names.iter().filter_map(|it| resolve(db, file, it)) {
        found.extend((target.is_file(db) && !found.contains(&target)).then_some(target));
    }
    found
}

fn names_by_line(text: &str) -> Vec<String> {
    let (mut names, mut runs) = (Vec::new(), true);
    let mut lines = text.trim_start_matches('\u{feff}').split(['\n', '\r']).map(without_comment);
    while let Some(line) = lines.next() {
        if line.starts_with(|it: char| it.is_alphabetic()) {
            let starts = ["import ", "from ", "try", "if ", "else", "elif ", "with "];
            runs = starts.iter().any(|it| line.starts_with(it)) && !line.contains("TYPE_CHECKING");
        }
        let line = line.trim();
        let (from, list) = match line.strip_prefix("from ").and_then(|it| it.split_once(" import"))
        {
            Some((from, list)) => (from.trim(), list),
            None => ("", line.strip_prefix("import ").unwrap_or_default()),
        };
        if !runs {
            continue;
        }
        let mut list = list.to_owned();
        let is_open = list.contains('(');
        let mut is_done = if is_open { list.contains(')') } else { !list.ends_with('\\') };
        while !is_done && let Some(more) = lines.next() {
            list.push_str(more);
            is_done = if is_open { more.contains(')') } else { !more.ends_with('\\') };
        }
        names.extend((!from.is_empty()).then(|| from.to_owned()));
        let dot = if from.is_empty() || from.ends_with('.') { "" } else { "." };
        let words = list.split([',', '(', ')', '\\']).filter_map(|it| it.split_whitespace().next());
        names.extend(words.map(|it| format!("{from}{dot}{it}")));
    }
    names
}

fn without_comment(line: &str) -> &str {
    line.split('#').next().unwrap_or_default()
}

/// What a dotted name refers to.
#[derive(Debug, Clone, PartialEq, Eq, Hash)]
pub enum Target {
    /// A top-level name of a file, with any attributes after it.
    Defined(File, String),
    Module(File),
    /// The dotted path of something in an installed package.
    Installed(String),
}

/// Follows a dotted name from the top level of `file`, through imports and aliases. It evaluates nothing.
pub fn lookup(db: &dyn Db, file: File, dotted: &str) -> Option<Target> {
    follow(db, file, dotted, &mut 0)
}

/// The same for a name that `import`, which may stand in a function of `file`, binds.
pub fn lookup_through(db: &dyn Db, file: File, import: &Import, dotted: &str) -> Option<Target> {
    through(db, file, import, dotted.split_once('.').map_or("", |it| it.1), &mut 0)
}

fn follow(db: &dyn Db, file: File, dotted: &str, steps: &mut usize) -> Option<Target> {
    *steps += 1;
    if dotted.is_empty() {
        return Some(Target::Module(file));
    }
    let (name, rest) = dotted.split_once('.').unwrap_or((dotted, ""));
    let submodule = |steps: &mut usize| follow(db, below(db, file, name)?, rest, steps);
    if *steps > MAX_STEPS {
        return None;
    } else if !file.is_file(db) {
        return submodule(steps);
    }
    if plain_names(db, file).iter().any(|it| it.0 == name) {
        return Some(Target::Defined(file, dotted.to_owned()));
    }
    let all = top_level(&module(db, file).body);
    let imports = all.iter().flat_map(|it| match it {
        Statement::Import(imports) => &imports[..],
        _ => &[],
    });
    if let Some((statement, _)) = declaration(db, file, name) {
        let alias = match statement {
            Statement::Assign { value: Some(value), .. } => value.dotted(),
            _ => None,
        };
        let aliased = alias.and_then(|it| follow(db, file, &joined(&it, rest), steps));
        return aliased.or_else(|| Some(Target::Defined(file, dotted.to_owned())));
    }
    if let Some(import) = imports.clone().rfind(|it| it.local() == name) {
        let is_own = import.name.is_some() && resolve(db, file, &import.module) == Some(file);
        return if is_own { submodule(steps) } else { through(db, file, import, rest, steps) };
    }
    let mut stars = imports.filter(|it| it.local() == "*").rev();
    let starred = stars.find_map(|it| follow(db, resolve(db, file, &it.module)?, dotted, steps));
    starred.or_else(|| submodule(steps))
}

/// Whether a dotted name of `file` is a class of the project.
pub fn is_class(db: &dyn Db, file: File, dotted: &str) -> bool {
    let Some(Target::Defined(home, name)) = lookup(db, file, dotted) else { return false };
    plain_names(db, home).contains(&(name, true))
}

/// The names that a line at the margin defines as a function, a class or the result of a call, each
/// with whether it is a class. Most names are found so, without parsing their file.
#[salsa::tracked]
fn plain_names(db: &dyn Db, file: File) -> Vec<(String, bool)> {
    let of_line = |line: &str| {
        let keyword = ["def ", "async def ", "class "].into_iter().find(|it| line.starts_with(it));
        let rest = &line[keyword.map_or(0, str::len)..];
        let (name, after) =
            rest.split_at(rest.find(|it: char| !it.is_alphanumeric() && it != '_')?);
        let is_made = after.starts_with(" = ") && without_comment(after).contains('(');
        (!name.is_empty() && (keyword.is_some() || is_made))
            .then(|| (name.to_owned(), keyword == Some("class ")))
    };
    file.derive(db, "python names", |text| text.lines().filter_map(of_line).collect())
        .unwrap_or_default()
}

fn through(db: &dyn Db, file: File, it: &Import, rest: &str, steps: &mut usize) -> Option<Target> {
    let module = if it.name.is_none() && it.alias.is_none() { it.local() } else { &it.module };
    let path = joined(it.name.as_deref().unwrap_or_default(), rest);
    let installed = || (!module.starts_with('.')).then(|| Target::Installed(joined(module, &path)));
    match resolve(db, file, module) {
        Some(target) if target.is_file(db) => follow(db, target, &path, steps),
        Some(folder) => follow(db, folder, &path, steps).or_else(installed),
        None => installed(),
    }
}

fn joined(start: &str, rest: &str) -> String {
    let dot = if start.is_empty() || rest.is_empty() { "" } else { "." };
    format!("{start}{dot}{rest}")
}

/// The last statement that defines `name` at the top level of `file`, with the place of the name.
pub fn declaration<'db>(db: &'db dyn Db, file: File, name: &str) -> Option<(&'db Statement, At)> {
    declared_in(&module(db, file).body, name)
}

/// The same in any block, such as a class's.
pub fn declared_in<'a>(block: &'a [Statement], name: &str) -> Option<(&'a Statement, At)> {
    top_level(block).into_iter().rev().find_map(|statement| {
        let at = match statement {
            Statement::Function(it) if it.name == name => it.at,
            Statement::Class(it) if it.name == name => it.at,
            Statement::Assign { targets, value: Some(_), .. } => {
                targets.iter().find(|it| matches!(&it.kind, ExprKind::Name(it) if it == name))?.at
            }
            _ => return None,
        };
        Some((statement, at))
    })
}

/// The statements of `block`, with those under its `if`, `try` and `with`.
fn top_level(block: &[Statement]) -> Vec<&Statement> {
    let mut all = Vec::new();
    for statement in block {
        match statement {
            Statement::If { .. } | Statement::Try { .. } | Statement::With { .. } => {
                all.extend(statement.blocks().into_iter().rev().flat_map(top_level));
            }
            _ => all.push(statement),
        }
    }
    all
}
