//! The rules of the protocol, held by real sessions against a real room in virtual time.

mod backend;
mod boss;
mod clock;
mod commands;
mod crowds;
mod duel;
mod duelist;
mod encounters;
mod factions;
mod fairness;
mod handoff;
mod hazards;
mod joining;
mod long_links;
mod pauses;
mod predictions;
mod recording;
mod rejoining;
mod solo;
mod stalls;
mod strikes;
mod view;
