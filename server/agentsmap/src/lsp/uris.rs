//! Between the editor's URIs and paths.

use std::path::{Path, PathBuf};

use percent_encoding::{AsciiSet, CONTROLS, utf8_percent_encode};
use tower_lsp_server::ls_types::Uri;
use url::Url;

/// Some editors leave these as they are, as in `app/[id]/page.tsx`, though a URI may not hold them.
const ILLEGAL: &AsciiSet = &CONTROLS
    .add(b' ')
    .add(b'"')
    .add(b'<')
    .add(b'>')
    .add(b'[')
    .add(b'\\')
    .add(b']')
    .add(b'^')
    .add(b'`')
    .add(b'{')
    .add(b'|')
    .add(b'}');

pub fn escaped(uri: &str) -> String {
    utf8_percent_encode(uri, ILLEGAL).to_string()
}

pub fn parse(uri: &str) -> Option<Uri> {
    escaped(uri).parse().ok()
}

pub fn of_path(path: &Path) -> Option<Uri> {
    parse(Url::from_file_path(path).ok()?.as_str())
}

/// The URI of `below` in `folder`, which keeps the editor's spelling of the folder.
pub fn join(folder: &Uri, below: &Path) -> Option<Uri> {
    let mut url = Url::parse(folder.as_str()).ok()?;
    url.path_segments_mut()
        .ok()?
        .pop_if_empty()
        .extend(below.iter().map(|it| it.to_string_lossy()));
    parse(url.as_str())
}

pub fn path(uri: &Uri) -> Option<PathBuf> {
    Url::parse(uri.as_str()).ok().filter(|url| url.scheme() == "file")?.to_file_path().ok()
}

/// The real path of a file, which need not exist.
pub fn real_path(uri: &Uri) -> Option<PathBuf> {
    Some(crate::paths::real(&path(uri)?))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_drive_letter_keeps_the_editors_spelling() {
        for given in ["file:///c%3A/th%c3%a9", "file:///C:/shop/"] {
            let uri = join(&parse(given).unwrap(), Path::new("a b/[id]/#.ts")).unwrap();
            assert_eq!(
                uri.as_str(),
                format!("{}/a%20b/%5Bid%5D/%23.ts", given.trim_end_matches('/'))
            );
        }
    }
}
