//! The part of a claim that has the form of a path or of a name.

use agentsmap_index::is_name_part;
use percent_encoding::percent_decode_str;

use crate::claim::{Claim, Form};

const EXTENSIONS: &[&str] = &[
    "astro", "c", "cc", "cjs", "cpp", "cs", "css", "dart", "ex", "exs", "go", "gradle", "graphql",
    "h", "hpp", "html", "java", "js", "json", "jsonc", "jsx", "kt", "kts", "lua", "md", "mdc",
    "mdx", "mjs", "mts", "php", "prisma", "proto", "ps1", "py", "rb", "rs", "rst", "scala", "scss",
    "sh", "sql", "svelte", "swift", "tf", "toml", "ts", "tsx", "vue", "yaml", "yml", "zig",
];
const MIN_NAME_BYTES: usize = 4;

pub(super) struct WrittenPath<'a> {
    /// A slice of the claim's text.
    pub text: &'a str,
    /// What leads into the path: `./`, `/`, an alias such as `@/`, or nothing.
    pub start: &'a str,
    /// The rest, decoded and without a final `/`.
    pub path: String,
}

impl WrittenPath<'_> {
    pub fn name(&self) -> &str {
        self.path.rsplit('/').next().unwrap_or_default()
    }

    pub fn first(&self) -> &str {
        self.path.split('/').next().unwrap_or_default()
    }

    pub fn is_file(&self) -> bool {
        has_extension(self.name())
    }

    pub fn is_folder(&self) -> bool {
        self.text.ends_with('/')
    }

    /// How the document would write another path in this one's place.
    pub fn respell(&self, path: &str, form: Form) -> String {
        let is_encoded = form == Form::Link && !self.text.contains(' ');
        let path = if is_encoded { path.replace(' ', "%20") } else { path.to_owned() };
        let start = if path.starts_with("../") { "" } else { self.start };
        format!("{start}{path}{}", if self.is_folder() { "/" } else { "" })
    }
}

pub(super) fn path(claim: &Claim) -> Option<WrittenPath<'_>> {
    let mut words = claim.text.trim_start_matches(['$', ' ']).split_whitespace();
    let text = match (words.next()?, words.next(), claim.form) {
        (_, _, Form::Word | Form::Source) => return None,
        // Any other specifier is a package's.
        (only, _, Form::Module) => {
            Some(only).filter(|it| it.starts_with("@/") || it.starts_with("~/"))?
        }
        // Cursor writes its links as `mdc:path`.
        (_, _, Form::Link) => claim.text.strip_prefix("mdc:").unwrap_or(&claim.text),
        (only, None, Form::Code | Form::Import | Form::Branch | Form::Plain) => only,
        _ => return None,
    };
    // A line, an anchor, a query or a symbol may follow.
    let is_link = claim.form == Form::Link;
    let (whole, text) = (text, text.split([':', '#']).next()?);
    let text = if is_link { text.split('?').next()? } else { text };
    let rest = &whole[text.len()..];
    let is_url =
        rest.starts_with(":/") || is_link && rest.starts_with(':') || text.starts_with("//");

    // Of a glob or a pattern, the folders before the first variable part must exist.
    let text = match text.find(['*', '{', '<', '\\']).filter(|_| !is_link) {
        Some(wildcard) => &text[..=text[..wildcard].rfind('/')?],
        None => text,
    };
    let mut starts =
        ["./", "/", "@/"].into_iter().chain((claim.form == Form::Module).then_some("~/"));
    let start = starts.find(|it| text.starts_with(it)).unwrap_or_default();
    let path = text[start.len()..].trim_end_matches('/');
    let path = if is_link { percent_decode_str(path).decode_utf8().ok()? } else { path.into() };
    let is_plain = |letter: char| {
        letter.is_alphanumeric() || "/._-+()[]$".contains(letter) || is_link && letter == ' '
    };
    let is_vague = path.contains("...") && !path.contains("[...")
        || path.contains("()")
        || path.starts_with(['-', '$']);
    (path.chars().all(is_plain) && path.contains(char::is_alphabetic) && !is_url && !is_vague)
        .then(|| WrittenPath { text, start, path: path.into_owned() })
}

/// The names in a code span such as `withAuth`, `Shop.open()`, `<Menu />` or `API_KEY=1`. A word in
/// lower case counts only if it is called.
pub(super) fn names(claim: &Claim) -> Vec<&str> {
    let Some(chain) = chain(claim) else { return Vec::new() };
    // Of a chain in a fence, the earlier names are claims of their own, or the example's variables.
    let chain = match claim.form {
        Form::Source => chain.rsplit('.').next().unwrap_or(chain),
        _ => chain,
    };
    let is_call = claim.form == Form::Source
        || claim.text[claim.range_of(chain).end - claim.start..].starts_with('(');
    let is_name = |part: &&str| {
        let is_called = is_call && chain.ends_with(part);
        part.len() >= MIN_NAME_BYTES
            && !part.starts_with(|it: char| it.is_ascii_digit())
            && (is_called || part.contains(|it: char| it == '_' || it.is_ascii_uppercase()))
    };
    chain.split(['.', ':', '#']).filter(is_name).collect()
}

/// The names, with what joins them, that a claim consists of but for arguments or a value.
pub(super) fn chain(claim: &Claim) -> Option<&str> {
    let text = claim.text.trim_start_matches(['<', '$', '@', '{']);
    let text = ["new ", "await "].iter().find_map(|it| text.strip_prefix(it)).unwrap_or(text);
    let rest = text.trim_start_matches(|it: char| is_name_part(it) || ".:#".contains(it));
    let chain = &text[..text.len() - rest.len()];
    let is_whole =
        rest.is_empty() || rest.starts_with(['(', '<', '>', '=', '}']) || rest.ends_with('>');
    (matches!(claim.form, Form::Code | Form::Source) && is_whole && !has_extension(chain))
        .then_some(chain)
}

pub(super) fn has_extension(name: &str) -> bool {
    name.rsplit_once('.').is_some_and(|(stem, it)| !stem.is_empty() && EXTENSIONS.contains(&it))
}
