//! A mixed party of bots against the shipped wyvern.

use std::collections::BTreeSet;
use std::time::Duration;

use aggro_client_sim::{Conditions, Fight, Report, Scenario, simulate_party};
use aggro_room::Settings;
use aggro_sim::id::MotionId;

use crate::duel::shipped;

fn hunt(
    classes: &[&str],
    seconds: u32,
    dropouts: u32,
    each_tick: impl FnMut(&mut Fight),
) -> Report {
    let jitter = Duration::from_millis(18);
    let conditions = Conditions { loss: 0.05, jitter, ..Conditions::rtt(150) };
    let settings = Settings { seed: 1, ..Settings::default() };
    let scenario = Scenario { players: 4, seconds, settings, conditions, dropouts, cheat: None };
    let classes: Vec<_> = classes.iter().map(|name| (*name).to_owned()).collect();
    simulate_party(shipped("wyvern"), &scenario, &classes, each_tick).unwrap()
}

/// The motions that the room's enemies and players are playing.
fn playing(fight: &Fight) -> impl Iterator<Item = MotionId> {
    let bodies = fight.room.agent_sets().flat_map(|(master, agents)| {
        let player = master.and_then(|player| fight.room.mirror(player));
        agents.iter().map(|(agent, _)| &agent.body).chain(player.map(|it| &it.player().body))
    });
    bodies.filter_map(|body| Some(body.playing?.motion))
}

#[test]
fn a_mixed_party_both_beats_the_wyvern_and_wipes_to_it_fairly_and_every_move_is_used() {
    let mut played = BTreeSet::new();
    let party = ["vanguard", "gunner", "gunner", "healer"];
    let report = hunt(&party, 1800, 20, |fight| played.extend(playing(fight)));
    assert!(report.wins > 0 && report.wipes > 0 && report.resets >= 20, "{report}");
    assert_eq!(
        (report.unfair_hits, report.desyncs, report.cheats_caught),
        (0, 0, Some(0)),
        "{report}"
    );
    assert!(report.aids > 100 && report.parts_broken > 10, "{report}");

    let stage = shipped("wyvern");
    let words = ["wyvern", "vanguard", "rifle", "scatter", "draw", "lay", "staff", "stunned"];
    let unused = stage.content().motions.iter().filter(|(id, motion)| {
        let name = motion.name.as_str();
        (words.iter().any(|word| name.starts_with(word))
            || ["mend", "ward", "sanctuary", "raise"].contains(&name))
            && !played.contains(id)
    });
    assert_eq!(unused.map(|(_, motion)| &motion.name).collect::<Vec<_>>(), [""; 0]);
}

#[test]
fn a_ray_that_is_shown_on_a_part_is_confirmed_there_and_none_through_a_wall() {
    let report = hunt(&["vanguard", "gunner", "gunner", "gunner"], 900, 0, |_| {});
    assert!(report.part_rays.shown > 1000 && report.walled_rays > 30, "{report}");
    assert!(report.part_rays.percent() >= Some(99.0), "{report}");
    assert_eq!((report.rays_through_walls, report.lost_strikes), (0, 0), "{report}");
}
