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
use crate::track::{Changes, Track};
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
    last: Option<Last>,
    moved: Point,
    /// The tick at which the enemy left this timeline, kept until snapshots show it from then on.
    released: Option<Tick>,
    blend: Blend,
    /// Measures an enemy while this timeline runs it.
    speedometer: Speedometer,
}

/// What every tick needs of the figure before. The rest of that is in the display before.
#[derive(Clone, Copy)]
struct Last {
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
    changes: Changes,
    /// The swings to show, in order of enemy. Each tick reuses the list.
    swings: Vec<Swing>,
    /// Which rows of a snapshot are of bodies that have no actor. Each snapshot reuses the list.
    newcomers: Vec<usize>,
    /// Measures the player's own body, beside the velocity that it was last shown with.
    me: (Speedometer, Point),
}

/// What an actor is shown from in one tick.
struct Scene<'a> {
    content: &'a Content,
    changes: &'a Changes,
    before: &'a Display,
    view: Tick,
}

impl Replicas {
    pub fn take_snapshot(&mut self, tick: Tick, rows: &[Row], view: Tick, level: &Level) {
        let mut next = 0;
        self.actors.retain_mut(|actor| {
            while rows.get(next).is_some_and(|row| row.pose.id < actor.id) {
                self.newcomers.push(next);
                next += 1;
            }
            let row = rows.get(next).filter(|row| row.pose.id == actor.id);
            next += usize::from(row.is_some());
            match row {
                Some(row) => actor.track.push(row, level, &mut self.changes),
                None => actor.track.miss(tick),
            }
            // While play is stalled the view stands still, and the departed must not pile up.
            actor.track.trim(view.max(tick - 2 * GHOST_TICKS), &mut self.changes);
            actor.is_needed()
        });
        for row in self.newcomers.drain(..).chain(next..rows.len()).map(|at| &rows[at]) {
            actor(&mut self.actors, row.pose.id).track.push(row, level, &mut self.changes);
        }
    }

    /// Notes that an enemy has left the timeline. Snapshots show it from the tick `from`.
    pub fn release(&mut self, enemy: EnemyId, from: Tick) {
        actor(&mut self.actors, BodyId::Enemy(enemy)).released = Some(from);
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

    /// Fills the figures of a spectator's `display`, who runs no one. It follows the one `before`.
    pub fn show_remote(
        &mut self,
        view: Tick,
        stage: &Stage,
        (before, display): (&Display, &mut Display),
    ) {
        let content = stage.content();
        platforms::show(stage.level(), view, &mut display.platforms);
        display.players.clear();
        display.enemies.clear();
        let is_friendly = |side| content.classes.rows().iter().any(|it| it.build.faction == side);
        self.actors.retain_mut(|actor| {
            actor.track.trim(view, &mut self.changes);
            let scene = Scene { content, changes: &self.changes, before, view };
            let figures = actor.list_of(display);
            let is_placed = actor.place_remote(None, &scene, figures);
            if let Some(figure) = figures.last_mut().filter(|_| is_placed) {
                platforms::carry(figure, stage.level(), view);
            }
            actor.advance(is_placed, &scene, figures);
            actor.is_needed()
        });
        mark_hostile(&mut display.enemies, content, is_friendly);
    }

    /// Fills `display` with the tick that `timeline` has just lived, which follows the one `before`.
    /// The game put its player at `reported`.
    pub fn show(
        &mut self,
        stage: &Stage,
        timeline: &Timeline,
        reported: Vec3,
        (before, display): (&Display, &mut Display),
    ) {
        let (content, view) = (stage.content(), timeline.view());
        self.swings.clear();
        self.swings.extend(timeline.dangers().swings_at(view));
        self.swings.sort_by_key(|swing| swing.enemy);
        admit(&mut self.actors, timeline.agents().granted().map(|agent| agent.id));
        admit(&mut self.actors, self.swings.iter().map(|swing| swing.enemy));
        let mut own = timeline.agents().granted().peekable();
        let mut swings = self.swings.iter().peekable();
        let faction = timeline.player().build(content).faction;
        display.players.clear();
        display.enemies.clear();
        let mut has_spare = false;
        for actor in &mut self.actors {
            let (enemy, mut swing) = (actor.id.enemy(), None);
            while let Some(newer) = swings.next_if(|swing| Some(swing.enemy) == enemy) {
                swing = Some(newer);
            }
            actor.track.trim(view, &mut self.changes);
            let scene = Scene { content, changes: &self.changes, before, view };
            let figures = actor.list_of(display);
            let agent = own.next_if(|agent| Some(agent.id) == enemy);
            if agent.is_some() || swing.is_some() || !actor.glide(&scene, figures) {
                actor.show((agent, swing), (timeline, stage), &scene, figures);
                has_spare |= !actor.is_needed();
            }
        }
        if has_spare {
            self.actors.retain(Actor::is_needed);
        }
        mark_hostile(&mut display.enemies, content, |side| side == faction);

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

/// The actor of a body, which is added if it has none.
fn actor(actors: &mut Vec<Actor>, id: BodyId) -> &mut Actor {
    let at = actors.binary_search_by_key(&id, |actor| actor.id).unwrap_or_else(|at| {
        actors.insert(at, Actor::new(id));
        at
    });
    &mut actors[at]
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

fn mark_hostile(
    enemies: &mut [Figure],
    content: &Content,
    is_friendly: impl Fn(FactionId) -> bool,
) {
    for enemy in enemies {
        let kind = content.kinds.get(KindId(enemy.kind));
        enemy.hostile = kind.is_some_and(|kind| !is_friendly(kind.build.faction));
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

    #[inline(always)]
    fn list_of<'a>(&self, display: &'a mut Display) -> &'a mut Vec<Figure> {
        if self.id.enemy().is_some() { &mut display.enemies } else { &mut display.players }
    }

    /// The whole figure as it was last displayed, at the place that a reset may have moved it to.
    fn last_figure(&self, scene: &Scene) -> Option<Figure> {
        Some(Figure { position: self.last?.position, ..*scene.before.figure(self.id)? })
    }

    /// Adds the figure of a body that follows its track, as it did in the tick before, with nothing to
    /// blend or ride. Says whether it did. This is a short cut to what [`Actor::show`] does for most bodies.
    #[inline(always)]
    fn glide(&mut self, scene: &Scene, figures: &mut Vec<Figure>) -> bool {
        let Some(last) = &mut self.last else { return false };
        let Some(now) = self.track.at(Tick(0), scene.view, scene.changes) else { return false };
        let is_plain = self.released.is_none()
            & (self.blend.left == 0)
            & !last.jumps_to(Source::Remote, now.tick, None)
            & now.state.platform.is_none();
        if !is_plain {
            return false;
        }
        let velocity = velocity::ease(last.velocity, self.track.velocity());
        self.moved = units::lerp(self.moved, units::minus(now.position, last.position), UPTAKE);
        (last.position, last.velocity) = (now.position, velocity);
        (last.facing, last.tick) = (now.facing, now.tick);
        figures.push(Figure { velocity, ..now.figure(self.id, scene.content) });
        true
    }

    /// Moves on to the tick of `timeline`, which may run the body as an `agent` or hold a `swing` of its.
    #[inline(never)]
    fn show(
        &mut self,
        (agent, swing): (Option<&Agent>, Option<&Swing>),
        (timeline, stage): (&Timeline, &Stage),
        scene: &Scene,
        figures: &mut Vec<Figure>,
    ) {
        let is_placed = match agent {
            Some(agent) => {
                figures.push(mastered(agent, timeline, stage));
                true
            }
            None => self.place_remote(swing, scene, figures),
        };
        if let Some(figure) = figures.last_mut().filter(|_| is_placed) {
            platforms::carry(figure, stage.level(), timeline.tick());
        }
        self.advance(is_placed, scene, figures);
    }

    /// Moves on by a tick. If the actor `is_placed`, its figure is the last of `figures`, and is finished
    /// there, since it is too large to copy about. Otherwise it may be added as a ghost.
    #[inline(always)]
    fn advance(&mut self, is_placed: bool, scene: &Scene, figures: &mut Vec<Figure>) {
        let figure = match figures.last_mut().filter(|_| is_placed) {
            Some(figure) => {
                self.released = None;
                self.measure(figure);
                self.blend.apply(figure, self.last, scene.content);
                figure
            }
            None => {
                let Some(ghost) = self.ghost(scene) else {
                    (self.last, self.moved) = (None, [0.0; 3]);
                    return;
                };
                let at = figures.len();
                figures.push(ghost);
                &mut figures[at]
            }
        };
        let Figure { position, velocity, facing, tick, source, platform, .. } = *figure;
        self.moved = self.last.map_or([0.0; 3], |from| {
            let step = units::minus(position, from.position);
            units::lerp(self.moved, step, if source == Source::Ghost { 1.0 } else { UPTAKE })
        });
        self.last = Some(Last { position, velocity, facing, tick, source, platform });
    }

    /// Gives a figure its velocity. This comes before blending, which is no movement of the body's.
    #[inline(always)]
    fn measure(&mut self, figure: &mut Figure) {
        let measured = if figure.source == Source::Own {
            if self.last.is_none_or(|last| last.source != Source::Own) {
                self.speedometer = Speedometer::default();
            }
            self.speedometer.note(figure.position, figure.tick);
            self.speedometer.read()
        } else {
            self.track.velocity()
        };
        let shown = self.last.map(|last| last.velocity);
        figure.velocity = velocity::ease(shown.or(measured).unwrap_or_default(), measured);
    }

    /// Adds a body that another runs to `figures`, and says whether anything was known of it.
    #[inline(always)]
    fn place_remote(
        &self,
        swing: Option<&Swing>,
        scene: &Scene,
        figures: &mut Vec<Figure>,
    ) -> bool {
        let moment = self.track.at(self.released.unwrap_or_default(), scene.view, scene.changes);
        let tracked = moment.map(|moment| moment.figure(self.id, scene.content));
        match (swing, tracked) {
            (Some(swing), _) => figures.push(self.swinging(tracked, swing, scene)),
            (None, Some(tracked)) => figures.push(tracked),
            (None, None) => return false,
        }
        true
    }

    /// A committed swing is placed by its hazard, so that what is shown is exactly what is judged.
    fn swinging(&self, tracked: Option<Figure>, swing: &Swing, scene: &Scene) -> Figure {
        let Scene { content, view, .. } = *scene;
        let (position, facing) = (point(swing.spot.position), radians(swing.facing));
        let known = tracked.or_else(|| self.last_figure(scene)).unwrap_or_else(|| {
            let health = content.kinds[swing.kind].build.health;
            let state =
                State { kind: swing.kind.0, health, max_health: health, ..State::default() };
            Figure::new(self.id, &state, (position, facing), view, Source::Remote, content)
        });
        let animation = Animation::at(swing.playing, view, content);
        let (flying, source) = (swing.spot.is_flying(), Source::Remote);
        Figure { position, facing, animation, flying, tick: view, source, ..known }
    }

    fn ghost(&self, scene: &Scene) -> Option<Figure> {
        self.released.filter(|released| scene.view < *released + GHOST_TICKS)?;
        let (last, moved) = (self.last_figure(scene)?, self.moved);
        // A reset can leave an enemy in mid-swing, and a ghost must not look dangerous.
        let animation = last.animation.map(|now| Animation { frame: now.frame + now.rate, ..now });
        let animation = animation.filter(|now| {
            let motion = &scene.content.motions[now.motion];
            now.frame < f32::from(motion.frames) && !motion.is_attack()
        });
        let position = [0, 1, 2].map(|axis| last.position[axis] + moved[axis] * COAST);
        let velocity = last.velocity.map(|axis| axis * COAST);
        Some(Figure { position, velocity, animation, source: Source::Ghost, ..last })
    }
}

impl Last {
    /// Whether the next figure's place may not follow smoothly from this one.
    #[inline(always)]
    fn jumps_to(&self, source: Source, tick: Tick, platform: Option<u8>) -> bool {
        (self.source != source) | (self.platform != platform) | (tick.since(self.tick) > 4)
    }
}

impl Blend {
    /// Begins anew if `figure` has jumped from where it was `before`, and adds what is left to it.
    #[inline(always)]
    fn apply(&mut self, figure: &mut Figure, before: Option<Last>, content: &Content) {
        let jumped = |last: &Last| last.jumps_to(figure.source, figure.tick, figure.platform);
        if let Some(last) = before.filter(jumped) {
            let offset = units::minus(last.position, figure.position);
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
    fn gliding_shows_a_body_just_as_the_long_way_does() {
        let (content, id) = (Content::default(), BodyId::Enemy(EnemyId(0)));
        let play = |may_glide: bool| {
            let (mut actor, mut changes) = (Actor::new(id), Changes::default());
            let (mut before, mut shown, mut glided) = (Display::default(), Vec::new(), 0);
            for tick in (6..300).map(Tick) {
                // The poses stop for a while, and later the body leaves this timeline.
                if tick.0.is_multiple_of(3) && !(60..90).contains(&tick.0) {
                    let at = [(tick.0 * tick.0 / 9) as i32, 0, 0];
                    let (health, aim) = (tick.0 as i32 / 40, Some(tick.0 as u8));
                    let state = State { health, aim, ..State::default() };
                    let pose = Pose { id, tick, at, facing: (tick.0 * 5) as u8, state };
                    actor.track.note(&pose, tick, &mut changes);
                }
                actor.released = actor.released.or((tick.0 == 150).then_some(tick));
                let (view, mut figures) = (tick - 6, Vec::new());
                actor.track.trim(view, &mut changes);
                let scene = Scene { content: &content, changes: &changes, before: &before, view };
                if may_glide && actor.glide(&scene, &mut figures) {
                    glided += 1;
                } else {
                    let is_placed = actor.place_remote(None, &scene, &mut figures);
                    actor.advance(is_placed, &scene, &mut figures);
                }
                shown.push((figures.clone(), actor.moved));
                before.enemies = figures;
            }
            (shown, glided)
        };
        let ((short, glided), (long, _)) = (play(true), play(false));
        assert_eq!(short, long);
        assert!((200..280).contains(&glided), "{glided}");
    }

    #[test]
    fn a_ghost_coasts_no_further_than_snapshots_make_plausible() {
        let (content, id) = (Content::default(), EnemyId(0));
        for steps in 1..20_u16 {
            let (mut actor, mut before) = (Actor::new(BodyId::Enemy(id)), Display::default());
            let mut live = |actor: &mut Actor, figure: Option<Figure>| {
                let (changes, mut figures) = (&Changes::default(), Vec::from_iter(figure));
                let scene = Scene { content: &content, changes, before: &before, view: Tick(0) };
                actor.advance(figure.is_some(), &scene, &mut figures);
                before.enemies = figures;
            };
            for step in 0..=steps {
                let (place, tick) = (([f32::from(step), 0.0, 0.0], 0.0), Tick(step.into()));
                let figure =
                    Figure::new(actor.id, &State::default(), place, tick, Source::Own, &content);
                live(&mut actor, Some(figure));
            }
            actor.released = Some(Tick(100));
            (0..50).for_each(|_| live(&mut actor, None));
            // The steps may be split between two snapshots, each of which spans three ticks.
            let pace = f32::from(steps.div_ceil(2).min(3)) / 3.0;
            let coasted = actor.last.unwrap().position[0] - f32::from(steps);
            assert!(coasted > 0.0 && coasted < pace * f32::from(BLEND_TICKS), "{steps}: {coasted}");
        }
    }
}
