use std::fmt;

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use crate::RelativePath;

/// Lines and columns start at 1, and columns count characters. The end is exclusive.
#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
pub struct Diagnostic {
    pub code: Code,
    pub severity: Severity,
    pub file: RelativePath,
    pub line: u32,
    pub column: u32,
    pub end_line: u32,
    pub end_column: u32,
    pub message: String,
}

#[derive(
    Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize, JsonSchema,
)]
#[serde(rename_all = "lowercase")]
pub enum Severity {
    Error,
    Warning,
    Hint,
}

impl Severity {
    pub fn as_str(self) -> &'static str {
        match self {
            Self::Error => "error",
            Self::Warning => "warning",
            Self::Hint => "hint",
        }
    }
}

macro_rules! codes {
    ($($(#[doc = $doc:literal])+ $variant:ident = $name:literal, $severity:ident;)+) => {
        #[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize, JsonSchema)]
        pub enum Code {
            $($(#[doc = $doc])+ #[serde(rename = $name)] $variant,)+
        }

        impl Code {
            pub const ALL: &[Self] = &[$(Self::$variant),+];

            pub fn as_str(self) -> &'static str {
                match self { $(Self::$variant => $name,)+ }
            }

            /// Its level, unless the settings give another.
            pub fn severity(self) -> Severity {
                match self { $(Self::$variant => Severity::$severity,)+ }
            }

            pub fn documentation(self) -> &'static str {
                match self { $(Self::$variant => concat!($($doc),+).trim_start(),)+ }
            }
        }
    };
}

// `docs/findings.md` is generated from these comments.
codes! {
    /// A route, island, agent, tool or job has no row. It is reported on the item's own file.
    NotInAgentsMd = "not-in-agents-md", Warning;
    /// The block differs from what `generate` gives. A Patties app, or one with `targets`, also gets
    /// this if its block is missing.
    StaleManifest = "stale-manifest", Error;
    /// Text was typed inside the block. The next write takes it out, and says where it kept a copy.
    TextInBlock = "text-in-block", Warning;
    /// An instruction file holds a second generated manifest, which nothing updates.
    LeftoverBlock = "leftover-block", Warning;
    /// A marker is alone, doubled or out of order, or an unclosed code fence would hide the block.
    /// The file is left as it is.
    DamagedMarkers = "damaged-markers", Error;
    /// A target leads out of the project, is not a regular file, is code or data, is UTF-16 or binary, or links
    /// to a file that is not Markdown or text and has no block. It is left as it is.
    BadTarget = "bad-target", Error;
    /// The framework's config, a plugin's hook or `.agents-md.json` failed. Nothing is written.
    ConfigFailed = "config-failed", Error;
    /// `.agents-md.json` has a key that means nothing.
    UnknownSetting = "unknown-setting", Warning;
    /// A module threw, exited or imported something missing. Its row holds what its source shows.
    ModuleFailed = "module-failed", Error;
    /// A module took longer to load than `timeoutMs`.
    ModuleTimeout = "module-timeout", Error;
    /// A parse error left a fact unknown.
    SyntaxError = "syntax-error", Warning;
    /// A file, a schema or a chain of imports is past a limit, so a fact is unknown.
    TooLarge = "too-large", Warning;
    /// A file or folder that could add to the block is broken, unreadable, too large or not
    /// checked out. The app keeps its last block. It is a warning if no block waits for it.
    UnreadInput = "unread-input", Error;
    /// An agent, tool or job has a `name` other than its file's. The built server would crash.
    NameMismatch = "name-mismatch", Error;
    /// Two agents, tools, jobs or islands have one name.
    DuplicateName = "duplicate-name", Error;
    /// An agent lists a tool that does not exist. The built server would crash.
    UnknownTool = "unknown-tool", Error;
    /// A trigger is not GET, POST, PUT, DELETE or PATCH, a space and a path. It would be dropped.
    BadTrigger = "bad-trigger", Error;
    /// A job's `schedule` or `tz` is missing or invalid.
    BadSchedule = "bad-schedule", Error;
    /// A cron of `vercel.json` requests a path at which no route serves GET.
    UnservedSchedule = "unserved-schedule", Warning;
    /// Two files give one URL.
    RouteConflict = "route-conflict", Error;
    /// The framework refuses a route's file or folder by its name, as Patties does a `.ts` route
    /// outside `api/`.
    BadRouteFile = "bad-route-file", Error;
    /// An API route exports no method, or exports its handler in a way that the framework refuses.
    NoHandler = "no-handler", Error;
    /// A page, island, agent, tool, job or middleware file has no default export.
    NoDefaultExport = "no-default-export", Error;
    /// `<Island name>` names no island, so it never hydrates.
    UnknownIsland = "unknown-island", Error;
    /// A Patties island is rendered outside `<Island>`, so it never hydrates.
    UnwrappedIsland = "unwrapped-island", Warning;
    /// A Patties tool has no `handler` or no `input`, or an agent has no `model`.
    MissingField = "missing-field", Warning;
    /// A route file, or another agent's trigger, takes a trigger's path.
    ShadowedTrigger = "shadowed-trigger", Warning;
    /// A route gets no requests: another differs only in the names of its parameters, or comes earlier
    /// in a router that takes the first match.
    ShadowedRoute = "shadowed-route", Warning;
    /// Code adds the same method and URL twice.
    DuplicateRoute = "duplicate-route", Warning;
    /// An island's prop is a function, `Date`, `Map`, `bigint` or the like, which JSON cannot carry.
    UnserializableProp = "unserializable-prop", Warning;
    /// An env var is read, but neither the config nor `.env.example` declares it. It is reported at its
    /// first read. Outside an app, only `check --since` and the hook report it, for a new variable.
    UndeclaredEnv = "undeclared-env", Warning;
    /// The prose names a file or folder that is nowhere in the project.
    DeadPath = "dead-path", Warning;
    /// The prose runs a script, a task or a target that is not defined where the command runs.
    DeadScript = "dead-script", Warning;
    /// The prose names a URL, or a method of one, that no route serves.
    DeadRoute = "dead-route", Warning;
    /// The prose names a function, type, class or env var that the project no longer has, or misses
    /// a real one by a letter's case.
    DeadName = "dead-name", Warning;
    /// A rule file's scope matches no file, so an agent never gets the rule.
    DeadGlob = "dead-glob", Warning;
    /// The prose prescribes a library or tool that the project has dropped.
    DeadDependency = "dead-dependency", Warning;
    /// The prose gives a package, a runtime or a toolchain a version that no manifest or version file
    /// asks for.
    WrongVersion = "wrong-version", Warning;
    /// The prose uses one package manager, and the lock file or `packageManager` names another.
    WrongPackageManager = "wrong-package-manager", Warning;
    /// The prose holds the markers of a merge conflict.
    MergeConflict = "merge-conflict", Error;
    /// An AGENTS.md has more bytes than `budget`. A target counts together with the files of its name
    /// in the folders above it.
    OverBudget = "over-budget", Warning;
    /// A handler or an action lacks the wrapper or the call that nearly all its neighbours have. The
    /// comment `// agentsmap-ignore` above it silences this.
    BreaksConvention = "breaks-convention", Hint;
    /// No agent lists this tool.
    UnusedTool = "unused-tool", Hint;
    /// A change adds a file, and leaves alone one that nearly always changes with such a file. Only
    /// `check --since` and the hook report it.
    MissingCompanion = "missing-companion", Hint;
    /// An agent edited by hand a file that says that it is generated, or that `.gitattributes` marks so.
    /// Only the hook reports it.
    EditedGenerated = "edited-generated", Hint;
}

impl Code {
    /// The word in a comment that silences the findings beside it.
    pub const SILENCER: &str = "agentsmap-ignore";
    /// The words in the message of a finding whose file another tool writes.
    pub const GENERATED: &str = "generates this file from";

    /// Whether it says that hand-written text names something that is not there.
    pub fn is_dead(self) -> bool {
        matches!(
            self,
            Self::DeadPath
                | Self::DeadScript
                | Self::DeadRoute
                | Self::DeadName
                | Self::DeadDependency
        )
    }

    /// Whether it is about one statement of hand-written text.
    pub fn is_claim(self) -> bool {
        self.is_dead()
            || matches!(self, Self::DeadGlob | Self::WrongVersion | Self::WrongPackageManager)
    }

    /// Whether writing the manifest is all that it takes to fix.
    pub fn is_drift(self) -> bool {
        matches!(self, Self::StaleManifest | Self::NotInAgentsMd)
    }
}

impl fmt::Display for Code {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter.write_str(self.as_str())
    }
}

/// One line, as compilers write it.
impl fmt::Display for Diagnostic {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        let Self { file, line, column, severity, code, message, .. } = self;
        write!(formatter, "{file}:{line}:{column}: {}[{code}]: {message}", severity.as_str())
    }
}
