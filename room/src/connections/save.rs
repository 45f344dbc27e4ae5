//! The one seat of a room that goes on from a solo save.

use aggro_sim::player::Player;
use aggro_sim::save::{Impossible, require};
use aggro_sim::tick::Tick;

use super::joining::check_name;
use super::{Connections, Seat};

impl Connections {
    /// Seats the player, whose enemies keep them in sight for as long as play takes to start.
    pub fn load(player: Player, name: String, now: Tick) -> Result<Connections, Impossible> {
        require(check_name(&name).is_ok(), "the player's name")?;
        let next_player = player.id.0 + 1;
        let seat = Seat { awaited_until: Tick::NEVER, ..Seat::new(player, name, [0; 32], now) };
        Ok(Connections { seats: vec![seat], next_player, ..Connections::default() })
    }
}
