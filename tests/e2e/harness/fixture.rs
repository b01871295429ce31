//! Several files in one string, each under a `//- path` line.

/// Each file's path and text, less the indentation that the lines have in common.
pub fn parse(fixture: &str) -> Vec<(&str, String)> {
    // The first line starts at the opening quote, so it says nothing about indentation.
    let indented = fixture.lines().skip(1).filter(|line| !line.trim().is_empty());
    let margin = indented.map(indentation).min().unwrap_or(0);

    let mut files = Vec::new();
    for line in fixture.trim().lines() {
        let line = &line[margin.min(indentation(line))..];
        if let Some(path) = line.strip_prefix("//- ") {
            files.push((path, String::new()));
        } else {
            let (_, text) = files.last_mut().expect("a fixture starts with `//- path`");
            text.extend([line, "\n"]);
        }
    }
    files
}

fn indentation(line: &str) -> usize {
    line.len() - line.trim_start_matches(' ').len()
}
