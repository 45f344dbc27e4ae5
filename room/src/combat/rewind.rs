//! Lag compensation for a player's strikes on the bodies that they do not run.
//!
//! The server cannot know exactly what a screen showed: snapshots are lost, and a handoff is blended
//! away. So a client says what its strikes touched, and the server checks that against where the body
//! has been. A swing also lands on whatever it meets at the player's view.

use std::collections::{BTreeMap, BTreeSet, VecDeque};

use aggro_protocol::pose::Pose;
use aggro_sim::content::{Content, MIN_WIND_UP};
use aggro_sim::hazard::Strike;
use aggro_sim::hit::{Attack, Blow};
use aggro_sim::hurtbox::Impact;
use aggro_sim::id::{BodyId, PartId, PlayerId};
use aggro_sim::math::Len;
use aggro_sim::pack::Stage;
use aggro_sim::player::Player;
use aggro_sim::tick::{Tick, ticks_from_ms};
use aggro_sim::timeline::{EnemyOrder, PlayerOrder};
use serde::{Deserialize, Serialize};

use super::past::{Past, Stand};
use crate::baseline;
use crate::context::Context;
use crate::timelines::Timelines;
use crate::work::Job;

/// The most swings by one player whose hits are remembered. An enemy also remembers those that it took.
const MAX_LANDED: usize = 64;
/// A distance greater than an enemy moves between a snapshot and the tick that is viewed.
const DRIFT: Len = Len::metres(3);
/// The most ticks by which a displayed pose is older than the view: a master's longest lag.
const STALE: u32 = ticks_from_ms(500);
/// A distance greater than the rounding of a pose, which is sent in centimetres.
const ROUNDING: Len = Len::mm(20);

/// A facing is sent in 1/256 of a turn, which moves a part by less than its distance over this.
const TURN_ROUNDING: i32 = 64;

/// How far from its `trail` a screen can show a body, or one part of it. A blend or a ghost strays
/// for as long as the shortest wind-up, at that thing's own pace, so what stands still earns no slack.
fn slack(
    trail: impl Iterator<Item = Stand> + Clone,
    part: Option<PartId>,
    content: &Content,
) -> Len {
    let places = trail.filter_map(|stand| {
        let Some(part) = part else { return Some((stand.tick, stand.feet, stand.feet)) };
        let (from, to, _) = stand.hurtboxes(content).parts().find(|it| it.0 == part)?.1.rod();
        Some((stand.tick, from, to))
    });
    let strides = places.clone().zip(places.skip(1)).map(|(from, to)| {
        let stride = from.1.distance(to.1).max(from.2.distance(to.2));
        stride.scaled(MIN_WIND_UP.into(), to.0.since(from.0).clamp(1, 0xffff) as i32)
    });
    strides.max().unwrap_or_default().min(DRIFT)
}

/// The latest swings that rewinding has landed for one player, so that each hits a body once.
#[derive(Clone, Default, Serialize, Deserialize)]
pub(super) struct Landed(VecDeque<(Attack, BTreeSet<BodyId>)>);

impl Landed {
    /// Notes a hit, and says whether it is new.
    fn add(&mut self, attack: Attack, body: BodyId) -> bool {
        if let Some((_, victims)) = self.0.iter_mut().rfind(|(known, _)| *known == attack) {
            return victims.insert(body);
        }
        if self.0.len() == MAX_LANDED {
            self.0.pop_front();
        }
        self.0.push_back((attack, BTreeSet::from([body])));
        true
    }
}

/// Lag compensation for players' strikes.
pub(super) type Landings = BTreeMap<PlayerId, Landed>;

#[derive(Default)]
pub(super) struct Rewind {
    past: Past,
    landed: Landings,
}

impl Rewind {
    pub fn landings(&self) -> &Landings {
        &self.landed
    }

    pub fn resume(landed: Landings) -> Rewind {
        Rewind { landed, ..Rewind::default() }
    }

    pub fn record(&mut self, now: Tick, poses: &[Pose], stage: &Stage) {
        self.past.record(now, poses, |stand| stand.girth(stage));
    }

    pub fn forget(&mut self, player: PlayerId) {
        self.landed.remove(&player);
    }

    /// Lands a swing on the bodies that it meets at `view`. Which part of a body it met is for a
    /// client to say, so that a body with parts waits for its word.
    pub fn judge(
        &mut self,
        player: PlayerId,
        view: Tick,
        strike: &Strike,
        timelines: &Timelines,
        cx: &mut Context,
    ) {
        let Some(seat) = timelines.connections.seat(player) else { return };
        let (stage, Some(mirror)) = (&cx.stage, seat.timeline()) else { return };
        let (content, (from, to, radius)) = (stage.content(), strike.shape.rod());
        let reach = (to - from).flat().length() + radius + DRIFT;
        let is_near = |stand: &Stand| {
            let build = stand.hurtboxes(content).build;
            stand.feet.flat().within(from.flat(), reach + stand.girth(stage))
                && strike.reaches(stand.body, build.faction, content)
                && (build.parts.is_empty() || !seat.has_client())
                && match stand.body {
                    BodyId::Player(other) => {
                        other != player && content.hits[strike.blow.hit].is_aid()
                    }
                    BodyId::Enemy(enemy) => !timelines.runs_on(player, enemy),
                }
        };
        let met = self.past.at(view, (from, reach), is_near).filter_map(|stand| {
            Some((stand, stand.hurtboxes(content).meet(strike, mirror.ground(stage))?))
        });
        for (stand, impact) in met.collect::<Vec<_>>() {
            self.land(seat.player(), view, strike, (stand, impact), cx);
        }
    }

    /// Lands a strike that its player says touched a `part` of `body`, if it meets that part anywhere
    /// that it has been since the oldest pose that their screen could show.
    pub fn check_touch(
        &mut self,
        player: PlayerId,
        view: Tick,
        strike: &Strike,
        (body, part): (BodyId, Option<PartId>),
        timelines: &Timelines,
        cx: &mut Context,
    ) {
        let Some(mirror) = timelines.connections.seat(player).and_then(|seat| seat.timeline())
        else {
            return;
        };
        let (stage, content) = (&cx.stage, cx.stage.content());
        let agent = body.enemy().and_then(|enemy| timelines.agent(enemy));
        let present = agent.and_then(|agent| Stand::of(&Pose::of_enemy(agent, None, stage)));
        let meet = |stand: Stand, slack: Len| {
            let (hurtboxes, turned) =
                (stand.hurtboxes(content), stand.girth(stage) / TURN_ROUNDING);
            let margin = slack + ROUNDING + part.map_or(Len::ZERO, |_| turned);
            let is_fair = body != BodyId::Player(player)
                && strike.reaches(body, hurtboxes.build.faction, content)
                && (body.enemy().is_some() || content.hits[strike.blow.hit].is_aid());
            let impact =
                is_fair.then(|| hurtboxes.meet_part(strike, part, margin, mirror.ground(stage)));
            Some((stand, impact??))
        };
        // The pose at the view is tried first, since it gives the point that the screen showed.
        let met = self.past.viewed(body, view).and_then(|it| meet(it, Len::ZERO)).or_else(|| {
            let mut trail = self.past.trail(body, view - STALE).chain(present);
            let slack = slack(trail.clone(), part, content);
            trail.find_map(|stand| meet(stand, slack))
        });
        if let Some(met) = met {
            self.land(mirror.player(), view, strike, met, cx);
        }
    }

    /// Sends a blow to a body, unless it has been sent before. A timeline gives a shot only as many
    /// bodies as it can hit, each once.
    fn land(
        &mut self,
        player: &Player,
        view: Tick,
        strike: &Strike,
        (stand, impact): (Stand, Impact),
        cx: &mut Context,
    ) {
        let (content, attack) = (cx.stage.content(), strike.blow.attack);
        if !strike.is_shot() && !self.landed.entry(player.id).or_default().add(attack, stand.body) {
            return;
        }
        let blow = strike.blow_at(impact, content);
        let blow = Blow {
            ignores_iframes: baseline::mode(&cx.settings).rewinds_iframes
                && self
                    .past
                    .viewed(stand.body, view)
                    .is_some_and(|it| !it.is_invulnerable(content)),
            at: blow.at.filter(|_| !Blow::is_plain(attack, blow.part)),
            ..player.gear.sharpen(blow, stand.hurtboxes(content).build, content)
        };
        #[cfg(aggro_faults)]
        let blow = aggro_sim::faults::rewound(blow, stand.body, stand.hurtboxes(content).build);
        cx.counters.rewound_hits += 1;
        cx.work.push(match stand.body {
            BodyId::Enemy(enemy) => Job::OrderEnemy(enemy, EnemyOrder::Blow(blow)),
            BodyId::Player(ally) => Job::OrderPlayer(ally, PlayerOrder::Aid(blow)),
        });
    }
}
