//! The C library as `scripts/check-c` links it. Being an example, it is made from the same build of
//! windrule as the tests, which `scripts/build-c-library` would compile again with all its
//! dependencies.

extern crate windrule;
