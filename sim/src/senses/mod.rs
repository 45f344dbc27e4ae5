//! What an enemy knows of others. Sensors copy it into the agent, and nodes read only that.

mod hearing;
mod memory;
mod rays;
mod save;
mod targeting;

use arrayvec::ArrayVec;
use memory::Memory;
pub use memory::{Noise, Tip, report, wants_tips};
pub(crate) use memory::{hear, tell};
use rays::Calm;
pub use rays::is_in_sight;
pub(crate) use save::SavedSenses;
use serde::{Deserialize, Serialize};

use crate::agent::Agent;
use crate::brain::{Number, Object, Sensor};
use crate::codec::encoded_as;
use crate::content::Hit;
use crate::id::{BodyId, EnemyId, KindId, MotionId, PlayerId};
use crate::level::ItemId;
use crate::math::{Angle, Len, Vec3, narrow};
use crate::pack::Stage;
use crate::scene::{MasterBody, Scene};
use crate::stable;
use crate::tick::Tick;
use crate::world::{Drift, Rough, Sighting};

/// The most foes that an enemy keeps track of: its target, then by threat, then the nearest.
pub const MAX_CONTACTS: usize = 6;
/// The most allies that an enemy keeps track of: the nearest, and at most two of a kind.
pub const MAX_ALLIES: usize = 4;
/// The most items that an enemy keeps track of: the nearest, and at most two of a kind.
pub const MAX_ITEMS: usize = 8;
/// Threat is counted in these parts of a point of damage, so that it can decay smoothly.
const THREAT_PARTS: u32 = 1000;
/// Less threat than this is forgotten. Even a harmless hit gives twice as much.
const LEAST_THREAT: u32 = THREAT_PARTS / 4;
/// How far beyond its reach a swing still looks dangerous.
const SWING_MARGIN: Len = Len::metres(1);
/// How far away a shot that is aimed at an enemy looks dangerous.
const SHOT_RANGE: Len = Len::metres(30);

/// A player has begun an attack.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct SwingBegun {
    pub by: PlayerId,
    pub motion: MotionId,
    pub position: Rough,
    pub facing: Angle,
}

/// What an enemy knows of a player, an ally or an item.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Sensed {
    pub object: Object,
    /// The position: exact for the master and for an item, and otherwise as last sighted.
    pub position: Vec3,
    /// Health, in percent.
    pub health: u8,
    pub on_ground: bool,
    /// An ally's kind.
    pub kind: Option<KindId>,
    /// The step that it takes in a tick, as far as that is known.
    pub velocity: Vec3,
    /// Whether the enemy neither sees nor hears it, so that `position` is its last known place.
    /// Only an enemy that has `forget` loses anyone.
    pub is_lost: bool,
}

/// A body of another faction that is, or may be, perceived.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
struct Percept {
    id: BodyId,
    /// Where the body is, whether or not the enemy knows that.
    position: Rough,
    drift: Drift,
    health: u8,
    on_ground: bool,
    threat: u32,
    heard: bool,
    in_cone: bool,
    /// Whether the last ray found no wall between the enemy and this body.
    clear: bool,
    awaits_ray: bool,
    /// Where the body stood when the enemy found no way to it, while it is still near there.
    out_of_reach: Option<Rough>,
    /// Only an enemy that forgets has a memory, and only of a body that it has noticed.
    memory: Option<Memory>,
    /// When a noise or an ally lately gave the body away.
    told: Option<Tick>,
    /// Whether the body has hit the enemy since its memory was refreshed, which gives it away too.
    has_struck: bool,
}

/// An attack that may reach the enemy.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Incoming {
    pub by: PlayerId,
    pub from: Rough,
    /// When the attack's first hitbox is live.
    pub lands: Tick,
    pub last: Tick,
}

#[derive(Clone, Debug, Default, PartialEq, Eq)]
#[repr(C)]
pub struct Senses {
    /// The enemy has passed its leash, and ignores everyone until it is home.
    pub(crate) returning: bool,
    /// The enemy has passed a leash that resets it, and has yet to be made whole.
    pub(crate) awaits_reset: bool,
    /// Whether the sensors have been refreshed. If not, every one refreshes at the next tick.
    fresh: bool,
    /// The directions that await a ray, one bit each.
    walls_due: u8,
    /// The place in the queue of rays at which the next tick starts.
    turn: u8,
    /// Counts incoming attacks, and wraps.
    attacks: u8,
    calm: Calm,
    incoming: Option<Incoming>,
    contacts: ArrayVec<Percept, MAX_CONTACTS>,
    /// When the enemy last took a hit.
    hurt: Option<Tick>,
    /// The foe whom the enemy must target, and the tick at which that ends.
    taunt: Option<(BodyId, Tick)>,
    noise: Option<Memory>,
    /// How far the walls are in eight directions from +z, in 255ths of the sensor's range.
    walls: Option<[u8; 8]>,
    allies: ArrayVec<Sighting, MAX_ALLIES>,
    items: ArrayVec<ItemId, MAX_ITEMS>,
    /// For a companion: the player whom it follows, and the nearest of its players who lies dead.
    pub(crate) friend: Option<Sighting>,
    pub(crate) fallen: Option<Sighting>,
}

encoded_as!(Senses {
    contacts, allies, items, walls, walls_due, turn, incoming, attacks, hurt, taunt, fresh,
    returning, awaits_reset, noise, friend, fallen
}; skipping calm);

impl Percept {
    fn is_noticed(&self) -> bool {
        self.is_perceived() || self.threat > 0 || self.told.is_some() || self.memory.is_some()
    }
}

impl Senses {
    pub(crate) fn fits(&self, stage: &Stage) -> bool {
        self.items.iter().all(|item| stage.level().items().has(*item))
    }

    #[inline]
    fn contact(&self, foe: BodyId) -> Option<&Percept> {
        self.contacts.iter().find(|contact| contact.id == foe)
    }

    /// See [`Agent::preload`].
    #[inline]
    pub(crate) fn preload(&self) -> u32 {
        u32::from(self.walls_due) ^ self.contacts.first().map_or(0, |it| it.health.into())
    }

    /// Where the enemy last knew a foe to be.
    #[inline]
    pub(crate) fn place_of(&self, foe: BodyId) -> Option<Vec3> {
        self.contact(foe).map(|contact| contact.position.get())
    }

    /// The bodies of other factions that the enemy hears, sees, remembers or has been hurt by.
    pub fn foes(&self) -> impl Iterator<Item = stable::BodyId> {
        self.contacts.iter().filter(|contact| contact.is_noticed()).map(|contact| contact.id.into())
    }

    pub fn allies(&self) -> impl Iterator<Item = EnemyId> {
        self.allies.iter().filter_map(|ally| ally.id.enemy())
    }

    pub fn items(&self) -> impl Iterator<Item = ItemId> {
        self.items.iter().copied()
    }

    pub fn hears(&self, foe: stable::BodyId) -> bool {
        self.contact(foe.into()).is_some_and(|contact| contact.heard)
    }

    pub fn sees(&self, foe: stable::BodyId) -> bool {
        self.contact(foe.into()).is_some_and(|contact| contact.in_cone && contact.clear)
    }

    /// Whether no wall hides the foe, whichever way the enemy faces.
    pub fn has_line_to(&self, foe: stable::BodyId) -> bool {
        self.contact(foe.into()).is_some_and(|contact| contact.clear)
    }

    /// Damage lately taken from the foe, less decay.
    pub fn threat(&self, foe: stable::BodyId) -> Number {
        Number(self.contact(foe.into()).map_or(0, |contact| narrow(contact.threat.into())))
    }

    /// How far the wall is along `heading`, or `range` if it is no nearer.
    pub fn wall(&self, heading: Angle, range: Len) -> Len {
        let direction = usize::from(heading.0.wrapping_add(1 << 12) >> 13);
        self.walls.map_or(range, |walls| range.scaled(walls[direction].into(), 255))
    }

    pub fn incoming(&self, now: Tick) -> Option<Incoming> {
        self.incoming.filter(|incoming| now <= incoming.last)
    }

    pub fn last_hurt(&self) -> Option<Tick> {
        self.hurt
    }

    pub(crate) fn attacks(&self) -> u8 {
        self.attacks
    }

    /// The foe whose taunt holds the enemy at `now`.
    pub(crate) fn taunter(&self, now: Tick) -> Option<BodyId> {
        self.taunt.filter(|(_, end)| now < *end).map(|(by, _)| by)
    }

    /// Notes whether the enemy could walk to a foe.
    pub(crate) fn note_reach(&mut self, foe: BodyId, is_reached: bool) {
        for contact in self.contacts.iter_mut().filter(|contact| contact.id == foe) {
            contact.out_of_reach = (!is_reached).then_some(contact.position);
        }
    }

    pub(crate) fn out_of_reach(&self) -> impl Iterator<Item = BodyId> {
        self.contacts.iter().filter(|it| it.out_of_reach.is_some()).map(|it| it.id)
    }

    /// Forgets which foes were out of reach, because a gate or the enemy itself has been moved.
    pub(crate) fn forget_reach(&mut self) {
        self.contacts.iter_mut().for_each(|contact| contact.out_of_reach = None);
    }

    pub(crate) fn forget_item(&mut self, item: ItemId) {
        self.items.retain(|known| *known != item);
    }
}

/// Whether the enemy's sensors refresh at `now`. Enemies refresh on different ticks, to spread the
/// work.
#[inline]
fn is_due(agent: &Agent, interval: u16, now: Tick) -> bool {
    !agent.senses.fresh || now.0.wrapping_add(agent.id.0).is_multiple_of(interval.max(1).into())
}

/// Whether the enemy will read the scene's neighbours at `now`.
#[inline]
pub(crate) fn looks_for_neighbours(agent: &Agent, stage: &Stage, now: Tick) -> bool {
    let (sensors, rivals) = (&agent.data(stage.content()).sensors, stage.has_rival_enemies());
    ((rivals || stage.uses(agent.kind, Sensor::Allies)) && is_due(agent, sensors.interval, now))
        || (rivals && is_due(agent, sensors.sight_interval, now))
}

/// Puts off the refreshes that are due at `now` until the enemy's next turn.
pub(crate) fn put_off(agent: &mut Agent, stage: &Stage, now: Tick) {
    let sensors = &agent.data(stage.content()).sensors;
    let intervals = [sensors.interval, sensors.sight_interval, sensors.wall_interval];
    agent.senses.fresh = !intervals.into_iter().any(|interval| is_due(agent, interval, now));
}

/// Refreshes the sensors that are due, and applies the kind's targeting policy.
#[inline]
pub(crate) fn sense(agent: &mut Agent, scene: &Scene) {
    let Some(world) = scene.world else { return };
    let (stage, now) = (scene.stage, scene.now);
    let kind = agent.data(stage.content());
    let sensors = &kind.sensors;
    let (listens, looks) =
        (is_due(agent, sensors.interval, now), is_due(agent, sensors.sight_interval, now));
    if listens || looks {
        hearing::refresh_foes(agent, scene, world, listens, looks);
    } else if !scene.handoffs {
        hearing::follow_target(agent, world);
    }
    if listens && stage.uses(agent.kind, Sensor::Allies) {
        hearing::refresh_allies(agent, scene, world);
    }
    if listens && stage.uses(agent.kind, Sensor::Friends) {
        hearing::refresh_friends(agent, scene, world);
    }
    if listens && stage.uses(agent.kind, Sensor::Items) {
        hearing::refresh_items(agent, scene, world);
    }
    if stage.uses(agent.kind, Sensor::Walls) && is_due(agent, sensors.wall_interval, now) {
        agent.senses.walls_due = u8::MAX;
    }
    agent.senses.fresh = true;
    if is_due(agent, sensors.threat_interval, now) {
        targeting::decay(&mut agent.senses, sensors);
    }
    let noticed = !agent.senses.is_calm() && rays::cast(agent, scene);
    if listens || looks || noticed {
        memory::refresh(&mut agent.senses, kind.targeting.forget, now);
        targeting::choose(agent, scene);
    }
    agent.senses.incoming.take_if(|incoming| now > incoming.last);
}

/// Notes that `by` has dealt the enemy `damage`, with a `hit` that may add threat or a taunt.
pub(crate) fn provoke(agent: &mut Agent, by: BodyId, hit: &Hit, damage: i32, now: Tick) {
    if damage > 0 {
        agent.senses.hurt = Some(now);
    }
    if let Some(ticks) = hit.taunt {
        agent.senses.taunt = Some((by, now + ticks.into()));
    }
    let gain = (damage.saturating_add(hit.threat).max(0) as u32)
        .saturating_mul(THREAT_PARTS)
        .max(2 * LEAST_THREAT);
    match agent.senses.contacts.iter_mut().find(|contact| contact.id == by) {
        Some(contact) => contact.threat = contact.threat.saturating_add(gain),
        // The hit forces a refresh, which finds where the attacker is before any node can ask.
        None => {
            let stranger = Percept::new(by, agent.body.position().into());
            hearing::admit(agent, Percept { threat: gain, ..stranger });
        }
    }
    agent.senses.contacts.iter_mut().for_each(|contact| contact.has_struck |= contact.id == by);
    agent.senses.fresh = false;
}

/// Tells enemies that a player on or near their timeline has begun an attack.
pub(crate) fn notice_swing<'a>(
    agents: impl Iterator<Item = &'a mut Agent>,
    swing: SwingBegun,
    stage: &Stage,
) {
    let (content, reach) = (stage.content(), stage.reach(swing.motion));
    let motion = &content.motions[swing.motion];
    let is_swing = !motion.hitboxes.is_empty();
    let (range, width) = if is_swing {
        (reach + SWING_MARGIN, Angle::QUARTER)
    } else {
        (SHOT_RANGE, Angle::degrees(15))
    };
    let Some(wind_up) = motion.wind_up() else { return };
    let last =
        motion.hitboxes.iter().map(|hitbox| hitbox.frames.last).max().unwrap_or(motion.frames);
    let (by, from) = (swing.by, swing.position);
    for agent in agents {
        let offset = (agent.body.position() - from.get()).flat();
        if Vec3::ZERO.within(offset, range + agent.data(content).build.radius)
            && swing.facing.apart(offset.heading()) <= width
        {
            let (now, senses) = (agent.tick + 1, &mut agent.senses);
            senses.incoming =
                Some(Incoming { by, from, lands: now + wind_up.into(), last: now + last.into() });
            senses.attacks = senses.attacks.wrapping_add(1);
        }
    }
}

impl Sensed {
    /// Something that stands still at `position`.
    #[inline]
    fn at(object: Object, position: Vec3) -> Sensed {
        let (health, on_ground, velocity) = (100, true, Vec3::ZERO);
        Sensed { object, position, health, on_ground, kind: None, velocity, is_lost: false }
    }
}

/// What the enemy knows of an object, unless that has disappeared.
pub(crate) fn recall(agent: &Agent, scene: &Scene, object: Object) -> Option<Sensed> {
    let senses = &agent.senses;
    match object {
        Object::Player(_) | Object::Foe(_) => recall_foe(agent, scene, object.body_id()?),
        Object::Ally(enemy) => {
            let ally = senses.allies.iter().find(|ally| ally.id == BodyId::Enemy(enemy))?;
            let (Sighting { health, on_ground, kind, .. }, velocity) = (*ally, ally.drift.get());
            let still = Sensed::at(object, ally.position.get());
            (health > 0).then_some(Sensed { health, on_ground, kind, velocity, ..still })
        }
        Object::Item(item) => {
            let known = senses.items.contains(&item) || agent.brain.claimed() == Some(item);
            let item = scene.stage.level().items().get(item).filter(|_| known)?;
            Some(Sensed::at(object, item.position))
        }
    }
}

/// The same, of a foe. A tick asks several times, and each caller keeps only the part that it needs.
#[inline(always)]
pub(crate) fn recall_foe(agent: &Agent, scene: &Scene, foe: BodyId) -> Option<Sensed> {
    let (contact, thing) = (agent.senses.contact(foe)?, |at| Sensed::at(foe.into(), at));
    let forgets = || agent.data(scene.stage.content()).targeting.forget.is_some();
    let Percept { health, on_ground, .. } = *contact;
    let sensed = match &scene.master {
        _ if !contact.is_perceived() && forgets() => {
            Sensed { health, is_lost: true, ..thing(contact.memory?.place.get()) }
        }
        Some(master) if foe == BodyId::Player(master.id) => {
            let MasterBody { health, on_ground, velocity, .. } = *master;
            Sensed { health, on_ground, velocity, ..thing(master.position) }
        }
        _ => {
            let velocity = contact.drift.get();
            Sensed { health, on_ground, velocity, ..thing(contact.position.get()) }
        }
    };
    (sensed.health > 0).then_some(sensed)
}

/// Where the player is whom the enemy is attacking: exactly if it is the master, otherwise as last
/// sighted.
pub fn target_position(agent: &Agent, scene: &Scene) -> Option<Vec3> {
    let target = || recall(agent, scene, agent.focus.target?.into());
    crate::brain::subject_position(agent, scene).or_else(|| Some(target()?.position))
}
