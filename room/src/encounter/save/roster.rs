//! Who belongs to the fight, and who is still to come.
//!
//! A spawn has no name. It is known by its beat, its kind, and how many of that kind come before it there.

use std::collections::BTreeMap;

use aggro_sim::agent::Agent;
use aggro_sim::content::{Content, Encounter, Spawn, Trigger};
use aggro_sim::id::EnemyId;
use aggro_sim::pack::Stage;
use aggro_sim::save::{Impossible, Loader, quoted, require};
use aggro_sim::tick::Tick;
use aggro_sim::validate::limits::{MAX_ROWS, MAX_SPAWNS};
use serde::{Deserialize, Serialize};

use crate::encounter::roster::{Group, MAX_GROUP, Roster, is_foe};
use crate::encounter::{Attempt, Origin, Progress};

#[derive(Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub(super) struct SavedRoster {
    spawns: Vec<SavedSpawn>,
    /// Where each enemy came from, by its id. One that a command spawned is not listed.
    origins: BTreeMap<u32, SavedOrigin>,
    /// The kinds of which one has died.
    slain: Vec<String>,
}

#[derive(Clone, Copy, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
enum SavedOrigin {
    /// A place in the save's own list of spawns.
    Spawn(u16),
    /// The id of the enemy that called this add.
    Caller(u32),
}

#[derive(Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
struct SavedSpawn {
    key: Key,
    /// How many enemies the spawn has been given room for, and when each empty place is filled.
    places: u32,
    due: Vec<Tick>,
    is_open: bool,
    seen_since: Option<Tick>,
}

#[derive(PartialEq, Eq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
struct Key {
    beat: Source,
    kind: String,
    nth: u16,
}

#[derive(Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
enum Source {
    Director,
    Opening,
    Start,
    Wave(u16),
    Win,
}

impl std::fmt::Display for Key {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        write!(f, "spawn of {} ", quoted(&self.kind))?;
        match self.beat {
            Source::Director => f.write_str("by the director"),
            Source::Opening => f.write_str("at the opening"),
            Source::Start => f.write_str("at the start"),
            Source::Wave(wave) => write!(f, "in wave {wave}"),
            Source::Win => f.write_str("at the victory"),
        }
    }
}

/// The lists of spawns that an attempt has come to, in the order in which its roster took them.
fn sources<'e>(encounter: &'e Encounter, attempt: &Attempt) -> Vec<(Source, &'e [Spawn])> {
    let paced = encounter.pacing.iter().map(|pacing| (Source::Director, &pacing.spawns[..]));
    let waves = (1..).zip(&encounter.waves).map(|(wave, it)| (Source::Wave(wave), &it.spawns[..]));
    let beats = [(Source::Start, &encounter.start.spawns[..])].into_iter().chain(waves);
    let win = encounter.win.iter().filter(|_| attempt.ending == Some(Progress::Won));
    (paced.chain([(Source::Opening, &encounter.spawns[..])]))
        .chain(beats.take(attempt.beats.into()))
        .chain(win.map(|win| (Source::Win, &win.beat.spawns[..])))
        .collect()
}

/// The key of each of the roster's groups.
fn keys(sources: &[(Source, &[Spawn])], content: &Content) -> Vec<Key> {
    let keys = sources.iter().flat_map(|&(beat, spawns)| {
        spawns.iter().enumerate().map(move |(at, spawn)| Key {
            beat,
            kind: content.kinds[spawn.kind].name.clone(),
            nth: spawns[..at].iter().filter(|earlier| earlier.kind == spawn.kind).count() as u16,
        })
    });
    keys.collect()
}

impl SavedRoster {
    pub fn of(attempt: &Attempt, stage: &Stage) -> SavedRoster {
        let (roster, content) = (&attempt.roster, stage.content());
        let keys = keys(&sources(stage.encounter(), attempt), content);
        let spawns = keys.into_iter().zip(&roster.groups).map(|(key, group)| {
            let &Group { places, is_open, seen_since, .. } = group;
            SavedSpawn { key, places, due: group.due.clone(), is_open, seen_since }
        });
        let origins = roster.members.iter().filter_map(|(enemy, member)| match member.origin {
            Origin::Group(group) => Some((enemy.0, SavedOrigin::Spawn(group))),
            Origin::Add(caller) => Some((enemy.0, SavedOrigin::Caller(caller.0))),
            Origin::Command => None,
        });
        SavedRoster {
            spawns: spawns.collect(),
            origins: origins.collect(),
            slain: roster.slain.iter().map(|kind| content.kinds[*kind].name.clone()).collect(),
        }
    }

    pub fn load(
        &self,
        attempt: &Attempt,
        agents: &[Agent],
        loader: &mut Loader,
    ) -> Result<Roster, Impossible> {
        require(self.spawns.len() <= MAX_SPAWNS, "the number of its spawns")?;
        require(self.slain.len() <= MAX_ROWS, "the number of its kinds")?;
        let content = loader.stage.content();
        let (mut roster, keys) = self.load_groups(attempt, loader)?;
        let mut groups = Vec::new();
        for SavedSpawn { key, .. } in &self.spawns {
            let group = keys.iter().position(|known| known == key);
            if group.is_none() {
                loader.note(format!("the encounter no longer has a {key}, so no more come of it"));
            }
            groups.push(group.map_or(Origin::Command, |group| Origin::Group(group as u16)));
        }
        for agent in agents {
            let origin = match self.origins.get(&agent.id.0) {
                Some(&SavedOrigin::Spawn(at)) => {
                    *groups.get(usize::from(at)).ok_or(Impossible("an enemy's spawn"))?
                }
                Some(&SavedOrigin::Caller(caller)) => Origin::Add(EnemyId(caller)),
                None => Origin::Command,
            };
            roster.add(agent.id, agent.kind, origin, is_foe(agent.kind, content));
            if !agent.body.is_alive() {
                roster.note_death(agent.id);
            }
        }
        for name in &self.slain {
            let then = "those of that kind are gone";
            roster.slain.extend(loader.find(&content.kinds, "enemy", name, then));
        }
        Ok(roster)
    }

    /// A roster with no members, and the key of each of its groups.
    fn load_groups(
        &self,
        attempt: &Attempt,
        loader: &mut Loader,
    ) -> Result<(Roster, Vec<Key>), Impossible> {
        let (content, encounter) = (loader.stage.content(), loader.stage.encounter());
        let (sources, mut roster) = (sources(encounter, attempt), Roster::default());
        let is_won = attempt.ending == Some(Progress::Won);
        for &(source, spawns) in &sources {
            match source {
                Source::Director => roster.add_reserves(spawns, content),
                _ => roster.add_groups(spawns, content),
            }
        }
        let keys = keys(&sources, content);
        for (group, key) in roster.groups.iter_mut().zip(&keys) {
            let is_cancelled = is_won && key.beat != Source::Win;
            group.spawn.respawn.take_if(|_| is_cancelled);
            if let Some(saved) = self.spawns.iter().find(|saved| saved.key == *key) {
                let most = MAX_GROUP as usize;
                require(
                    saved.places <= MAX_GROUP && saved.due.len() <= most,
                    "the size of a spawn",
                )?;
                (group.places, group.seen_since) = (saved.places, saved.seen_since);
                (group.due, group.is_open) = (saved.due.clone(), saved.is_open);
            } else if key.beat != Source::Director {
                // A wave that is over stays over, unless the fight could not end without the newcomer.
                let is_over = matches!(key.beat, Source::Wave(wave) if wave + 1 < attempt.beats);
                let slain = Trigger::Slain(group.spawn.kind);
                let is_needed = encounter.beats().any(|beat| beat.when.contains(&slain));
                let lasts = group.spawn.respawn.is_some();
                group.is_open = !is_cancelled && (!is_over || is_needed || lasts);
                let then = if group.is_open { "comes now" } else { "is passed over" };
                loader.note(format!("the encounter has a new {key}, which {then}"));
            }
        }
        Ok((roster, keys))
    }
}
