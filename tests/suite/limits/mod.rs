//! What happens past a limit, on a fault, and with input that makes no sense.

#[cfg(all(feature = "cli", target_os = "linux"))]
mod command;
mod degenerate;
mod endurance;
#[cfg(feature = "mesh-files")]
mod mesh;
#[cfg(feature = "svg")]
mod svg;

/// Asserts that `outcome` is the refusal whose quantity mentions `word`.
#[cfg(any(feature = "mesh-files", feature = "svg"))]
#[track_caller]
fn assert_over_limit<T>(outcome: windrule::Result<T>, word: &str) {
    let error = outcome.err();
    let is_it =
        matches!(error, Some(windrule::Error::LimitExceeded { what, .. }) if what.contains(word));
    assert!(is_it, "{error:?} is not about {word}");
}
