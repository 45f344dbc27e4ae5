//! The player, but for their name and their gear, which the room keeps.

use std::collections::BTreeMap;

use serde::{Deserialize, Serialize};

use super::body::SavedBody;
use super::{Impossible, Loader, PLAYER, require};
use crate::body::{Body, Gauge};
use crate::content::{Build, Content};
use crate::level::Gates;
use crate::math::Vec3;
use crate::movement_check::{Mover, Stand};
use crate::pack::Stage;
use crate::player::{Player, Stats};
use crate::tick::Tick;
use crate::validate::limits::{MAX_FACTOR, MAX_SMALL_ROWS};

const WHOSE: &str = "the player";

#[derive(Clone, Debug, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct SavedPlayer {
    class: String,
    stats: Stats,
    /// The fixed floor that the player stands on, or is nearest to.
    at: Vec3,
    /// The platform that carries the player, and where they are from its middle.
    platform: Option<(String, Vec3)>,
    body: SavedBody,
    /// The meters of the player's earlier classes, in sixtieths of a point.
    stowed: BTreeMap<String, i32>,
}

/// The body with the cost of its move given back, if that has yet to do anything. No move is saved.
fn refunded(body: &Body, build: &Build, content: &Content, now: Tick) -> Body {
    let mut body = body.clone();
    let Some((motion, frame)) = body.motion(content, now) else { return body };
    let hits = motion.hitboxes.iter().map(|hitbox| hitbox.frames.first);
    let first = hits.chain(motion.cues.iter().map(|cue| cue.frame)).min();
    if first.is_some_and(|first| frame < first) {
        for &(meter, cost) in &motion.costs {
            body.transfer(meter, Some(cost), None, build);
        }
    }
    body
}

impl SavedPlayer {
    /// `lived` is the last tick of the player's own timeline.
    pub fn of(player: &Player, stage: &Stage, lived: Tick) -> SavedPlayer {
        let (content, level) = (stage.content(), stage.level());
        let build = player.build(content);
        let platform = player.platform().map(|id| {
            let (platform, at) = (&level.platforms()[id], player.position_at(level, lived));
            (platform.name.clone(), (at - platform.position(lived)).flat())
        });
        let stowed = player.stowed.iter().map(|(id, it)| (content.meters[*id].clone(), it.parts));
        SavedPlayer {
            class: player.data(content).name.clone(),
            stats: player.stats,
            at: level.beneath(player.body.spot).position,
            platform,
            body: SavedBody::of(&refunded(&player.body, build, content, lived), build, content),
            stowed: stowed.collect(),
        }
    }

    pub fn load(&self, gates: Gates, loader: &mut Loader) -> Result<Player, Impossible> {
        let (content, Stats { health, damage, speed }) = (loader.stage.content(), self.stats);
        require(health > 0 && health.max(damage).max(speed) <= MAX_FACTOR, "the player's stats")?;
        require(self.stowed.len() <= MAX_SMALL_ROWS, "the number of the player's meters")?;
        let then = "the player has its first class";
        let class = loader.find(&content.classes, "class", &self.class, then).unwrap_or_default();
        let (spot, build) = (loader.floor(self.at, WHOSE)?, &content.classes[class].build);
        let mut player = Player::new(content, PLAYER, class, self.stats, spot);
        self.body.load(&mut player.body, build, WHOSE, loader)?;
        if !player.body.is_alive() {
            // The fall has been shown already, so it is put far enough back to be over.
            let frames = build.death.map_or(0, |motion| content.motions[motion].frames);
            player.body.force(build.death, loader.now - frames.saturating_sub(1).into());
        }
        for (name, &parts) in &self.stowed {
            require(parts >= 0, "a meter's level")?;
            let meter = loader.find(&content.meters, "meter", name, "its level is forgotten");
            player.stowed.extend(meter.map(|meter| (meter, Gauge { parts, wait: 0 })));
        }
        player.gates = gates;
        self.board(&mut player, loader)?;
        Ok(player)
    }

    fn board(&self, player: &mut Player, loader: &mut Loader) -> Result<(), Impossible> {
        let Some((name, offset)) = &self.platform else { return Ok(()) };
        require(offset.is_in_world(), "a place outside the world")?;
        let (level, now) = (loader.stage.level(), loader.now);
        let then = "the player stands on the nearest floor";
        let Some(id) = loader.find(level.platforms(), "platform", name, then) else {
            return Ok(());
        };
        let (platform, height) =
            (&level.platforms()[id], player.build(loader.stage.content()).height);
        let mover = Mover { level, gates: player.gates, height, now };
        // A platform that has shrunk takes its rider in the middle.
        let places = [*offset, Vec3::ZERO].map(|offset| platform.position(now) + offset);
        let board = |to: Vec3| mover.board(Stand::at(level.nearest(to), to), to)?.ok();
        match places.into_iter().find_map(board) {
            Some(it) => {
                (player.body.spot, player.lift, player.off_mesh) = (it.spot, it.lift, it.off_mesh)
            }
            None => loader.note(format!("the platform {name:?} has changed, so {then}")),
        }
        Ok(())
    }
}
