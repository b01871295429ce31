//! The HTTP methods that a module exports handlers for.

use agentsmap_db::{Fact, File, Place};
use agentsmap_protocol::Method;
use agentsmap_syntax::ExprKind;

use super::lookup::{Lookup, Meaning, Space};

impl Lookup<'_> {
    /// The methods among `candidates` that `file` exports, and the place of the first. The list is
    /// unknown if any export cannot be read.
    pub fn methods(&self, file: File, candidates: &[Method]) -> (Option<Vec<Method>>, Place) {
        let (mut methods, mut first, mut is_complete) = (Vec::new(), None, true);
        for method in candidates {
            match self.export(file, method.as_str(), Space::Value) {
                Fact::Known((meaning, place)) if may_be_function(&meaning) => {
                    methods.push(*method);
                    first.get_or_insert(place);
                }
                Fact::Known(_) | Fact::Absent => {}
                Fact::Unknown => is_complete = false,
            }
        }
        (is_complete.then_some(methods), first.unwrap_or(Place::start(file)))
    }
}

pub fn may_be_function(meaning: &Meaning<'_>) -> bool {
    use ExprKind::{Array, BigInt, Bool, Nothing, Number, Object, Str};
    match meaning {
        Meaning::Value(value) => !matches!(
            value.expr.kind,
            Str(_) | Number | BigInt | Bool(_) | Nothing | Array(_) | Object(_)
        ),
        Meaning::Namespace(_) | Meaning::Type(..) => false,
        Meaning::Package { .. } | Meaning::Global(_) | Meaning::Unknown => true,
    }
}
