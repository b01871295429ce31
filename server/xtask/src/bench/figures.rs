//! Turns timings into medians, and into rows of the report.

use std::time::Duration;

use anyhow::Result;

/// Returns each case's median in milliseconds. The cases take turns, so that a busy moment hits
/// them alike.
pub fn medians<const N: usize>(
    runs: u8,
    mut round: impl FnMut() -> Result<[Duration; N]>,
) -> Result<[f64; N]> {
    round()?;
    let mut rounds = (0..runs).map(|_| round()).collect::<Result<Vec<_>>>()?;
    Ok(std::array::from_fn(|case| {
        rounds.sort_by_key(|round| round[case]);
        rounds[rounds.len() / 2][case].as_secs_f64() * 1000.0
    }))
}

pub fn ratio(case: &str, scale: impl std::fmt::Display, measured: f64, against: f64, target: f64) {
    let ratio = measured / against;
    println!(
        "| {case} | {scale} | {measured:.0} ms | {ratio:.3} | {target} | {} |",
        verdict(ratio <= target)
    );
}

pub fn verdict(is_met: bool) -> &'static str {
    if is_met { "yes" } else { "no" }
}
