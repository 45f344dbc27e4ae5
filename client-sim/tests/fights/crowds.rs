//! A crowd neither resets its players nor stands still on their screens.

use std::time::Duration;

use aggro_client_sim::{Conditions, Fight, Pilot, Report, Scenario, simulate};
use aggro_room::Settings;

use crate::duel::*;

/// Chasers that hear the whole yard, and gather on the nearest player.
fn vermin(count: u32) -> String {
    format!(
        r#"level yard size=200
        motion swipe 32 {{ tracking 0 1 rate=10800; hitbox 9 13 damage=12 {{ arc radius=2.2 width=140 }} }}
        class hunter health=60000 {{ move strike swipe }}
        motion nip 60 {{ tracking 0 14; hitbox 28 31 damage=1 {{ arc radius=1.4 width=90 }} }}
        brain pest {{ first {{ if has-target {{ first {{ attack nip range=1.5; chase within=1.2 }} }}; idle }} }}
        enemy pest radius=0.3 {{ brain pest; sensors hearing=100; targeting nearest give-up=200 }}
        encounter plague level=yard attack-slots=3 {{
            entrance 0 0
            spawn pest count={count} at="0 0" radius=50
        }}"#
    )
}

fn play(count: u32, conditions: Conditions, dropouts: u32) -> Report {
    let settings = Settings::default();
    let scenario =
        Scenario { players: 4, seconds: 30, settings, conditions, dropouts, cheat: None };
    simulate(stage(&vermin(count)), &scenario, |_| {}).unwrap()
}

#[test]
fn a_thousand_chasers_reset_no_one_and_keep_moving() {
    let report = play(1000, Conditions::rtt(50), 0);
    assert!(report.resets == 0 && report.max_freeze_ms <= 300, "{report}");
    assert!(report.hits > 20 && report.strikes > 500 && report.unfair_hits == 0, "{report}");
}

#[test]
fn a_thousand_chasers_keep_moving_when_their_master_drops_out() {
    let report = play(1000, Conditions::rtt(50), 4);
    assert!(report.resets == 4 && report.max_freeze_ms <= 300, "{report}");
}

#[test]
fn a_crowd_on_a_lossy_link_resets_no_one() {
    let jitter = Duration::from_millis(10);
    for count in [150, 1000] {
        let report = play(count, Conditions { loss: 0.02, jitter, ..Conditions::rtt(150) }, 0);
        assert_eq!((report.resets, report.unfair_hits), (0, 0), "{report}");
    }
}

#[test]
fn one_swing_sends_each_enemy_of_a_crowd_one_blow() {
    let kdl = vermin(400).replace("damage=12 { arc radius=2.2", "damage=1 { arc radius=5");
    let mut fight = Fight::new(stage(&kdl), Settings::default());
    for bot in 0..2 {
        fight.join(&format!("bot-{bot}"), Conditions::rtt(50), Pilot::bot(bot)).unwrap();
    }
    fight.run(1800);
    let (sent, landed) = (fight.room.counters().rewound_hits, fight.report().strikes);
    assert!(sent > 1000 && sent <= landed + 400, "{sent} blows were sent, and {landed} landed");
}

#[test]
fn a_crowd_does_not_hide_a_distant_boss() {
    let kdl =
        vermin(600).replace("targeting nearest give-up=200", "targeting none") + "; enemy queen";
    let kdl = kdl.replace("radius=50", "radius=20; spawn queen at=\"0 90\"");
    let mut fight = Fight::new(stage(&kdl), Settings::default());
    fight.join("a", Conditions::rtt(50), Pilot::idle()).unwrap();
    fight.run(120);
    let shown = &fight.clients[A].session.latest().enemies;
    assert!(shown.len() == 256 && shown.iter().any(|enemy| enemy.position[2] > 80.0));
}
