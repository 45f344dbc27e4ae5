//! What one enemy of a recording was doing at one tick, and why.

use std::fmt::{self, Display};
use std::io::Read;

use aggro_sim::brain::{self, Explanation};
use aggro_sim::id::EnemyId;
use aggro_sim::math::Vec3;
use aggro_sim::tick::Tick;
use serde::Serialize;

use super::{Divergence, Replay};
use crate::feed::{Event, Happening, Who};
use crate::room::Room;

/// The latest events of an enemy's life and leases that are kept.
const MAX_HISTORY: usize = 1024;

#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
pub enum ExplainError {
    #[error(transparent)]
    Diverged(#[from] Divergence),
    #[error("the recording ends at tick {0}")]
    TooLate(Tick),
    #[error("at tick {tick} there is no enemy {enemy}; there are: {present}")]
    NoSuchEnemy { enemy: EnemyId, tick: Tick, present: String },
}

/// It displays as text for people.
#[derive(Clone, Debug, Serialize)]
#[non_exhaustive]
pub struct Explained {
    pub enemy: EnemyId,
    pub kind: String,
    /// The first tick, from the one asked for, at which the server held this enemy's state. A mirror
    /// can live several at once.
    pub tick: Tick,
    /// A player's name; `None` is the server.
    pub master: Option<String>,
    pub health: i32,
    pub max_health: i32,
    /// In metres, as text.
    pub position: String,
    /// Each part that can break, and its health in percent, which is zero once it has.
    pub parts: Vec<(String, u8)>,
    /// The names of its active states, rows and subtrees, and then of its action.
    pub active: Vec<String>,
    /// The corners that it has yet to pass, and then where they lead.
    pub path: Vec<String>,
    /// Its spawn, its handoffs, its phases, its broken parts and its death.
    pub history: Vec<Event>,
    pub brain: Explanation,
    /// `brain`, in words.
    pub reasons: String,
}

fn concerns(event: &Event, id: EnemyId) -> bool {
    matches!(&event.what,
        Happening::Spawned { enemy, .. }
        | Happening::Handoff { enemy, .. }
        | Happening::Phase { enemy, .. }
        | Happening::Broke { enemy, .. }
        | Happening::Restored { enemy }
        | Happening::Despawned { enemy }
        | Happening::Died { body: Who::Enemy { enemy, .. }, .. } if *enemy == id)
}

fn metres(at: Vec3) -> String {
    let [x, y, z] = [at.x, at.y, at.z].map(brain::Number::from);
    format!("({x}, {y}, {z})")
}

fn no_such(enemy: EnemyId, room: &Room) -> ExplainError {
    let present = room.status().enemies.into_iter().map(|it| format!("{} ({})", it.id, it.kind));
    let present = present.take(100).collect::<Vec<_>>().join(", ");
    let present = if present.is_empty() { "none".to_owned() } else { present };
    ExplainError::NoSuchEnemy { enemy, tick: room.now(), present }
}

impl<R: Read> Replay<R> {
    /// Plays on until `enemy` has lived `tick`, tracing its brain.
    pub fn explain(&mut self, enemy: EnemyId, tick: Tick) -> Result<Explained, ExplainError> {
        let (mut history, mut cursor) = (Vec::new(), 0);
        let agent = loop {
            self.room_mut().trace(enemy, true);
            let room = self.room();
            let new = room.feed().after(cursor).into_iter().flatten();
            history.extend(new.filter(|event| concerns(event, enemy)).cloned());
            history.drain(..history.len().saturating_sub(MAX_HISTORY));
            cursor = room.feed().last();
            match room.agent(enemy) {
                Some(agent) if agent.tick >= tick => {
                    break agent.clone();
                }
                None if room.now() >= tick => return Err(no_such(enemy, room)),
                _ => {}
            }
            if !self.step()? {
                return Err(ExplainError::TooLate(self.room().now()));
            }
        };
        let (room, stage) = (self.room(), self.room().stage());
        let brain = brain::explain(&agent, stage);
        let parts = agent.data(stage.content()).build.parts.iter().enumerate();
        let parts = (parts.filter(|(_, part)| part.breakage.is_some()))
            .map(|(at, part)| (stage.content().parts[part.id].clone(), agent.body.part_health(at)));
        Ok(Explained {
            parts: parts.collect(),
            enemy,
            kind: agent.data(stage.content()).name.clone(),
            tick: agent.tick,
            master: room.master_name(enemy),
            health: agent.body.health,
            max_health: agent.body.max_health,
            position: metres(agent.body.position()),
            active: brain::active_path(&agent, stage),
            path: agent.route.ahead(stage.level(), agent.tick).map(metres).collect(),
            history,
            reasons: brain.render(stage),
            brain,
        })
    }
}

impl Display for Explained {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        let Explained { enemy, kind, health, max_health, position, .. } = self;
        let name =
            |it: &Option<String>| it.as_ref().map_or("the server".into(), |it| format!("{it:?}"));
        writeln!(f, "enemy {enemy}, {kind}, at {position} with {health} of {max_health} health")?;
        writeln!(f, "master: {}", name(&self.master))?;
        for (part, health) in &self.parts {
            match health {
                0 => writeln!(f, "part {part}: broken")?,
                _ => writeln!(f, "part {part}: {health}% health")?,
            }
        }
        f.write_str(&self.reasons)?;
        let path = if self.path.is_empty() { "none".to_owned() } else { self.path.join(" → ") };
        write!(f, "path: {path}\nleases and life:")?;
        self.history.iter().try_for_each(|event| {
            write!(f, "\n  tick {}: ", event.tick)?;
            match &event.what {
                Happening::Handoff { epoch, from, to, .. } => {
                    write!(f, "epoch {epoch}, from {} to {}", name(from), name(to))
                }
                Happening::Spawned { by: Some(by), .. } => write!(f, "called up by enemy {by}"),
                Happening::Spawned { .. } => f.write_str("spawned"),
                Happening::Phase { phase, .. } => write!(f, "phase {phase}"),
                Happening::Broke { part, .. } => write!(f, "its {part} broke"),
                Happening::Restored { .. } => f.write_str("made whole by its leash"),
                Happening::Despawned { .. } => f.write_str("despawned"),
                _ => f.write_str("died"),
            }
        })
    }
}
