//! Modified clients.

use std::str::FromStr;

use aggro_client::Session;
use aggro_client::input::Input;
use aggro_client::units;
use aggro_protocol::item::Epoch;
use aggro_protocol::uplink::{Claim, Uplink};
use aggro_sim::hit::Outcome;
use aggro_sim::tick::Tick;

use crate::fight::Client;

#[cfg(test)]
mod tests;

/// A cheat that would keep its player out of the fight is on for a third of each period.
const PERIOD: u32 = 180;

/// What a modified client does differently.
pub trait Tamper: Send {
    /// Lives one tick.
    fn submit(&mut self, session: &mut Session, input: Input) {
        session.submit(input);
    }

    /// What is sent in place of `packet`.
    fn transmit(&mut self, packet: Uplink) -> Option<Uplink> {
        Some(packet)
    }
}

macro_rules! cheats {
    ($($(#[doc = $doc:literal])* $kind:ident $name:literal,)*) => {
        #[derive(Clone, Copy, Debug, PartialEq, Eq)]
        pub enum Cheat {
            $($(#[doc = $doc])* $kind,)*
        }

        impl Cheat {
            pub const ALL: &[Cheat] = &[$(Cheat::$kind),*];

            pub fn name(self) -> &'static str {
                match self {
                    $(Cheat::$kind => $name,)*
                }
            }
        }
    };
}

cheats! {
    /// Claims to have evaded every hit, and now and then a parry of nothing.
    ForgedVerdict "forged-verdict",
    ForgedChecksum "forged-checksum",
    /// Walks three times as fast.
    Speed "speed",
    /// Jumps ten metres in a tick.
    Teleport "teleport",
    /// Hovers out of reach.
    Fly "fly",
    /// Begins a dodge at every tick.
    EndlessDodge "endless-dodge",
    /// Strikes at every tick, and sometimes with an enemy's attack.
    ImpossibleStrike "impossible-strike",
    FastClock "fast-clock",
    /// Plays in slow motion.
    SlowClock "slow-clock",
    /// Acknowledges stimuli and does not apply them.
    WithheldStimuli "withheld-stimuli",
    /// Stops its view, so that others' attacks never arrive.
    HeldView "held-view",
    /// Views ticks that it has no snapshot of.
    FutureView "future-view",
    /// Never defends, and withholds each frame that holds a hit until its timeline is closed.
    LagSwitch "lag-switch",
    /// Sends frames as those of a timeline that it knows to be closed.
    OldEpoch "old-epoch",
}

#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[error("there is no such cheat; there are {}", Cheat::ALL.iter().map(|it| it.name()).collect::<Vec<_>>().join(", "))]
pub struct UnknownCheat;

impl FromStr for Cheat {
    type Err = UnknownCheat;

    fn from_str(name: &str) -> Result<Cheat, UnknownCheat> {
        Cheat::ALL.iter().copied().find(|cheat| cheat.name() == name).ok_or(UnknownCheat)
    }
}

impl Cheat {
    pub fn install(self, client: &mut Client) {
        client.tamper = Some(Box::new(self));
        match self {
            Cheat::FastClock => client.clock_rate = 3.0,
            Cheat::SlowClock => client.tamper = Some(Box::new(SlowMotion { may_live: true })),
            _ => {}
        }
    }
}

/// Lives one tick for each packet. A clock that merely ran slow would be made up for by the session.
struct SlowMotion {
    may_live: bool,
}

impl Tamper for SlowMotion {
    fn submit(&mut self, session: &mut Session, input: Input) {
        if std::mem::take(&mut self.may_live) {
            session.submit(input);
        }
    }

    fn transmit(&mut self, packet: Uplink) -> Option<Uplink> {
        self.may_live = true;
        Some(packet)
    }
}

fn is_on(tick: Tick) -> bool {
    tick.0 % PERIOD >= PERIOD * 2 / 3
}

fn claim_of(outcome: Outcome) -> u32 {
    outcome as u32 + 1
}

fn is_hit(claim: &Claim) -> bool {
    (0..10).any(|at| (claim.verdicts >> (3 * at)) & 7 == claim_of(Outcome::Hit))
}

impl Tamper for Cheat {
    fn submit(&mut self, session: &mut Session, mut input: Input) {
        let Some((_, timeline)) = session.timeline() else { return };
        let (tick, view, applied) = (timeline.tick() + 1, timeline.view(), timeline.applied());
        let (here, floor) = (timeline.player().position(), timeline.player().body.position());
        let (here, strike) = (units::point(here), session.move_named("strike"));
        match self {
            Cheat::Speed => {
                for axis in [0, 2] {
                    input.position[axis] += 2.0 * (input.position[axis] - here[axis]);
                }
            }
            Cheat::Teleport if tick.0 % PERIOD == 0 => {
                input.position[0] += 10.0 * input.facing.sin();
                input.position[2] += 10.0 * input.facing.cos();
            }
            Cheat::Fly => input.position[1] = units::metres(floor.y) + 3.0,
            Cheat::EndlessDodge => input.action = session.move_named("dodge"),
            Cheat::ImpossibleStrike if is_on(tick) => {
                let mut motions = session.stage().content().motions.iter();
                let borrowed = motions.find(|(id, it)| it.is_attack() && Some(*id) != strike);
                input.action = borrowed.map(|(id, _)| id).or(strike);
            }
            Cheat::ImpossibleStrike => input.action = strike,
            Cheat::LagSwitch => input.action = input.action.filter(|it| Some(*it) == strike),
            _ => {}
        }
        session.submit_altered(input, |frame, snapshot| match self {
            Cheat::WithheldStimuli if is_on(tick) => frame.applied = applied,
            Cheat::HeldView if is_on(tick) && view > Tick(0) => frame.view = view,
            Cheat::FutureView if is_on(tick) => frame.view = snapshot + 10,
            _ => {}
        });
    }

    fn transmit(&mut self, mut packet: Uplink) -> Option<Uplink> {
        for (frame, claim) in &mut packet.frames {
            match self {
                Cheat::ForgedVerdict if is_hit(claim) => claim.verdicts = claim_of(Outcome::Evaded),
                Cheat::ForgedVerdict if frame.tick.0 % (2 * PERIOD) == 0 => {
                    claim.verdicts = claim_of(Outcome::Parried);
                }
                Cheat::ForgedChecksum if is_on(frame.tick) => {
                    claim.checksum = claim.checksum.map(|sum| !sum);
                }
                _ => {}
            }
        }
        match self {
            Cheat::LagSwitch if packet.frames.iter().any(|(_, claim)| is_hit(claim)) => None,
            Cheat::OldEpoch if packet.snapshot.is_some_and(is_on) => {
                Some(Uplink { epoch: Epoch(packet.epoch.0.wrapping_sub(1)), ..packet })
            }
            _ => Some(packet),
        }
    }
}
