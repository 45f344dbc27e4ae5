//! What the bots must do to win. An encounter that never ends by itself is given an end here.

use std::collections::{BTreeMap, BTreeSet};

use aggro_room::feed::{Happening, Who};
use aggro_sim::content::{Content, Spawn, Trigger, Win};
use aggro_sim::id::{EnemyId, KindId};
use aggro_sim::pack::Stage;
use serde::Serialize;

#[derive(Clone, Copy, PartialEq, Eq, Serialize)]
#[serde(rename_all = "kebab-case")]
pub enum Goal {
    /// The encounter's own `win`.
    Declared,
    /// Every wave has begun, and each foe that the encounter spawns has died once.
    KillEachOnce,
    /// The encounter has no `win` and spawns no foes but its director's, so lasting the time wins.
    Survive,
}

fn is_foe(kind: KindId, content: &Content) -> bool {
    let faction = content.kinds[kind].build.faction;
    content.classes.rows().iter().all(|class| class.build.faction != faction)
}

/// Those of `spawns` that are foes, each with its number for a party of `bots`.
fn foes<'s>(spawns: &'s [Spawn], content: &Content, bots: usize) -> Vec<(&'s Spawn, usize)> {
    let number = |it: &Spawn| usize::from(it.count) + usize::from(it.per_player) * (bots - 1) / 100;
    spawns.iter().filter(|it| is_foe(it.kind, content)).map(|it| (it, number(it))).collect()
}

impl Goal {
    pub fn of(stage: &Stage, bots: usize) -> Goal {
        let encounter = stage.encounter();
        let waves = encounter.waves.iter().map(|wave| &wave.spawns);
        let lists = [&encounter.spawns, &encounter.start.spawns].into_iter().chain(waves);
        let all: Vec<_> = lists.flat_map(|spawns| foes(spawns, stage.content(), bots)).collect();
        let respawning = all.iter().filter(|(spawn, _)| spawn.respawn.is_some());
        let respawning: usize = respawning.map(|(_, count)| count).sum();
        // A foe that is due to respawn still remains.
        let never_holds =
            |it: &Trigger| matches!(*it, Trigger::Remaining(most) if respawning > most.into());
        let can_be_met =
            |Win { beat, .. }: &Win| beat.timeout.is_some() || !beat.when.iter().any(never_holds);
        if encounter.win.as_ref().is_some_and(can_be_met) {
            Goal::Declared
        } else if !all.is_empty() {
            Goal::KillEachOnce
        } else {
            Goal::Survive
        }
    }
}

/// The foes that have yet to die for [`Goal::KillEachOnce`].
pub struct HitList {
    /// How many of each kind are still to come for the first time.
    expected: BTreeMap<String, usize>,
    alive: BTreeSet<EnemyId>,
    /// For each wave, the foes that it brings.
    waves: Vec<Vec<(String, usize)>>,
    waves_begun: usize,
}

impl HitList {
    pub fn new(stage: &Stage, bots: usize) -> HitList {
        let (encounter, kinds) = (stage.encounter(), &stage.content().kinds);
        let brought_by = |spawns: &[Spawn]| -> Vec<_> {
            let own = foes(spawns, stage.content(), bots).into_iter();
            own.map(|(spawn, count)| (kinds[spawn.kind].name.clone(), count)).collect()
        };
        let waves = encounter.waves.iter().map(|wave| brought_by(&wave.spawns)).collect();
        let mut list =
            HitList { expected: BTreeMap::new(), alive: BTreeSet::new(), waves, waves_begun: 0 };
        list.expect([brought_by(&encounter.spawns), brought_by(&encounter.start.spawns)].concat());
        list
    }

    fn expect(&mut self, foes: Vec<(String, usize)>) {
        for (kind, count) in foes {
            *self.expected.entry(kind).or_default() += count;
        }
    }

    pub fn note(&mut self, what: &Happening) {
        match what {
            Happening::Wave { .. } => {
                let brought = self.waves.get(self.waves_begun).cloned();
                self.expect(brought.unwrap_or_default());
                self.waves_begun += 1;
            }
            Happening::Spawned { enemy, kind, by: None, .. } => {
                if let Some(count @ 1..) = self.expected.get_mut(kind) {
                    *count -= 1;
                    self.alive.insert(*enemy);
                }
            }
            Happening::Died { body: Who::Enemy { enemy, .. }, .. }
            | Happening::Despawned { enemy, .. } => _ = self.alive.remove(enemy),
            _ => {}
        }
    }

    pub fn is_done(&self) -> bool {
        self.waves_begun >= self.waves.len()
            && self.alive.is_empty()
            && self.expected.values().all(|count| *count == 0)
    }
}
