//! The hazards that a timeline holds, and which of their ticks it has judged.

use serde::Serialize;

use super::flights::MAX_ENEMY_SHOTS;
use crate::budget::{self, Limit};
use crate::content::{Content, MIN_WIND_UP};
use crate::controller::Ground;
use crate::hazard::{Hazard, HazardId, Shot, Strike, Swing};
use crate::hit::{Attack, Part};
use crate::hurtbox::{Hurtboxes, Impact};
use crate::id::{EnemyId, FactionId};
use crate::math::{Len, Vec3};
use crate::pack::Stage;
use crate::tick::Tick;

/// The most that a timeline holds of each sort of attack from other timelines: swings, hostile shots,
/// allies' shots and other players' shots. No sort can crowd out another, or the timeline's own.
pub const MAX_HAZARDS: usize = 2048;
/// The most shots that one player has in flight.
const MAX_PLAYER_SHOTS: usize = 256;
/// The most shots that a timeline holds in all.
pub const MAX_HELD_SHOTS: usize = MAX_PLAYER_SHOTS + MAX_ENEMY_SHOTS + 3 * MAX_HAZARDS;

/// How far into the body that stops it a ray is drawn, so that it is seen to hit.
const RAY_BITE: Len = Len::mm(100);

/// Another master's swing, followed at the tick that the player is viewing.
#[derive(Clone, Copy, Debug, Serialize)]
pub struct HeldSwing {
    pub swing: Swing,
    commit: Tick,
    first: Tick,
    last: Tick,
    shown: Tick,
    /// Every tick before this one has been judged, or passed over.
    next: Tick,
    /// The hit groups that have touched the player, one bit each.
    touched: u8,
    /// Whether the swing can only aid the player.
    harmless: bool,
}

#[derive(Clone, Copy, Debug, Serialize)]
pub struct HeldShot {
    pub shot: Shot,
    /// Whether the shot was launched on this timeline, and so flies at the timeline's tick and not
    /// at the view's.
    pub own: bool,
    /// Whether the shot cannot hurt the player.
    pub harmless: bool,
    /// Whether the shot is tested against the player. Another player's never is, since it lands where
    /// their own screen shows it.
    judged: bool,
    last: Tick,
    next: Tick,
    /// The first tick judged by the latest frame.
    swept_from: Tick,
    touched: bool,
}

impl HeldShot {
    fn is_the_players(&self) -> bool {
        self.own && self.shot.attack.by.player().is_some()
    }

    /// Where the shot flew from and to during the latest frame, once it is in the air.
    pub fn flight(&self, content: &Content) -> Option<(Vec3, Vec3)> {
        let at = |tick| self.shot.position(tick, content);
        (self.next > self.shot.attack.start).then(|| (at(self.swept_from - 1), at(self.next - 1)))
    }
}

#[derive(Clone, Debug, Serialize)]
pub struct Dangers {
    /// The player's faction.
    faction: FactionId,
    swings: Vec<HeldSwing>,
    shots: Vec<HeldShot>,
}

impl Dangers {
    pub(super) fn new(faction: FactionId) -> Dangers {
        Dangers { faction, swings: Vec::new(), shots: Vec::new() }
    }

    /// Reads a word of each list. See [`Agent::preload`](crate::agent::Agent::preload).
    #[inline]
    pub(super) fn preload(&self) -> u32 {
        let shots = self.shots.iter().take(4).map(|held| held.last.0);
        self.swings.iter().take(4).map(|held| held.last.0).chain(shots).fold(0, u32::wrapping_add)
    }

    /// The swings as they stand at `view`, where that tick is judged. A display that takes an
    /// enemy's place from here shows exactly what can hit.
    pub fn swings_at(&self, view: Tick) -> impl Iterator<Item = &Swing> {
        let current =
            move |held: &&HeldSwing| held.swing.tick == view && view <= held.last.min(held.shown);
        self.swings.iter().filter(current).map(|held| &held.swing)
    }

    pub fn shots(&self) -> &[HeldShot] {
        &self.shots
    }

    /// Whether some swing has a live hitbox at `tick`.
    pub fn is_live_at(&self, tick: Tick) -> bool {
        self.swings.iter().any(|held| (held.first..=held.last).contains(&tick))
    }

    /// Whether anything that could still hit the player is held.
    pub fn is_threatening(&self) -> bool {
        self.swings.iter().any(|held| !held.harmless && held.next.max(held.first) <= held.last)
            || self.shots.iter().any(|held| !held.harmless && held.next <= held.last)
    }

    /// Holds a hazard from the server, to be judged from `view` on.
    pub(super) fn hold(&mut self, hazard: Hazard, view: Tick, content: &Content) {
        match hazard {
            Hazard::Shot(shot) => self.hold_shot(shot, false, view, content),
            Hazard::Zone(_) => {}
            Hazard::Swing(_) if !hazard.reaches(self.faction, content) => {}
            Hazard::Swing(swing) => {
                let (first, last) = swing.live(content);
                // The view ran past the commit unaware, so the player may have seen no wind-up.
                let unannounced = swing.tick < view && first < view + MIN_WIND_UP.into();
                if self.swings.len() >= MAX_HAZARDS {
                    budget::reach(Limit::Hazards);
                } else if !unannounced {
                    let (commit, shown, next) = (swing.tick, Tick::NEVER, swing.tick.max(view));
                    self.swings.push(HeldSwing {
                        swing,
                        commit,
                        first,
                        last,
                        shown,
                        next,
                        touched: 0,
                        harmless: hazard.faction(content) == self.faction,
                    });
                }
            }
        }
    }

    /// Whether the player may launch `count` more shots.
    pub(super) fn has_room_for_players_shots(&self, count: u8) -> bool {
        self.has_fewer(MAX_PLAYER_SHOTS + 1 - usize::from(count), HeldShot::is_the_players)
    }

    fn has_fewer(&self, most: usize, is_it: impl Fn(&HeldShot) -> bool) -> bool {
        self.shots.len() < most || self.shots.iter().filter(|held| is_it(held)).count() < most
    }

    /// Holds a shot. The timeline's `own` were limited as they were launched, and are always held.
    pub(super) fn hold_shot(&mut self, shot: Shot, own: bool, from: Tick, content: &Content) {
        let (last, next) = (shot.last(), shot.attack.start.max(from));
        let hit = &content.hits[shot.hit(content)];
        let judged = shot.attack.by.enemy().is_some() && hit.reaches(shot.faction, self.faction);
        let harmless = !judged || hit.is_aid();
        let is_alike = |held: &HeldShot| {
            let sort = |shot: &Shot, harmless| (shot.attack.by.player().is_some(), harmless);
            !held.own && sort(&held.shot, held.harmless) == sort(&shot, harmless)
        };
        if !own && !self.has_fewer(MAX_HAZARDS, is_alike) {
            budget::reach(Limit::Hazards);
        } else if next <= last {
            self.shots.push(HeldShot {
                shot,
                own,
                harmless,
                judged,
                last,
                next,
                swept_from: next,
                touched: false,
            });
        }
    }

    fn swing(&mut self, id: HazardId) -> Option<&mut HeldSwing> {
        self.swings.iter_mut().find(|held| HazardId::Swing(held.swing.enemy, held.commit) == id)
    }

    /// Makes a hazard harmless from the tick `at` on.
    pub(super) fn end(&mut self, id: HazardId, at: Tick) {
        if let Some(held) = self.swing(id) {
            held.last = held.last.min(at - 1);
        }
        for held in self.shots.iter_mut().filter(|held| HazardId::Shot(held.shot.attack) == id) {
            held.last = held.last.min(at - 1);
        }
    }

    pub(super) fn show_until(&mut self, id: HazardId, until: Tick) {
        if let Some(held) = self.swing(id) {
            held.shown = until;
        }
    }

    /// Stops a shot at a body that it met `depth` into its latest tick. For a projectile, it gives the
    /// tick from which that is harmless. A ray is over anyway, and is only drawn shorter.
    pub(super) fn stop_shot(&mut self, attack: Attack, depth: Len) -> Option<Tick> {
        let held = self.shots.iter_mut().find(|held| held.shot.attack == attack)?;
        if held.shot.ray().is_some() {
            held.shot.velocity = held.shot.velocity.limited(depth + RAY_BITE);
            return None;
        }
        held.last = held.next - 1;
        Some(held.next)
    }

    /// This timeline's own shots whose flight is over, each with its last tick.
    pub(super) fn own_spent_shots(&self) -> impl Iterator<Item = (Shot, Tick)> {
        let spent = self.shots.iter().filter(|held| held.own && held.next > held.last);
        spent.map(|held| (held.shot, held.last))
    }

    /// Forgets an enemy's past swings, because the enemy is displayed in the present from now on.
    pub(super) fn drop_swings_of(&mut self, enemy: EnemyId) {
        self.swings.retain(|held| held.swing.enemy != enemy);
    }

    /// Drops the hazards that ended in the last frame. The display needed them until now.
    pub(super) fn forget_spent(&mut self) {
        self.swings.retain(|held| held.next <= held.last);
        self.shots.retain(|held| held.next <= held.last);
    }

    /// Moves the player's own shots through the tick `now`, and lists the volumes that they sweep.
    pub(super) fn fly_missiles(&mut self, now: Tick, content: &Content, strikes: &mut Vec<Strike>) {
        for held in &mut self.shots {
            if held.is_the_players() && now <= held.last {
                (held.swept_from, held.next) = (now, now + 1);
                strikes.push(held.shot.strike(now, content));
            }
        }
    }

    /// Judges every tick up to `view` (`now` for own shots) against the present `body`, skipping
    /// none, and lists each first touch.
    pub(super) fn sweep(
        &mut self,
        stage: &Stage,
        now: Tick,
        view: Tick,
        (body, ground): (Option<Hurtboxes>, Ground),
        touches: &mut Vec<(Strike, Impact)>,
    ) {
        let (content, faction) = (stage.content(), self.faction);
        let touch = |strike: Strike| {
            #[cfg(aggro_faults)]
            let strike = crate::faults::swollen(strike);
            let body =
                body.filter(|_| content.hits[strike.blow.hit].reaches(strike.faction, faction));
            Some((strike, body?.meet(&strike, ground)?))
        };
        for held in self.swings.iter_mut().take_while(|_| !budget::is_spent()) {
            // A view that stands still goes on showing its tick, so that tick is judged again.
            let from = if held.swing.tick == view { held.next.min(view) } else { held.next };
            for tick in (from - 1).until(view.min(held.last)) {
                while held.swing.tick < tick {
                    held.swing.advance(stage);
                }
                held.next = tick + 1;
                if tick < held.first {
                    continue;
                }
                for strike in held.swing.strikes(content) {
                    let bit = group_bit(strike.blow.attack);
                    let is_grab = content.hits[strike.blow.hit].grab.is_some();
                    if tick > held.shown {
                        // The first touch decides, and this one cannot be judged, so no later may.
                        held.touched |= bit;
                    } else if held.touched & bit == 0
                        && !is_grab
                        && let Some(touch) = touch(strike)
                    {
                        held.touched |= bit;
                        touches.push(touch);
                    }
                }
            }
        }
        for held in self.shots.iter_mut().filter(|held| !held.is_the_players()) {
            if budget::is_spent() {
                break;
            }
            let clock = if held.own { now } else { view };
            held.swept_from = held.next;
            let rests = clock < held.next && (held.shot.attack.start..=held.last).contains(&clock);
            let resting = rests.then(|| held.shot.at_rest(clock, content));
            let flown = (held.next - 1).until(clock.min(held.last));
            held.next = held.next.max(clock.min(held.last) + 1);
            if held.judged && !held.touched {
                let flying = flown.map(|tick| held.shot.strike(tick, content));
                let first = resting.into_iter().chain(flying).find_map(touch);
                held.touched = first.is_some();
                touches.extend(first);
            }
        }
    }
}

pub(super) fn group_bit(attack: Attack) -> u8 {
    match attack.part {
        Part::Group(group) => 1 << (group & 7),
        Part::Shot(_) | Part::Zone { .. } => 0,
    }
}
