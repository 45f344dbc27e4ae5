//! The objects that the client and scripts hand each other. Each can gain properties without
//! breaking a script.

mod contact;
mod figure;
mod input;
mod message;
mod platform;
mod shot;
mod volume;
mod zone;

pub use self::contact::{AggroAid, AggroContact};
pub use self::figure::AggroFigure;
pub use self::input::{AggroAvatar, AggroControls, AggroInput};
pub use self::message::AggroMessage;
pub use self::platform::AggroPlatform;
pub use self::shot::{AggroRay, AggroShot};
pub use self::volume::{AggroPart, AggroVolume};
pub use self::zone::AggroZone;
