//! The duelist's two numbers, against the same bots.

use std::sync::Arc;

use aggro_client_sim::{Conditions, Fight, Pilot};
use aggro_pack::Sources;
use aggro_room::Settings;
use aggro_sim::pack::Stage;

#[test]
fn a_harder_duelist_attacks_more_and_is_struck_less() {
    let embedded = Sources::embedded();
    // Its health and the bots' are too great to matter, so only its brain differs.
    let duel = r#"enemy champion extends=duelist health=100000 { remove meter poise }
        class sparring extends=knight health=100000
        encounter duel level=field { entrance 0 -4; spawn champion at="0 0" }"#;
    let manifest = String::from_utf8_lossy(embedded.get("pack.kdl").unwrap());
    let manifest = manifest.replace("class=knight", "class=sparring");
    let sources = embedded.clone().with("duel.kdl", duel).with("pack.kdl", manifest);
    let pack = Arc::new(aggro_pack::check(&sources, &Default::default()).into_result().unwrap());

    let results = ["easy", "normal", "hard"].map(|difficulty| {
        let stage = Stage::new(pack.clone(), Some("duel"), Some(difficulty)).unwrap();
        let bouts = (1..=3).map(|seed| {
            let mut fight = Fight::new(stage.clone(), Settings { seed, ..Settings::default() });
            fight.join("bot", Conditions::rtt(80), Pilot::bot(seed)).unwrap();
            fight.run(60 * 120);
            (fight.report().attacks, fight.report().strikes)
        });
        bouts.fold((0, 0), |all, bout| (all.0 + bout.0, all.1 + bout.1))
    });
    println!("attacks made and strikes taken: {results:?}");
    let is_harder =
        |pair: &[(u64, u64)]| pair[1].0 * 10 > pair[0].0 * 11 && pair[1].1 * 11 < pair[0].1 * 10;
    assert!(results.windows(2).all(is_harder), "{results:?}");
}
