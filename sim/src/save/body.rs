//! What enemies and players both keep: health, meters, modifiers and parts.

use std::collections::BTreeMap;

use serde::{Deserialize, Serialize};

use super::{Impossible, Loader, PLAYER, quoted, require};
use crate::body::{Applied, Body, Gauge, MAX_MODIFIERS, WOUND_PARTS};
use crate::content::{Build, Content, MAX_METERS, MAX_PARTS};
use crate::math::{Angle, narrow};
use crate::tick::Tick;

#[derive(Clone, Debug, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub(super) struct SavedBody {
    pub facing: Angle,
    health: i32,
    max_health: i32,
    meters: BTreeMap<String, SavedMeter>,
    modifiers: Vec<SavedModifier>,
    /// The points that a shield has left, and the tick at which it ends.
    shield: Option<(i32, Tick)>,
    /// The damage to each part that has any. A part is broken at 2³¹.
    wounds: BTreeMap<String, u32>,
}

#[derive(Clone, Copy, Debug, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
struct SavedMeter {
    /// This and `full` are in sixtieths of a point.
    level: i32,
    full: i32,
    /// Ticks until the meter regenerates.
    wait: u16,
}

#[derive(Clone, Debug, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
struct SavedModifier {
    name: String,
    until: Tick,
    by_player: bool,
}

impl SavedBody {
    pub fn of(body: &Body, build: &Build, content: &Content) -> SavedBody {
        let meters = build.meters.iter().zip(&body.gauges).map(|(meter, gauge)| {
            let (level, full, wait) = (gauge.parts, Gauge::full(meter.max).parts, gauge.wait);
            (content.meters[meter.id].clone(), SavedMeter { level, full, wait })
        });
        let modifiers = body.modifiers.iter().map(|applied| SavedModifier {
            name: content.modifiers[applied.id].name.clone(),
            until: applied.end,
            by_player: applied.by.is_some(),
        });
        let wounds = build.parts.iter().zip(&body.wounds.0).filter(|(_, wound)| **wound > 0);
        SavedBody {
            facing: body.facing,
            health: body.health,
            max_health: body.max_health,
            meters: meters.collect(),
            modifiers: modifiers.collect(),
            shield: body.shield,
            wounds: wounds.map(|(part, wound)| (content.parts[part.id].clone(), *wound)).collect(),
        }
    }

    /// Gives a new body what was saved. Its health and its meters keep their share of their maximum.
    pub fn load(
        &self,
        body: &mut Body,
        build: &Build,
        whose: &str,
        loader: &mut Loader,
    ) -> Result<(), Impossible> {
        let is_sound = self.max_health > 0 && (0..=self.max_health).contains(&self.health);
        require(is_sound, "a body's health")?;
        require(self.shield.is_none_or(|(points, _)| points >= 0), "a shield")?;
        let max_health = body.max_health;
        (body.health, body.max_health) = (self.health, self.max_health);
        body.resize(max_health);
        (body.facing, body.shield) = (self.facing, self.shield);
        self.load_meters(body, build, whose, loader)?;
        self.load_modifiers(body, loader)?;
        self.load_wounds(body, build, whose, loader)
    }

    fn load_meters(
        &self,
        body: &mut Body,
        build: &Build,
        whose: &str,
        loader: &mut Loader,
    ) -> Result<(), Impossible> {
        require(self.meters.len() <= MAX_METERS, "the number of a body's meters")?;
        let names = &loader.stage.content().meters;
        for (name, &SavedMeter { level, full, wait }) in &self.meters {
            require((0..=full).contains(&level), "a meter's level")?;
            let mut pairs = build.meters.iter().zip(&mut body.gauges);
            match pairs.find(|(meter, _)| names[meter.id] == *name) {
                Some((_, gauge)) if level < full => {
                    let parts = i64::from(gauge.parts) * i64::from(level) / i64::from(full);
                    *gauge = Gauge { parts: narrow(parts), wait };
                }
                Some(_) => {}
                None => loader.note(format!("{whose} no longer has the meter {}", quoted(name))),
            }
        }
        Ok(())
    }

    fn load_modifiers(&self, body: &mut Body, loader: &mut Loader) -> Result<(), Impossible> {
        require(self.modifiers.len() <= MAX_MODIFIERS, "the number of a body's modifiers")?;
        let known = &loader.stage.content().modifiers;
        for saved in &self.modifiers {
            if let Some(id) = loader.find(known, "modifier", &saved.name, "it has ended") {
                let longest = known[id].ticks.map_or(Tick::NEVER, |ticks| loader.now + 1 + ticks);
                let (end, by) = (saved.until.min(longest), saved.by_player.then_some(PLAYER));
                body.modifiers.push(Applied { id, end, by });
            }
        }
        Ok(())
    }

    fn load_wounds(
        &self,
        body: &mut Body,
        build: &Build,
        whose: &str,
        loader: &mut Loader,
    ) -> Result<(), Impossible> {
        require(self.wounds.len() <= MAX_PARTS, "the number of a body's parts")?;
        let names = &loader.stage.content().parts;
        for (name, &wound) in &self.wounds {
            require(u64::from(wound) <= WOUND_PARTS, "the damage to a part")?;
            let found = build.parts.iter().position(|part| names[part.id] == *name);
            let Some(index) = found.filter(|index| build.parts[*index].breakage.is_some()) else {
                loader.note(format!("{whose} no longer has a part {} that breaks", quoted(name)));
                continue;
            };
            body.wounds.0.resize(build.parts.len(), 0);
            body.wounds.0[index] = wound;
            if u64::from(wound) == WOUND_PARTS {
                body.broken = body.broken.with(index);
            }
        }
        Ok(())
    }
}
