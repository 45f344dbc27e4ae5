//! What a seed decides before its fight begins.

use std::sync::Arc;

use aggro_protocol::control::Authority;
use aggro_room::Settings;
use aggro_sim::content::Encounter;
use aggro_sim::math::Len;
use aggro_sim::pack::{Pack, Stage};
use aggro_sim::tick::{TICKS_PER_SECOND, Tick, ticks_from_ms};

use super::rng::Rng;

/// An encounter with more enemies than this is drawn less often, in proportion to what it costs.
const CROWD: u32 = 16;

/// What a seed is about, beyond its faults.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Trial {
    Usual,
    /// This many more enemies gather round the party.
    Crowd(u32),
    /// The fight outlasts the stall budget's minute, and the two that a burst of loss is remembered.
    Long,
    /// Every link is sound and only the server falters, so no timeline may be closed.
    Pauses,
}

pub(super) struct Plan {
    pub trial: Trial,
    pub stage: Stage,
    pub settings: Settings,
    pub players: u32,
    /// How long the faults go on.
    pub ticks: u32,
}

impl Plan {
    pub fn draw(pack: &Arc<Pack>, rng: &mut Rng) -> Plan {
        let difficulties = pack.data().difficulties.rows();
        let content = rng.any(difficulties).expect("a pack has a difficulty");
        let weighted = content.encounters.rows().iter().flat_map(|encounter| {
            let weight = (8 * CROWD / size(encounter).max(CROWD)).max(1);
            std::iter::repeat_n(encounter, weight as usize)
        });
        let encounter = rng.any(weighted).expect("a pack has an encounter");
        let stage = Stage::new(pack.clone(), Some(&encounter.name), Some(&content.name))
            .expect("the names are the pack's own");

        let trial = match rng.between(0..=99) {
            0 | 1 => Trial::Crowd(rng.pick([150, 150, 300, 600])),
            2 | 3 if size(encounter) <= CROWD => Trial::Long,
            4..=9 => Trial::Pauses,
            _ => Trial::Usual,
        };
        let seconds = match trial {
            Trial::Crowd(_) => 6,
            Trial::Long => 135,
            Trial::Usual | Trial::Pauses => rng.pick([6, 8, 10, 12, 14, 25]),
        };
        // A part takes a while to break.
        let mut kinds = encounter.spawns.iter().map(|spawn| &content.kinds[spawn.kind]);
        let has_parts = kinds.any(|kind| !kind.build.parts.is_empty());
        let stretch = if has_parts && trial == Trial::Usual { 4 } else { 1 };
        let ticks = seconds * stretch * TICKS_PER_SECOND;
        // The tick's wire form has 16 bits, and the stream's offset wraps along with it.
        let wrap = rng.pick([1, 1, 2, 0x8000, 0xfff0]) << 16;
        let first_tick = if rng.one_in(4) { 0 } else { wrap - rng.between(1..=ticks) };
        let usual = Settings::default();
        let mut settings = Settings {
            seed: rng.0.key(),
            authority: match rng.between(0..=23) {
                0 => Authority::Server,
                1 => Authority::Compensated,
                _ => Authority::Target,
            },
            corrects: !rng.one_in(8),
            stall_ticks: Some(ticks_from_ms(rng.pick([200, 200, 200, 100, 500]))),
            grace_ticks: rng.pick([usual.grace_ticks, usual.grace_ticks, 3 * TICKS_PER_SECOND]),
            kick_after: Some(1),
            max_enemies: rng.pick([usual.max_enemies, size(encounter) as usize + 4]),
            interest: rng.pick([usual.interest, usual.interest, Len::metres(15)]),
            pose_bytes: rng.pick([usual.pose_bytes, usual.pose_bytes, 200, 1000]),
            first_tick: Tick(first_tick),
            ..usual
        };
        match trial {
            Trial::Crowd(_) => settings.max_enemies = usual.max_enemies,
            // The shortest limit closes a sound link whose game runs at 20 frames a second.
            Trial::Pauses => settings.stall_ticks = settings.stall_ticks.max(usual.stall_ticks),
            Trial::Usual | Trial::Long => {}
        }
        Plan { trial, stage, settings, players: rng.pick([1, 2, 2, 2, 3, 3, 3, 4, 4, 5, 8]), ticks }
    }
}

fn size(encounter: &Encounter) -> u32 {
    encounter.spawns.iter().map(|spawn| u32::from(spawn.count)).sum()
}

impl std::fmt::Display for Plan {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        let (encounter, difficulty) = (&self.stage.encounter().name, &self.stage.content().name);
        let Settings { authority, first_tick, .. } = self.settings;
        write!(f, "{encounter}, {difficulty}, {} players, {authority:?} authority", self.players)?;
        write!(f, ", {:?} trial", self.trial)?;
        write!(f, ", faults from tick {first_tick} to {}", first_tick + self.ticks)
    }
}
