//! The files in `app/` that Next.js serves by their names: sitemaps, icons and the like.

use agentsmap_code as code;
use agentsmap_db::File;

use super::config::Config;
use super::files::is_hidden;
use crate::Db;

/// Each image, with the extensions that it may have when it is no code.
const IMAGES: &[(&str, &[&str])] = &[
    ("icon", &["ico", "jpg", "jpeg", "png", "svg"]),
    ("apple-icon", &["jpg", "jpeg", "png"]),
    ("opengraph-image", &["jpg", "jpeg", "png", "gif"]),
    ("twitter-image", &["jpg", "jpeg", "png", "gif"]),
];

/// The end of the URL of the file `name` in `folders`.
pub(super) fn served_as(
    db: &dyn Db,
    config: &Config,
    file: File,
    folders: &[&str],
    name: &str,
) -> Option<String> {
    let exports = |name: &str| code::module(db, file).exports.iter().any(|it| it.name == name);
    let is_at_top = folders.is_empty();
    let is_old = config.major_version.is_some_and(|major| major < 16);
    match (config.page_stem(name), name) {
        (Some("robots"), _) if is_at_top => Some("robots.txt".to_owned()),
        (Some("manifest"), _) if is_at_top => Some("manifest.webmanifest".to_owned()),
        (Some("sitemap"), _) if exports("generateSitemaps") => {
            Some("sitemap/:__metadata_id__".to_owned())
        }
        (Some("sitemap"), _) => Some("sitemap.xml".to_owned()),
        (Some(stem), _) => {
            image_extensions(stem, is_old)?;
            let id = if exports("generateImageMetadata") { "/:__metadata_id__" } else { "" };
            Some(format!("{stem}{}{id}", suffix(folders)))
        }
        (None, "favicon.ico" | "robots.txt" | "manifest.json" | "manifest.webmanifest") => {
            is_at_top.then(|| name.to_owned())
        }
        (None, "sitemap.xml") if is_old => Some(format!("sitemap{}.xml", suffix(folders))),
        (None, "sitemap.xml") => Some(name.to_owned()),
        (None, _) => {
            let (stem, extension) = name.rsplit_once('.')?;
            let is_image = image_extensions(stem, is_old)?.contains(&extension);
            is_image.then(|| format!("{stem}{}.{extension}", suffix(folders)))
        }
    }
}

/// An image may be numbered, as in `icon2`: with one digit, until Turbopack became the default.
fn image_extensions(stem: &str, is_old: bool) -> Option<&'static [&'static str]> {
    let name = stem.trim_end_matches(|letter: char| letter.is_ascii_digit());
    let is_allowed = !is_old || stem.len() <= name.len() + 1;
    IMAGES.iter().find(|image| is_allowed && image.0 == name).map(|image| image.1)
}

/// The suffix by which Next.js keeps two groups' files apart: the start of the djb2 hash of the
/// folder's path, in base 36.
fn suffix(folders: &[&str]) -> String {
    if !folders.iter().any(|folder| is_hidden(folder)) {
        return String::new();
    }
    let hash = format!("/{}", folders.join("/"))
        .encode_utf16()
        .fold(5381_u32, |hash, unit| hash.wrapping_mul(33).wrapping_add(unit.into()));
    let rests = std::iter::successors(Some(hash), |rest| Some(rest / 36).filter(|rest| *rest > 0));
    let digits: Vec<char> = rests.filter_map(|rest| char::from_digit(rest % 36, 36)).collect();
    std::iter::once(&'-').chain(digits.iter().rev().take(6)).collect()
}
