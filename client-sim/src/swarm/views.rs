//! Waits for every view and every lease to be right.
//!
//! The fight goes on meanwhile, so something is always in transit. Once every client has played
//! undisturbed for a while, each body in each view, and each lease, must be right at some tick.

use std::collections::{BTreeSet, VecDeque};

use aggro_client::display::{Figure, Source};
use aggro_client::units::{self, Point};
use aggro_protocol::control::Authority;
use aggro_protocol::table::MAX_ROWS;
use aggro_sim::hurtbox::Broken;
use aggro_sim::id::{BodyId, EnemyId, PlayerId};
use aggro_sim::tick::Tick;

use crate::contact::ground_distance;
use crate::fight::{Client, Fight};

/// Ticks for which every client must have been playing.
const CALM_TICKS: u32 = 30;
/// The oldest tick that a right view can show.
const HISTORY: usize = 45;
/// Metres that interpolation may be off by.
const TOLERANCE: f32 = 0.1;

/// A body on the server.
#[derive(Debug)]
struct Truth {
    id: BodyId,
    position: Point,
    health: i32,
    broken: Broken,
    master: Option<PlayerId>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
enum Doubt {
    View { client: usize, body: BodyId },
    Lease(EnemyId),
}

#[derive(Default)]
pub(super) struct Convergence {
    calm: u32,
    resets: u64,
    history: VecDeque<(Tick, Vec<Truth>)>,
    doubts: BTreeSet<Doubt>,
}

fn playing(fight: &Fight) -> impl Iterator<Item = (usize, &Client)> {
    fight.clients.iter().enumerate().filter(|(_, client)| client.link.is_some())
}

fn figures(client: &Client) -> impl Iterator<Item = &Figure> {
    client.session.latest().enemies.iter().chain(&client.session.latest().players)
}

fn is_live(fight: &Fight, client: &Client) -> bool {
    let session = &client.session;
    session.latest().live
        && (session.is_spectator() || fight.room.mirror(session.player()).is_some())
}

/// The middle of what a client is shown, if it is a spectator.
fn spectators_eye(fight: &Fight, client: &Client) -> Option<Point> {
    let mut spectators = fight.room.status().spectators.into_iter();
    spectators.find(|it| it.name == client.entry.name).map(|it| units::point(it.position))
}

impl Convergence {
    /// Call after each tick, until it says that everything has been right.
    pub fn review(&mut self, fight: &Fight) -> bool {
        self.remember(fight);
        let resets = fight.clients.iter().map(|client| client.session.stats().resets).sum();
        let is_calm = std::mem::replace(&mut self.resets, resets) == resets
            && playing(fight).all(|(_, client)| is_live(fight, client));
        self.calm = if is_calm { self.calm + 1 } else { 0 };
        if self.calm < CALM_TICKS {
            self.doubts.clear();
            return false;
        }
        if self.calm == CALM_TICKS {
            let bodies = || self.history.iter().last().into_iter().flat_map(|(_, all)| all);
            self.doubts.extend(bodies().filter_map(|body| body.id.enemy()).map(Doubt::Lease));
            for (client, own) in playing(fight) {
                let ids = bodies().map(|body| body.id).chain(figures(own).map(|it| it.id));
                let others = ids.filter(|id| id.player() != Some(own.session.player()));
                self.doubts.extend(others.map(|body| Doubt::View { client, body }));
            }
        }
        let mut doubts = std::mem::take(&mut self.doubts);
        doubts.retain(|doubt| match *doubt {
            Doubt::View { client, body } => !self.is_shown(fight, &fight.clients[client], body),
            Doubt::Lease(enemy) => !is_with_its_target(fight, enemy),
        });
        self.doubts = doubts;
        self.doubts.is_empty()
    }

    fn remember(&mut self, fight: &Fight) {
        let room = &fight.room;
        let players = room.status().players.into_iter().map(|player| Truth {
            id: BodyId::Player(player.id),
            position: units::point(player.position),
            health: player.health,
            broken: Broken::default(),
            master: player.present.then_some(player.id),
        });
        let enemies = room.agent_sets().flat_map(|(master, agents)| {
            agents.iter().map(move |(agent, _)| Truth {
                id: BodyId::Enemy(agent.id),
                position: units::point(agent.body.position()),
                health: agent.body.health,
                broken: agent.hurtboxes(room.stage().content()).broken,
                master,
            })
        });
        if self.history.len() == HISTORY {
            self.history.pop_front();
        }
        self.history.push_back((room.now(), players.chain(enemies).collect()));
    }

    fn truth(&self, body: BodyId, tick: Tick) -> Option<&Truth> {
        self.history.iter().find(|(at, _)| *at == tick)?.1.iter().find(|it| it.id == body)
    }

    /// How many bodies compete for a place in a player's snapshots.
    fn others(&self, me: PlayerId) -> usize {
        let bodies = self.history.back().into_iter().flat_map(|(_, all)| all);
        bodies.filter(|body| body.master != Some(me)).count()
    }

    fn is_shown(&self, fight: &Fight, client: &Client, body: BodyId) -> bool {
        let (me, now) = (client.session.player(), fight.room.now());
        match figures(client).find(|figure| figure.id == body) {
            None => self.truth(body, now).is_none_or(|truth| {
                let eye = self.truth(BodyId::Player(me), now).map(|me| me.position);
                let eye = eye.or_else(|| spectators_eye(fight, client));
                // The room measures in whole centimetres.
                let range = units::metres(fight.room.settings().interest) - 0.02;
                let is_far = eye.is_some_and(|eye| ground_distance(eye, truth.position) > range);
                let is_crowded_out = body.enemy().is_some() && self.others(me) > MAX_ROWS;
                truth.master != Some(me) && (is_far || is_crowded_out)
            }),
            // The comparison with the mirror vouches for the rest of it.
            Some(figure) if figure.source == Source::Own => {
                self.truth(body, now).is_some_and(|truth| truth.master == Some(me))
            }
            Some(figure) => self.truth(body, figure.tick).is_some_and(|truth| {
                figure.source == Source::Remote
                    && (figure.health, figure.master) == (truth.health, truth.master)
                    && figure.broken == truth.broken
                    && ground_distance(figure.position, truth.position) <= TOLERANCE
            }),
        }
    }

    /// What has not converged, in words.
    pub fn obstacle(&self, fight: &Fight) -> String {
        match self.doubts.first() {
            Some(&Doubt::View { client, body }) => {
                let client = &fight.clients[client];
                let shown = figures(client).find(|figure| figure.id == body);
                let truth = self.truth(body, fight.room.now());
                format!("{} is shown {shown:?} for {truth:?}", client.entry.name)
            }
            Some(Doubt::Lease(enemy)) => format!("enemy {enemy} is not mastered by its target"),
            None => {
                let stalled = playing(fight).find(|(_, client)| !is_live(fight, client));
                let name = stalled.map_or("a client", |(_, client)| &client.entry.name);
                format!("{name} does not stay in play")
            }
        }
    }
}

fn is_with_its_target(fight: &Fight, enemy: EnemyId) -> bool {
    let found =
        fight.room.agent_sets().find_map(|(master, agents)| Some((master, agents.get(enemy)?)));
    found.is_none_or(|(master, agent)| match fight.room.settings().authority {
        Authority::Server | Authority::Compensated => master.is_none(),
        Authority::Target => !agent.body.is_alive() || agent.rightful_master(master) == master,
    })
}
