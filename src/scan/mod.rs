//! Device-wide prefix sums.
