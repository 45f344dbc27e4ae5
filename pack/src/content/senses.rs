//! An enemy's sensors and targeting policy.

use aggro_sim::content::{Sensors, Targeting};

use super::Reader;
use crate::reading::Settings;
use crate::schema::blocks::bodies::{sensors, targeting};

pub fn sensors(enemy: &mut Settings) -> Sensors {
    enemy.one_or_empty(&sensors::BLOCK, |line| {
        let interval = line.get(sensors::INTERVAL);
        Sensors {
            sight_interval: line.get(sensors::SIGHT_INTERVAL).unwrap_or(interval),
            threat_interval: line.get(sensors::THREAT_INTERVAL).unwrap_or(interval),
            wall_interval: line.get(sensors::WALL_INTERVAL).unwrap_or(interval),
            interval: line.get(sensors::HEARING_INTERVAL).unwrap_or(interval),
            wall_range: line.get(sensors::WALLS),
            rays: line.get(sensors::RAYS),
            hearing: line.get(sensors::HEARING),
            sight: line.get(sensors::SIGHT),
            sight_half_width: line.get(sensors::SIGHT_WIDTH),
            threat_decay: line.get(sensors::THREAT_DECAY),
        }
    })
}

pub fn targeting(reader: &Reader, enemy: &mut Settings) -> Targeting {
    let place = enemy.node().title_span();
    let targeting = enemy.one_or_empty(&targeting::BLOCK, |line| Targeting {
        policy: line.get(targeting::POLICY),
        margin: line.get(targeting::MARGIN),
        give_up: line.get(targeting::GIVE_UP),
        leash: line.get(targeting::LEASH),
        resets: line.get(targeting::RESET),
        forget: line.get(targeting::FORGET),
        alert: line.get(targeting::ALERT),
    });
    if targeting.resets && targeting.leash.is_none() {
        reader.cx.warning(place, "its `reset` has no effect without a `leash`");
    }
    targeting
}
