//! Enemies that wait on the server's timeline for a master are served in turn.

use std::collections::BTreeSet;

use crate::duel::stage;
use crate::loads::Load;

#[test]
fn enemies_that_keep_coming_back_to_the_server_starve_no_one_of_a_grant() {
    // Each runs to the end of its leash, gives up its target and its master, and starts again.
    let kdl = r#"
        level yard size=200
        brain dog { first { if has-target { chase }; idle for=1 } }
        enemy dog radius=0.2 speed=8 {
            brain dog; sensors hearing=200; targeting nearest give-up=200 leash=2
        }
        encounter kennel { entrance 0 -90; spawn dog count=600 at="0 30" radius=50 }"#;
    let (mut load, mut granted) = (Load::new(stage(kdl)), BTreeSet::new());
    for _ in 0..300 {
        load.tick();
        let mirrors = load.room.room().agent_sets().filter(|(master, _)| master.is_some());
        granted.extend(mirrors.flat_map(|(_, agents)| agents.granted().map(|agent| agent.id)));
    }
    assert!(load.room.room().counters().handoffs > 1000, "too few came back");
    assert_eq!(granted.len(), 600);
}
