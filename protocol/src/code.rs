//! Each kind of finding, with its level, an example and its fix.

use std::fmt;

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use crate::Severity;

/// One case that gets a finding, for the docs.
pub struct Example {
    pub case: &'static str,
    /// The files of the case, each after a line `//- path`. A test checks that they get the finding.
    /// It is empty if a few short files cannot show the case, as when it needs git's history.
    pub files: &'static str,
    pub fix: &'static str,
}

macro_rules! codes {
    ($(
        $(#[doc = $doc:literal])+
        $variant:ident = $name:literal, $severity:ident {
            example: $example:literal,
            $(files: $files:literal,)?
            fix: $fix:literal,
        }
    )+) => {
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

            pub fn example(self) -> Example {
                match self {
                    $(Self::$variant => Example { case: $example, files: concat!($($files)?), fix: $fix },)+
                }
            }
        }
    };
}

// `docs/findings.md` is generated from these entries.
codes! {
    /// A route, island, agent, tool or job has no row. It is reported on the item's own file.
    NotInAgentsMd = "not-in-agents-md", Warning {
        example: "You add the route `app/routes/teas.tsx`, and the block's table of routes does \
            not have it yet.",
        fix: "Run `agentsmap generate`, or keep `agentsmap watch` running.",
    }

    /// The block differs from what `generate` gives. A Patties app, or one with `targets`, also gets
    /// this if its block is missing.
    StaleManifest = "stale-manifest", Error {
        example: "The block was written before the app had this page.",
        files: r#"
            //- package.json
            { "dependencies": { "next": "16.0.0" } }
            //- app/teas/page.tsx
            export default () => <p />;
            //- AGENTS.md
            <!-- agentsmap:start -->
            <!-- agentsmap:end -->
        "#,
        fix: "Run `agentsmap generate`, and commit the file. `agentsmap diff` shows the \
            change first.",
    }

    /// Text was typed inside the block. The next write takes it out, and says where it kept a copy.
    TextInBlock = "text-in-block", Warning {
        example: "Someone adds \"Ask before you deploy.\" between the two markers of the block.",
        fix: "Move the text above or below the block.",
    }

    /// An instruction file holds a second generated manifest, which nothing updates.
    LeftoverBlock = "leftover-block", Warning {
        example: "AGENTS.md has the block, and CLAUDE.md still has one that the framework's own \
            generator wrote.",
        fix: "Delete the old block with its two markers.",
    }

    /// A marker is alone, doubled or out of order, or an unclosed code fence would hide the block.
    /// The file is left as it is.
    DamagedMarkers = "damaged-markers", Error {
        example: "A merge lost the end marker.",
        files: r#"
            //- package.json
            { "dependencies": { "next": "16.0.0" } }
            //- app/page.tsx
            export default () => <p />;
            //- AGENTS.md
            <!-- agentsmap:start -->
        "#,
        fix: "Put the missing marker back or close the fence, and run `agentsmap generate`.",
    }

    /// A target leads out of the project, is not a regular file, is code or data, is UTF-16 or binary, or links
    /// to a file that is not Markdown or text and has no block. It is left as it is.
    BadTarget = "bad-target", Error {
        example: "The settings name a file outside the project.",
        files: r#"
            //- .agents-md.json
            { "targets": ["../AGENTS.md"] }
        "#,
        fix: "Name a Markdown file inside the app, saved as UTF-8.",
    }

    /// The framework's config, a plugin's hook or `.agents-md.json` failed. Nothing is written.
    ConfigFailed = "config-failed", Error {
        example: "A setting has a value of the wrong type.",
        files: r#"
            //- .agents-md.json
            { "budget": "large" }
        "#,
        fix: "Correct what the message names. Here, `budget` takes a number.",
    }

    /// `.agents-md.json` has a key that means nothing.
    UnknownSetting = "unknown-setting", Warning {
        example: "A key is misspelt.",
        files: r#"
            //- .agents-md.json
            { "target": ["AGENTS.md"] }
        "#,
        fix: "Correct the key, here to `targets`, or delete it.",
    }

    /// A module threw, exited or imported something missing. Its row holds what its source shows.
    ModuleFailed = "module-failed", Error {
        example: "A tool of a Patties app throws as it loads, because `SHOP_URL` is not set.",
        fix: "Move that work into the handler, or give the variable a harmless value in the \
            setting `evalEnv`.",
    }

    /// A module took longer to load than `timeoutMs`.
    ModuleTimeout = "module-timeout", Error {
        example: "A tool of a Patties app waits for a database at its top level.",
        fix: "Move the slow work into the handler, or raise the setting `timeoutMs`.",
    }

    /// A parse error left a fact unknown.
    SyntaxError = "syntax-error", Warning {
        example: "An export of a Patties route has no name, so the route's methods are unknown.",
        files: "
            //- app/routes/api/tea.ts
            export const = (;
        ",
        fix: "Correct the syntax.",
    }

    /// A file, a schema or a chain of imports is past a limit, so a fact is unknown.
    TooLarge = "too-large", Warning {
        example: "A route's file holds 20 MB of data.",
        fix: "Move the data to another file. For deep nesting or a long chain of imports, \
            follow the message.",
    }

    /// A file or folder that could add to the block is broken, unreadable, too large or not
    /// checked out. The app keeps its last block. It is a warning if no block waits for it.
    UnreadInput = "unread-input", Error {
        example: "A sparse checkout leaves out `app/admin/`, which may hold routes.",
        fix: "Check out or repair the input. If the block can do without it, list it in the \
            setting `skipUnread`.",
    }

    /// An agent, tool or job has a `name` other than its file's. The built server would crash.
    NameMismatch = "name-mismatch", Error {
        example: "A Patties agent is named `greeter` in `host.ts`.",
        files: r#"
            //- app/agents/host.ts
            export default { name: "greeter", model: "small" };
        "#,
        fix: "Rename the file, or change `name` to match it.",
    }

    /// Two agents, tools, jobs or islands have one name.
    DuplicateName = "duplicate-name", Error {
        example: "Two Patties agents are named `host`.",
        files: r#"
            //- app/agents/host.ts
            export default { name: "host", model: "small" };
            //- app/agents/old/host.ts
            export default { name: "host", model: "small" };
        "#,
        fix: "Rename or delete one of them.",
    }

    /// An agent lists a tool that does not exist. The built server would crash.
    UnknownTool = "unknown-tool", Error {
        example: "A Patties agent lists `brew`, and there is no `app/tools/brew.ts`.",
        files: r#"
            //- app/agents/host.ts
            export default { name: "host", model: "small", tools: ["brew"] };
        "#,
        fix: "Correct the name, or add the tool.",
    }

    /// A trigger is not GET, POST, PUT, DELETE or PATCH, a space and a path. It would be dropped.
    BadTrigger = "bad-trigger", Error {
        example: "A Patties agent's trigger has its method in lower case.",
        files: r#"
            //- app/agents/host.ts
            export default { name: "host", model: "small", triggers: ["post /chat"] };
        "#,
        fix: "Write it as `POST /chat`.",
    }

    /// A job's `schedule` or `tz` is missing or invalid.
    BadSchedule = "bad-schedule", Error {
        example: "A Patties job is set for hour 25.",
        files: r#"
            //- app/jobs/sweep.ts
            export default { name: "sweep", schedule: "0 25 * * *", tz: "UTC", handler() {} };
        "#,
        fix: "Give a valid cron expression and time zone, such as `0 7 * * *` and \
            `Europe/Paris`.",
    }

    /// A cron of `vercel.json` requests a path at which no route serves GET.
    UnservedSchedule = "unserved-schedule", Warning {
        example: "Vercel sends GET, and the route takes only POST.",
        files: r#"
            //- package.json
            { "dependencies": { "next": "16.0.0" } }
            //- vercel.json
            { "crons": [{ "path": "/api/sweep", "schedule": "0 7 * * *" }] }
            //- app/api/sweep/route.ts
            export const POST = () => new Response();
        "#,
        fix: "Export `GET` from the route, or correct the cron's path.",
    }

    /// Two files give one URL.
    RouteConflict = "route-conflict", Error {
        example: "Both of these Patties pages give `/tea`.",
        files: "
            //- app/routes/tea.tsx
            export default () => <p />;
            //- app/routes/tea/index.tsx
            export default () => <p />;
        ",
        fix: "Move or delete one of the files.",
    }

    /// The framework refuses a route's file or folder by its name, as Patties does a `.ts` route
    /// outside `api/`.
    BadRouteFile = "bad-route-file", Error {
        example: "A Patties API route stands outside `api/`.",
        files: "
            //- app/routes/tea.ts
            export const GET = () => new Response();
        ",
        fix: "Rename or move the file as the message says, here to `app/routes/api/tea.ts`.",
    }

    /// An API route exports no method, or exports its handler in a way that the framework refuses.
    NoHandler = "no-handler", Error {
        example: "A route exports its method in lower case.",
        files: r#"
            //- package.json
            { "dependencies": { "next": "16.0.0" } }
            //- app/api/tea/route.ts
            export const get = () => new Response();
        "#,
        fix: "Export the handler under its method's name in capitals, such as `GET`.",
    }

    /// A page, island, agent, tool, job or middleware file has no default export.
    NoDefaultExport = "no-default-export", Error {
        example: "A Patties page has only a named export.",
        files: "
            //- app/routes/tea.tsx
            export const Tea = () => <p />;
        ",
        fix: "Add `export default`.",
    }

    /// `<Island name>` names no island, so it never hydrates.
    UnknownIsland = "unknown-island", Error {
        example: "A Patties page misspells `Cart`.",
        files: r#"
            //- app/islands/Cart.tsx
            export default () => <p />;
            //- app/routes/index.tsx
            import { Island } from "patties/render";
            export default () => <Island name="Crat" />;
        "#,
        fix: "Correct the name, or add the island.",
    }

    /// A Patties island is rendered outside `<Island>`, so it never hydrates.
    UnwrappedIsland = "unwrapped-island", Warning {
        example: "A Patties page renders `Cart` directly.",
        files: r#"
            //- app/islands/Cart.tsx
            export default () => <p />;
            //- app/routes/index.tsx
            import Cart from "../islands/Cart";
            export default () => <Cart />;
        "#,
        fix: "Wrap it in `<Island name=\"Cart\">`.",
    }

    /// A Patties tool has no `handler` or no `input`, or an agent has no `model`.
    MissingField = "missing-field", Warning {
        example: "A Patties agent names no model.",
        files: r#"
            //- app/agents/host.ts
            export default { name: "host" };
        "#,
        fix: "Add the field that the message names.",
    }

    /// A route file, or another agent's trigger, takes a trigger's path.
    ShadowedTrigger = "shadowed-trigger", Warning {
        example: "A Patties page already has the path `/chat`.",
        files: r#"
            //- app/agents/host.ts
            export default { name: "host", model: "small", triggers: ["POST /chat"] };
            //- app/routes/chat.tsx
            export default () => <p />;
        "#,
        fix: "Give the trigger another path.",
    }

    /// A route gets no requests: another differs only in the names of its parameters, or comes earlier
    /// in a router that takes the first match.
    ShadowedRoute = "shadowed-route", Warning {
        example: "These two Patties pages match the same requests.",
        files: "
            //- app/routes/[id].tsx
            export default () => <p />;
            //- app/routes/[slug].tsx
            export default () => <p />;
        ",
        fix: "Give one route another path. In a router that takes the first match, add the \
            narrower route first.",
    }

    /// Code adds the same method and URL twice.
    DuplicateRoute = "duplicate-route", Warning {
        example: "A Hono app adds `GET /teas` twice.",
        files: r#"
            //- package.json
            { "dependencies": { "hono": "4.0.0" } }
            //- src/index.ts
            import { Hono } from "hono";
            const app = new Hono();
            app.get("/teas", (c) => c.text("green"));
            app.get("/teas", (c) => c.text("black"));
            export default app;
        "#,
        fix: "Remove one of the two.",
    }

    /// An island's prop is a function, `Date`, `Map`, `bigint` or the like, which JSON cannot carry.
    UnserializableProp = "unserializable-prop", Warning {
        example: "A Patties island takes a `Date`.",
        files: "
            //- app/islands/Clock.tsx
            export default (props: { now: Date }) => <p />;
        ",
        fix: "Pass a value that JSON can carry, such as a string, and convert it inside the \
            island.",
    }

    /// An env var is read, but neither the config nor `.env.example` declares it. It is reported at its
    /// first read. Outside an app, only `check --since` and the hook report it, for a new variable.
    UndeclaredEnv = "undeclared-env", Warning {
        example: "A Patties route reads `KETTLE_URL`, which nothing declares.",
        files: "
            //- app/routes/api/tea.ts
            export const GET = () => fetch(process.env.KETTLE_URL);
        ",
        fix: "Add the variable to `.env.example`, or declare it in the config.",
    }

    /// The prose names a file or folder that is nowhere in the project.
    DeadPath = "dead-path", Warning {
        example: "The file has moved.",
        files: "
            //- AGENTS.md
            Prices are in `src/prices.ts`.
            //- src/shop/prices.ts
            export const prices = [];
        ",
        fix: "Correct the path. `agentsmap check --fix` does that if git recorded the \
            rename.",
    }

    /// The prose runs a script, a task or a target that is not defined where the command runs.
    DeadScript = "dead-script", Warning {
        example: "The script is called `test`.",
        files: r#"
            //- AGENTS.md
            Run `npm run test:unit` before you commit.
            //- package.json
            { "scripts": { "test": "vitest" } }
        "#,
        fix: "Name a script that exists, or say in which folder the command runs.",
    }

    /// The prose names a URL, or a method of one, that no route serves.
    DeadRoute = "dead-route", Warning {
        example: "The route takes only GET.",
        files: r#"
            //- package.json
            { "dependencies": { "next": "16.0.0" } }
            //- AGENTS.md
            Orders go to `POST /api/orders`.
            //- app/api/orders/route.ts
            export const GET = () => new Response();
        "#,
        fix: "Correct the URL or the method.",
    }

    /// The prose names a function, type, class or env var that the project no longer has, or misses
    /// a real one by a letter's case.
    DeadName = "dead-name", Warning {
        example: "AGENTS.md says \"Wrap each handler in `withAuth`\", and a later commit renamed \
            that function to `withUser`.",
        fix: "Use the new name. `agentsmap check --fix` does that if the rename is certain.",
    }

    /// A rule file's scope matches no file, so an agent never gets the rule.
    DeadGlob = "dead-glob", Warning {
        example: "The project has no Python in `api/`.",
        files: "
            //- .cursor/rules/api.mdc
            ---
            globs: api/**/*.py
            ---
            Validate each request.
        ",
        fix: "Correct the glob, or delete the rule.",
    }

    /// The prose prescribes a library or tool that the project has dropped.
    DeadDependency = "dead-dependency", Warning {
        example: "AGENTS.md says \"Write tests with Jest\", and a later commit took `jest` out \
            of package.json.",
        fix: "Name what the project uses now.",
    }

    /// The prose gives a package, a runtime or a toolchain a version that no manifest or version file
    /// asks for.
    WrongVersion = "wrong-version", Warning {
        example: "The project has moved on to React 19.",
        files: r#"
            //- AGENTS.md
            The app uses React 18.
            //- package.json
            { "dependencies": { "react": "^19.0.0" } }
        "#,
        fix: "Correct the version and any advice that depends on it, or leave the number \
            out.",
    }

    /// The prose uses one package manager, and the lock file or `packageManager` names another.
    WrongPackageManager = "wrong-package-manager", Warning {
        example: "The project uses pnpm.",
        files: r#"
            //- AGENTS.md
            Run `npm install` first.
            //- package.json
            { "packageManager": "pnpm@10.0.0" }
        "#,
        fix: "Write the command for the project's own package manager, here `pnpm install`.",
    }

    /// The prose holds the markers of a merge conflict.
    MergeConflict = "merge-conflict", Error {
        example: "AGENTS.md was committed with the lines `<<<<<<< HEAD`, `=======` and `>>>>>>> \
            main`.",
        fix: "Keep the right text, and delete the three marker lines.",
    }

    /// An AGENTS.md has more bytes than `budget`. A target counts together with the files of its name
    /// in the folders above it.
    OverBudget = "over-budget", Warning {
        example: "An AGENTS.md has grown to 40 KB, so an agent may not read its end.",
        fix: "Move a part to a file of its own, or raise the setting `budget`.",
    }

    /// A handler or an action lacks the wrapper or the call that nearly all its neighbours have. The
    /// comment `// agentsmap-ignore` above it silences this.
    BreaksConvention = "breaks-convention", Hint {
        example: "Twenty handlers in `app/api` are wrapped in `withShop`, and a new one is not.",
        fix: "Wrap the new handler too. If it is meant to differ, put `// agentsmap-ignore` \
            above it.",
    }

    /// Code calls or imports what a binding rule of the instructions forbids.
    BrokenRule = "broken-rule", Warning {
        example: "A [rule](rules.md) forbids `console.log`.",
        files: r#"
            //- AGENTS.md
            Log through `tell`. <!-- agentsmap:rule no-use="console.log" -->
            //- src/tea.ts
            export const tell = () => console.log("tea");
        "#,
        fix: "Do as the rule's sentence says. To spare a place, add it to the rule's `except`, \
            or put a comment with `agentsmap-ignore` above the line.",
    }

    /// The comment of a binding rule has a mistake, or names files that do not exist.
    BadRule = "bad-rule", Warning {
        example: "The key of a [rule](rules.md) is misspelt.",
        files: r#"
            //- AGENTS.md
            Never push. <!-- agentsmap:rule no-runs="git push" -->
        "#,
        fix: "Correct the comment. Until then the rule blocks nothing.",
    }

    /// No agent lists this tool.
    UnusedTool = "unused-tool", Hint {
        example: "A Patties app has a tool, and its only agent lists none.",
        files: r#"
            //- app/agents/host.ts
            export default { name: "host", model: "small", tools: [] };
            //- app/tools/brew.ts
            export default { name: "brew", description: "Brews", input: {}, handler() {} };
        "#,
        fix: "Add the tool to an agent's `tools`, or delete it.",
    }

    /// A change adds a file, and leaves alone one that nearly always changes with such a file. Only
    /// `check --since` and the hook report it.
    MissingCompanion = "missing-companion", Hint {
        example: "A branch adds `worker/mail/index.ts`. Nine of the last ten commits that added \
            such a file also changed `worker/app.ts`, and the branch does not.",
        fix: "Change that file too, if the new one needs it.",
    }

    /// An agent edited by hand a file that says that it is generated, or that `.gitattributes` marks so.
    /// Only the hook reports it.
    EditedGenerated = "edited-generated", Hint {
        example: "An agent edits `src/client.ts`, which starts with `// @generated`.",
        fix: "Change the file's source, and generate it again.",
    }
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
