//! Accounts for every point of health: each blow and each order lands once, and only those do.

use std::collections::{BTreeMap, BTreeSet};

use aggro_room::feed::Happening;
use aggro_room::{Note, Room};
use aggro_sim::body::Body;
use aggro_sim::brain::Trace;
use aggro_sim::content::{Content, CueKind};
use aggro_sim::hit::{Attack, Outcome};
use aggro_sim::id::BodyId;
use aggro_sim::tick::{TICKS_PER_SECOND, Tick};
use aggro_sim::timeline::{EnemyOrder, Event, PlayerOrder};

use super::{Flaw, Rule};

/// Ticks that an order may take to land: several stalls in a row.
pub(super) const DELIVERY: u32 = 5 * TICKS_PER_SECOND;

#[derive(Clone, Default)]
struct Account {
    /// As last seen, and the confirmed damage since.
    health: Option<i32>,
    lost: i32,
    max_health: i32,
    is_dead: bool,
    /// Whether it was alive as last seen. A despawned enemy is not, and never died.
    is_standing: bool,
    /// How often its brain had healed it, as last seen.
    heals: u32,
    /// Until this tick, something other than damage may change its health.
    unsettled: Tick,
    /// The attacks that have touched it, and those ordered that have not yet.
    touched: BTreeSet<Attack>,
    blows: Vec<(Attack, Tick)>,
    /// When each order of damage was given that has not landed.
    harms: Vec<Tick>,
    seen: Tick,
}

#[derive(Clone, Default)]
pub(super) struct Ledger {
    accounts: BTreeMap<BodyId, Account>,
    /// The last event of the feed that has been read.
    cursor: u64,
}

impl Ledger {
    pub fn review(&mut self, room: &Room, notes: &[Note]) -> Result<(), Flaw> {
        let (now, content) = (room.now(), room.stage().content());
        notes.iter().try_for_each(|note| self.enter(note, now))?;
        self.follow_resets(room);
        for (master, agents) in room.agent_sets() {
            let player = master.and_then(|player| room.mirror(player)).map(|it| it.player());
            let player = player.map(|player| (BodyId::Player(player.id), &player.body, 0));
            let enemies = agents.iter().map(|(it, _)| {
                (BodyId::Enemy(it.id), &it.body, it.tracer.get().map_or(0, Trace::heals))
            });
            for (id, body, heals) in enemies.chain(player) {
                let account = self.accounts.entry(id).or_default();
                if std::mem::replace(&mut account.heals, heals) != heals {
                    account.health = None;
                }
                account.balance(id, body, content, now)?;
            }
        }
        // An absent player's account is kept, since their health must be the same on their return,
        // even if they quit meanwhile.
        self.accounts.retain(|id, account| account.seen == now || id.player().is_some());
        Ok(())
    }

    /// The enemies' traces start afresh in a resumed room.
    pub fn resume(&mut self) {
        self.accounts.values_mut().for_each(|account| account.heals = 0);
    }

    /// A living enemy that a blow or an order of damage has yet to reach.
    pub fn awaited_by(&self) -> Option<BodyId> {
        let waits = |it: &Account| it.is_standing && it.blows.len() + it.harms.len() > 0;
        self.accounts.iter().find(|(id, it)| id.enemy().is_some() && waits(it)).map(|(id, _)| *id)
    }

    /// A reset makes whole the players who have left, with no order to show it.
    fn follow_resets(&mut self, room: &Room) {
        let cursor = std::mem::replace(&mut self.cursor, room.feed().last());
        let mut events = room.feed().after(cursor).into_iter().flatten();
        if events.any(|event| event.what == Happening::Reset) {
            let seated = room.status().players;
            let stays =
                |id: BodyId| id.player().is_none_or(|id| seated.iter().any(|it| it.id == id));
            self.accounts.retain(|id, _| stays(*id));
        }
    }

    fn enter(&mut self, note: &Note, now: Tick) -> Result<(), Flaw> {
        let id = match *note {
            Note::Event(
                Event::Verdict(id, _)
                | Event::Aided(id, _)
                | Event::Harmed(id, _)
                | Event::Died(id),
            ) => id,
            Note::Event(Event::Revived(player)) | Note::Player(player, _) => BodyId::Player(player),
            Note::Event(Event::Restored(enemy)) | Note::Enemy(enemy, _) => BodyId::Enemy(enemy),
            _ => return Ok(()),
        };
        let account = self.accounts.entry(id).or_default();
        match *note {
            Note::Event(Event::Verdict(_, verdict)) if verdict.outcome != Outcome::Missed => {
                let rule = if id.player().is_some() { Rule::Fairness } else { Rule::Damage };
                rule.require(account.touched.insert(verdict.attack), || {
                    format!("{id:?} met one attack twice: {verdict:?}")
                })?;
                account.blows.retain(|(attack, _)| *attack != verdict.attack);
                account.lost += verdict.damage;
            }
            Note::Event(Event::Aided(_, aid)) => {
                Rule::Damage.require(account.touched.insert(aid.attack), || {
                    format!("{id:?} was aided twice by one attack: {aid:?}")
                })?;
                account.blows.retain(|(attack, _)| *attack != aid.attack);
                account.lost -= aid.healed;
            }
            Note::Event(Event::Harmed(_, lost)) => {
                Rule::Damage.require(!account.harms.is_empty(), || {
                    format!("{id:?} took an order of damage twice")
                })?;
                account.harms.remove(0);
                account.lost += lost;
            }
            Note::Event(Event::Died(_)) => {
                let was_dead = std::mem::replace(&mut account.is_dead, true);
                Rule::Damage.require(!was_dead, || format!("{id:?} died twice"))?;
                // An explosion takes all of an enemy's health with no verdict.
                (account.health, account.lost) = (Some(0), 0);
            }
            Note::Event(Event::Revived(_)) => (account.is_dead, account.health) = (false, None),
            Note::Event(Event::Restored(_)) => account.health = None,
            Note::Enemy(_, EnemyOrder::Blow(blow)) if !account.touched.contains(&blow.attack) => {
                account.blows.push((blow.attack, now));
            }
            Note::Enemy(_, EnemyOrder::Damage(_)) | Note::Player(_, PlayerOrder::Damage(_)) => {
                account.harms.push(now);
            }
            Note::Enemy(
                _,
                EnemyOrder::Heal(_) | EnemyOrder::Scale { .. } | EnemyOrder::Despawn,
            )
            | Note::Player(
                _,
                PlayerOrder::Heal(_)
                | PlayerOrder::Stats { .. }
                | PlayerOrder::Class(_)
                | PlayerOrder::Respawn(_),
            ) => (account.unsettled, account.health) = (now + DELIVERY, None),
            _ => {}
        }
        Ok(())
    }
}

impl Account {
    fn balance(
        &mut self,
        id: BodyId,
        body: &Body,
        content: &Content,
        now: Tick,
    ) -> Result<(), Flaw> {
        let cues = body.playing.iter().flat_map(|playing| &content.motions[playing.motion].cues);
        let heals = cues.into_iter().any(|cue| matches!(cue.kind, CueKind::Heal(_)));
        let drifts = body.modifiers().any(|it| content.modifiers[it].health_per_second != 0);
        let is_settled = !heals && !drifts && self.unsettled < now;
        // A player who joins again has their first stats, and the same share of their health.
        if std::mem::replace(&mut self.max_health, body.max_health) != body.max_health {
            self.health = self.health.filter(|health| *health == 0);
        }
        let expected = self.health.map(|health| health - std::mem::take(&mut self.lost));
        Rule::Damage.require(!is_settled || expected.is_none_or(|it| it == body.health), || {
            format!("{id:?} has {} health, and its hits leave {expected:?}", body.health)
        })?;
        (self.health, self.lost, self.seen) = (is_settled.then_some(body.health), 0, now);
        self.is_standing = body.is_alive();

        let oldest =
            self.blows.first().map(|(_, at)| at).into_iter().chain(self.harms.first()).min();
        let is_lost = body.is_alive() && oldest.is_some_and(|at| now.since(*at) > DELIVERY);
        Rule::Damage
            .require(!is_lost, || format!("{id:?} never took what tick {oldest:?} dealt it"))
    }
}
