//! The player's own swings, projectiles and zones, as displayed and as confirmed.

use std::collections::BTreeMap;
use std::time::Duration;

use aggro_client::display::Figure;
use aggro_client::event::{Attack, Contact, Outcome, Part};
use aggro_sim::id::BodyId;

use super::sight::{GRAZE, Sight};
use super::walls::Cover;
use super::{Finding, Mismatch};

/// The time in which a strike's verdict must come back. It may cross two players' links twice.
pub(super) const PATIENCE: Duration = Duration::from_secs(4);

/// A swing or a zone with one enemy, or a projectile alone, because that is spent on whichever enemy it meets.
type Key = (Attack, Option<BodyId>);

fn key(attack: Attack, enemy: BodyId) -> Key {
    (attack, (!matches!(attack.part, Part::Shot(_))).then_some(enemy))
}

struct Account {
    enemy: BodyId,
    /// Whether the strike was shown landing. A first touch on an enemy's i-frames is not.
    is_shown_landing: bool,
    confirmed: Option<Outcome>,
    /// Whether the enemy was soon shown dead or gone, or the player's timeline was closed.
    is_excused: bool,
    opened: Duration,
}

impl Account {
    fn finding(&self, attack: Attack) -> Option<Finding> {
        let flaw = match self.confirmed {
            Some(Outcome::Hit | Outcome::Guarded) => return None,
            None if !self.is_excused => Mismatch::Lost,
            Some(_) | None => Mismatch::Retracted,
        };
        self.is_shown_landing.then_some(Finding { attack, enemy: Some(self.enemy), flaw })
    }
}

#[derive(Default)]
pub(super) struct Strikes(BTreeMap<Key, Account>);

impl Strikes {
    /// The account of a strike. Only the first word on it says whether it was shown landing.
    fn open(&mut self, attack: Attack, enemy: BodyId, lands: bool, now: Duration) -> &mut Account {
        let account = Account {
            enemy,
            is_shown_landing: lands,
            confirmed: None,
            is_excused: false,
            opened: now,
        };
        self.0.entry(key(attack, enemy)).or_insert(account)
    }

    /// Takes the sure touches of a picture, in which `blur` says how uncertain each enemy's place is.
    pub fn watch(&mut self, sight: &Sight, blur: impl Fn(&Figure) -> Option<f32>, now: Duration) {
        for weapon in sight.my_weapons() {
            for enemy in sight.foes().filter(|enemy| enemy.health > 0) {
                let is_touched = |(_, body)| {
                    weapon.enters(body, GRAZE)
                        && !self.0.contains_key(&key(weapon.attack, enemy.id))
                        && blur(enemy).is_some_and(|blur| weapon.enters(body, GRAZE + blur))
                        && sight.cover(&weapon, body) == Cover::Clear
                };
                if sight.hurtboxes(enemy).any(is_touched) {
                    self.open(weapon.attack, enemy.id, !sight.is_invulnerable(enemy), now);
                }
            }
        }
    }

    /// Takes the client's verdict, which a game shows as sparks and sound.
    pub fn predict(&mut self, contact: &Contact, now: Duration) {
        let lands = matches!(contact.outcome, Outcome::Hit | Outcome::Guarded);
        let account = self.open(contact.attack, contact.victim, lands, now);
        // A shot may touch two enemies in one tick.
        if account.enemy != contact.victim {
            (account.enemy, account.is_shown_landing) = (contact.victim, lands);
        }
        account.is_shown_landing |= lands;
    }

    /// Takes the server's verdict, and says whether the strike had one already.
    pub fn confirm(&mut self, contact: &Contact, now: Duration) -> bool {
        self.open(contact.attack, contact.victim, false, now)
            .confirmed
            .replace(contact.outcome)
            .is_some()
    }

    /// Excuses the recent strikes on an enemy that has died or gone, or with `None`, every open one.
    pub fn excuse(&mut self, enemy: Option<BodyId>, now: Duration) {
        for account in self.0.values_mut() {
            account.is_excused |= enemy
                .is_none_or(|enemy| enemy == account.enemy && now <= account.opened + PATIENCE);
        }
    }

    /// Closes the accounts that were opened `before` then, and gives their findings.
    pub fn close(&mut self, before: Duration) -> impl Iterator<Item = Finding> {
        let old = self.0.extract_if(.., move |_, account| account.opened < before);
        old.filter_map(|((attack, _), account)| account.finding(attack))
    }

    pub fn findings(&self, now: Duration) -> impl Iterator<Item = Finding> {
        let known = self
            .0
            .iter()
            .filter(move |(_, it)| it.confirmed.is_some() || it.opened + PATIENCE < now);
        known.filter_map(|((attack, _), account)| account.finding(*attack))
    }
}
