//! The lock files of JavaScript's package managers.

/// Each file's name, with the manager that writes it. npm comes last, since a stray `npm install`
/// leaves its file in a project that uses another.
pub const LOCK_FILES: [(&str, &str); 6] = [
    ("bun.lock", "bun"),
    ("bun.lockb", "bun"),
    ("pnpm-lock.yaml", "pnpm"),
    ("yarn.lock", "yarn"),
    ("npm-shrinkwrap.json", "npm"),
    ("package-lock.json", "npm"),
];
