//! Uses every item of the stable API of Aggro 0.1.0. It is compiled and never run.
//!
//! It was generated from rustdoc's JSON for that release, with one module for each item. A module
//! names each signature, field, variant and trait of its item. It matches an exhaustive enum with
//! no wildcard, and builds an open struct or variant by literal.

/// Compiles only if the type has the bounds.
macro_rules! implements {
    ($type:ty: $($bounds:tt)+) => {{
        fn check<Checked: $($bounds)+>() {}
        check::<$type>();
    }};
}

mod cli;
mod command;
mod display;
mod event;
mod input;
mod node;
mod pack;
mod root;
mod server;
