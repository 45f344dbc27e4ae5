//! How each displayed enemy has changed from one tick to the next.

use std::time::Duration;

use aggro_client::display::{Display, Figure, Source};
use aggro_client::units::{Point, metres, turn};
use aggro_sim::content::Content;
use aggro_sim::id::{BodyId, KindId};
use aggro_sim::tick::Tick;

use super::sight::Sight;

/// A figure that moves fewer metres than this in a tick, and turns fewer radians, stands still.
const STILL: f32 = 0.005;
/// The [`Seen::since`] of a figure that is not expected to move on, such as a ghost.
const UNTIMED: u64 = u64::MAX;

#[derive(Clone, Copy)]
struct Place {
    position: Point,
    facing: f32,
}

/// A figure's movement in the latest tick. Few are ever asked for, so none is worked out before that.
#[derive(Clone, Copy)]
struct Step {
    metres: f32,
    radians: f32,
}

impl Place {
    fn of(figure: &Figure) -> Place {
        Place { position: figure.position, facing: figure.facing }
    }
}

impl Step {
    fn between(from: Place, to: Place) -> Step {
        let squares = (0..3).map(|axis| (to.position[axis] - from.position[axis]).powi(2));
        Step { metres: squares.sum::<f32>().sqrt(), radians: turn(from.facing, to.facing).abs() }
    }

    /// The furthest that any part of `figure` or of its hitboxes moved in the latest tick. It is not
    /// known of a hastened motion, which a blend shows at frames that no tick has.
    fn sweep(self, figure: &Figure, content: &Content) -> Option<f32> {
        let Some(now) = figure.animation else { return Some(self.metres) };
        let shapes = content.motions[now.motion].shapes_at(now.frame as u16);
        let reach = shapes.map(|(_, shape)| metres(shape.reach())).fold(0.0, f32::max);
        (now.rate <= 1.0).then_some(self.metres + self.radians * reach)
    }
}

#[derive(Clone, Copy)]
struct Seen {
    id: BodyId,
    place: Place,
    is_alive: bool,
    /// The start of the latest stagger that the enemy has been shown in.
    stagger: Option<Tick>,
    /// The tick of its life that is shown, and the nanosecond since which it has been.
    tick: Tick,
    since: u64,
}

#[derive(Default)]
pub(super) struct Figures {
    me: Option<Place>,
    my_step: Option<Step>,
    /// The enemies of the latest tick and of the one before, in order of id.
    enemies: Vec<Seen>,
    earlier: Vec<Seen>,
    departed: Vec<BodyId>,
    staggered: Vec<(BodyId, Tick)>,
}

impl Figures {
    /// Moves on to the tick of `display`. Gives the longest that any of its enemies had stood frozen,
    /// unless the client `is_excused`.
    pub fn advance(
        &mut self,
        display: &Display,
        content: &Content,
        now: Duration,
        is_excused: bool,
    ) -> Duration {
        let me = display.me.as_ref().map(|me| Place::of(&me.figure));
        let before = std::mem::replace(&mut self.me, me);
        self.my_step = before.zip(me).map(|(from, to)| Step::between(from, to));
        let now = now.as_nanos() as u64;
        std::mem::swap(&mut self.enemies, &mut self.earlier);
        self.enemies.clear();
        self.departed.clear();
        self.staggered.clear();
        let (mut earlier, mut oldest) = (self.earlier.iter().peekable(), now);
        for enemy in &display.enemies {
            while let Some(gone) = earlier.next_if(|seen| seen.id < enemy.id) {
                self.departed.push(gone.id);
            }
            let before = earlier.next_if(|seen| seen.id == enemy.id);
            let is_alive = enemy.health > 0;
            if !is_alive && before.is_some_and(|before| before.is_alive) {
                self.departed.push(enemy.id);
            }

            let reel = enemy
                .animation
                .filter(|now| Some(now.motion) == content.kinds[KindId(enemy.kind)].build.stagger);
            let known = before.and_then(|before| before.stagger);
            let begun = reel.map(|now| now.start).filter(|start| Some(*start) != known);
            if let Some(start) = begun {
                self.staggered.push((enemy.id, start));
            }

            let since = match before {
                _ if enemy.source == Source::Ghost || is_excused => UNTIMED,
                Some(before) => {
                    oldest = oldest.min(before.since);
                    if before.tick == enemy.tick { before.since.min(now) } else { now }
                }
                None => now,
            };
            self.enemies.push(Seen {
                id: enemy.id,
                place: Place::of(enemy),
                is_alive,
                stagger: begun.or(known),
                tick: enemy.tick,
                since,
            });
        }
        self.departed.extend(earlier.map(|gone| gone.id));
        Duration::from_nanos(now - oldest)
    }

    /// The enemies that died or left the screen in the latest tick.
    pub fn departed(&self) -> impl Iterator<Item = BodyId> {
        self.departed.iter().copied()
    }

    /// The enemies whose stagger came on screen in the latest tick, each with its start.
    pub fn staggered(&self) -> &[(BodyId, Tick)] {
        &self.staggered
    }

    /// How an enemy moved, if it was there in both ticks.
    fn step(&self, enemy: BodyId) -> Option<Step> {
        let place = |all: &[Seen]| {
            all.binary_search_by_key(&enemy, |seen| seen.id).ok().map(|at| all[at].place)
        };
        Some(Step::between(place(&self.earlier)?, place(&self.enemies)?))
    }

    /// Whether an enemy travelled or turned in the latest tick.
    pub fn is_moving(&self, enemy: BodyId) -> bool {
        self.step(enemy).is_some_and(|step| step.metres > STILL || step.radians > STILL)
    }

    /// How far the player moved in the latest tick.
    pub fn my_stride(&self) -> Option<f32> {
        Some(self.my_step?.metres)
    }

    /// How deep a touch between the player and `enemy` can be in a blended frame although neither
    /// tick has it: as far as both moved between those ticks. `None` is any depth.
    pub fn blur(&self, enemy: &Figure, sight: &Sight) -> Option<f32> {
        let theirs = self.step(enemy.id)?.sweep(enemy, sight.content)?;
        Some(theirs + self.my_step?.sweep(sight.me, sight.content)?)
    }
}
