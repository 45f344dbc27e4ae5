//! Combat across timelines. A timeline judges its own player against its own enemies, and this part
//! carries every other attack to where it is judged.

mod crossfire;
mod hazards;
mod ledger;
mod past;
mod rewind;
mod save;
mod tracers;
mod verdicts;
mod victims;
mod zones;

use std::collections::BTreeMap;

use aggro_protocol::pose::Pose;
use aggro_sim::hazard::{Hazard, HazardId, PlacedZone};
use aggro_sim::id::{EnemyId, PlayerId};
use aggro_sim::math::Len;
use aggro_sim::senses::SwingBegun;
use aggro_sim::tick::Tick;
use aggro_sim::timeline::Stimulus;
use crossfire::Crossfire;
pub(crate) use hazards::MAX_WATCHED;
use hazards::Watchlists;
use ledger::Ledger;
use rewind::{Landings, Rewind};
pub(crate) use save::SavedCombat;
use serde::{Deserialize, Serialize};
use tracers::Tracers;
use zones::Zones;

use crate::connections::{Connections, Spectator};
use crate::context::Context;
use crate::status::RayStatus;
use crate::timelines::Timelines;

/// How far beyond a swing's reach an enemy hears that it has begun.
const SWING_NOTICE: Len = Len::metres(3);

#[derive(Default)]
pub(crate) struct Combat {
    /// Enemies' attacks on players other than their master.
    watchlists: Watchlists,
    /// Players' attacks on enemies that they do not master.
    rewind: Rewind,
    /// Enemies' attacks on each other.
    crossfire: Crossfire,
    zones: Zones,
    tracers: Tracers,
    /// The damage that each enemy has taken.
    ledgers: BTreeMap<EnemyId, Ledger>,
}

/// What outlasts every timeline.
#[derive(Clone, Serialize, Deserialize)]
pub(crate) struct Image {
    landings: Landings,
    crossfire: Crossfire,
    zones: Zones,
    ledgers: BTreeMap<EnemyId, Ledger>,
}

impl Combat {
    pub fn image(&self) -> Image {
        let Combat { rewind, crossfire, zones, ledgers, .. } = self;
        Image {
            landings: rewind.landings().clone(),
            crossfire: crossfire.clone(),
            zones: zones.clone(),
            ledgers: ledgers.clone(),
        }
    }

    pub fn resume(Image { landings, crossfire, zones, ledgers }: Image) -> Combat {
        #[cfg(aggro_faults)]
        let (zones, ledgers) = {
            use aggro_sim::faults::{Fault, is};
            let zones = if is(Fault::ImageForgetsZones) { Zones::default() } else { zones };
            (zones, if is(Fault::ImageForgetsShares) { BTreeMap::new() } else { ledgers })
        };
        Combat { rewind: Rewind::resume(landings), crossfire, zones, ledgers, ..Combat::default() }
    }

    /// Tells each other timeline with an enemy nearby that a player has begun an attack.
    pub fn spread_swing(&self, swing: SwingBegun, timelines: &mut Timelines, cx: &Context) {
        let range = cx.stage.reach(swing.motion) + SWING_NOTICE;
        let at = swing.position.get();
        timelines.leases.notice_swing(swing, cx);
        for seat in timelines.connections.seats_mut() {
            let is_near = seat.agents().is_some_and(|agents| {
                agents.iter().any(|(enemy, _)| enemy.body.position().within(at, range))
            });
            if is_near && seat.id() != swing.by {
                seat.issue(Stimulus::Swing(swing), cx.now);
            }
        }
    }

    /// Takes up an attack that the timeline of `from` has committed.
    pub fn spread_hazard(
        &mut self,
        from: Option<PlayerId>,
        hazard: Hazard,
        timelines: &mut Timelines,
        cx: &mut Context,
    ) {
        match hazard {
            Hazard::Zone(zone) => {
                return self.zones.add(from, zone, &mut timelines.connections, cx);
            }
            Hazard::Shot(shot) => {
                self.tracers.note(&shot, cx.now);
                self.zones.sow(from, shot, cx);
            }
            Hazard::Swing(_) => {}
        }
        self.crossfire.follow(hazard, &timelines.leases, cx);
        if !is_replayed(hazard, timelines, cx) {
            self.watchlists.spread(from, hazard, &mut timelines.connections, cx);
        }
    }

    /// Makes a hazard harmless from the tick `at` on. The timeline of `from` knows that already.
    pub fn end_hazard(
        &mut self,
        from: Option<PlayerId>,
        id: HazardId,
        at: Tick,
        connections: &mut Connections,
        cx: &Context,
    ) {
        self.crossfire.end(id, at);
        self.zones.end(id, at, connections, cx);
        self.watchlists.end(from, id, at, connections, cx);
    }

    /// Judges what no player's screen decides: enemies' attacks on each other, and zones on enemies.
    pub fn judge_crossfire(&mut self, timelines: &mut Timelines, cx: &mut Context) {
        self.crossfire.judge(timelines, cx);
        self.zones.sprout(timelines, cx);
        self.zones.judge(timelines, cx);
    }

    pub fn recent_rays(&self, now: Tick) -> impl Iterator<Item = RayStatus> {
        self.tracers.recent(now)
    }

    /// Gives every zone to a timeline that has just started.
    pub fn show_zones(&self, player: PlayerId, connections: &mut Connections, cx: &Context) {
        self.zones.show(player, connections, cx);
    }

    pub fn zones(&self) -> &[PlacedZone] {
        self.zones.lying()
    }

    pub fn show_zones_to_spectator(&self, spectator: &mut Spectator) {
        self.zones.show_spectator(spectator);
    }

    pub fn clear_zones(&mut self, connections: &mut Connections, cx: &Context) {
        self.zones.clear(connections, cx);
    }

    /// Keeps a snapshot's poses for rewinding, and holds back the swings that they do not show yet.
    pub fn note_snapshot(&mut self, poses: &[Pose], timelines: &mut Timelines, cx: &mut Context) {
        self.rewind.record(cx.now, poses, &cx.stage);
        self.watchlists.review(timelines, cx);
    }

    /// The enemies whose swings a player's timeline has been sent.
    pub fn swinging_at(&self, player: PlayerId) -> impl Iterator<Item = EnemyId> {
        self.watchlists.swingers(player)
    }

    /// The most hazards that any one player's timeline has been sent and may still hold.
    pub fn longest_watchlist(&self) -> usize {
        self.watchlists.longest()
    }

    pub fn forget_timeline(&mut self, player: PlayerId) {
        self.watchlists.forget(player);
        self.zones.adopt_seeds(player);
    }

    pub fn forget_player(&mut self, player: PlayerId) {
        self.rewind.forget(player);
    }

    pub fn forget_enemy(&mut self, enemy: EnemyId) {
        self.ledgers.remove(&enemy);
    }
}

/// Whether a hazard comes of an enemy's motion that was under way in the save that the room went on
/// from. Its targets may have dodged it once already, so it is sent to none of them.
fn is_replayed(hazard: Hazard, timelines: &Timelines, cx: &Context) -> bool {
    #[cfg(aggro_faults)]
    if aggro_sim::faults::is(aggro_sim::faults::Fault::ResumedAttackHarms) {
        return false;
    }
    cx.resumed.is_some_and(|resumed| {
        let agent = hazard.id().attacker().enemy().and_then(|enemy| timelines.agent(enemy));
        agent.and_then(|agent| agent.body.playing).is_some_and(|it| it.start <= resumed.tick)
    })
}
