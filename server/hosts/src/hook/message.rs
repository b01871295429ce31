//! Fits what there is to say under the host's cap.

/// For the JSON around the text, and two lines that count the rest.
const MARGIN: usize = 250;
pub(super) const MAX_SIBLINGS: usize = 30;
const SIBLINGS: &str =
    "Other packages have their own instructions. Read one before you work there:";

pub(super) struct Part {
    pub full: Option<String>,
    /// The shorter text that is sent if the full one does not fit.
    pub short: String,
}

/// Every file is named before any is given in full, and other packages come last.
pub(super) fn compose(parts: &[Part], siblings: &[String], room: usize) -> String {
    let mut room = room - MARGIN;
    let mut take = |size: usize| room.checked_sub(size).map(|left| room = left).is_some();
    let named = parts.iter().take_while(|part| take(size(&part.short))).count();
    let mut paragraphs = Vec::new();
    for Part { full, short } in &parts[..named] {
        let full = full.as_ref().filter(|full| take(size(full).saturating_sub(size(short))));
        paragraphs.push(full.unwrap_or(short).clone());
    }
    if named < parts.len() {
        paragraphs.push(format!("{} more files did not fit here.", parts.len() - named));
    }
    if !siblings.is_empty() && take(size(SIBLINGS)) {
        let listed = siblings.iter().take(MAX_SIBLINGS).take_while(|line| take(size(line))).count();
        let rest =
            (listed < siblings.len()).then(|| format!("- and {} more", siblings.len() - listed));
        let lines = siblings[..listed].iter().chain(&rest);
        paragraphs.push(lines.fold(SIBLINGS.to_owned(), |text, line| text + "\n" + line));
    }
    paragraphs.join("\n\n")
}

/// Measures `text` as the host does: in UTF-16 units, escaped for JSON, with a blank line after it.
fn size(text: &str) -> usize {
    let units = |character: char| match character {
        '"' | '\\' | '\n' | '\t' => 2,
        ..' ' => 6,
        _ => character.len_utf16(),
    };
    text.chars().map(units).sum::<usize>() + 4
}
