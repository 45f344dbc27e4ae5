//! What goes into a timeline, and what comes out.

use serde::{Deserialize, Serialize};

use crate::agent::Agent;
use crate::brain::Effect;
use crate::budget::Limit;
use crate::crowd::Bystanders;
use crate::duty::Posting;
use crate::gear::Rating;
use crate::hazard::{Hazard, HazardId, Strike};
use crate::hit::{Aid, Blow, Part, Verdict};
use crate::id::{BodyId, ClassId, DamageTypeId, EnemyId, PartId, PlayerId};
use crate::level::Spot;
use crate::math::{Len, Vec3};
use crate::pack::Stage;
use crate::player::{PlayerInput, Violation};
use crate::senses::{Noise, SwingBegun, Tip};
use crate::tick::Tick;
use crate::world::World;

/// One player's input for one tick.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Frame {
    pub tick: Tick,
    pub input: PlayerInput,
    /// The tick at which the player sees the enemies that others master.
    pub view: Tick,
    /// How many stimuli the timeline has applied, this frame's included.
    pub applied: u32,
}

/// A client's word that one of its player's strikes touched a body where the screen showed it.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Touch {
    /// The start and the part of the player's attack.
    pub start: Tick,
    pub part: Part,
    pub body: BodyId,
    /// The part of that body, if it has parts.
    pub hurtbox: Option<PartId>,
    /// How far a shot had come in this tick, in centimetres, which decides what it met first.
    pub depth: u16,
}

/// A fact from the server. Its number is its place in the order in which it was sent.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum Stimulus {
    Grant(Box<Agent>),
    /// An order for an enemy. It does nothing unless that enemy's grant has been applied here.
    Enemy(EnemyId, EnemyOrder),
    Player(PlayerOrder),
    Swing(SwingBegun),
    World(World),
    Hazard(Hazard),
    /// The hazard is harmless from this tick on.
    HazardEnd(HazardId, Tick),
    /// The swing's enemy is known only up to this tick, so later ones are not judged.
    Shown(HazardId, Tick),
    /// New dice for every enemy, since a master can read the old ones.
    Rekey(u64),
    Bystanders(Bystanders),
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum EnemyOrder {
    /// Another player's strike, or this one's before the grant.
    Blow(Blow),
    /// Another player parried the enemy's attack.
    Parried,
    /// The enemy's swing has hit someone, which uses up the modifiers that last for one hit.
    Landed,
    /// The room's answer to the enemy's claim of an item.
    Claim {
        ticket: u8,
        granted: bool,
    },
    /// Takes health, down to the floor of the enemy's phase, whatever its resistances.
    Damage(i32),
    Heal(i32),
    /// Ends the enemy's motion, and gives it a new place and home.
    Teleport(Spot),
    /// Sets the enemy's health and the damage that it deals, in percent of its kind's.
    Scale {
        health: u16,
        damage: u16,
    },
    /// The player whom the enemy held has stalled, so its hold ends.
    LetGo,
    /// Removes the enemy without a death.
    Despawn,
    Tip(Tip),
    Post(Posting),
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum PlayerOrder {
    Respawn(Spot),
    /// Raises a dead player where they lie, with this share of their health.
    Revive {
        percent: u8,
    },
    Damage(i32),
    Heal(i32),
    Teleport(Spot),
    /// Changes each stat that is `Some`.
    Stats {
        health: Option<u16>,
        damage: Option<u16>,
        speed: Option<u16>,
    },
    /// Another player's hit on an ally.
    Aid(Blow),
    /// Changes the player's class, to one of the same faction.
    Class(ClassId),
    Gear(DamageTypeId, Rating),
}

impl Stimulus {
    /// Whether a stimulus from outside this process is safe to apply.
    pub fn fits(&self, stage: &Stage) -> bool {
        let content = stage.content();
        match self {
            Stimulus::Grant(agent) => agent.fits(stage),
            Stimulus::Enemy(_, EnemyOrder::Blow(blow))
            | Stimulus::Player(PlayerOrder::Aid(blow)) => content.hits.has(blow.hit),
            Stimulus::Player(PlayerOrder::Class(class)) => content.classes.has(*class),
            Stimulus::Player(PlayerOrder::Respawn(spot) | PlayerOrder::Teleport(spot))
            | Stimulus::Enemy(_, EnemyOrder::Teleport(spot)) => stage.level().holds(*spot),
            Stimulus::Swing(swing) => content.motions.has(swing.motion),
            Stimulus::World(world) => world.fits(),
            Stimulus::Bystanders(others) => others.fits(),
            Stimulus::Hazard(hazard) => hazard.fits(stage),
            Stimulus::Enemy(..)
            | Stimulus::Player(_)
            | Stimulus::HazardEnd(..)
            | Stimulus::Shown(..)
            | Stimulus::Rekey(_) => true,
        }
    }
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Event {
    /// An enemy's grant was applied.
    Granted(EnemyId),
    /// An enemy left, at the end of its agent's tick.
    Released(Box<Agent>),
    Committed(Hazard),
    /// A hazard is harmless from this tick on.
    HazardEnded(HazardId, Tick),
    /// An attack on this body has its verdict.
    Verdict(BodyId, Verdict),
    /// A hit on an ally has reached this body.
    Aided(BodyId, Aid),
    /// The player began an attack.
    SwingBegun(SwingBegun),
    /// The player's swing is live. The server tests it against the enemies that are not here.
    Strike(Strike),
    /// The player says that this strike touched this body, on this part. The server checks that it
    /// could have.
    Touched(Strike, BodyId, Option<PartId>),
    /// An order took this much health.
    Harmed(BodyId, i32),
    /// Poison took this much of an enemy's health. `by` is the player who applied it.
    Poisoned {
        enemy: EnemyId,
        by: Option<PlayerId>,
        lost: i32,
    },
    Died(BodyId),
    /// A dead player lives again.
    Revived(PlayerId),
    /// A motion of this body's raises the dead players of its faction who lie within `radius`.
    Raising {
        by: BodyId,
        at: Vec3,
        radius: Len,
        percent: u8,
    },
    /// The enemies of the timeline that made a noise have heard it. The server's have yet to.
    Noise(Noise),
    /// An enemy's leash has made it whole again.
    Restored(EnemyId),
    /// A dead enemy's body is gone.
    Removed(EnemyId),
    Effect(EnemyId, Effect),
    Violation(Violation),
    /// Something of this body's was put off or refused.
    Limit(BodyId, Limit),
}
