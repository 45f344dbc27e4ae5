//! Holds the player out of the solid enemies on their screen, and on the floor while it does.

use aggro_sim::math::{Len, Vec3};
use aggro_sim::pack::Stage;
use aggro_sim::shape::Cylinder;
use aggro_sim::solid;
use aggro_sim::timeline::Timeline;

use crate::display::Display;

#[derive(Default)]
pub(crate) struct Solids(Vec<Cylinder>);

impl Solids {
    /// Takes the solid enemies from the latest tick's display.
    pub fn refresh(&mut self, display: &Display, stage: &Stage) {
        if stage.has_solids() {
            self.0.clear();
            self.0.extend(display.solids(stage.content()));
        }
    }

    fn slide(&self, timeline: &Timeline, stage: &Stage, to: Vec3) -> Vec3 {
        if self.0.is_empty() {
            return to;
        }
        solid::slide(timeline.player().cylinder(stage.content()), to, self.0.iter().copied())
    }

    /// Where the player gets to on their way to a place that the game has chosen.
    pub fn hold_out(&self, timeline: &Timeline, stage: &Stage, to: Vec3) -> Vec3 {
        let (player, clear) = (timeline.player(), self.slide(timeline, stage, to));
        // A player in the air or on a platform has no fixed floor to slide on.
        if clear == to
            || player.platform().is_some()
            || !player.as_master(stage.content()).on_ground
        {
            return clear;
        }
        let (ground, at, spot) = (timeline.ground(stage), player.position(), player.body.spot);
        let walled = ground.level.slide(spot, (clear - at).flat(), Len::ZERO, ground.gates);
        let end = Vec3 { y: to.y, ..at + (walled.position - spot.position) };
        if self.slide(timeline, stage, end) == end { end } else { Vec3 { y: to.y, ..at } }
    }

    /// The same for a place that Aggro's own controller has chosen, which keeps clear of walls.
    pub fn steer_round(&self, timeline: &Timeline, stage: &Stage, to: Vec3) -> Vec3 {
        let (player, clear) = (timeline.player(), self.slide(timeline, stage, to));
        // A rider is held out of solids when the tick is lived.
        if clear == to || player.platform().is_some() {
            return to;
        }
        let (ground, at) = (timeline.ground(stage), player.position());
        let radius = player.build(stage.content()).radius;
        let end = ground.level.slide(player.body.spot, (clear - at).flat(), radius, ground.gates);
        // A wall that turns the step back into the enemy makes a corner, where the player stops.
        if self.slide(timeline, stage, end.position) == end.position { end.position } else { at }
    }
}
