//! Outlines, and what follows from them, of single texts.

mod outlines;
mod vocabulary;
