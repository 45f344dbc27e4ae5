//! Everyone on screen: where each is taken from, and the blending that hides a change of source.

use aggro_protocol::pose::{Pose, Row, State};
use aggro_sim::agent::Agent;
use aggro_sim::body::Body;
use aggro_sim::content::{Content, MIN_WIND_UP};
use aggro_sim::hazard::Swing;
use aggro_sim::id::{BodyId, EnemyId, FactionId, KindId};
use aggro_sim::level::Level;
use aggro_sim::math::Vec3;
use aggro_sim::pack::Stage;
use aggro_sim::tick::Tick;
use aggro_sim::timeline::Timeline;

use crate::display::{Animation, Avatar, Display, Figure, Source};
use crate::platforms;
use crate::track::Track;
use crate::units::{self, Point, point, radians};
use crate::velocity::{self, Speedometer};

/// A jump in position is hidden over this many ticks, so it is over before any attack can land.
const BLEND_TICKS: u16 = MIN_WIND_UP;
/// A longer jump than this, in metres, is shown as it is.
const MAX_BLEND: f32 = 20.0;
/// The share of its speed that a ghost keeps each tick.
const COAST: f32 = 0.9;
/// How much each tick's step counts toward the speed that a ghost sets out with. A single step must
/// not send it further than the server, which sees every third tick, lets a strike find it.
const UPTAKE: f32 = 0.2;
/// Ticks of view after its release that a ghost waits for a pose of its enemy.
const GHOST_TICKS: u32 = 60;
/// A game that is further than this from its timeline's position must take that up.
const PLACED_METRES: f32 = 0.35;

struct Actor {
    id: BodyId,
    track: Track,
    /// The figure as last displayed, and how far it has lately moved in a tick.
    last: Option<Figure>,
    moved: Point,
    /// The tick at which the enemy left this timeline, kept until snapshots show it from then on.
    released: Option<Tick>,
    blend: Blend,
    /// Measures an enemy while this timeline runs it.
    speedometer: Speedometer,
}

/// What the next tick needs of a figure that it overwrites.
#[derive(Clone, Copy)]
struct Before {
    position: Point,
    velocity: Point,
    facing: f32,
    tick: Tick,
    source: Source,
    platform: Option<u8>,
}

/// What is added to a figure's place, fading to nothing.
#[derive(Default)]
struct Blend {
    offset: Point,
    turn: f32,
    left: u16,
}

#[derive(Default)]
pub(crate) struct Replicas {
    /// Every body that is shown or has poses waiting, in order of id.
    actors: Vec<Actor>,
    /// The swings to show, in order of enemy. Each tick reuses the list.
    swings: Vec<Swing>,
    /// Which rows of a snapshot are of bodies that have no actor. Each snapshot reuses the list.
    newcomers: Vec<usize>,
    /// Measures the player's own body, beside the velocity that it was last shown with.
    me: (Speedometer, Point),
}

impl Replicas {
    fn actor(&mut self, id: BodyId) -> &mut Actor {
        let at = self.actors.binary_search_by_key(&id, |actor| actor.id).unwrap_or_else(|at| {
            self.actors.insert(at, Actor::new(id));
            at
        });
        &mut self.actors[at]
    }

    pub fn take_snapshot(&mut self, tick: Tick, rows: &[Row], view: Tick, level: &Level) {
        let mut next = 0;
        self.actors.retain_mut(|actor| {
            while rows.get(next).is_some_and(|row| row.pose.id < actor.id) {
                self.newcomers.push(next);
                next += 1;
            }
            let pose = rows.get(next).map(|row| &row.pose).filter(|pose| pose.id == actor.id);
            next += usize::from(pose.is_some());
            match pose {
                Some(pose) => actor.track.push(pose, level),
                None => actor.track.miss(tick),
            }
            // While play is stalled the view stands still, and the departed must not pile up.
            actor.track.trim(view.max(tick - 2 * GHOST_TICKS));
            actor.is_needed()
        });
        let mut newcomers = std::mem::take(&mut self.newcomers);
        for pose in newcomers.drain(..).chain(next..rows.len()).map(|at| &rows[at].pose) {
            self.actor(pose.id).track.push(pose, level);
        }
        self.newcomers = newcomers;
    }

    /// Notes that an enemy has left the timeline. Snapshots show it from the tick `from`.
    pub fn release(&mut self, enemy: EnemyId, from: Tick) {
        self.actor(BodyId::Enemy(enemy)).released = Some(from);
    }

    /// Moves everyone to their newest pose, after a reset. A blend or a ghost that set out from the
    /// closed timeline's picture would show an enemy where a strike cannot find it.
    pub fn jump_to_newest(&mut self) {
        self.me = Default::default();
        for actor in &mut self.actors {
            if let Some((last, position)) = actor.last.as_mut().zip(actor.track.newest()) {
                last.position = position;
                (actor.moved, actor.blend) = Default::default();
            }
        }
    }

    /// Fills the figures of a spectator's `display`, who runs no one.
    pub fn show_remote(&mut self, view: Tick, stage: &Stage, display: &mut Display) {
        let content = stage.content();
        platforms::show(stage.level(), view, &mut display.platforms);
        self.actors.retain_mut(|actor| {
            actor.track.trim(view);
            actor.advance(view, content, |actor| {
                actor.place_remote(view, None, content) && actor.carry(stage.level(), view)
            });
            actor.is_needed()
        });
        let is_friendly = |side| content.classes.rows().iter().any(|it| it.build.faction == side);
        self.list(display, content, is_friendly);
    }

    /// Copies each actor's figure to `display`.
    fn list(
        &self,
        display: &mut Display,
        content: &Content,
        is_friendly: impl Fn(FactionId) -> bool,
    ) {
        display.players.clear();
        display.enemies.clear();
        for figure in self.actors.iter().filter_map(|actor| actor.last.as_ref()) {
            if figure.id.enemy().is_some() {
                let kind = content.kinds.get(KindId(figure.kind));
                let hostile = kind.is_some_and(|kind| !is_friendly(kind.build.faction));
                display.enemies.push(Figure { hostile, ..*figure });
            } else {
                display.players.push(*figure);
            }
        }
    }

    /// Makes sure that each of `enemies`, which are in order of id, has an actor.
    fn admit(actors: &mut Vec<Actor>, enemies: impl Iterator<Item = EnemyId>) {
        let mut at = 0;
        for id in enemies.map(BodyId::Enemy) {
            at += actors[at..].iter().take_while(|actor| actor.id < id).count();
            if actors.get(at).is_none_or(|actor| actor.id != id) {
                actors.insert(at, Actor::new(id));
            }
        }
    }

    /// Fills `display` with the tick that `timeline` has just lived. The game put its player at
    /// `reported`.
    pub fn show(
        &mut self,
        stage: &Stage,
        timeline: &Timeline,
        reported: Vec3,
        display: &mut Display,
    ) {
        let (content, view) = (stage.content(), timeline.view());
        self.swings.clear();
        self.swings.extend(timeline.dangers().swings_at(view));
        self.swings.sort_by_key(|swing| swing.enemy);
        Replicas::admit(&mut self.actors, timeline.agents().granted().map(|agent| agent.id));
        Replicas::admit(&mut self.actors, self.swings.iter().map(|swing| swing.enemy));
        let mut own = timeline.agents().granted().peekable();
        let mut swings = self.swings.iter().peekable();
        let faction = timeline.player().build(content).faction;
        self.actors.retain_mut(|actor| {
            let (enemy, mut swing) = (actor.id.enemy(), None);
            while let Some(newer) = swings.next_if(|swing| Some(swing.enemy) == enemy) {
                swing = Some(newer);
            }
            actor.track.trim(view);
            let agent = own.next_if(|agent| Some(agent.id) == enemy);
            actor.advance(view, content, |actor| {
                match agent {
                    Some(agent) => actor.last = Some(mastered(agent, timeline, stage)),
                    None if actor.place_remote(view, swing, content) => {}
                    None => return false,
                }
                actor.carry(stage.level(), timeline.tick())
            });
            actor.is_needed()
        });
        self.list(display, content, |side| side == faction);

        (display.tick, display.view, display.live) = (timeline.tick(), view, true);
        display.gates = timeline.agents().world.gates;
        let (mut me, (speedometer, shown)) = (avatar(timeline, reported, content), &mut self.me);
        let (level, platform) = (stage.level(), timeline.player().platform());
        platforms::show(level, display.tick, &mut display.platforms);
        let aboard = platforms::aboard(me.figure.position, platform, level, display.tick);
        speedometer.note(aboard, display.tick);
        *shown = velocity::ease(*shown, speedometer.read());
        me.figure.velocity = *shown;
        display.me = Some(me);
    }
}

#[inline(always)]
fn exact(id: BodyId, state: &State, body: &Body, tick: Tick, content: &Content) -> Figure {
    let place = (point(body.position()), radians(body.facing));
    Figure {
        aim: body.aim.map(radians),
        pitch: units::elevation(body.pitch),
        ..Figure::new(id, state, place, tick, Source::Own, content)
    }
}

#[inline(always)]
fn mastered(agent: &Agent, timeline: &Timeline, stage: &Stage) -> Figure {
    let Pose { id, state, tick, .. } = Pose::of_enemy(agent, Some(timeline.player().id), stage);
    let position = point(agent.body.position() + Vec3::up(agent.lift()));
    Figure { position, ..exact(id, &state, &agent.body, tick, stage.content()) }
}

fn avatar(timeline: &Timeline, reported: Vec3, content: &Content) -> Avatar {
    let (player, tick) = (timeline.player(), timeline.tick());
    let (id, body, build) = (BodyId::Player(player.id), &player.body, player.build(content));
    let state = Pose::of(id, player.class.0.into(), body, player.position(), tick).state;
    // A blow's stagger or death shows from the next tick, so that this one shows what was judged.
    let (master, playing) = (Some(player.id), timeline.judged_motion());
    let figure = exact(
        id,
        &State { master, playing, platform: player.platform(), ..state },
        body,
        tick,
        content,
    );
    let meter = |index: usize| {
        let id = build.meters.get(index)?.id;
        Some((id, body.meter(id, build)?))
    };
    Avatar {
        figure: Figure { position: point(player.position()), ..figure },
        placed: player.held.is_some()
            || !reported.within(player.position(), units::length(PLACED_METRES)),
        push: body.push.filter(|push| tick < push.last).map_or([0.0; 3], |push| point(push.step)),
        meters: std::array::from_fn(meter),
    }
}

impl Actor {
    fn new(id: BodyId) -> Actor {
        let (track, last, moved, released, blend, speedometer) = Default::default();
        Actor { id, track, last, moved, released, blend, speedometer }
    }

    #[inline(always)]
    fn is_needed(&self) -> bool {
        self.last.is_some() || !self.track.is_empty()
    }

    /// Moves on by a tick. `place` overwrites the figure, or says that it has nothing to show. A figure
    /// is large, so it is made where it stays.
    #[inline(always)]
    fn advance(&mut self, view: Tick, content: &Content, place: impl FnOnce(&mut Actor) -> bool) {
        let before = self.last.as_ref().map(|last| {
            let Figure { position, velocity, facing, tick, source, platform, .. } = *last;
            Before { position, velocity, facing, tick, source, platform }
        });
        if place(self) {
            self.released = None;
            self.measure(before);
            if let Some(figure) = &mut self.last {
                self.blend.apply(figure, before, content);
            }
        } else if self.released.is_some_and(|released| view < released + GHOST_TICKS) {
            self.coast(content);
        } else {
            self.last = None;
        }
        self.moved = match (&self.last, before) {
            (Some(to), Some(from)) => {
                let step = [0, 1, 2].map(|at| to.position[at] - from.position[at]);
                units::lerp(self.moved, step, if to.source == Source::Ghost { 1.0 } else { UPTAKE })
            }
            _ => [0.0; 3],
        };
    }

    /// Moves a rider along with their platform, and says whether there is a figure.
    #[inline(always)]
    fn carry(&mut self, level: &Level, now: Tick) -> bool {
        let Some(figure) = &mut self.last else { return false };
        platforms::carry(figure, level, now);
        true
    }

    /// Gives the figure its velocity. This comes before blending, which is no movement of the body's.
    #[inline(always)]
    fn measure(&mut self, before: Option<Before>) {
        let Some(figure) = &mut self.last else { return };
        let measured = if figure.source == Source::Own {
            if before.is_none_or(|before| before.source != Source::Own) {
                self.speedometer = Speedometer::default();
            }
            self.speedometer.note(figure.position, figure.tick);
            self.speedometer.read()
        } else {
            self.track.velocity()
        };
        let shown = before.map(|before| before.velocity);
        figure.velocity = velocity::ease(shown.or(measured).unwrap_or_default(), measured);
    }

    /// Places a body that another runs, if anything is known of it. A committed swing is placed by its
    /// hazard, so that what is shown is exactly what is judged.
    #[inline(always)]
    fn place_remote(&mut self, view: Tick, swing: Option<&Swing>, content: &Content) -> bool {
        let since = self.released.unwrap_or_default();
        let is_tracked = self.track.show(self.id, (since, view), content, &mut self.last);
        let Some(swing) = swing else { return is_tracked };
        let (position, facing) = (point(swing.spot.position), radians(swing.facing));
        let known = self.last.get_or_insert_with(|| {
            let health = content.kinds[swing.kind].build.health;
            let state =
                State { kind: swing.kind.0, health, max_health: health, ..State::default() };
            Figure::new(self.id, &state, (position, facing), view, Source::Remote, content)
        });
        let animation = Animation::at(swing.playing, view, content);
        let (flying, source) = (swing.spot.is_flying(), Source::Remote);
        *known = Figure { position, facing, animation, flying, tick: view, source, ..*known };
        true
    }

    /// Carries the figure on as a ghost.
    fn coast(&mut self, content: &Content) {
        let Some(last) = &mut self.last else { return };
        // A reset can leave an enemy in mid-swing, and a ghost must not look dangerous.
        let animation = last.animation.map(|now| Animation { frame: now.frame + now.rate, ..now });
        last.animation = animation.filter(|now| {
            let motion = &content.motions[now.motion];
            now.frame < f32::from(motion.frames) && !motion.is_attack()
        });
        last.position = [0, 1, 2].map(|axis| last.position[axis] + self.moved[axis] * COAST);
        last.velocity = last.velocity.map(|axis| axis * COAST);
        last.source = Source::Ghost;
    }
}

impl Blend {
    /// Begins anew if `figure` has jumped from where it was `before`, and adds what is left to it.
    #[inline(always)]
    fn apply(&mut self, figure: &mut Figure, before: Option<Before>, content: &Content) {
        let jumped = |last: &Before| {
            (last.source, last.platform) != (figure.source, figure.platform)
                || figure.tick.since(last.tick) > 4
        };
        if let Some(last) = before.filter(jumped) {
            let offset = [0, 1, 2].map(|axis| last.position[axis] - figure.position[axis]);
            let left =
                if offset.iter().all(|axis| axis.abs() < MAX_BLEND) { BLEND_TICKS } else { 0 };
            *self = Blend { offset, turn: units::turn(figure.facing, last.facing), left };
        }
        self.left = self.left.saturating_sub(1);
        let is_dangerous = |now: Animation| now.shapes(content).next().is_some();
        if self.left == 0 || figure.animation.is_some_and(is_dangerous) {
            self.left = 0;
            return;
        }
        let share = f32::from(self.left) / f32::from(BLEND_TICKS);
        figure.position = [0, 1, 2].map(|at| figure.position[at] + self.offset[at] * share);
        figure.facing += self.turn * share;
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_ghost_coasts_no_further_than_snapshots_make_plausible() {
        let (content, id) = (Content::default(), EnemyId(0));
        for steps in 1..20_u16 {
            let mut replicas = Replicas::default();
            let actor = replicas.actor(BodyId::Enemy(id));
            for step in 0..=steps {
                let (place, tick) = (([f32::from(step), 0.0, 0.0], 0.0), Tick(step.into()));
                let figure =
                    Figure::new(actor.id, &State::default(), place, tick, Source::Own, &content);
                actor.advance(Tick(0), &content, |actor| {
                    actor.last = Some(figure);
                    true
                });
            }
            actor.released = Some(Tick(100));
            (0..50).for_each(|_| actor.advance(Tick(0), &content, |_| false));
            // The steps may be split between two snapshots, each of which spans three ticks.
            let pace = f32::from(steps.div_ceil(2).min(3)) / 3.0;
            let coasted = actor.last.unwrap().position[0] - f32::from(steps);
            assert!(coasted > 0.0 && coasted < pace * f32::from(BLEND_TICKS), "{steps}: {coasted}");
        }
    }
}
