//! What a manifest or a version file asks for: packages, runtimes and toolchains.

mod need;
mod packages;
mod toolchains;

pub use need::{Need, Role};

/// Whether a file of this name lists the project's packages.
pub fn lists_packages(file_name: &str) -> bool {
    packages::reader(file_name).is_some()
}

pub fn is_manifest(file_name: &str) -> bool {
    lists_packages(file_name) || toolchains::reader(file_name).is_some()
}

/// `None` if the text does not parse, and so may ask for anything.
pub fn read(file_name: &str, text: &str) -> Option<Vec<Need>> {
    let reader = packages::reader(file_name).or_else(|| toolchains::reader(file_name))?;
    reader(text.trim_start_matches('\u{feff}'))
}

/// The `@radix-ui` of `@radix-ui/react-menu`.
pub fn scope(package: &str) -> Option<&str> {
    package.split_once('/').map(|(scope, _)| scope).filter(|it| it.starts_with('@'))
}
