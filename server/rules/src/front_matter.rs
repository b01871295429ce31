//! The scope that a host's rule file gives itself.

/// Cursor's, Claude Code's and Copilot's.
const KEYS: [&str; 3] = ["globs", "paths", "applyTo"];

/// Cursor writes `globs: *.ts,*.tsx`, which is not YAML, so the lines are read as they stand.
pub fn globs(text: &str) -> Vec<&str> {
    let (mut globs, mut is_in_scope) = (Vec::new(), false);
    for line in lines(text) {
        let value = match line.split_once(':').filter(|_| line.starts_with(char::is_alphabetic)) {
            Some(("alwaysApply", value)) if value.trim() == "true" => return Vec::new(),
            Some((key, value)) => {
                is_in_scope = KEYS.contains(&key);
                value
            }
            None => line.trim_start().trim_start_matches("- "),
        };
        let value = value.split(" #").next().unwrap_or_default().trim();
        let value = value.strip_prefix('[').unwrap_or(value);
        let is_closed = value.matches(']').count() > value.matches('[').count();
        let value = if is_closed { value.trim_end_matches(']') } else { value };
        let mut depth = 0;
        let items = value.split(|letter| {
            depth += i32::from(letter == '{') - i32::from(letter == '}');
            letter == ',' && depth == 0
        });
        let items = items.map(|item| item.trim().trim_matches(['"', '\'']));
        let is_glob =
            |it: &&str| !it.starts_with(['!', '#', '>', '|']) && !["", "null", "~"].contains(it);
        globs.extend(items.filter(|it| is_in_scope && is_glob(it)));
    }
    globs
}

pub fn lines(text: &str) -> impl Iterator<Item = &str> {
    let mut lines = text.split(['\n', '\r']).map(str::trim_end).filter(|line| !line.is_empty());
    let has_matter = lines.next() == Some("---");
    lines.take_while(move |line| has_matter && *line != "---")
}
