//! Compares what a client displayed with what the server confirmed.

use std::collections::BTreeMap;
use std::time::Duration;

use aggro_client::display::{Display, Figure, Source};
use aggro_client::event::{Attack, Contact, Event, Outcome, Part};
use aggro_client::units::metres;
use aggro_sim::content::{Content, WindowKind};
use aggro_sim::id::{ClassId, EnemyId, KindId};
use aggro_sim::tick::Tick;

use crate::contact::Target;
use crate::report::Report;

/// An attack's account is closed this long after anything was last added to it.
const SETTLE: Duration = Duration::from_secs(12);
/// At the end of a run, a hit newer than this may simply not be confirmed yet.
const IN_FLIGHT: Duration = Duration::from_millis(1500);

/// One attack, as displayed and as confirmed.
#[derive(Clone, Copy, Default)]
struct Account {
    /// Whether the player could be hurt as it first touched them.
    first_touch: Option<bool>,
    touched_vulnerable: bool,
    confirmed: Option<Outcome>,
    updated: Duration,
}

impl Account {
    fn settle(&self, report: &mut Report) {
        let hurt = matches!(self.confirmed, Some(Outcome::Hit | Outcome::Guarded));
        let answered = hurt || self.confirmed == Some(Outcome::Parried);
        report.unfair_hits += u64::from(hurt && !self.touched_vulnerable);
        report.forgiven_hits += u64::from(self.first_touch == Some(true) && !answered);
    }
}

#[derive(Default)]
pub struct Observer {
    accounts: BTreeMap<Attack, Account>,
    /// Each displayed enemy with its tick, and the microsecond at which that was new. In order of id.
    progress: Vec<(EnemyId, Tick, u64)>,
    spare: Vec<(EnemyId, Tick, u64)>,
    was_alive: bool,
    /// Freezes are not measured while the client has been cut off on purpose.
    pub excused: bool,
    /// Attacks that the server confirmed twice, which must never happen.
    pub repeated: u64,
    now: Duration,
    settled: Report,
}

impl Observer {
    /// Call with every tick that the client lives.
    pub fn watch(&mut self, display: &Display, content: &Content, now: Duration) {
        self.now = now;
        self.measure_freezes(&display.enemies);
        let Some(me) = display.me.as_ref().map(|me| &me.figure) else { return };
        // A killing blow shows in the same tick as the death.
        if std::mem::replace(&mut self.was_alive, me.health > 0) || me.health > 0 {
            self.find_touches(me, display, content);
        }
        if display.tick.0.is_multiple_of(64) {
            let old = self.accounts.extract_if(.., |_, account| account.updated + SETTLE < now);
            old.for_each(|(_, account)| account.settle(&mut self.settled));
        }
    }

    fn find_touches(&mut self, me: &Figure, display: &Display, content: &Content) {
        let build = &content.classes[ClassId(me.kind as u8)].build;
        let body = Target {
            feet: me.position,
            radius: metres(build.radius),
            height: metres(build.height),
        };
        let vulnerable = !me.animation.is_some_and(|now| {
            content.motions[now.motion].is_open(WindowKind::Invulnerable, now.frame as u16)
        });
        let mut touch = |attack: Attack| {
            let account = self.accounts.entry(attack).or_default();
            account.first_touch.get_or_insert(vulnerable);
            account.touched_vulnerable |= vulnerable;
            account.updated = self.now;
        };
        for enemy in &display.enemies {
            let Some(now) = enemy.animation else { continue };
            let motion = &content.motions[now.motion];
            for (group, shape) in motion.shapes_at(now.frame as u16) {
                // A grab takes only its master.
                let is_grab = content.hits[motion.groups[usize::from(group)]].grab.is_some();
                let is_foe = content.kinds[KindId(enemy.kind)].build.faction != build.faction;
                if is_foe
                    && (enemy.source == Source::Own || !is_grab)
                    && body.meets(shape, enemy.position, enemy.facing)
                {
                    touch(Attack { by: enemy.id, start: now.start, part: Part::Group(group) });
                }
            }
        }
        for shot in display.shots.iter().filter(|shot| shot.hostile) {
            let radius = metres(content.projectiles[shot.projectile].radius);
            if body.meets_capsule(shot.from, shot.position, radius) {
                touch(shot.attack);
            }
        }
    }

    fn measure_freezes(&mut self, enemies: &[Figure]) {
        let (now, mut before) = (self.now.as_micros() as u64, self.progress.as_slice());
        let mut oldest = now;
        self.spare.clear();
        for enemy in enemies.iter().filter(|enemy| enemy.source != Source::Ghost && !self.excused) {
            let (Some(id), mut since) = (enemy.id.enemy(), now) else { continue };
            while let [(known, tick, at), rest @ ..] = before
                && *known <= id
            {
                if *known == id {
                    oldest = oldest.min(*at);
                    since = if *tick == enemy.tick { *at } else { now };
                }
                before = rest;
            }
            self.spare.push((id, enemy.tick, since));
        }
        self.settled.max_freeze_ms = self.settled.max_freeze_ms.max((now - oldest) / 1000);
        std::mem::swap(&mut self.progress, &mut self.spare);
    }

    /// Call with every event of the client's.
    pub fn hear(&mut self, event: &Event) {
        match event {
            Event::Confirmed(contact) => self.confirm(contact),
            Event::Won => self.settled.wins += 1,
            Event::Wiped => self.settled.wipes += 1,
            _ => {}
        }
    }

    fn confirm(&mut self, contact: &Contact) {
        let report = &mut self.settled;
        if contact.victim.enemy().is_some() {
            report.strikes += u64::from(contact.outcome == Outcome::Hit);
            return;
        }
        let account = self.accounts.entry(contact.attack).or_default();
        self.repeated += u64::from(account.confirmed.is_some_and(|known| known != Outcome::Missed));
        (account.confirmed, account.updated) = (Some(contact.outcome), self.now);
        if contact.absent {
            report.absent_hits += u64::from(contact.outcome == Outcome::Hit);
            account.touched_vulnerable = true;
            return;
        }
        report.attacks += 1;
        match contact.outcome {
            Outcome::Hit => report.hits += 1,
            Outcome::Evaded => report.evades += 1,
            Outcome::Guarded => report.guards += 1,
            Outcome::Parried => report.parries += 1,
            Outcome::Missed => {}
        }
    }

    /// The counts so far.
    pub fn report(&self) -> Report {
        let mut report = self.settled.clone();
        let is_known = |account: &&Account| {
            account.confirmed.is_some() || account.updated + IN_FLIGHT < self.now
        };
        self.accounts.values().filter(is_known).for_each(|account| account.settle(&mut report));
        report
    }
}
