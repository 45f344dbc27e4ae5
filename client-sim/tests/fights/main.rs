//! The rules of the protocol, held by real sessions against a real room in virtual time.

mod clock;
mod duel;
mod duelist;
mod fairness;
mod handoff;
mod hazards;
mod joining;
mod solo;
mod stalls;
mod strikes;
mod view;
