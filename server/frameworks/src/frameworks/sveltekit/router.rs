//! Which routes a request can reach, in SvelteKit's order.

use std::cmp::Ordering;

use agentsmap_db::{File, project};
use agentsmap_protocol::RelativePath;
use percent_encoding::percent_decode_str;

use super::folders::{self, Folder};
use super::id::{self, Parameter, Reach, Token};
use super::{config, routes};
use crate::Db;
use crate::routing::{Hole, Pattern, Piece, RouteMatch};

/// We never run a parameter's matcher, so the routes that follow a route with one are given too.
pub(super) fn find<'db>(db: &'db dyn Db, root: File, path: &str) -> Vec<RouteMatch<'db>> {
    let readable = |segment: &str| id::in_url(&percent_decode_str(segment).decode_utf8_lossy());
    let path = path.trim_end_matches('/').split('/').map(readable).collect::<Vec<_>>().join("/");
    let base = config::config(db, root).base.as_str();
    let Some(path) = path.strip_prefix(base) else { return Vec::new() };
    let served = folders::scan(db, root).items.iter().filter(|folder| folder.main().is_some());
    let mut left: Vec<(&Folder, _)> =
        served.filter_map(|folder| Some((folder, pattern(&folder.id).capture(path)?))).collect();

    let mut found = Vec::new();
    // SvelteKit's order is not transitive, so a sort cannot be used.
    while let Some(best) = (0..left.len()).min_by(|a, b| compare(&left[*a].0.id, &left[*b].0.id)) {
        let (folder, params) = left.remove(best);
        let url = folders::url(db, root, folder);
        let holds = |file: &RelativePath| {
            folder.files.iter().any(|(_, own)| project::relative(db, *own) == file)
        };
        let own =
            routes::routes(db, root).items.iter().filter(|it| it.url == url && holds(&it.file));
        found.extend(own.map(|route| RouteMatch {
            route,
            methods: route.methods.clone(),
            params: params.clone(),
        }));
        let may_refuse = |token: &Token| match token {
            Token::Parameter(it) if it.matcher.is_some() => {
                it.reach == Reach::Rest || params.iter().any(|(name, _)| *name == it.name)
            }
            _ => false,
        };
        if !id::segments(&folder.id).iter().flatten().any(may_refuse) {
            break;
        }
    }
    found
}

fn pattern(id: &str) -> Pattern {
    let mut pieces = Vec::new();
    for segment in id::segments(id) {
        let takes_slash = matches!(segment[..], [Token::Parameter(_)]);
        pieces.extend((!takes_slash).then(|| Piece::Text("/".to_owned())));
        pieces.extend(segment.into_iter().map(|token| match token {
            Token::Text(text) => Piece::Text(text),
            Token::Parameter(Parameter { name, reach, .. }) => Piece::Hole(Hole {
                name: Some(name),
                is_rest: reach == Reach::Rest,
                is_optional: reach != Reach::Required,
                takes_slash,
            }),
        }));
    }
    Pattern(pieces)
}

/// Text, and the parameter after it. A step without one ends its segment.
type Step = (String, Option<Parameter>);

/// `Less` if `a` is tried first.
fn compare(a: &str, b: &str) -> Ordering {
    let (ours, theirs) = (steps(a), steps(b));
    for (index, (our, their)) in ours.iter().zip(&theirs).enumerate() {
        // Of two texts that start alike, the longer is first.
        let letters = |text: &str| text.chars().chain([char::MAX]).collect::<Vec<_>>();
        let order =
            letters(&our.0).cmp(&letters(&their.0)).then_with(|| match (&our.1, &their.1) {
                (Some(our), Some(their)) => {
                    let (our_end, their_end) = (is_open(&ours, index), is_open(&theirs, index));
                    match (our.reach == Reach::Rest, their.reach == Reach::Rest) {
                        (false, false) => (our.matcher.is_none(), our.reach)
                            .cmp(&(their.matcher.is_none(), their.reach)),
                        (our_rest, their_rest) => (our_end, our_rest).cmp(&(their_end, their_rest)),
                    }
                }
                (our, their) => our.is_some().cmp(&their.is_some()),
            });
        if order.is_ne() {
            return order;
        }
    }
    ours.len().cmp(&theirs.len()).then_with(|| b.cmp(a))
}

/// No text follows the parameter of this step, in its segment or at the start of the next.
fn is_open(steps: &[Step], index: usize) -> bool {
    steps.iter().skip(index + 1).take(2).all(|(text, _)| text.is_empty())
}

/// An optional parameter counts only at the very end.
fn steps(id: &str) -> Vec<Step> {
    let (segments, mut steps) = (id::segments(id), Vec::new());
    for (index, segment) in segments.iter().enumerate() {
        let (start, mut text) = (steps.len(), String::new());
        for (position, token) in segment.iter().enumerate() {
            let is_last = index + 1 == segments.len() && position + 1 == segment.len();
            match token {
                Token::Text(more) => text += more,
                Token::Parameter(it) if it.reach == Reach::Optional && !is_last => {}
                Token::Parameter(it) => steps.push((std::mem::take(&mut text), Some(it.clone()))),
            }
        }
        if steps.len() > start || !text.is_empty() {
            steps.push((text, None));
        }
    }
    steps
}
