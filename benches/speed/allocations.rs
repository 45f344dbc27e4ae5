//! Counts what a timeline allocates while its player stands among the horde.

use std::alloc::System;
use std::sync::Arc;

use aggro_client_sim::{Conditions, Fight, Pilot};
use aggro_room::Settings;
use aggro_sim::pack::Stage;
use aggro_sim::player::PlayerInput;
use aggro_sim::timeline::{Event, Frame};
use stats_alloc::{INSTRUMENTED_SYSTEM, Region, StatsAlloc};

#[global_allocator]
static COUNTED: &StatsAlloc<System> = &INSTRUMENTED_SYSTEM;

/// Steps before counting, in which a cloned timeline's buffers grow back.
const WARM_UP: u32 = 600;
const STEPS: u32 = 3000;

/// The allocations, and the steps that made them. A step that releases an enemy boxes its agent,
/// and is not steady.
pub fn in_steady_steps() -> (usize, u32) {
    let pack = Arc::new(aggro_pack::embedded(&Default::default()).unwrap());
    let stage = Stage::new(pack, Some("horde"), None).unwrap();
    let mut fight = Fight::new(stage.clone(), Settings::default());
    fight.join("bot", Conditions::rtt(20), Pilot::bot(1)).unwrap();
    fight.run(300);
    let mut timeline = fight.clients[0].session.timeline().unwrap().1.clone();

    let (mut events, mut count, mut steps) = (Vec::with_capacity(256), 0, 0);
    for step in 0..WARM_UP + STEPS {
        let body = &mut timeline.player_mut().body;
        body.health = body.max_health;
        let input =
            PlayerInput { position: timeline.player().position(), ..PlayerInput::default() };
        let region = Region::new(COUNTED);
        timeline.step(&stage, &Frame { input, ..Frame::default() }, [], &mut events);
        let change = region.change();
        if step >= WARM_UP && !events.iter().any(|event| matches!(event, Event::Released(_))) {
            count += change.allocations + change.reallocations;
            steps += 1;
        }
        events.clear();
    }
    assert!(timeline.agents().iter().count() >= 20, "the player should master much of the horde");
    (count, steps)
}
