//! From the routers' own ways to write a path to our URLs.

use agentsmap_code::machine::Text;
use agentsmap_protocol::Route;

const MAX_GROUPS: usize = 3;

pub(crate) fn join(prefix: &Text, path: &Text) -> Text {
    let (start, rest) = (prefix.text.trim_end_matches('/'), path.text.trim_start_matches('/'));
    // As in `{/:id}`, a group may bring its own slash.
    let slash = if rest.is_empty() || rest.starts_with("{/") { "" } else { "/" };
    let mut joined = prefix.with(start);
    joined.push(&path.with(format!("{slash}{rest}")));
    joined
}

/// Each URL that `path` stands for, and whether a pattern narrows one of its parameters.
pub(crate) fn urls(path: &str, is_strict: bool) -> Vec<(String, bool)> {
    let (plain, is_narrowed) = without_patterns(path);
    let finish = |url: String| {
        let segments = url.split('/').map(|segment| match segment.strip_prefix('*') {
            // Express 5 gives the rest a name.
            Some(name) if name.chars().all(is_name_part) => "*",
            _ => segment,
        });
        let url = segments.collect::<Vec<_>>().join("/");
        let url = if is_strict { &url } else { url.trim_end_matches('/') };
        let url = url.strip_prefix(&format!("/{}", Text::GAP)).map_or_else(
            || format!("/{}", url.trim_start_matches('/')),
            |rest| format!("{}{rest}", Text::GAP),
        );
        (url.replace(Text::GAP, Route::UNKNOWN_PART), is_narrowed)
    };
    without_groups(&plain, MAX_GROUPS).into_iter().map(finish).collect()
}

/// OpenAPI writes `/{id}`.
pub(super) fn of_openapi(path: &Text) -> Text {
    path.with(path.text.replace("/{", "/:").replace('}', ""))
}

/// Takes out `(\d+)` and `{[0-9]+}` after a parameter's name.
fn without_patterns(path: &str) -> (String, bool) {
    let (mut plain, mut is_narrowed, mut depth) = (String::new(), false, 0);
    let mut letters = path.chars().peekable();
    while let Some(letter) = letters.next() {
        let name = &plain[plain.trim_end_matches(is_name_part).len()..];
        let follows_name = !name.is_empty() && plain[..plain.len() - name.len()].ends_with(':');
        let opens_group = letters.peek().is_some_and(|next| ['/', '-'].contains(next))
            || letters.clone().take(2).eq(['.', ':']);
        let is_group = letter == '{' && opens_group;
        match letter {
            '(' | '{' if depth > 0 || follows_name && !is_group => {
                (depth, is_narrowed) = (depth + 1, true)
            }
            ')' | '}' if depth > 0 => depth -= 1,
            _ if depth > 0 => {}
            _ => plain.push(letter),
        }
    }
    (plain.replace("(.*)", "*"), is_narrowed)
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

fn is_name_part(letter: char) -> bool {
    letter.is_alphanumeric() || letter == '_'
}
