//! One file for each thing that the editor can ask of a session.

mod actions;
mod commands;
mod diagnostics;
mod lenses;
mod navigation;
mod overview;
mod symbols;
mod trust;
mod writing;

use agentsmap_engine::Answerer;

use super::survey::TakeSurvey;
use super::view::Feature;

/// A daemon declines any question that is not listed.
pub const QUESTIONS: &[Answerer] = &[
    Answerer::of::<TakeSurvey>(),
    actions::Actions::ANSWERER,
    commands::NewFile::ANSWERER,
    diagnostics::Diagnostics::ANSWERER,
    lenses::Hints::ANSWERER,
    lenses::Lenses::ANSWERER,
    navigation::Completion::ANSWERER,
    navigation::Definition::ANSWERER,
    navigation::Hovering::ANSWERER,
    navigation::Links::ANSWERER,
    navigation::References::ANSWERER,
    overview::Condition::ANSWERER,
    overview::Outlines::ANSWERER,
    overview::Proposals::ANSWERER,
    overview::TakeInventory::ANSWERER,
    symbols::Symbols::ANSWERER,
];
