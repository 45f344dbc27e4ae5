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

/// A figure's place in the latest tick, and its movement since the tick before if it was there then.
#[derive(Clone, Copy)]
struct Place {
    position: Point,
    facing: f32,
    step: Option<Step>,
}

#[derive(Clone, Copy)]
struct Step {
    metres: f32,
    radians: f32,
}

impl Place {
    fn of(figure: &Figure, before: Option<Place>) -> Place {
        let Figure { position, facing, .. } = *figure;
        let step = before.map(|before| {
            let squares = (0..3).map(|axis| (position[axis] - before.position[axis]).powi(2));
            Step { metres: squares.sum::<f32>().sqrt(), radians: turn(before.facing, facing).abs() }
        });
        Place { position, facing, step }
    }

    /// The furthest that any part of `figure` or of its hitboxes moved in the latest tick. It is not
    /// known of a hastened motion, which a blend shows at frames that no tick has.
    fn sweep(self, figure: &Figure, content: &Content) -> Option<f32> {
        let (step, Some(now)) = (self.step?, figure.animation) else {
            return Some(self.step?.metres);
        };
        let shapes = content.motions[now.motion].shapes_at(now.frame as u16);
        let reach = shapes.map(|(_, shape)| metres(shape.reach())).fold(0.0, f32::max);
        (now.rate <= 1.0).then_some(step.metres + step.radians * reach)
    }
}

#[derive(Clone, Copy)]
struct Seen {
    id: BodyId,
    place: Place,
    is_alive: bool,
    /// The start of the latest stagger that the enemy has been shown in.
    stagger: Option<Tick>,
    /// The tick of its life that is shown, and since when. A ghost's is not expected to move on.
    progress: Option<(Tick, Duration)>,
}

#[derive(Default)]
pub(super) struct Figures {
    me: Option<Place>,
    /// The enemies of the latest tick, in order of id.
    enemies: Vec<Seen>,
    spare: Vec<Seen>,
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
        self.me = display.me.as_ref().map(|me| Place::of(&me.figure, self.me));
        std::mem::swap(&mut self.enemies, &mut self.spare);
        self.enemies.clear();
        self.departed.clear();
        self.staggered.clear();
        let (mut earlier, mut oldest) = (self.spare.iter().peekable(), now);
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
            self.staggered.extend(begun.map(|start| (enemy.id, start)));

            let progress = (enemy.source != Source::Ghost && !is_excused).then(|| {
                let before = before.and_then(|before| before.progress);
                oldest = before.map_or(oldest, |(_, since)| oldest.min(since));
                before.filter(|(tick, _)| *tick == enemy.tick).unwrap_or((enemy.tick, now))
            });
            let place = Place::of(enemy, before.map(|before| before.place));
            self.enemies.push(Seen {
                id: enemy.id,
                place,
                is_alive,
                stagger: begun.or(known),
                progress,
            });
        }
        self.departed.extend(earlier.map(|gone| gone.id));
        now - oldest
    }

    /// The enemies that died or left the screen in the latest tick.
    pub fn departed(&self) -> impl Iterator<Item = BodyId> {
        self.departed.iter().copied()
    }

    /// The enemies whose stagger came on screen in the latest tick, each with its start.
    pub fn staggered(&self) -> &[(BodyId, Tick)] {
        &self.staggered
    }

    fn place(&self, enemy: BodyId) -> Option<Place> {
        let at = self.enemies.binary_search_by_key(&enemy, |seen| seen.id).ok()?;
        Some(self.enemies[at].place)
    }

    /// Whether an enemy travelled or turned in the latest tick.
    pub fn is_moving(&self, enemy: BodyId) -> bool {
        let step = self.place(enemy).and_then(|place| place.step);
        step.is_some_and(|step| step.metres > STILL || step.radians > STILL)
    }

    /// How far the player moved in the latest tick.
    pub fn my_stride(&self) -> Option<f32> {
        Some(self.me?.step?.metres)
    }

    /// How deep a touch between the player and `enemy` can be in a blended frame although neither
    /// tick has it: as far as both moved between those ticks. `None` is any depth.
    pub fn blur(&self, enemy: &Figure, sight: &Sight) -> Option<f32> {
        let theirs = self.place(enemy.id)?.sweep(enemy, sight.content)?;
        Some(theirs + self.me?.sweep(sight.me, sight.content)?)
    }
}
