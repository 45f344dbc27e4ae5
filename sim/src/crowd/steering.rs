//! Turns the step that an enemy wants into one that the crowd allows.

use arrayvec::ArrayVec;

use super::avoidance::{Approach, Plan};
use super::lookahead::{Lookahead, Manner};
use super::occupant::Yielder;
use super::{Crowd, Errand, Occupant, Role};
use crate::agent::Agent;
use crate::content::Kind;
use crate::controller::Intent;
use crate::math::{Angle, Len, Ratio, Vec3};
use crate::pack::Stage;
use crate::shape::Cylinder;
use crate::solid;

/// The most bodies that one enemy heeds at a time: the nearest.
pub(super) const MAX_NEIGHBOURS: usize = 12;
/// How far around it an enemy looks when it chooses a plan: in a press, and in the open.
const CLOSE_LOOK: Len = Len::mm(1200);
const FAR_LOOK: Len = Len::mm(3500);
/// The most that others push a body in a tick, and the least that is worth moving for.
const MAX_NUDGE: Len = Len::mm(100);
const MIN_NUDGE: Len = Len::mm(2);
/// Ticks between choices of a plan, for an enemy that walks and for one that waits.
const WALK_TICKS: u8 = 6;
const WAIT_TICKS: u8 = 12;
/// The same, for a chaser that has long been hemmed in, this far short of a foe who stands still.
const BURIED_TICKS: u8 = 36;
const BURIED: Len = Len::metres(3);
/// Ticks between the times that a resting chaser feels for pushes.
const FEEL_TICKS: u8 = 3;
/// The hindrance at which an enemy passes through one that will not move on, and through a queue.
const PATIENCE: u8 = 90;
const QUEUE_PATIENCE: u16 = 900;
const SQUEEZE_TICKS: u8 = 20;
/// The hindrance from which an enemy counts as held up.
const HELD_UP: u16 = 30;
/// A ring forms afresh when its target has moved this far.
const REGROUP: Len = Len::metres(2);
/// A target that steps further than this in a tick is on the move.
const RUNNING: Len = Len::mm(25);
/// A body that has been pushed is not pushed back for this many ticks, unless it is deep in another.
const SHOVE_TICKS: u8 = 30;
/// How far short of a goal that others stand on still counts as being there, and for how many ticks.
const CROWDED_REACH: Len = Len::metres(6);
const CROWDED_TICKS: u8 = 120;

/// A body near the enemy.
#[derive(Clone, Copy)]
pub(super) struct Neighbour {
    pub body: Occupant,
    /// From the enemy to this body, along the ground.
    pub offset: Vec3,
    /// The distance at which the two touch.
    pub clearance: Len,
    pub yielder: Yielder,
}

type Neighbours = ArrayVec<Neighbour, MAX_NEIGHBOURS>;

/// One enemy in its timeline's crowd, for one tick.
pub(crate) struct Steerer<'a> {
    pub agent: &'a mut Agent,
    pub kind: &'a Kind,
    /// `None` while the enemy is catching up, when it can know of no one.
    pub crowd: Option<&'a mut Crowd>,
    pub stage: &'a Stage,
}

impl Steerer<'_> {
    /// Bends `intent` round the others, and gives the push that the enemy gets from any that it
    /// overlaps. `speed` is its longest step.
    pub fn steer(mut self, intent: &mut Intent, speed: Len) -> Vec3 {
        let wish = intent.travel.flat().limited(speed);
        self.note_errand(intent.errand, wish);
        let (avoidance, is_free) = (&mut self.agent.avoidance, self.agent.body.playing.is_none());
        if wish == Vec3::ZERO {
            (avoidance.plan, avoidance.hindrance, avoidance.refusal) = (Plan::Stand, 0, 0);
        }
        let Some(crowd) = self.crowd.take() else {
            // The others are probably still where they were.
            if avoidance.plan == Plan::Wait {
                intent.travel = Vec3::ZERO;
                self.agent.route.excuse(self.agent.tick + 1);
            }
            return Vec3::ZERO;
        };
        let mut step = wish;
        if wish != Vec3::ZERO && is_free {
            step = self.follow_plan(crowd, wish, intent.errand);
        }
        if step == Vec3::ZERO && self.is_resting(intent.errand) {
            self.count_hindrance(wish, step);
            (intent.travel, self.agent.avoidance.drift) = (step, step.into());
            return Vec3::ZERO;
        }
        let me = Occupant::of_enemy(self.agent, &self.kind.build);
        if me.role == Role::Squeezing {
            self.agent.avoidance.drift = wish.into();
            return Vec3::ZERO;
        }
        let mut near = Neighbours::new();
        self.find_neighbours(crowd, &me, step.length(), |it| Some(me.yielder(it)), &mut near);
        if step != Vec3::ZERO && !near.is_empty() {
            step = clip(&me, step, &near);
        }
        if wish != Vec3::ZERO && is_free {
            self.count_hindrance(wish, step);
            // An enemy that faces the way it goes turns with its step, but not for a small shuffle.
            let is_stride = step != wish && step.length_squared() >= wish.length_squared() / 2;
            if is_stride
                && intent.face.is_some_and(|it| it.apart(wish.heading()) < Angle::degrees(2))
            {
                // A chaser that only edges past others keeps its eyes on its target.
                let is_edging = self
                    .agent
                    .avoidance
                    .approach
                    .is_some_and(|it| it.sector.is_none() || it.joined.is_some());
                let most = if is_edging { Angle::degrees(25) } else { Angle::HALF };
                intent.face = Some(wish.heading().toward(step.heading(), most));
            }
        }
        (intent.travel, self.agent.avoidance.drift) = (step, step.into());
        let shove = &mut self.agent.avoidance.shove;
        *shove = shove.and_then(|(heading, ticks)| Some((heading, ticks.checked_sub(1)?)));
        if near.is_empty() { Vec3::ZERO } else { self.nudge(&me, &near) }
    }

    /// Whether the enemy does without feeling for pushes in this tick. One does that has long waited
    /// for a foe who stands still, and that no one has pushed lately.
    fn is_resting(&self, errand: Option<Errand>) -> bool {
        let avoidance = &self.agent.avoidance;
        (avoidance.is_waiting() && avoidance.is_stuck() && avoidance.shove.is_none())
            && !avoidance.lasts.is_multiple_of(FEEL_TICKS)
            && errand.is_some_and(|it| it.quarry.is_some() && !is_on_the_move(it))
    }

    fn note_errand(&mut self, errand: Option<Errand>, wish: Vec3) {
        let (at, avoidance) = (self.agent.body.position(), &mut self.agent.avoidance);
        avoidance.crowded_out =
            avoidance.crowded_out.and_then(|(goal, ticks)| Some((goal, ticks.checked_sub(1)?)));
        match errand {
            Some(Errand { goal, range, quarry: Some(quarry), is_direct, .. }) => {
                let before = avoidance.approach.filter(|it| it.quarry == quarry && is_direct);
                let (sector, joined) = before.map_or((None, None), |it| (it.sector, it.joined));
                let mut approach = Approach { quarry, centre: goal.into(), range, sector, joined };
                if wish == Vec3::ZERO && is_direct {
                    approach.join(at);
                }
                avoidance.approach = Some(approach);
            }
            None if wish == Vec3::ZERO && self.agent.focus.target.is_some() => {}
            _ => avoidance.approach = None,
        }
    }

    /// Fills `near` with the bodies that the enemy could touch within `reach` of its edge, nearest first.
    /// `heed` says who gives way, for each body that matters.
    #[inline]
    fn find_neighbours(
        &self,
        crowd: &mut Crowd,
        me: &Occupant,
        reach: Len,
        heed: impl Fn(&Occupant) -> Option<Yielder>,
        near: &mut Neighbours,
    ) {
        let Cylinder { feet, radius, .. } = me.cylinder;
        let own = crowd.index_if_next(self.agent.id);
        for index in crowd.grid.around(feet, radius, reach, own) {
            let body = &crowd.occupants[index];
            let Some(yielder) = me.meets(body).then(|| heed(body)).flatten() else { continue };
            let (offset, mut clearance) =
                ((body.cylinder.feet - feet).flat(), radius + body.cylinder.radius);
            // A brain that asks to come closer than touching, as a bomb does, may.
            if let Some(approach) = self.agent.avoidance.approach.filter(|it| it.quarry == body.id)
            {
                clearance = clearance.min(approach.range.scaled(7, 8));
            }
            near.push(Neighbour { body: *body, offset, clearance, yielder });
            if near.is_full() {
                break;
            }
        }
    }

    /// The step that the enemy's plan gives, which is chosen afresh every few ticks.
    fn follow_plan(&mut self, crowd: &mut Crowd, wish: Vec3, errand: Option<Errand>) -> Vec3 {
        let detour = self.go_round_quarry(crowd, errand);
        let way = detour.map_or(wish, |point| point - self.agent.body.position()).heading();
        let avoidance = &mut self.agent.avoidance;
        let was_bent = matches!(avoidance.plan, Plan::Aside(_)) || detour.is_some();
        avoidance.lasts = avoidance.lasts.saturating_sub(1);
        if avoidance.plan == Plan::Wait && errand.is_some_and(is_on_the_move) {
            avoidance.lasts = avoidance.lasts.min(WAIT_TICKS);
        }
        let has_turned = avoidance.way.apart(way) > Angle::degrees(45);
        if avoidance.plan == Plan::Stand {
            avoidance.mark = self.agent.body.position().into();
        }
        if avoidance.lasts == 0 || avoidance.plan == Plan::Stand || has_turned {
            avoidance.way = way;
            self.choose_plan(crowd, wish.length(), errand.filter(|_| detour.is_none()));
        }
        let avoidance = &mut self.agent.avoidance;
        let step = match avoidance.plan {
            Plan::Clear | Plan::Straight if detour.is_some() => Vec3::along(way, wish.length()),
            Plan::Clear | Plan::Straight | Plan::Squeeze => wish,
            Plan::Aside(heading) => Vec3::along(heading, wish.length()),
            Plan::Stand | Plan::Wait => Vec3::ZERO,
        };
        // An enemy stops before the crowd turns it back, so that it cannot shake.
        let is_bent = was_bent || matches!(avoidance.plan, Plan::Aside(_));
        if is_bent && step.dot(avoidance.drift.get()) < 0 {
            (avoidance.plan, avoidance.lasts) = (Plan::Wait, WAIT_TICKS);
            return Vec3::ZERO;
        }
        step
    }

    /// Keeps a chaser's sector up to date, and gives the point to make for if it is not yet there.
    fn go_round_quarry(&mut self, crowd: &mut Crowd, errand: Option<Errand>) -> Option<Vec3> {
        let mut approach =
            self.agent.avoidance.approach.filter(|_| errand.is_some_and(|it| it.is_direct))?;
        let (at, radius) = (self.agent.body.position(), self.kind.build.radius);
        let siege = crowd.sieges.of(approach.quarry);
        let ((near, far), centre) = (siege.limits(approach.range), approach.centre.get());
        let is_held_up = self.agent.avoidance.hindrance >= HELD_UP;
        let has_moved = approach.joined.is_some_and(|it| !it.get().within(centre, REGROUP));
        if has_moved || !at.within(centre, far) {
            siege.leave(&mut approach);
        }
        if approach.sector.is_none() && errand.is_some_and(is_on_the_move) {
            // There is no getting round one who runs, so the chaser only follows.
        } else if approach.sector.is_none() && (at.within(centre, near) || is_held_up) {
            self.agent.avoidance.hindrance = 0;
            approach.sector = Some(siege.take(self.agent, approach, self.kind, self.stage.level()));
        } else if is_held_up {
            approach.join(at);
            self.agent.avoidance.approach = Some(approach);
            return None;
        }
        let detour = siege.detour(approach, at, radius);
        if detour.is_none() && approach.sector.is_some() {
            approach.join(at);
        }
        self.agent.avoidance.approach = Some(approach);
        detour
    }

    /// Looks ahead along the enemy's way, which leads to `errand` if there is one.
    #[inline(never)]
    fn choose_plan(&mut self, crowd: &mut Crowd, pace: Len, errand: Option<Errand>) {
        let old = self.agent.avoidance;
        let me = Occupant::of_enemy(self.agent, &self.kind.build);
        let me = Occupant { role: Role::Walking, way: Some(old.way), ..me };
        let (feet, onward) = (me.cylinder.feet, Vec3::along(old.way, Len::metres(1)));
        // One who runs the same way is followed, and its quarry or one who must make room is walked at.
        let in_way = |other: &Occupant| {
            let keeps_up = other.step.dot(onward) > (pace.wide() << 16) * 2 / 3;
            if keeps_up || old.approach.is_some_and(|it| it.quarry == other.id) {
                return None;
            }
            let yielder = me.yielder(other);
            let is_moved = yielder == Yielder::Second && (!other.is_remote || me.dwarfs(other));
            (!is_moved).then_some(yielder)
        };
        let (mut close, mut far) = (Neighbours::new(), Neighbours::new());
        self.find_neighbours(crowd, &me, CLOSE_LOOK, in_way, &mut close);
        let mut near = &close;
        if near.len() < MAX_NEIGHBOURS / 2 && old.plan != Plan::Wait {
            let is_ahead = |other: &Occupant| (other.cylinder.feet - feet).dot(onward) > 0;
            let is_close = |other: &Occupant| close.iter().any(|it| it.body.id == other.id);
            let heed = |it: &Occupant| (is_ahead(it) || is_close(it)).then(|| in_way(it))?;
            self.find_neighbours(crowd, &me, FAR_LOOK, heed, &mut far);
            near = &far;
        }
        let goal = errand.filter(|it| it.is_direct).map(|it| (it.goal, it.range));
        let look = Lookahead::new(self.agent, self.stage, near, pace, goal);
        let Some(blocker) = look.blocker() else {
            let avoidance = &mut self.agent.avoidance;
            (avoidance.plan, avoidance.lasts, avoidance.is_wedged) =
                (Plan::Clear, WALK_TICKS, false);
            return;
        };

        let is_standing = !matches!(blocker.role, Role::Walking | Role::Queuing);
        let is_taken = is_standing && errand.is_some_and(|it| self.is_taken(crowd, &me, it));
        let is_closing = errand.is_some() && old.approach.is_some_and(|it| it.sector.is_some());
        let is_queue = match blocker.role {
            Role::Besieging => old.approach.is_some(),
            Role::Queuing | Role::Walking => {
                let way =
                    blocker.way.or((blocker.role == Role::Walking).then(|| blocker.step.heading()));
                way.is_none_or(|way| way.apart(old.way) < Angle::QUARTER)
            }
            _ => false,
        };
        let manner = match () {
            () if is_taken || (is_closing && is_queue) => Manner::Close,
            () if is_queue && old.approach.is_none_or(|it| it.sector.is_none()) => Manner::Queue,
            () => Manner::GoRound,
        };
        let (mut plan, ticks) = look.plan(manner);
        let mut lasts = if plan == Plan::Wait { WAIT_TICKS } else { ticks.clamp(1, WALK_TICKS) };
        drop(look);
        let is_refused = !is_queue && !is_taken && (!is_closing || blocker.role != Role::Player);
        let refusal = old.refusal.saturating_add(if is_refused { lasts } else { 0 });
        self.agent.avoidance.refusal = refusal;
        let is_out_of_patience = (refusal >= PATIENCE && old.hindrance >= PATIENCE.into())
            || (old.hindrance >= QUEUE_PATIENCE && old.approach.is_none());
        let is_inside = |it: &Neighbour| Vec3::ZERO.within(it.offset, it.clearance);
        if is_out_of_patience || (old.plan == Plan::Squeeze && near.iter().any(is_inside)) {
            (plan, lasts) = (Plan::Squeeze, SQUEEZE_TICKS);
        }
        let is_far_back =
            |it: Errand| !is_on_the_move(it) && !feet.within(it.goal, it.range + BURIED);
        let is_hemmed_in = plan == Plan::Wait && old.is_stuck() && near.is_full();
        if is_hemmed_in && is_closing && is_queue && errand.is_some_and(is_far_back) {
            lasts = BURIED_TICKS;
        }
        let (level, agent) = (self.stage.level(), &mut *self.agent);
        let elbow = me.cylinder.radius - level.data().inset + Len::mm(100);
        agent.avoidance.is_wedged = plan == Plan::Wait
            && agent.body.spot.is_on_floor()
            && level.nearest_wall(agent.body.spot, elbow, agent.gates_of(level)).is_some();
        (agent.avoidance.plan, agent.avoidance.lasts) = (plan, lasts);
        if let Some(errand) = errand.filter(|_| is_taken && plan == Plan::Wait) {
            agent.avoidance.crowded_out = Some((errand.goal.into(), CROWDED_TICKS));
        }
    }

    /// Whether the enemy is nearly at a place that someone else stands on. The further away it is, the
    /// longer it first tries to go round, or those who arrive would stand in a line.
    fn is_taken(&self, crowd: &mut Crowd, me: &Occupant, errand: Errand) -> bool {
        let Errand { goal, range, .. } = errand;
        let tried = Len::mm(80) * i32::from(self.agent.avoidance.hindrance);
        let reach = range + me.cylinder.radius * 2 + tried.min(CROWDED_REACH);
        let is_near = me.cylinder.feet.within(goal, reach);
        let stands_there = |index: usize| {
            let other = &crowd.occupants[index];
            me.meets(other)
                && other.step == Vec3::ZERO
                && other.cylinder.feet.within(goal, range + other.cylinder.radius)
        };
        (errand.quarry.is_none() && errand.is_direct && is_near)
            && crowd.grid.around(goal, Len::ZERO, range, None).any(stands_there)
    }

    /// A wait for others is no reason for the route to give up.
    #[inline]
    fn count_hindrance(&mut self, wish: Vec3, step: Vec3) {
        let (at, avoidance) = (self.agent.body.position(), &mut self.agent.avoidance);
        let is_free = avoidance.plan == Plan::Clear && step.dot(step) >= wish.dot(wish) / 4;
        let has_got_on = || {
            let stride = Vec3::along(avoidance.way, Len::mm(250));
            (at - avoidance.mark.get()).dot(stride) >= stride.dot(stride)
        };
        if is_free || has_got_on() {
            (avoidance.mark, avoidance.hindrance, avoidance.refusal) = (at.into(), 0, 0);
        } else {
            avoidance.hindrance = avoidance.hindrance.saturating_add(1);
            self.agent.route.excuse(self.agent.tick + 1);
        }
    }

    /// The push that takes the enemy out of those to whom it gives way.
    fn nudge(&mut self, me: &Occupant, near: &Neighbours) -> Vec3 {
        let (is_solid, mut push) = (self.kind.solid, Vec3::ZERO);
        let mut is_deep = false;
        for Neighbour { body, offset, clearance, yielder } in near {
            let is_player = body.role == Role::Player;
            // A report is rounded, and one of a body that moves is out of date as well.
            let slack = if body.is_remote { Len::mm(50) } else { *clearance / 64 };
            let is_unsure = body.is_remote && body.step != Vec3::ZERO && !body.dwarfs(me);
            let is_inside = Vec3::ZERO.within(*offset, (*clearance - slack).max(Len::ZERO));
            if !is_inside || is_unsure || (is_solid && is_player) {
                continue;
            }
            let depth = *clearance - offset.length();
            let share = match yielder {
                Yielder::First => depth / 2,
                Yielder::Both => depth / 4,
                Yielder::Second => continue,
            };
            is_deep |= depth > *clearance / 6 || is_player;
            push += match offset.with_length(-share) {
                // Bodies on one spot part in directions that their ids decide.
                Vec3::ZERO => {
                    Vec3::along(Angle((self.agent.id.0 as u16).wrapping_mul(25_033)), share)
                }
                away => away,
            };
        }
        // The innermost ring keeps its distance, and makes room sideways and outward.
        if let Some(approach) = self.agent.avoidance.approach.filter(|_| push != Vec3::ZERO) {
            let inward = (approach.centre.get() - me.cylinder.feet).flat();
            if Vec3::ZERO.within(inward, approach.range) && push.dot(inward) > 0 {
                push = push - inward * Ratio::of(push.dot(inward), inward.dot(inward));
            }
        }
        let shove = &mut self.agent.avoidance.shove;
        if Vec3::ZERO.within(push, MIN_NUDGE) {
            return Vec3::ZERO;
        }
        let heading = push.heading();
        if !is_deep && shove.is_some_and(|(last, _)| last.apart(heading) >= Angle::degrees(80)) {
            return Vec3::ZERO;
        }
        *shove = Some((heading, SHOVE_TICKS));
        push.limited(MAX_NUDGE)
    }
}

fn is_on_the_move(errand: Errand) -> bool {
    !Vec3::ZERO.within(errand.velocity, RUNNING)
}

/// What is left of `step` when it slides round the neighbours. An enemy leans a little into those
/// who must make room, which is what moves them.
fn clip(me: &Occupant, step: Vec3, near: &Neighbours) -> Vec3 {
    let solids = near.iter().filter_map(|it| {
        let clearance = match it.yielder {
            Yielder::Second if !it.body.is_remote => it.clearance.scaled(7, 8),
            Yielder::Second if me.dwarfs(&it.body) => return None,
            _ => it.clearance,
        };
        Some(Cylinder { radius: clearance - me.cylinder.radius, ..it.body.cylinder })
    });
    let feet = me.cylinder.feet;
    solid::slide(me.cylinder, feet + step, solids) - feet
}
