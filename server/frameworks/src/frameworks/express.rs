//! Express 4 and 5.

use crate::servers::{Description, Maker, Verb};

pub(crate) const EXPRESS: Description = Description {
    title: "Express",
    key: "express",
    packages: &["express"],
    makers: &[
        Maker { package: "express", path: "", can_serve: true },
        Maker { package: "express", path: "Router", can_serve: false },
        Maker { package: "express-promise-router", path: "", can_serve: false },
    ],
    verbs: &[
        ("all", Verb::AnyMethod),
        ("route", Verb::Path),
        ("use", Verb::Use),
        ("listen", Verb::Listen),
    ],
    next_position: 3,
    ..Description::PLAIN
};
