//! The attacks on the player, as displayed and as confirmed.

use std::collections::BTreeMap;
use std::time::Duration;

use aggro_client::event::{Attack, Contact, Outcome, Part};

use super::figures::Figures;
use super::sight::{Defence, GRAZE, Sight};
use super::walls::Cover;
use super::{Finding, Mismatch};

/// A hit that was displayed more recently than this may simply not be confirmed yet.
const IN_FLIGHT: Duration = Duration::from_millis(2000);

/// What the screen showed in the tick at which the client announced a verdict.
#[derive(Clone, Copy)]
enum Moment {
    Untouched,
    Walled,
    /// The player's defence then or at the first touch, whichever is the stronger.
    Touched(Defence),
}

#[derive(Clone, Copy, Default)]
struct Account {
    /// The player's defence at the first sure touch, which decides the attack.
    first_touch: Option<Defence>,
    /// The player's defence at the first touch or graze.
    first_graze: Option<Defence>,
    /// A client that judges no hits announces none.
    announced: Option<Moment>,
    is_undrawn: bool,
    /// What was wrong with the timing of a zone's hit.
    mistimed: Option<Mismatch>,
    confirmed: Option<Outcome>,
    /// Whether the server judged it past the stall budget, when the screen does not count.
    is_absent: bool,
    updated: Duration,
}

impl Account {
    fn mismatch(&self) -> Option<Mismatch> {
        let outcome = match self.confirmed {
            Some(outcome @ (Outcome::Hit | Outcome::Guarded)) if !self.is_absent => outcome,
            Some(Outcome::Hit | Outcome::Guarded | Outcome::Parried) => return None,
            Some(Outcome::Evaded | Outcome::Missed) | None => {
                return self
                    .first_touch
                    .filter(|it| *it != Defence::IFrames)
                    .map(|_| Mismatch::Forgiven);
            }
        };
        let defence = match self.announced {
            Some(Moment::Touched(defence)) => Some(defence),
            Some(Moment::Untouched) => None,
            Some(Moment::Walled) => return Some(Mismatch::ThroughWall),
            None => self.first_touch.into_iter().chain(self.first_graze).min(),
        };
        match defence {
            None => Some(Mismatch::Untouched),
            Some(defence) if defence.allows(outcome) => {
                self.mistimed.or(self.is_undrawn.then_some(Mismatch::NotDrawn))
            }
            Some(Defence::IFrames) => Some(Mismatch::ThroughIFrames),
            Some(Defence::Parry) => Some(Mismatch::ThroughParry),
            Some(Defence::Guard | Defence::Open) => Some(Mismatch::ThroughGuard),
        }
    }

    fn finding(&self, attack: Attack) -> Option<Finding> {
        Some(Finding { attack, enemy: None, flaw: self.mismatch()? })
    }
}

#[derive(Default)]
pub(super) struct Blows {
    accounts: BTreeMap<Attack, Account>,
    /// The attacks that touch or graze the player in the latest tick.
    touching: Vec<(Attack, Defence, Cover)>,
    /// The latest blows that hurt, all of one tick, which the next rendered frame must show.
    to_draw: Vec<(Attack, Outcome)>,
    /// Whether `to_draw` holds the blows of the latest tick.
    is_hurt: bool,
}

impl Blows {
    fn account(&mut self, attack: Attack, now: Duration) -> &mut Account {
        let account = self.accounts.entry(attack).or_default();
        account.updated = now;
        account
    }

    pub fn begin_tick(&mut self) {
        self.touching.clear();
        self.is_hurt = false;
    }

    pub fn watch(&mut self, sight: &Sight, now: Duration) {
        let body = sight.my_body();
        for weapon in sight.threats().filter(|weapon| weapon.enters(body, 0.0)) {
            let (defence, cover) = (sight.defence(&weapon), sight.cover(&weapon, body));
            self.touching.push((weapon.attack, defence, cover));
            if cover == Cover::Walled {
                continue;
            }
            let account = self.account(weapon.attack, now);
            account.first_graze.get_or_insert(defence);
            if weapon.is_spent_by_a_touch() && cover == Cover::Clear && weapon.enters(body, GRAZE) {
                account.first_touch.get_or_insert(defence);
            }
        }
    }

    /// Requires a rendered frame to show the blows that have just hurt, and takes its sure touches.
    pub fn watch_frame(&mut self, sight: &Sight, figures: &Figures, now: Duration) {
        let body = sight.my_body();
        for weapon in sight.threats().filter(|weapon| weapon.enters(body, 0.0)) {
            let defence = sight.defence(&weapon);
            self.to_draw
                .retain(|(attack, outcome)| *attack != weapon.attack || !defence.allows(*outcome));
            let blur =
                weapon.wielder.map_or(figures.my_stride(), |enemy| figures.blur(enemy, sight));
            if sight.is_alive()
                && weapon.is_spent_by_a_touch()
                && self.accounts.get(&weapon.attack).is_none_or(|it| it.first_touch.is_none())
                && blur.is_some_and(|blur| weapon.enters(body, GRAZE + blur))
                && sight.cover(&weapon, body) == Cover::Clear
            {
                self.account(weapon.attack, now).first_touch.get_or_insert(defence);
            }
        }
        while let Some((attack, _)) = self.to_draw.pop() {
            self.account(attack, now).is_undrawn = true;
        }
    }

    /// Takes the client's verdict of the latest tick. Gives how many blows of an earlier tick it
    /// displaces from the next rendered frame, which can show only one moment.
    pub fn predict(&mut self, contact: &Contact, now: Duration) -> u64 {
        let touches = self.touching.iter().filter(|(attack, ..)| *attack == contact.attack);
        let touch = touches.min_by_key(|(.., cover)| *cover).copied();
        let account = self.account(contact.attack, now);
        account.announced = Some(match touch {
            None => Moment::Untouched,
            Some((.., Cover::Walled)) => Moment::Walled,
            Some((_, defence, _)) => {
                Moment::Touched(defence.max(account.first_touch.unwrap_or(defence)))
            }
        });
        if matches!(contact.attack.part, Part::Zone { .. }) {
            account.first_touch = touch.map(|(_, defence, _)| defence);
        }
        if !matches!(contact.outcome, Outcome::Hit | Outcome::Guarded) {
            return 0;
        }
        let is_new_tick = !std::mem::replace(&mut self.is_hurt, true);
        let displaced = if is_new_tick { self.to_draw.drain(..).count() } else { 0 };
        self.to_draw.push((contact.attack, contact.outcome));
        displaced as u64
    }

    pub fn retract(&mut self, contact: &Contact) {
        if let Some(account) = self.accounts.get_mut(&contact.attack) {
            account.announced = None;
        }
    }

    /// Takes the server's verdict, and says whether the attack had one already.
    pub fn confirm(
        &mut self,
        contact: &Contact,
        mistimed: Option<Mismatch>,
        now: Duration,
    ) -> bool {
        let account = self.account(contact.attack, now);
        (account.is_absent, account.mistimed) = (contact.absent, mistimed);
        account.confirmed.replace(contact.outcome).is_some_and(|known| known != Outcome::Missed)
    }

    /// Closes the accounts that have been idle since `before`, and gives their findings.
    pub fn close(&mut self, before: Duration) -> impl Iterator<Item = Finding> {
        let old = self.accounts.extract_if(.., move |_, account| account.updated < before);
        old.filter_map(|(attack, account)| account.finding(attack))
    }

    pub fn findings(&self, now: Duration) -> impl Iterator<Item = Finding> {
        let known = self
            .accounts
            .iter()
            .filter(move |(_, it)| it.confirmed.is_some() || it.updated + IN_FLIGHT < now);
        known.filter_map(|(attack, account)| account.finding(*attack))
    }
}
