//! Everything that goes wrong in a seed's fight.

use std::time::Duration;

use aggro_protocol::item::Epoch;
use aggro_room::command::{Command, Place, Target};
use aggro_room::{Entry, LinkId};
use aggro_sim::tick::TICKS_PER_SECOND;

use super::commands;
use super::coverage::Coverage;
use super::plan::{Plan, Trial};
use super::rng::Rng;
use crate::fight::{Client, Fight};
use crate::network::Conditions;
use crate::participant::Pilot;

const MAX_PARTY: usize = 10;
/// The period of the millisecond stamp that packets carry.
const STAMP_WRAP: Duration = Duration::from_millis(1 << 16);

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
enum Fault {
    UplinkCut,
    DownlinkCut,
    Partition,
    /// The link changes for a while, or for good.
    Storm,
    Reroute,
    Throttle,
    Hitch,
    ServerHitch,
    /// The game dies unannounced, and is started again.
    Crash,
    /// The connection ends, with the room's knowledge or without, and the session goes on.
    Disconnect,
    SilentDisconnect,
    /// The player quits, and joins again later.
    Leave,
    Join,
    /// Every gate closes, and a player is put where the enemies may have no way to them.
    Hide,
    Command,
}

const FAULTS: [(Fault, &str); 15] = [
    (Fault::UplinkCut, "fault_uplink_cut"),
    (Fault::DownlinkCut, "fault_downlink_cut"),
    (Fault::Partition, "fault_partition"),
    (Fault::Storm, "fault_storm"),
    (Fault::Reroute, "fault_reroute"),
    (Fault::Throttle, "fault_throttle"),
    (Fault::Hitch, "fault_hitch"),
    (Fault::ServerHitch, "fault_server_hitch"),
    (Fault::Crash, "fault_crash"),
    (Fault::Disconnect, "fault_disconnect"),
    (Fault::SilentDisconnect, "fault_silent_disconnect"),
    (Fault::Leave, "fault_leave"),
    (Fault::Join, "fault_join"),
    (Fault::Hide, "fault_hide"),
    (Fault::Command, "fault_command"),
];

/// Someone who wants to be in the fight.
struct Member {
    client: usize,
    /// What their link goes back to, up and down.
    usual: [Conditions; 2],
    /// The fault that they are under, and its ticks left.
    trouble: Option<(Fault, u32)>,
    /// Their counters at the last tick, to see them wrap.
    counters: (Option<LinkId>, Epoch, u64, Duration),
}

pub(super) struct Faults {
    rng: Rng,
    /// Each seed has only some kinds, so that no kind always hides another.
    kinds: Vec<(Fault, &'static str)>,
    /// The mean ticks between faults.
    period: u32,
    party: Vec<Member>,
    server_hitch: u32,
    /// Whether every link is sound.
    is_sound: bool,
    pub reached: Coverage,
}

impl Faults {
    pub fn begin(plan: &Plan, mut rng: Rng, fight: &mut Fight) -> Faults {
        let is_sound = plan.trial == Trial::Pauses;
        let is_drawn = |(kind, _): &(Fault, _)| {
            if is_sound { *kind == Fault::ServerHitch } else { rng.one_in(2) }
        };
        let mut kinds: Vec<_> = FAULTS.into_iter().filter(is_drawn).collect();
        let commands = kinds.last().copied().filter(|(kind, _)| *kind == Fault::Command);
        kinds.extend(std::iter::repeat_n(commands, 5).flatten());
        let (period, party, reached) =
            (rng.pick([12, 40, 80, 160]), Vec::new(), Coverage::default());
        let mut faults = Faults { rng, kinds, period, party, server_hitch: 0, is_sound, reached };
        (0..plan.players).for_each(|_| faults.recruit(fight));
        if let Trial::Crowd(count) = plan.trial {
            let crowd = commands::crowd(&fight.room, count, &mut faults.rng);
            let spawned = crowd.iter().filter(|command| fight.command(command).is_ok()).count();
            faults.reached.add("trial_crowd", spawned.min(1) as u64);
        }
        faults.reached.add("trial_long", (plan.trial == Trial::Long).into());
        faults.reached.add("trial_pauses", is_sound.into());
        faults
    }

    /// Brings on, and ends, this tick's faults.
    pub fn strike(&mut self, fight: &mut Fight) {
        self.server_hitch = self.server_hitch.saturating_sub(1);
        for at in 0..self.party.len() {
            match &mut self.party[at].trouble {
                Some((_, left @ 1..)) => *left -= 1,
                Some(_) => self.mend(at, fight),
                None => {}
            }
        }
        self.bring_back(fight);
        if self.rng.one_in(self.period)
            && let Some((fault, name)) = self.rng.any(self.kinds.iter().copied())
            && self.inflict(fault, fight).is_some()
        {
            self.reached.add(name, 1);
        }
        fight.frozen = self.server_hitch > 0;
    }

    /// Ends every fault. Latency, drift and frame rates stay, as they would.
    pub fn heal(&mut self, fight: &mut Fight) {
        fight.frozen = false;
        for at in 0..self.party.len() {
            self.party[at].usual = [Conditions::rtt(self.rng.pick([0, 30, 80, 200])); 2];
            self.mend(at, fight);
        }
    }

    /// Reconnects whomever the room has hung up on, as a game would.
    pub fn bring_back(&mut self, fight: &mut Fight) {
        for at in 0..self.party.len() {
            let member = &self.party[at];
            if member.trouble.is_none() && fight.clients[member.client].link.is_none() {
                self.reached.add("hung_up_on", 1);
                self.mend(at, fight);
            }
            self.note_wraps(at, fight);
        }
    }

    fn note_wraps(&mut self, at: usize, fight: &Fight) {
        let member = &mut self.party[at];
        let client = &fight.clients[member.client];
        let offset = fight.room.stream_offset(client.session.player());
        let Some(((epoch, _), offset)) = client.session.timeline().zip(offset) else { return };
        let now = (client.link, epoch, offset, client.now());
        let before = std::mem::replace(&mut member.counters, now);
        if before.0 == client.link {
            let stamps = |time: Duration| time.as_millis() / STAMP_WRAP.as_millis();
            self.reached.add("wrapped_epoch", u64::from(epoch.0 < before.1.0));
            self.reached.add("wrapped_offset", u64::from(offset >> 20 > before.2 >> 20));
            self.reached.add("wrapped_stamp", u64::from(stamps(now.3) > stamps(before.3)));
        }
    }

    fn inflict(&mut self, fault: Fault, fight: &mut Fight) -> Option<()> {
        match fault {
            Fault::Command => {
                let command = commands::draw(&fight.room, &mut self.rng)?;
                return fight.command(&command).ok().map(drop);
            }
            Fault::Join => return (self.party.len() < MAX_PARTY).then(|| self.recruit(fight)),
            Fault::ServerHitch => {
                // The next pause waits for this one's end, so that the room runs between them.
                let ticks = self.rng.pick([3, 8, 20, 30, 45, 60, 150]);
                return (!fight.frozen).then(|| self.server_hitch = ticks);
            }
            Fault::Hide => {
                let commands = commands::hide(&fight.room, &mut self.rng)?;
                return commands.iter().try_for_each(|it| fight.command(it).ok().map(drop));
            }
            _ => {}
        }
        let well = (0..self.party.len()).filter(|at| self.party[*at].trouble.is_none());
        let at = self.rng.any(well)?;
        let longest = self.rng.pick([10, 20, 40, 90, 260]);
        let (member, rng) = (&mut self.party[at], &mut self.rng);
        member.trouble = Some((fault, rng.between(longest / 3..=longest)));
        let (index, client) = (member.client, &mut fight.clients[member.client]);
        match fault {
            Fault::UplinkCut => client.up.conditions.cut = true,
            Fault::DownlinkCut => client.down.conditions.cut = true,
            Fault::Partition => client.cut(true),
            Fault::Storm => set_link(client, [storm(rng), storm(rng)]),
            Fault::Reroute => {
                member.usual = link(rng);
                set_link(client, member.usual);
            }
            Fault::Throttle => {
                let pipe = if rng.one_in(3) { &mut client.up } else { &mut client.down };
                pipe.conditions.bytes_per_second = Some(rng.pick([1000, 2500, 6000]));
            }
            Fault::Hitch => client.frozen = true,
            Fault::Crash | Fault::SilentDisconnect => client.link = None,
            Fault::Disconnect => fight.disconnect(index),
            Fault::Leave => fight.leave(index),
            Fault::Command | Fault::Join | Fault::Hide | Fault::ServerHitch => {}
        }
        Some(())
    }

    fn mend(&mut self, at: usize, fight: &mut Fight) {
        let fault = self.party[at].trouble.take().map(|(fault, _)| fault);
        let mut index = self.party[at].client;
        if fault == Some(Fault::Crash) {
            index = self.launch(fight.clients[index].entry.clone(), fight);
            self.party[at].client = index;
        } else if fight.clients[index].link.is_none() {
            let name = &fight.clients[index].entry.name;
            let has_left = fight.room.player_names().all(|seated| seated != name);
            self.reached.add("rejoined", has_left.into());
            fight.reconnect(index).expect("the room has space for the party");
        }
        fight.clients[index].frozen = false;
        set_link(&mut fight.clients[index], self.party[at].usual);
    }

    fn recruit(&mut self, fight: &mut Fight) {
        let class = self.rng.any(fight.room.stage().content().classes.names()).map(str::to_owned);
        let mut entry =
            Entry { name: format!("bot-{}", self.party.len()), class, ..Entry::default() };
        entry.stats.health = self.rng.pick([100, 100, 20, 400]);
        entry.stats.damage = self.rng.pick([100, 100, 300, 1000]);
        let client = self.launch(entry, fight);
        // Each connection takes an epoch, so this leaves the count just short of its wrap.
        if self.rng.one_in(5) {
            for _ in 0..self.rng.between(251..=254) {
                fight.reconnect(client).expect("the player has a seat");
            }
        }
        // Most start in the thick of it, so that a short fight has many blows.
        let enemy = self.rng.any(fight.room.status().enemies).filter(|_| !self.rng.one_in(5));
        if let Some(enemy) = enemy {
            let target = Target::Player(fight.clients[client].entry.name.clone());
            _ = fight.command(&Command::Teleport { target, to: Place::Point(enemy.position) });
        }
        let usual = match self.is_sound {
            true => [Conditions::rtt(self.rng.pick([0, 40, 150, 300, 1000])); 2],
            false => link(&mut self.rng),
        };
        set_link(&mut fight.clients[client], usual);
        self.party.push(Member { client, usual, trouble: None, counters: Default::default() });
    }

    /// Starts a game on some machine.
    fn launch(&mut self, entry: Entry, fight: &mut Fight) -> usize {
        let rng = &mut self.rng;
        let pilot = if rng.one_in(5) { Pilot::idle() } else { Pilot::bot(rng.0.key()) };
        let index = fight.join_as(entry, Conditions::default(), pilot);
        let index = index.expect("the room has space for the party");
        let client = &mut fight.clients[index];
        client.frame_time = Duration::from_secs(1) / rng.pick([20, 30, 45, 60, 60, 60, 90, 144]);
        client.clock_rate = rng.pick([1.0, 1.0, 1.0001, 0.9999, 1.02, 0.98, 1.04, 0.96]);
        let lead = Duration::from_secs(1) * rng.between(0..=600) / TICKS_PER_SECOND;
        client.now = STAMP_WRAP * rng.pick([1, 2, 40_000]) - lead;
        index
    }
}

pub(super) fn set_link(client: &mut Client, [up, down]: [Conditions; 2]) {
    (client.up.conditions, client.down.conditions) = (up, down);
}

/// A link that someone might play on.
pub(super) fn link(rng: &mut Rng) -> [Conditions; 2] {
    let clean = Conditions::rtt(rng.pick([0, 20, 40, 80, 80, 150, 150, 220, 300, 500, 1000]));
    let way = |rng: &mut Rng| Conditions {
        delay: clean.delay * rng.pick([1, 2, 2, 3]) / 2,
        jitter: Duration::from_millis(rng.pick([0, 0, 5, 15, 40])),
        loss: rng.pick([0.0, 0.0, 0.01, 0.05, 0.15]),
        burst: rng.pick([0.0, 0.0, 0.5, 0.8]),
        duplication: rng.pick([0.0, 0.0, 0.02, 0.3]),
        bytes_per_second: rng.pick([None, None, None, Some(12_000), Some(30_000)]),
        cut: false,
    };
    [way(rng), way(rng)]
}

/// One direction of a link that no one could play on.
pub(super) fn storm(rng: &mut Rng) -> Conditions {
    Conditions {
        jitter: Duration::from_millis(rng.pick([0, 80, 200, 600])),
        loss: rng.pick([0.0, 0.3, 0.6]),
        burst: rng.pick([0.0, 0.9]),
        duplication: rng.pick([0.0, 0.5]),
        ..Conditions::rtt(rng.pick([40, 400, 1200]))
    }
}
