//! What the room's orders do to a player.

use super::{Event, PlayerOrder};
use crate::content::Content;
use crate::hit::Aid;
use crate::id::BodyId;
use crate::math::percent_of;
use crate::player::{Player, Stats};
use crate::tick::Tick;

impl PlayerOrder {
    /// Applies an order to a player on a timeline, or to the server's copy of an absent player.
    pub fn apply(
        &self,
        player: &mut Player,
        content: &Content,
        now: Tick,
        events: &mut Vec<Event>,
    ) {
        let (me, was_alive) = (BodyId::Player(player.id), player.body.is_alive());
        match *self {
            PlayerOrder::Respawn(spot) => player.respawn(spot, content, now),
            PlayerOrder::Revive { .. } if was_alive => {}
            PlayerOrder::Revive { percent } => {
                player.respawn(player.body.spot, content, now);
                let most = player.body.max_health;
                player.body.health = percent_of(most, percent.into()).clamp(1, most);
            }
            PlayerOrder::Damage(points) => {
                events.push(Event::Harmed(me, player.body.lose(points, 0)));
            }
            PlayerOrder::Heal(points) => player.body.heal(points),
            PlayerOrder::Teleport(spot) => {
                (player.held, player.body.push) = (None, None);
                player.place(spot, now);
            }
            PlayerOrder::Aid(_) if !was_alive => {}
            PlayerOrder::Aid(blow) => {
                events.push(Event::Aided(me, Aid::give(&blow, &mut player.body, content, now)));
            }
            PlayerOrder::Class(class) => player.change_class(class, content, now),
            PlayerOrder::Gear(kind, rating) => player.gear.set(kind, rating),
            PlayerOrder::Stats { health, damage, speed } => {
                let old = player.stats;
                player.stats = Stats {
                    health: health.unwrap_or(old.health),
                    damage: damage.unwrap_or(old.damage),
                    speed: speed.unwrap_or(old.speed),
                };
                let base = player.build(content).health;
                player.body.resize(percent_of(base, player.stats.health.into()));
                // The game moves at the old speed until it has seen the new.
                player.settle(now);
            }
        }
        match (was_alive, player.body.is_alive()) {
            (true, false) => {
                player.held = None;
                player.body.force(player.build(content).death, now);
                events.push(Event::Died(me));
            }
            (false, true) => events.push(Event::Revived(player.id)),
            _ => {}
        }
    }
}
