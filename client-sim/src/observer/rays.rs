//! The player's own rays: the part that each was shown on, and the part that was confirmed.

use std::collections::BTreeMap;
use std::time::Duration;

use aggro_client::display::{Figure, Source, Tracer};
use aggro_client::event::{Attack, Contact, Outcome};
use aggro_client::units::{metres, point};
use aggro_sim::id::{BodyId, PartId};

use super::figures::Figures;
use super::sight::{GRAZE, Sight};
use super::strikes::PATIENCE;
use super::walls::Cover;
use super::{Finding, Mismatch};
use crate::contact::{Rod, Target, distance};
use crate::report::Report;

/// Of two bodies that a ray enters within this many metres of each other, either may be the first.
/// A client tells the server that distance in centimetres.
const TIE: f32 = 0.02;
/// A ray of at most this radius cannot reach through a wall that it runs beside.
const THIN: f32 = 0.05;

/// One pellet and one enemy.
#[derive(Default)]
struct Account {
    /// The hurtbox that the pellet was shown landing on.
    shown: Option<Hurtbox>,
    /// Whether someone else ran the enemy, and it was moving.
    is_elusive: bool,
    /// Whether the pellet's line met a wall before the enemy.
    is_walled: bool,
    /// For such a pellet, the stretch of its line before the wall.
    open: Option<Rod>,
    confirmed: Option<(Outcome, Hurtbox)>,
    /// Whether the enemy was soon shown dead or gone, or the player's timeline was closed.
    is_excused: bool,
}

#[derive(Clone, Copy, PartialEq, Eq)]
struct Hurtbox(Option<PartId>);

impl Account {
    fn landed(&self) -> Option<Hurtbox> {
        let (outcome, hurtbox) = self.confirmed?;
        matches!(outcome, Outcome::Hit | Outcome::Guarded).then_some(hurtbox)
    }

    fn mismatch(&self) -> Option<Mismatch> {
        match (self.shown, self.landed()) {
            (_, Some(_)) if self.is_walled => Some(Mismatch::RayThroughWall),
            (Some(shown), Some(landed)) if shown != landed => Some(Mismatch::OtherPart),
            (Some(_), None) if self.confirmed.is_none() && !self.is_excused => Some(Mismatch::Lost),
            (Some(_), None) => Some(Mismatch::Retracted),
            _ => None,
        }
    }
}

struct Pellet {
    fired: Duration,
    /// The bodies that it may still be confirmed on.
    capacity: u8,
    enemies: BTreeMap<BodyId, Account>,
}

impl Pellet {
    fn findings(&self, attack: Attack) -> impl Iterator<Item = Finding> {
        self.enemies.iter().filter_map(move |(enemy, account)| {
            Some(Finding { attack, enemy: Some(*enemy), flaw: account.mismatch()? })
        })
    }

    fn count(&self, report: &mut Report) {
        report.walled_rays += u64::from(self.enemies.values().any(|it| it.is_walled));
        for account in self.enemies.values() {
            if account.is_elusive && matches!(account.shown, Some(Hurtbox(Some(_)))) {
                report.part_rays.shown += 1;
                report.part_rays.confirmed += u64::from(account.landed() == account.shown);
            }
        }
    }
}

/// Where a pellet's line enters one hurtbox, as shares of its range.
struct Entry<'a> {
    enemy: &'a Figure,
    hurtbox: Hurtbox,
    body: Target,
    /// Where it may first touch, and where it is sure to have.
    grazes: f32,
    enters: Option<f32>,
}

#[derive(Default)]
pub(super) struct Rays(BTreeMap<Attack, Pellet>);

impl Rays {
    /// Follows each ray that the player fires in this tick to its full range, wherever it is drawn to.
    pub fn watch(&mut self, sight: &Sight, figures: &Figures, now: Duration) {
        for tracer in sight.my_rays() {
            let capacity = sight.content.rays[tracer.ray].pierce + 1;
            let enemies = follow(tracer, capacity, sight, figures);
            self.0.insert(tracer.attack, Pellet { fired: now, capacity, enemies });
        }
    }

    pub fn has(&self, attack: Attack) -> bool {
        self.0.contains_key(&attack)
    }

    /// Takes the client's verdict, which says what was shown where the picture leaves a doubt.
    pub fn predict(&mut self, contact: &Contact) {
        let lands = matches!(contact.outcome, Outcome::Hit | Outcome::Guarded);
        if let Some(pellet) = self.0.get_mut(&contact.attack).filter(|_| lands) {
            let account = pellet.enemies.entry(contact.victim).or_default();
            account.shown.get_or_insert(Hurtbox(contact.part));
        }
    }

    /// Takes the server's verdict, and says whether the pellet had had its last.
    pub fn confirm(&mut self, contact: &Contact) -> bool {
        self.0.get_mut(&contact.attack).is_some_and(|pellet| {
            let is_spent = pellet.capacity == 0;
            pellet.capacity = pellet.capacity.saturating_sub(1);
            let account = pellet.enemies.entry(contact.victim).or_default();
            // A part that pokes through a wall may be met on this side, before the enemy moves in that tick.
            let is_before_wall = account
                .open
                .zip(contact.at)
                .is_some_and(|(open, at)| distance(open.from, point(at)) <= open.length());
            account.is_walled &= !is_before_wall;
            account.confirmed.replace((contact.outcome, Hurtbox(contact.part))).is_some()
                || is_spent
        })
    }

    /// Excuses the recent rays on an enemy that has died or gone, or with `None`, every open one.
    pub fn excuse(&mut self, enemy: Option<BodyId>, now: Duration) {
        for pellet in self.0.values_mut() {
            for (id, account) in &mut pellet.enemies {
                account.is_excused |=
                    enemy.is_none_or(|enemy| enemy == *id && now <= pellet.fired + PATIENCE);
            }
        }
    }

    /// Closes the accounts of the rays fired `before` then, and gives their findings.
    pub fn close(&mut self, before: Duration, report: &mut Report) -> Vec<Finding> {
        let mut findings = Vec::new();
        for (attack, pellet) in self.0.extract_if(.., |_, pellet| pellet.fired < before) {
            pellet.count(report);
            findings.extend(pellet.findings(attack));
        }
        findings
    }

    /// The open accounts, less those whose verdict may be on its way.
    fn known(&self, now: Duration) -> impl Iterator<Item = (&Attack, &Pellet)> {
        self.0.iter().filter(move |(_, pellet)| {
            pellet.fired + PATIENCE < now
                || pellet.enemies.values().all(|it| it.shown.is_none() || it.confirmed.is_some())
        })
    }

    pub fn findings(&self, now: Duration) -> impl Iterator<Item = Finding> {
        self.known(now).flat_map(|(attack, pellet)| pellet.findings(*attack))
    }

    pub fn count(&self, now: Duration, report: &mut Report) {
        self.known(now).for_each(|(_, pellet)| pellet.count(report));
    }
}

/// An account for each enemy that lies on a pellet's line.
fn follow(
    tracer: &Tracer,
    capacity: u8,
    sight: &Sight,
    figures: &Figures,
) -> BTreeMap<BodyId, Account> {
    let data = &sight.content.rays[tracer.ray];
    let drawn = Rod { from: tracer.from, to: tracer.to, radius: metres(data.radius) };
    let range = metres(data.range);
    let line = Rod { to: drawn.at(range / drawn.length().max(f32::EPSILON)), ..drawn };
    let living = sight.foes().filter(|enemy| enemy.health > 0);
    let mut entries: Vec<_> = living
        .flat_map(|enemy| sight.hurtboxes(enemy).map(move |(part, body)| (enemy, part, body)))
        .filter_map(|(enemy, part, body)| {
            let [grazes, enters] = [-GRAZE, GRAZE].map(|by| body.shrunk(by)?.entry(line));
            Some(Entry { enemy, hurtbox: Hurtbox(part), body, grazes: grazes?, enters })
        })
        .collect();
    entries.sort_by(|a, b| a.grazes.total_cmp(&b.grazes));

    let chamber = [sight.me.position[0], tracer.from[1], sight.me.position[2]];
    let cover =
        |entry: &Entry| match sight.content.hits[data.hit].through_walls {
            true => Cover::Clear,
            false => (sight.scenery.between(chamber, tracer.from))
                .max(sight.scenery.hides_from_shot(line, entry.grazes, entry.body)),
        };
    let mut accounts = BTreeMap::<BodyId, Account>::new();
    for first in &entries {
        let enemy = first.enemy;
        if accounts.contains_key(&enemy.id) {
            continue;
        }
        let own = || entries.iter().filter(|it| it.enemy.id == enemy.id);
        let is_sure = first.enters.is_some_and(|enters| {
            let before = entries.iter().filter(|it| it.grazes <= enters + TIE / range);
            let (ours, others): (Vec<_>, Vec<_>) = before.partition(|it| it.enemy.id == enemy.id);
            ours.len() == 1 && others.len() < capacity.into() && enters * range <= drawn.length()
        });
        let lands = is_sure && !sight.is_invulnerable(enemy) && cover(first) == Cover::Clear;
        let is_walled = own().all(|entry| cover(entry) == Cover::Walled);
        let is_thin_and_free =
            || line.radius <= THIN && sight.scenery.between(chamber, tracer.from) == Cover::Clear;
        let account = Account {
            shown: lands.then_some(first.hurtbox),
            is_elusive: enemy.source != Source::Own && figures.is_moving(enemy.id),
            is_walled,
            open: (is_walled && is_thin_and_free()).then(|| sight.scenery.before_wall(line)),
            ..Account::default()
        };
        accounts.insert(enemy.id, account);
    }
    accounts
}
