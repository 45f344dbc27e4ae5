//! The rules of the protocol, held by real sessions against a real room in virtual time.

mod backend;
mod boss;
mod clock;
mod commands;
mod duel;
mod duelist;
mod encounters;
mod factions;
mod fairness;
mod handoff;
mod hazards;
mod joining;
mod predictions;
mod recording;
mod solo;
mod stalls;
mod strikes;
mod view;
