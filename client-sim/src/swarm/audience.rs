//! A seed's spectators: they come, look about, lose their links and go.

use aggro_protocol::uplink::Focus;
use aggro_room::command::Command;
use aggro_sim::id::BodyId;

use super::checker::{Flaw, Rule};
use super::coverage::Coverage;
use super::faults::{link, set_link, storm};
use super::plan::Plan;
use super::rng::Rng;
use crate::fight::Fight;
use crate::network::Conditions;

/// The mean ticks between two things that befall a spectator.
const PERIOD: u32 = 60;

pub(super) struct Audience {
    rng: Rng,
    /// For each spectator, their index among the fight's clients once they have come.
    clients: Vec<Option<usize>>,
    is_healed: bool,
    pub reached: Coverage,
}

fn name(spectator: usize) -> String {
    format!("spectator-{spectator}")
}

impl Audience {
    pub fn new(plan: &Plan) -> Audience {
        let mut rng = Rng::new(plan.settings.seed ^ 0x5bec);
        let clients = vec![None; rng.pick([0, 0, 0, 1, 1, 2])];
        Audience { rng, clients, is_healed: false, reached: Coverage::default() }
    }

    /// Does what befalls the spectators in this tick. Once healed, each is connected on a sound link.
    pub fn act(&mut self, fight: &mut Fight, is_healed: bool) {
        let has_just_healed = is_healed && !std::mem::replace(&mut self.is_healed, true);
        for at in 0..self.clients.len() {
            let is_due = is_healed || self.rng.one_in(PERIOD);
            match self.clients[at].filter(|client| fight.clients[*client].link.is_some()) {
                None if is_due => self.connect(at, fight),
                Some(client) if is_due && !is_healed => self.disturb(at, client, fight),
                _ => {}
            }
            if let Some(client) = self.clients[at].filter(|_| has_just_healed) {
                set_link(&mut fight.clients[client], [Conditions::rtt(80); 2]);
            }
        }
    }

    /// A game resumes while it has a place, and otherwise starts afresh.
    fn connect(&mut self, at: usize, fight: &mut Fight) {
        let has_place = fight.room.spectator_names().any(|known| known == name(at));
        if let Some(client) = self.clients[at].filter(|_| has_place) {
            self.reached.add("spectator_reconnected", 1);
            return fight.reconnect(client).expect("the spectator has a place");
        }
        let client = fight.spectate(&name(at), Conditions::rtt(80));
        let client = client.expect("the room has space for the audience");
        if !self.is_healed {
            set_link(&mut fight.clients[client], link(&mut self.rng));
        }
        self.clients[at] = Some(client);
        self.reached.add("spectator_joined", 1);
    }

    fn disturb(&mut self, at: usize, client: usize, fight: &mut Fight) {
        let rng = &mut self.rng;
        match rng.between(0..=11) {
            0 => fight.disconnect(client),
            1 => fight.clients[client].link = None,
            2 => fight.leave(client),
            3 => {
                let reason = "by the backend".to_owned();
                _ = fight.command(&Command::KickSpectator { spectator: name(at), reason });
                fight.clients[client].link = None;
            }
            4 => fight.clients[client].cut(true),
            5 => set_link(&mut fight.clients[client], [storm(rng), storm(rng)]),
            6..=8 => set_link(&mut fight.clients[client], link(rng)),
            _ => {
                let enemy = rng.any(fight.room.status().enemies);
                let body = enemy.map_or(Focus::Party, |it| Focus::Body(BodyId::Enemy(it.id)));
                let place = [(); 2].map(|()| rng.between(0..=80) as i16 - 40);
                let focus = rng.pick([Focus::Party, body, Focus::Place(place)]);
                fight.clients[client].session.watch(focus);
            }
        }
    }

    /// Convergence holds what each spectator sees, and the room's audit who masters each enemy.
    pub fn review(&self, fight: &Fight) -> Result<(), Flaw> {
        self.clients.iter().flatten().map(|at| &fight.clients[*at]).try_for_each(|client| {
            let (name, session) = (&client.entry.name, &client.session);
            let is_apart = session.timeline().is_none()
                && session.latest().me.is_none()
                && fight.room.player_names().all(|player| player != name);
            Rule::Spectators.require(is_apart, || format!("{name} takes part in the fight"))
        })
    }
}
