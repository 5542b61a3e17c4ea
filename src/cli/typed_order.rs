//! Flags whose order matters.

use clap::{Arg, ArgMatches};

/// The values of all these flags, in the order in which they were typed.
pub fn in_typed_order<T: Clone + Send + Sync + 'static>(
    matches: &ArgMatches,
    flags: impl IntoIterator<Item = Arg>,
) -> Vec<T> {
    let mut typed = Vec::new();
    for flag in flags {
        let name = flag.get_id().as_str();
        let places = matches.indices_of(name).into_iter().flatten();
        for (place, value) in places.zip(matches.get_many::<T>(name).into_iter().flatten()) {
            typed.resize(typed.len().max(place + 1), None);
            typed[place] = Some(value);
        }
    }
    typed.into_iter().flatten().cloned().collect()
}
