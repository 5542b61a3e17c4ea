//! The C interface. `scripts/check-c --write` turns these files into `include/windrule.h`, so their
//! doc comments speak to C programmers, and the top of `cbindgen.toml` states what every caller owes us.
//!
//! Parameters have the types that C's values really fit: a pointer that may be null is an `Option`,
//! and an enum is a `MaybeUninit` until [`args::known`] has checked it. A function is never behind a
//! feature, since one header serves every build.

#![allow(dead_code, reason = "only C makes most variants")]

// The header lists the functions in this order.
mod status;

mod device;

mod buffer;

mod staging;

mod workspace;

mod path;

mod paint;

mod scene;

mod query;

mod text;

mod layout;

mod svg;

mod render;

mod scan;

mod bitmap;

mod pixel_ops;

mod points;

mod mesh;

mod mesh_ops;

mod column;

mod plot_kind;

mod plot;

mod axis;

mod figure;

mod annotation;

mod plotter;

mod interop;

mod tensor;

mod args;
mod files;
mod handle;
mod sharing;
