//! Which enemies belong to the fight, and which are still to come.

use std::collections::{BTreeMap, BTreeSet};

use aggro_sim::content::{Content, Spawn};
use aggro_sim::id::{EnemyId, KindId};
use aggro_sim::tick::Tick;
use aggro_sim::validate::limits::MAX_ENEMIES;
use serde::{Deserialize, Serialize};

/// The most enemies that one spawn grows to with the party.
pub(super) const MAX_GROUP: u32 = MAX_ENEMIES as u32;

#[derive(Clone, Default, Serialize, Deserialize)]
pub(super) struct Roster {
    /// An enemy that has been despawned is not here, though its order may still be on its way.
    pub members: BTreeMap<EnemyId, Member>,
    pub groups: Vec<Group>,
    /// Kinds of which one has died.
    pub slain: BTreeSet<KindId>,
    /// The players beyond the first that the members are scaled for.
    guests: u32,
    #[serde(skip)]
    adds: Adds,
}

/// The living adds, counted for each enemy that called any and in all.
#[derive(Clone, Default)]
struct Adds {
    by: BTreeMap<EnemyId, usize>,
    total: usize,
}

impl Adds {
    /// Counts a living member, if it is an add.
    fn count(&mut self, origin: Origin) {
        if let Origin::Add(caller) = origin {
            *self.by.entry(caller).or_default() += 1;
            self.total += 1;
        }
    }

    /// Stops counting a member, if it was a living add.
    fn forget(&mut self, member: Member) {
        let (Origin::Add(caller), true) = (member.origin, member.is_alive) else { return };
        self.total -= 1;
        if let Some(count @ 2..) = self.by.remove(&caller) {
            self.by.insert(caller, count - 1);
        }
    }
}

#[derive(Clone, Copy, Serialize, Deserialize)]
pub(super) struct Member {
    pub origin: Origin,
    kind: KindId,
    is_foe: bool,
    is_alive: bool,
}

#[derive(Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
pub(crate) enum Origin {
    Group(u16),
    /// An add of this enemy's.
    Add(EnemyId),
    Command,
}

/// One spawn of the encounter, once its beat has come.
#[derive(Clone, Serialize, Deserialize)]
pub(super) struct Group {
    pub spawn: Spawn,
    is_foe: bool,
    /// How many enemies the group has been given room for, living or not.
    pub places: u32,
    /// When each place that is empty is filled.
    pub due: Vec<Tick>,
    /// Whether the group still grows with the party.
    pub is_open: bool,
    /// Whether the director sends it. No beat waits for such a group to die.
    is_reserve: bool,
    /// Since when a hidden group has found no place out of sight.
    pub seen_since: Option<Tick>,
}

impl Group {
    fn size(&self, guests: u32) -> u32 {
        let more = u32::from(self.spawn.per_player).saturating_mul(guests) / 100;
        (u32::from(self.spawn.count) + more).min(MAX_GROUP)
    }
}

/// Whether this kind is of no class's faction.
pub(super) fn is_foe(kind: KindId, content: &Content) -> bool {
    let faction = content.kinds[kind].build.faction;
    content.classes.rows().iter().all(|class| class.build.faction != faction)
}

impl Roster {
    /// Counts the living adds, which an image leaves out.
    pub fn count_adds(&mut self) {
        self.adds = Adds::default();
        for member in self.members.values().filter(|member| member.is_alive) {
            self.adds.count(member.origin);
        }
    }

    pub fn has(&self, enemy: EnemyId) -> bool {
        self.members.contains_key(&enemy)
    }

    pub fn is_foe(&self, enemy: EnemyId) -> bool {
        self.members.get(&enemy).is_some_and(|member| member.is_foe)
    }

    pub fn is_alive(&self, enemy: EnemyId) -> bool {
        self.members.get(&enemy).is_some_and(|member| member.is_alive)
    }

    pub fn all(&self) -> impl Iterator<Item = EnemyId> {
        self.members.keys().copied()
    }

    pub fn living_foes(&self) -> impl Iterator<Item = EnemyId> {
        self.members.iter().filter(|(_, it)| it.is_foe && it.is_alive).map(|(enemy, _)| *enemy)
    }

    /// How many adds are alive: of those that `caller` called, and in all.
    pub fn living_adds(&self, caller: EnemyId) -> (usize, usize) {
        (self.adds.by.get(&caller).copied().unwrap_or(0), self.adds.total)
    }

    pub fn guests(&self) -> u32 {
        self.guests
    }

    pub fn set_guests(&mut self, guests: u32) {
        self.guests = guests;
    }

    pub fn add(&mut self, enemy: EnemyId, kind: KindId, origin: Origin, is_foe: bool) {
        self.members.insert(enemy, Member { origin, kind, is_foe, is_alive: true });
        self.adds.count(origin);
    }

    /// Drops an enemy with no one to take its place, and says whether it was here.
    pub fn remove(&mut self, enemy: EnemyId) -> bool {
        self.take(enemy).is_some()
    }

    fn take(&mut self, enemy: EnemyId) -> Option<Member> {
        self.members.remove(&enemy).inspect(|member| self.adds.forget(*member))
    }

    /// Drops an enemy whose corpse is gone. If its group respawns, another comes in time.
    pub fn replace(&mut self, enemy: EnemyId, now: Tick) {
        let Some(Origin::Group(group)) = self.take(enemy).map(|it| it.origin) else {
            return;
        };
        let group = &mut self.groups[usize::from(group)];
        match group.spawn.respawn {
            Some(_) if group.places > group.size(self.guests) => group.places -= 1,
            Some(wait) => group.due.push(now + wait),
            None => {}
        }
    }

    pub fn living(&self) -> impl Iterator<Item = EnemyId> {
        self.members.iter().filter(|(_, member)| member.is_alive).map(|(enemy, _)| *enemy)
    }

    pub fn note_death(&mut self, enemy: EnemyId) {
        if let Some(member) = self.members.get_mut(&enemy) {
            self.adds.forget(*member);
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
        let is_reserve = |member: &Member| matches!(member.origin, Origin::Group(group) if self.groups[usize::from(group)].is_reserve);
        let here = self.members.values().filter(|it| it.is_foe && (it.is_alive || returns(it)));
        let here = here.filter(|it| !is_reserve(it));
        let coming = self.groups.iter().filter(|group| group.is_foe && !group.is_reserve);
        let coming = coming.flat_map(|group| &group.due);
        here.map(drop).chain(coming.map(drop)).nth(most.into()).is_none()
    }

    /// A player who joins late adds to the current wave, and not to those that are over.
    pub fn close_groups(&mut self) {
        self.groups.iter_mut().for_each(|group| group.is_open &= group.spawn.respawn.is_some());
    }

    /// No more enemies come of the spawns so far.
    pub fn cancel_groups(&mut self) {
        for group in &mut self.groups {
            (group.is_open, group.spawn.respawn) = (false, None);
            group.due.clear();
        }
    }

    pub fn add_groups(&mut self, spawns: &[Spawn], content: &Content) {
        self.groups.extend(spawns.iter().map(|spawn| Group {
            spawn: spawn.clone(),
            is_foe: is_foe(spawn.kind, content),
            places: 0,
            due: Vec::new(),
            is_open: true,
            is_reserve: false,
            seen_since: None,
        }));
    }

    /// Adds the director's spawns, which must be the first groups.
    pub fn add_reserves(&mut self, spawns: &[Spawn], content: &Content) {
        self.add_groups(spawns, content);
        self.groups.iter_mut().for_each(|group| (group.is_open, group.is_reserve) = (false, true));
    }

    /// Sends one of the director's spawns, or as much of it as keeps the foes to `most`.
    pub fn reinforce(&mut self, reserve: usize, most: u16, now: Tick) {
        let coming: usize = self.groups.iter().map(|group| group.due.len()).sum();
        let room = usize::from(most).saturating_sub(self.living_foes().count() + coming);
        let group = &mut self.groups[reserve];
        if group.due.is_empty() {
            group.due.resize(room.min(group.size(self.guests) as usize), now);
        }
    }

    /// Calls off those of the director's spawns that have yet to find a place.
    pub fn hold_reinforcements(&mut self) {
        for group in self.groups.iter_mut().take_while(|group| group.is_reserve) {
            group.due.clear();
            group.seen_since = None;
        }
    }

    /// The ticks for which a hidden group has found no place.
    pub fn seen_for(&self, group: usize, now: Tick) -> u32 {
        self.groups[group].seen_since.map_or(0, |since| now.since(since))
    }

    /// Puts `count` of a group's places off until `retry`, as players can see them. The group's other
    /// places wait with them.
    pub fn put_off(&mut self, group: usize, count: usize, now: Tick, retry: Tick) {
        let group = &mut self.groups[group];
        if count > 0 {
            group.seen_since.get_or_insert(now);
            group.due.iter_mut().for_each(|due| *due = retry.max(*due));
            group.due.extend(std::iter::repeat_n(retry, count));
        } else if group.due.iter().all(|due| *due > now) {
            group.seen_since = None;
        }
    }

    /// Grows a group with the party, and takes up to `most` of its places that are due to be filled.
    /// Gives the group's spawn and how many were taken, or nothing past the last group.
    pub fn take_due(&mut self, group: usize, most: usize, now: Tick) -> Option<(&Spawn, usize)> {
        let group = self.groups.get_mut(group)?;
        while group.is_open && group.places < group.size(self.guests) {
            group.places += 1;
            group.due.push(now);
        }
        let taken = group.due.extract_if(.., |due| *due <= now).take(most).count();
        Some((&group.spawn, taken))
    }
}
