//! From the routers' own ways to write a path to our URLs.

use agentsmap_code::machine::Text;
use agentsmap_protocol::Route;

const MAX_GROUPS: usize = 3;
/// The two planes of Unicode that are for private use.
const MARKS: u32 = 0xF_0000;
const WIDE_MARKS: u32 = 0x10_0000;

pub(crate) fn join(prefix: &Text, path: &Text) -> Text {
    let (start, rest) = (prefix.text.trim_end_matches('/'), path.text.trim_start_matches('/'));
    // As in `{/:id}`, a group may bring its own slash.
    let slash = if rest.is_empty() || rest.starts_with("{/") { "" } else { "/" };
    let mut joined = prefix.with(start);
    joined.push(&path.with(format!("{slash}{rest}")));
    joined
}

/// Joins as Hono does: a path of `/` adds nothing, and the prefix keeps a final slash.
pub(crate) fn merge(prefix: &Text, path: &Text) -> Text {
    let rest = path.text.strip_prefix('/').unwrap_or(&path.text);
    let has_slash = prefix.text.ends_with('/') || path.text == "/" && !prefix.text.is_empty();
    concatenated(prefix, path.with(format!("{}{rest}", if has_slash { "" } else { "/" })))
}

/// Joins as Fastify does: a double slash goes, and a missing one is not added.
pub(crate) fn append(prefix: &Text, path: &Text) -> Text {
    let rest = match path.text.strip_prefix('/') {
        Some(rest) if prefix.text.ends_with('/') => rest.to_owned(),
        None if path.text.starts_with(Text::GAP) => return join(prefix, path),
        _ => path.text.clone(),
    };
    concatenated(prefix, path.with(rest))
}

/// Joins as Elysia does: a missing slash is added, and a double one stays.
pub(crate) fn concatenate(prefix: &Text, path: &Text) -> Text {
    let slash = if path.text.is_empty() || path.text.starts_with('/') { "" } else { "/" };
    concatenated(prefix, path.with(format!("{slash}{}", path.text)))
}

/// Joins as Koa does: no slash is added, and none is taken away.
pub(crate) fn concatenated(prefix: &Text, rest: Text) -> Text {
    let mut joined = prefix.clone();
    joined.push(&rest);
    joined
}

/// Each URL that `path` stands for, and whether a pattern narrows one of its parameters.
pub(crate) fn urls(path: &str, is_strict: bool) -> Vec<(String, bool)> {
    let is_narrowed = without_patterns(path) != path.replace("(.*)", "*");
    marked_urls(path, is_strict).iter().map(|it| (unmarked(it), is_narrowed)).collect()
}

/// The URLs, with a mark in the place of each pattern and with their gaps. A mark is a private letter that
/// is the same for the same pattern, so that two paths can be compared in what a URL does not show.
pub(super) fn marked_urls(path: &str, is_strict: bool) -> Vec<String> {
    let plain = without_patterns(path);
    let finish = |url: String| {
        let segments = url.split('/').map(|segment| match segment.strip_prefix('*') {
            // Express 5 gives the rest a name.
            Some(name) if name.chars().all(is_name_part) => "*",
            _ => segment,
        });
        let url = segments.collect::<Vec<_>>().join("/");
        let url = if is_strict { &url } else { url.trim_end_matches('/') };
        url.strip_prefix(&format!("/{}", Text::GAP)).map_or_else(
            || format!("/{}", url.trim_start_matches('/')),
            |rest| format!("{}{rest}", Text::GAP),
        )
    };
    without_groups(&plain, MAX_GROUPS).into_iter().map(finish).collect()
}

pub(super) fn unmarked(url: &str) -> String {
    url.replace(is_mark, "").replace(Text::GAP, Route::UNKNOWN_PART)
}

/// Marks the gaps of a path, so that they equal no gaps but those with the same `key`.
pub(super) fn with_marked_gaps(path: &Text, key: &str) -> Text {
    path.with(path.text.replace(Text::GAP, &format!("{}{}", Text::GAP, mark(key, WIDE_MARKS))))
}

fn mark(key: &str, first: u32) -> char {
    let offset = xxhash_rust::xxh3::xxh3_64(key.as_bytes()) % 0xFFFE;
    char::from_u32(first + offset as u32).unwrap_or(Text::GAP)
}

pub(super) fn is_mark(letter: char) -> bool {
    u32::from(letter) >= MARKS
}

/// It stands for what may span segments.
pub(super) fn is_wide_mark(letter: char) -> bool {
    u32::from(letter) >= WIDE_MARKS
}

/// OpenAPI writes `/{id}`.
pub(super) fn of_openapi(path: &Text) -> Text {
    path.with(path.text.replace("/{", "/:").replace('}', ""))
}

/// Puts a mark in the place of `(\d+)` and `{[0-9]+}` after a parameter's name.
fn without_patterns(path: &str) -> String {
    let (mut plain, mut pattern, mut depth) = (String::new(), String::new(), 0);
    let mut letters = path.chars().peekable();
    while let Some(letter) = letters.next() {
        let name = &plain[plain.trim_end_matches(is_name_part).len()..];
        let follows_name = !name.is_empty() && plain[..plain.len() - name.len()].ends_with(':');
        let opens_group = letters.peek().is_some_and(|next| ['/', '-'].contains(next))
            || letters.clone().take(2).eq(['.', ':']);
        let is_group = letter == '{' && opens_group;
        match letter {
            '(' | '{' if depth > 0 || follows_name && !is_group => depth += 1,
            ')' | '}' if depth > 1 => depth -= 1,
            ')' | '}' if depth == 1 => {
                let spans = [".+", ".*"].iter().any(|it| pattern.contains(it));
                // In Hono such a parameter takes the rest of the path.
                if spans && letter == '}' {
                    plain.truncate(plain.rfind(':').unwrap_or(plain.len()));
                    plain.push('*');
                }
                let is_wide = spans || pattern.replace("[^/", "").contains('/');
                plain.push(mark(
                    &std::mem::take(&mut pattern),
                    if is_wide { WIDE_MARKS } else { MARKS },
                ));
                depth = 0;
            }
            _ if depth > 0 => pattern.push(letter),
            _ => plain.push(letter),
        }
    }
    plain.replace("(.*)", "*")
}

/// Express 5 puts what is optional in braces.
fn without_groups(path: &str, levels: usize) -> Vec<String> {
    let group =
        path.split_once('{').and_then(|(before, rest)| Some((before, rest.split_once('}')?)));
    let Some((before, (inside, after))) = group.filter(|_| levels > 0) else {
        return vec![path.to_owned()];
    };
    let hole = inside.strip_prefix('/').unwrap_or(inside);
    let is_segment = hole.len() > 1
        && hole.chars().skip(1).all(is_name_part)
        && (inside != hole || before.ends_with('/'));
    let start = before.trim_end_matches('/');
    let spellings = match hole.chars().next() {
        Some(':') if is_segment => vec![format!("{start}/{hole}?{after}")],
        Some('*') if is_segment => vec![format!("{start}/*?{after}")],
        _ => vec![format!("{before}{after}"), format!("{before}{inside}{after}")],
    };
    spellings.iter().flat_map(|it| without_groups(it, levels - 1)).collect()
}

pub(super) fn is_name_part(letter: char) -> bool {
    letter.is_alphanumeric() || letter == '_'
}
