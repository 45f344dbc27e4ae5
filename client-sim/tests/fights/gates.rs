//! Gates past the 32nd, and areas that enemies avoid, hold on every timeline.

use std::sync::Arc;

use aggro_client_sim::swarm::swarm;
use aggro_client_sim::{Conditions, Fight, Pilot};
use aggro_room::Settings;
use aggro_room::command::Command;
use aggro_room::record::{Recording, Replay};
use aggro_sim::id::Named;
use aggro_sim::math::Len;

use crate::duel::*;

/// The gate `z-door` is the 301st, and lies between the hound and the players. Every other one of the
/// rest is closed. The lava leaves a way only along the east wall.
fn pack() -> String {
    let gate = |n: usize| {
        let (z, closed) = (n + 20, ["no", "yes"][n % 2]);
        format!(r#"gate g{n:03} from="-9 {z}" to="9 {z}" closed={closed};"#)
    };
    let gates: String = (0..300).map(gate).collect();
    format!(
        r#"class knight health=5000 {{ move strike cut }}
        motion cut 30 {{ hitbox 8 12 damage=5 knockback=1 {{ arc radius=2 }} }}
        motion bite 50 {{ tracking 0 10; hitbox 30 34 damage=1 {{ arc radius=2 }} }}
        brain hound {{ first {{ if has-target {{ steps {{ chase within=1.5; play bite }} }}; idle for=1 }} }}
        enemy hound health=900 {{ sensors hearing=60; area-cost lava forbidden; brain hound }}
        level hall {{
            floor "-8 -20" "8 330"; {gates}
            gate z-door from="-9 0" to="9 0" closed=yes
            area pool "-9 -8" "4 -4" type=lava
        }}
        encounter hunt {{ entrance -5 -14; entrance -3 -14; spawn hound at="-5 6" }}"#
    )
}

#[test]
fn a_late_gate_and_an_area_hold_for_a_master_a_late_joiner_a_takeover_and_a_replay() {
    let mut fight = Fight::new(stage(&pack()), Settings { record: true, ..Settings::default() });
    let stage = fight.room.stage().clone();
    let hound = |fight: &Fight| fight.room.status().enemies[0].position;
    let shown = |fight: &Fight, client: usize| {
        let closed = fight.clients[client].session.latest().gates.closed();
        closed.map(|gate| stage.level().gates()[gate].name()).collect::<Vec<_>>()
    };
    fight.join("a", Conditions::rtt(100), Pilot::idle()).unwrap();
    fight.run(300);
    assert!((Len::ZERO..Len::metres(1)).contains(&hound(&fight).z));
    assert_eq!((shown(&fight, A).len(), shown(&fight, A)[150]), (151, "z-door"));

    for json in
        [r#"{"type":"open_gate","gate":"z-door"}"#, r#"{"type":"close_gate","gate":"g298"}"#]
    {
        fight.room.command(&Command::from_json(json.as_bytes()).unwrap()).unwrap();
    }
    fight.join("b", Conditions { loss: 0.05, ..Conditions::rtt(150) }, Pilot::idle()).unwrap();
    for tick in 0..600 {
        fight.clients[A].cut((90..200).contains(&tick));
        fight.run(1);
        assert!(!stage.level().area("pool").unwrap().contains(hound(&fight)), "tick {tick}");
    }
    assert!(hound(&fight).z < Len::metres(-11), "{:?}", hound(&fight));
    assert_eq!(shown(&fight, B)[148..], ["g297", "g298", "g299"]);
    assert_eq!((shown(&fight, A), fight.report().desyncs), (shown(&fight, B), 0));

    fight.room.end_recording();
    let file: Vec<_> =
        std::iter::from_fn(|| fight.room.poll_chunk()).flat_map(|it| it.encode()).collect();
    let mut replay = Replay::new(Recording::open(&file[..]).unwrap(), &Default::default()).unwrap();
    while replay.step().unwrap() {}
    assert_eq!(replay.room().state_hash(), fight.room.state_hash());
}

#[test]
fn the_invariants_hold_among_many_gates_and_forbidden_floor() {
    let text = pack().replace(r#"to="9 0" closed=yes"#, r#"to="9 0""#);
    let summary = swarm(&Arc::clone(stage(&text).pack()), 0..8, 2, || {});
    assert_eq!(summary.failures, []);
    assert!(summary.reached.0["takeovers"].seeds > 0);
}
