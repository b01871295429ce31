//! An app's conventions, ready to be shown. Paths start at the app's folder.

use std::path::Path;

use agentsmap_protocol::Method;

#[derive(Debug, Clone, Default, PartialEq, Eq)]
pub struct Conventions {
    /// In the order of their first folders. The deepest folder that holds a file decides its rule.
    pub rules: Vec<Rule>,
    /// What many of the other handlers use, although no folder's majority does.
    pub minorities: Vec<Habit>,
    /// Most of the app has no habit, so the exceptions are only those in the rules' folders.
    pub is_local: bool,
    pub exceptions: Vec<Exceptions>,
}

impl Conventions {
    /// The rule for a file or a folder at `path`, whether or not it exists.
    pub fn rule_for(&self, path: &str) -> Option<&Rule> {
        let holds = |folder: &&String| Path::new(path).starts_with(folder);
        let depth = |rule: &Rule| rule.folders.iter().filter(holds).map(String::len).max();
        self.rules.iter().filter(|it| depth(it).is_some()).max_by_key(|it| depth(it))
    }
}

/// What most handlers in some folders have in common.
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Rule {
    pub folders: Vec<String>,
    /// Wrappers from the outermost, then the calls and tests.
    pub habits: Vec<Habit>,
    /// The files whose handlers all follow the rule, the best to copy first.
    pub examples: Vec<String>,
    /// All of its handlers are in one file.
    pub is_of_one_file: bool,
    /// How many handlers it covers, as a power of two, which few commits change.
    pub size: u32,
}

#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Habit {
    pub name: String,
    pub form: Form,
    /// Other checks from its home stand in for it.
    pub has_kin: bool,
    /// The file, the folder or the package that defines it. A test has none.
    pub home: String,
    /// The keys of the options that it is often given.
    pub options: Vec<String>,
}

/// How a handler takes up a habit.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash)]
pub enum Form {
    /// A procedure is built on it.
    Base,
    Wrapper,
    Call,
    /// The handler tests a value, and answers 401 or 403 by itself.
    Test,
}

impl Form {
    pub const ALL: [Self; 4] = [Self::Base, Self::Wrapper, Self::Call, Self::Test];

    /// What several handlers do with the habit.
    pub fn verb(self) -> &'static str {
        match self {
            Self::Base => "are built on",
            Self::Wrapper => "are wrapped in",
            Self::Call => "call",
            Self::Test => "test",
        }
    }

    pub fn wraps(self) -> bool {
        matches!(self, Self::Base | Self::Wrapper)
    }
}

/// The handlers that stand out for one reason.
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Exceptions {
    pub reason: Reason,
    pub items: Vec<Exception>,
}

#[derive(Debug, Clone, PartialEq, Eq, PartialOrd, Ord)]
pub enum Reason {
    /// They have none of the habits.
    NoHabit,
    /// They give a habit a boolean option that few others do.
    Option { habit: String, key: String, value: bool },
    /// Their code could not be followed, and what was read has no habit.
    Unread,
}

#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Exception {
    /// The route's URL, or the action's name.
    pub name: String,
    pub methods: Vec<Method>,
}
