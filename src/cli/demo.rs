//! `aggro demo`: a real server and real clients in one process, with the fight told in lines.

use std::collections::HashMap;
use std::net::Ipv4Addr;
use std::time::{Duration, Instant};

use aggro_client::Session;
use aggro_client::event::{Event, Outcome as Verdict};
use aggro_client::quic::Join;
use aggro_room::feed::Happening;
use aggro_server::{Config, RoomView, Rooms, Server};
use aggro_sim::brain::Registry;
use aggro_sim::id::{BodyId, EnemyId, KindId};
use aggro_studio::{Options, Studio};
use aggro_transport::relay::{Impairment, Relay};

use super::crowd::Crowd;
use super::signals::Signals;
use super::{Failure, Outcome, logging, say};

const ROOM: &str = "demo";
const PLAYERS: [&str; 4] = ["Red", "Blue", "Green", "Gold"];
const LINK: Impairment = Impairment {
    delay: Duration::from_millis(60),
    jitter: Duration::from_millis(5),
    loss: 0.02,
    bytes_per_second: None,
};
/// When a player's game first freezes, how often after that, and for how long.
const FIRST_DROPOUT: Duration = Duration::from_secs(6);
const DROPOUT_EVERY: Duration = Duration::from_secs(15);
const DROPOUT: Duration = Duration::from_millis(1500);
/// The least time between two lines of one common kind, so that they can be read.
const PACE: Duration = Duration::from_millis(1200);
const LOOK: Duration = Duration::from_millis(50);

/// Watch bots fight on a server in this process, over a bad link
#[derive(clap::Args)]
pub(super) struct Demo {
    /// End after this long [default: at Ctrl-C]
    #[arg(long, value_name = "N")]
    seconds: Option<u32>,
    /// An encounter of the embedded pack
    #[arg(long, value_name = "NAME", default_value = "skirmish")]
    encounter: String,
    /// Fixes the room's dice and the bots' choices
    #[arg(long, value_name = "N", default_value_t = 1)]
    seed: u64,
}

impl Demo {
    pub fn run(self, registry: &Registry) -> Outcome {
        let _logs = logging::start(logging::Format::Text, "warn");
        let (mut signals, state) = (Signals::catch()?, tempfile::tempdir()?);
        let mut config = Config::default();
        (config.listen, config.admin) =
            ((Ipv4Addr::LOCALHOST, 0).into(), (Ipv4Addr::LOCALHOST, 0).into());
        (config.state_dir, config.seed, config.threads) = (state.path().into(), Some(self.seed), 1);
        let pack = aggro_pack::embedded(registry)?;
        let server = Server::start_with(config, pack, registry, crate::server::levels::COMPILER)?;
        let rooms = server.rooms();
        (rooms.create(ROOM, Some(&self.encounter), None))
            .map_err(|error| Failure::Usage(error.to_string()))?;

        let (relay, mut crowd) = (Relay::start(server.address(), LINK, self.seed)?, Crowd::new());
        let mut join = Join::new(relay.address());
        (join.certificate, join.registry) = (Some(server.certificate()), registry.clone());
        join.room = Some(ROOM.to_owned());
        for name in PLAYERS {
            crowd.add(join.clone(), name.to_owned(), self.seed)?;
        }
        let (round_trip, loss) = (LINK.delay.as_millis() * 2, LINK.loss * 100.0);
        say(format!(
            "Four bots fight `{}` over QUIC, with a {round_trip} ms round trip and {loss}% loss.",
            self.encounter
        ));
        say("Each enemy runs on the machine of the player that it targets: its master.");
        say(format!("The room, as JSON: http://{}/v1/rooms/{ROOM}", server.admin_address()));
        let admin = Some(server.admin_address().to_string());
        let options = Options { admin, ..Options::default() };
        let studio = Studio::start((Ipv4Addr::LOCALHOST, 0).into(), options, registry.clone())?;
        say(format!("Watch it, fight it and edit it in the studio: {}#watch\n", studio.url()));

        let end = self.seconds.map_or(Duration::MAX, |seconds| Duration::from_secs(seconds.into()));
        let mut story = Story { began: Instant::now(), told: HashMap::new(), cursor: 0 };
        let (mut dropout, mut looked) = (FIRST_DROPOUT.min(end / 3), Instant::now());
        while story.began.elapsed() < end {
            crowd.step(|player, session, event| story.hear(player, session, &event));
            if looked.elapsed() < LOOK {
                continue;
            }
            looked = Instant::now();
            if let Some(error) = crowd.members.iter().find_map(|member| member.connection.error()) {
                return Err(error.clone().into());
            }
            if signals.wait(Duration::ZERO).is_some() {
                break;
            }
            let view = story.follow(&rooms)?;
            story.stage_dropout(&mut dropout, &view, &mut crowd);
        }
        say(format!("\n{}", crowd.report()));
        Ok(())
    }
}

struct Story {
    began: Instant,
    /// When each kind of line was last told.
    told: HashMap<&'static str, Instant>,
    cursor: u64,
}

impl Story {
    fn tell(&self, kind: &str, line: String) {
        say(format!("{:6.1} s  {kind:<8}  {line}", self.began.elapsed().as_secs_f32()));
    }

    fn mention(&mut self, kind: &'static str, line: String) {
        if self.told.get(kind).is_none_or(|told| told.elapsed() >= PACE) {
            self.told.insert(kind, Instant::now());
            self.tell(kind, line);
        }
    }

    /// Prints the hits and dodges that a player's own client was told of.
    fn hear(&mut self, player: &str, session: &Session, event: &Event) {
        let Event::Confirmed(contact) = event else { return };
        let shown = session.latest().enemies.iter().find(|enemy| enemy.id == contact.attack.by);
        let (Some(figure), BodyId::Enemy(id)) = (shown, contact.attack.by) else { return };
        let Some(kind) = session.stage().content().kinds.get(KindId(figure.kind)) else { return };
        let enemy = format!("{} {id}", kind.name);
        match contact.outcome {
            Verdict::Evaded => {
                self.mention("dodge", format!("{player} rolls through an attack by {enemy}"))
            }
            Verdict::Hit => {
                self.mention("hit", format!("{enemy} hits {player} for {}", contact.damage))
            }
            _ => {}
        }
    }

    /// Prints what the server has confirmed since the last call, and gives the room as it is now.
    fn follow(&mut self, rooms: &Rooms) -> Result<RoomView, Failure> {
        let (page, view) = (rooms.events(ROOM, Some(self.cursor))?, rooms.view(ROOM)?);
        let name = |id: &EnemyId| {
            let known = view.enemies.iter().find(|enemy| enemy.id == id.0);
            format!("{} {id}", known.map_or("enemy", |enemy| &enemy.kind))
        };
        for event in page.events {
            self.cursor = event.id;
            match &event.what {
                Happening::Present { player, .. } => {
                    self.tell("in play", format!("{player} is in the fight"))
                }
                Happening::Handoff { enemy, from, to: Some(to), .. } => {
                    let from = from.as_deref().unwrap_or("the server");
                    self.mention(
                        "handoff",
                        format!("{} turns on {to}, who takes it from {from}", name(enemy)),
                    );
                }
                Happening::Absent { player, enemies, .. } => {
                    let noun = if *enemies == 1 { "enemy" } else { "enemies" };
                    self.tell("takeover", format!("{player} has stalled; the server carries on with their {enemies} {noun}"));
                }
                Happening::Won => self.tell("won", "the players have won".to_owned()),
                Happening::Wiped => self.tell("wipe", "every player is down".to_owned()),
                _ => {}
            }
        }
        Ok(view)
    }

    /// From `due` on, freezes whoever masters the most enemies, and later thaws them.
    fn stage_dropout(&self, due: &mut Duration, view: &RoomView, crowd: &mut Crowd) {
        let now = self.began.elapsed();
        if now < *due {
            return;
        }
        if let Some(member) = crowd.members.iter_mut().find(|member| member.is_frozen) {
            (member.is_frozen, *due) = (false, now + DROPOUT_EVERY);
            return self.tell("return", format!("{}'s game runs again", member.name));
        }
        let held = |name: &str| {
            view.enemies.iter().filter(|enemy| enemy.master.as_deref() == Some(name)).count()
        };
        let busiest = crowd.members.iter_mut().max_by_key(|member| held(&member.name));
        if let Some(member) = busiest.filter(|member| held(&member.name) > 0) {
            (member.is_frozen, *due) = (true, now + DROPOUT);
            self.tell(
                "dropout",
                format!("{}'s game freezes in the middle of the fight", member.name),
            );
        }
    }
}
