//! Bots, a simulated network, and the observer that measures fairness.
//!
//! A bot and the observer must know nothing that a game could not: they read the display API and
//! the pack. [`Fight`] joins real sessions to a real room in virtual time.

mod bot;
mod cheat;
mod contact;
mod fight;
mod network;
mod observer;
mod participant;
mod report;
mod scenario;
#[cfg(test)]
mod stages;
pub mod swarm;

pub use bot::Bot;
pub use cheat::{Cheat, Tamper, UnknownCheat};
pub use fight::{Client, Fight, Hosting, TICK};
pub use network::{Conditions, Pipe};
pub use observer::{Finding, Mismatch, Observer};
pub use participant::{Participant, Pilot};
pub use report::{Delays, PartRays, Report};
pub use scenario::{Scenario, ScenarioError, simulate, simulate_party};
