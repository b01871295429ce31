//! A project's introduction: `sources` reads, `detect` concludes, `template` words it, and `merge`
//! fits it into the file.

/// A regular expression that is compiled at its first use. `\w` and `\b` know only ASCII, which
/// is many times faster.
macro_rules! pattern {
    ($source:expr) => {{
        static PATTERN: std::sync::OnceLock<regex::Regex> = std::sync::OnceLock::new();
        PATTERN.get_or_init(|| {
            let source = $source.replace(r"\w", "[0-9A-Za-z_]").replace(r"\b", r"(?-u:\b)");
            regex::Regex::new(&source).expect("a valid pattern")
        })
    }};
}

mod detect;
mod env_names;
mod merge;
pub mod model;
mod readme;
mod sources;
mod target;
mod template;
mod variables;
mod warnings;

pub use detect::detect;
pub use merge::without_second_introduction;
pub use sources::{Sources, find_folder};
pub use target::{FILE_NAME, Target, unmigrated};
pub use template::Template;
