//! The native half of Aggro's addon for Godot 4: the client node, the objects that it hands to
//! scripts, and the pack compiler. The other half is GDScript, in `examples/godot/addons/aggro`.
//!
//! Godot's help shows the `///` comments of the classes, so those speak to a GDScript programmer and
//! link in Godot's way. A script's mistake is reported as a Godot error, and never panics.

mod axes;
mod client;
mod content;
mod objects;
mod pack;

use godot::global::Error;
use godot::prelude::*;

struct Aggro;

// SAFETY: the library has no unsafe code of its own and calls Godot from no thread of its own.
#[gdextension]
unsafe impl ExtensionLibrary for Aggro {}

/// Shows a script's mistake in Godot's debugger, and gives back the code for the script.
fn refuse(code: Error, message: impl std::fmt::Display) -> Error {
    godot_error!("Aggro: {message}");
    code
}

/// Text that came from the network, without the NUL that Godot's strings cannot hold.
fn text(foreign: &str) -> GString {
    GString::from(&foreign.replace('\0', "\u{fffd}"))
}

/// A count of ticks or of a motion's frames, in seconds.
fn seconds(ticks: f32) -> f32 {
    ticks / aggro_sdk::TICKS_PER_SECOND as f32
}
