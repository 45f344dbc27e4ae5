//! A server's rooms, as the game's backend works with them.

mod locate;
mod rooms;
mod views;

pub use rooms::{NewRoom, Rooms};
pub use views::{
    Accepted, EnemyView, EventPage, PlayerView, RayView, RoomSummary, RoomView, SpectatorView,
    ZoneView,
};
