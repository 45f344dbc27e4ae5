//! Which enemies belong to the fight, which are still to come, and how strong the party makes them.

use std::collections::{BTreeMap, BTreeSet};

use aggro_sim::agent::Agent;
use aggro_sim::content::Spawn;
use aggro_sim::id::{EnemyId, KindId};
use aggro_sim::level::Spot;
use aggro_sim::math::Len;
use aggro_sim::tick::Tick;
use aggro_sim::timeline::EnemyOrder;
use serde::Serialize;

use crate::feed::Happening;
use crate::room::Room;

/// The most enemies that one spawn grows to with the party.
const MAX_GROUP: u32 = 4096;

#[derive(Default, Serialize)]
pub(super) struct Roster {
    /// An enemy that has been dismissed is not here, though its despawn may still be on its way.
    members: BTreeMap<EnemyId, Member>,
    groups: Vec<Group>,
    /// Kinds of which one has died.
    slain: BTreeSet<KindId>,
    /// The players beyond the first that the members are scaled for.
    guests: u32,
}

#[derive(Clone, Copy, Serialize)]
pub(super) struct Member {
    origin: Origin,
    kind: KindId,
    pub is_foe: bool,
    pub is_alive: bool,
}

#[derive(Clone, Copy, PartialEq, Eq, Serialize)]
pub(crate) enum Origin {
    Group(u16),
    /// An add of this enemy's.
    Add(EnemyId),
    Command,
}

/// One spawn of the encounter, once it has been called up.
#[derive(Serialize)]
struct Group {
    spawn: Spawn,
    is_foe: bool,
    /// Enemies that it has been given room for, living or not.
    places: u32,
    /// When each place that is empty is filled.
    due: Vec<Tick>,
    /// Whether it still grows with the party.
    is_open: bool,
}

impl Group {
    fn size(&self, guests: u32) -> u32 {
        let more = u32::from(self.spawn.per_player).saturating_mul(guests) / 100;
        (u32::from(self.spawn.count) + more).min(MAX_GROUP)
    }
}

impl Roster {
    pub fn living(&self) -> impl Iterator<Item = EnemyId> {
        self.members.iter().filter(|(_, member)| member.is_alive).map(|(enemy, _)| *enemy)
    }

    pub fn note_death(&mut self, enemy: EnemyId) {
        if let Some(member) = self.members.get_mut(&enemy) {
            member.is_alive = false;
            self.slain.insert(member.kind);
        }
    }

    pub fn is_slain(&self, kind: KindId) -> bool {
        self.slain.contains(&kind)
            && !self.members.values().any(|member| member.kind == kind && member.is_alive)
    }

    pub fn foes_are_at_most(&self, most: u16) -> bool {
        let returns = |member: &Member| match member.origin {
            Origin::Group(group) => self.groups[usize::from(group)].spawn.respawn.is_some(),
            Origin::Add(_) | Origin::Command => false,
        };
        let here = self.members.values().filter(|it| it.is_foe && (it.is_alive || returns(it)));
        let coming = self.groups.iter().filter(|group| group.is_foe).flat_map(|group| &group.due);
        here.map(drop).chain(coming.map(drop)).nth(most.into()).is_none()
    }

    /// A player who joins late adds to the current wave, and not to those that are over.
    pub fn close_groups(&mut self) {
        self.groups.iter_mut().for_each(|group| group.is_open &= group.spawn.respawn.is_some());
    }

    /// No more enemies come of the spawns so far.
    pub fn disband_groups(&mut self) {
        for group in &mut self.groups {
            (group.is_open, group.spawn.respawn) = (false, None);
            group.due.clear();
        }
    }
}

impl Room {
    /// Whether this kind is of no class's faction.
    fn is_foe(&self, kind: KindId) -> bool {
        let content = self.stage.content();
        let faction = content.kinds[kind].build.faction;
        content.classes.rows().iter().all(|class| class.build.faction != faction)
    }

    pub(crate) fn is_enlisted(&self, enemy: EnemyId) -> bool {
        self.director.roster.members.contains_key(&enemy)
    }

    pub(crate) fn note_hurt(&mut self, enemy: EnemyId) {
        self.director.hurt |= self.director.roster.members.get(&enemy).is_some_and(|it| it.is_foe);
    }

    pub(crate) fn free_places(&self) -> usize {
        self.settings.max_enemies.saturating_sub(self.leases.len())
    }

    pub(super) fn call_up(&mut self, spawns: &[Spawn]) {
        for spawn in spawns {
            let (spawn, is_foe) = (spawn.clone(), self.is_foe(spawn.kind));
            let group = Group { spawn, is_foe, places: 0, due: Vec::new(), is_open: true };
            self.director.roster.groups.push(group);
        }
    }

    /// Follows the party's size, and spawns whoever is due and has room.
    pub(super) fn muster(&mut self) {
        let (now, guests) = (self.tick, self.seats.len().saturating_sub(1) as u32);
        let old = self.scale();
        self.director.roster.guests = guests;
        let (health, damage) = self.scale();
        if (health, damage) != old {
            let members = self.director.roster.members.iter();
            let foes = members.filter(|(_, it)| it.is_foe && it.is_alive).map(|(enemy, _)| *enemy);
            for enemy in foes.collect::<Vec<_>>() {
                self.order_enemy(enemy, EnemyOrder::Scale { health, damage });
            }
        }
        for index in 0..self.director.roster.groups.len() {
            let mut free = self.free_places();
            let group = &mut self.director.roster.groups[index];
            while group.is_open && group.places < group.size(guests) {
                group.places += 1;
                group.due.push(now);
            }
            let Spawn { kind, at, radius, .. } = group.spawn;
            let take =
                |due: &mut Tick| *due <= now && free.checked_sub(1).map(|n| free = n).is_some();
            for _ in 0..group.due.extract_if(.., take).count() {
                let spot = self.scatter(kind, self.stage.level().nearest(at), radius);
                self.spawn(kind, spot, Origin::Group(index as u16));
            }
        }
    }

    /// A foe's health and damage, in percent.
    fn scale(&self) -> (u16, u16) {
        let gain = self.stage.encounter().per_player;
        let grown = |gain: u16| {
            let more = u32::from(gain).saturating_mul(self.director.roster.guests);
            u16::try_from(more).unwrap_or(u16::MAX).saturating_add(100)
        };
        (grown(gain.health), grown(gain.damage))
    }

    /// A place within `radius` that an enemy of this kind could walk to from `around`.
    pub(crate) fn scatter(&mut self, kind: KindId, around: Spot, radius: Len) -> Spot {
        let girth = self.stage.content().kinds[kind].build.radius;
        self.stage.level().random_spot(around, radius, girth, self.own.world.gates, &mut self.dice)
    }

    /// The caller has checked that there is a free place. Ids count up, and no reset reuses one.
    pub(crate) fn spawn(&mut self, kind: KindId, spot: Spot, origin: Origin) -> EnemyId {
        let (enemy, is_foe) = (EnemyId(self.next_enemy), self.is_foe(kind));
        self.next_enemy += 1;
        let mut agent = Agent::new(&self.stage, enemy, kind, spot, self.dice.key(), self.tick);
        if is_foe {
            let (health, damage) = self.scale();
            agent.scale(health, damage, self.stage.content());
        }
        self.director.roster.members.insert(enemy, Member { origin, kind, is_foe, is_alive: true });
        let by = if let Origin::Add(caller) = origin { Some(caller) } else { None };
        let kind = self.stage.content().kinds[kind].name.clone();
        self.feed.push(self.tick, Happening::Spawned { enemy, kind, by });
        self.enlist(agent);
        enemy
    }

    /// Spawns an add, unless `cap` of its caller's, or the encounter's limit, are alive.
    pub(crate) fn spawn_add(&mut self, caller: EnemyId, kind: KindId, spot: Spot, cap: u8) {
        let living = || self.director.roster.members.values().filter(|member| member.is_alive);
        let all = living().filter(|member| matches!(member.origin, Origin::Add(_))).count();
        let own = living().filter(|member| member.origin == Origin::Add(caller)).count();
        if own < usize::from(cap)
            && all < usize::from(self.stage.encounter().max_adds)
            && self.free_places() > 0
        {
            self.spawn(kind, spot, Origin::Add(caller));
        }
    }

    pub(super) fn dismiss(&mut self, is_it: impl Fn(&Member) -> bool) {
        let members = self.director.roster.members.iter().filter(|(_, member)| is_it(member));
        for enemy in members.map(|(enemy, _)| *enemy).collect::<Vec<_>>() {
            self.despawn(enemy);
        }
    }

    /// Removes an enemy for good, without a death.
    pub(crate) fn despawn(&mut self, enemy: EnemyId) {
        if self.director.roster.members.remove(&enemy).is_some() {
            self.release_items_of(enemy);
            self.feed.push(self.tick, Happening::Despawned { enemy });
            self.order_enemy(enemy, EnemyOrder::Despawn);
        }
    }

    pub(crate) fn enemy_removed(&mut self, enemy: EnemyId) {
        self.release_items_of(enemy);
        let roster = &mut self.director.roster;
        let Some(Origin::Group(group)) = roster.members.remove(&enemy).map(|it| it.origin) else {
            return;
        };
        let group = &mut roster.groups[usize::from(group)];
        match group.spawn.respawn {
            Some(_) if group.places > group.size(roster.guests) => group.places -= 1,
            Some(wait) => group.due.push(self.tick + wait),
            None => {}
        }
    }
}
