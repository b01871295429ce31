//! Reads a tree of files that is drawn in a fence, with lines or by indentation alone.

const LINES: &[char] = &['│', '├', '└', '─', '┃', '┣', '┗', '━', '|', '`', '+', '-', '\\'];

pub(super) struct Branch<'a> {
    pub name: &'a str,
    /// Of the name, in the fence.
    pub offset: usize,
    /// The names above it, each with a final `/`.
    pub folder: String,
    pub remark: &'a str,
}

/// Empty if the fence holds no tree.
pub(super) fn branches(fence: &str) -> Vec<Branch<'_>> {
    let (mut branches, mut open) = (Vec::new(), Vec::<(usize, &str)>::new());
    let (mut is_drawn, mut has_folder, mut is_code) = (false, false, false);
    for line in fence.lines().filter(|line| !line.trim_start().starts_with(['~', '#'])) {
        let text = line.trim_start_matches(|it: char| it.is_whitespace() || LINES.contains(&it));
        let lead = &line[..line.len() - text.len()];
        let (name, remark) = text.split_once(char::is_whitespace).unwrap_or((text, ""));
        if name.is_empty()
            || lead.contains("```")
            || name.starts_with(['#', '(']) && !name.contains('/')
        {
            continue;
        }
        let has_line = lead.contains(['├', '└', '┣', '┗']) || lead.contains("-- ");
        // In a drawn tree, a line without a connector goes on with the remark above it.
        if is_drawn && !has_line && !lead.is_empty() && !name.ends_with('/') {
            continue;
        }
        is_drawn |= has_line;
        is_code |= !has_line && name.ends_with([';', '{', '}', '=', '(']);
        let depth = lead.chars().count();
        open.retain(|(above, _)| *above < depth);
        has_folder |= open.last().is_some_and(|(_, above)| above.ends_with('/'));
        let folder = open.iter().map(|(_, it)| format!("{}/", it.trim_end_matches('/'))).collect();
        let offset = name.as_ptr() as usize - fence.as_ptr() as usize;
        branches.push(Branch { name, offset, folder, remark: remark.trim() });
        open.push((depth, name));
    }
    branches.retain(|_| (is_drawn || has_folder) && !is_code);
    branches
}
