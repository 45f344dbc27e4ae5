//! How the frozen save meets a pack that has been patched.

use aggro_client::Solo;
use aggro_room::Progress;
use aggro_room::save::{seal, unseal};
use aggro_sim::math::Len;

use crate::rig::*;

const NEW_BRAIN: (&str, &str) = ("var rage 0 shown=yes", "var spite 9; var rage 0 shown=yes");

/// Loads the save, which must give a note with each of these texts, and no other note.
#[track_caller]
fn after(edits: &[(&str, &str)], notes: &[&str]) -> Game {
    let mut game = Game::load(&patched(edits), FROZEN);
    let is_noted = |text: &&str| game.notes.iter().any(|note| note.contains(text));
    assert!(notes.iter().all(is_noted) && notes.len() == game.notes.len(), "{:#?}", game.notes);
    game.wait(60);
    game
}

#[test]
fn new_content_that_shifts_every_id_changes_nothing() {
    let more = "damage-type acid; damage-type fire
        modifier aaa; zone aaa radius=1 lasts=\"1s\" damage=1; motion aaa 9
        class aaa { meter aaa 5 }
        brain aaa { steps { emit aaa; wander } }
        enemy aaa { part aaa { sphere at=\"0 1 0\" radius=1 }; brain aaa }";
    let gate = "gate aaa from=\"-21 -15\" to=\"21 -15\"; gate door";
    let game = after(&[("damage-type fire", more), ("gate door", gate)], &[]);
    assert_eq!((game.mind(), game.me().class.as_str()), (("furious", 3), "ranger"));
    let status = game.solo.room().status();
    assert_eq!((status.closed_gates, &*status.zones[0].name), (vec!["door".to_owned()], "pool"));
    assert_eq!((game.all("imp").len(), game.me().gear["fire"].damage), (2, 120));
}

#[test]
fn health_keeps_its_share_of_a_new_maximum() {
    let game = after(&[("health=1000", "health=3000"), ("health=400", "health=800")], &[]);
    assert_eq!((game.lich().body.health, game.me().health), (1200, 1586));
}

#[test]
fn a_changed_brain_keeps_its_phase_variables_and_cooldowns_and_repeats_no_reward() {
    let early = ("phase furious", "phase wary health=\"80%\" { idle }\nphase furious");
    let mut game = after(&[NEW_BRAIN, early], &["\"lich\" has changed"]);
    assert_eq!((game.mind(), game.room_variable(), game.me().health), (("furious", 3), 2, 793));
    game.until(|game| game.me().health < 793);
    assert_eq!((game.rewards().len(), game.all("imp").len()), (0, 2));
    assert_eq!(game.solo.room().status().zones.len(), 1);
}

#[test]
fn a_lost_phase_gives_way_to_the_one_for_the_enemys_health() {
    let notes = ["has changed", "phase \"furious\", so it is in \"wild\"", "variable \"rage\""];
    let game = after(&[("furious", "wild"), ("rage", "ire")], &notes);
    assert_eq!((game.mind(), game.rewards().len()), (("wild", 0), 0));
}

#[test]
fn a_new_phase_that_is_due_begins() {
    let late = ("            }\n        }\n", "}}\nphase last health=\"45%\" { idle }\n");
    assert_eq!(after(&[late], &["has changed"]).rewards(), ["last"]);
}

#[test]
fn each_name_that_the_pack_has_lost_is_noted() {
    for (old, new, notes) in [
        ("ranger", "scout", &["class \"ranger\""][..]),
        ("door", "hatch", &["gate \"door\""]),
        ("blessed", "lucky", &["modifier \"blessed\""]),
        ("pool", "puddle", &["zone \"pool\""]),
        ("horn", "tusk", &["part \"horn\""]),
        ("stamina", "breath", &["meter \"stamina\""]),
        ("fire", "frost", &["damage type \"fire\""]),
        ("alarm", "klaxon", &["room variable \"alarm\"", "has changed"]),
        ("name=slam", "name=rest", &[]),
        ("crypt", "vault", &["level \"crypt\" to \"vault\""]),
        ("bone", "rock", &["items \"bone\"", "\"hound\" has changed"]),
    ] {
        after(&[(old, new)], notes);
    }
}

#[test]
fn a_new_gate_stands_as_the_beats_would_have_left_it() {
    let game = after(&[("door", "hatch")], &["gate \"door\""]);
    assert_eq!(game.solo.room().status().closed_gates, ["hatch"]);
}

#[test]
fn a_renamed_boss_comes_anew_so_that_the_fight_can_be_won() {
    let notes = ["enemy \"lich\"", "no longer has a spawn of \"lich\"", "new spawn of \"king\""];
    let mut game = after(&[("lich", "king")], &notes);
    assert_eq!(game.solo.room().progress(), Progress::Fighting);
    let king = game.all("king")[0].id;
    game.command(&format!(r#"{{"type": "damage", "enemy": {king}, "amount": 1000}}"#));
    game.until(|game| game.solo.room().progress() == Progress::Won);
}

#[test]
fn a_lost_wave_is_noted_and_its_spawn_ends() {
    let edits = [("wave after=\"1s\"", "/-wave"), ("wave after=\"30s\"", "/-wave")];
    let mut game = after(&edits, &["wave 1, so", "spawn of \"rat\" in wave 1"]);
    game.wait(1500);
    assert_eq!((game.solo.room().wave(), game.all("rat").len()), (0, 0));
}

#[test]
fn a_body_whose_floor_is_gone_moves_to_the_nearest() {
    let edits = [("floor \"-20 -20\" \"20 20\"", "floor \"-20 -20\" \"20 7\""), ("12 12", "12 6")];
    let places = [("0 8", "0 6"), ("10 10", "10 6"), ("-8 12", "-8 6")];
    let mut game = Game::load(&patched(&[&edits[..], &places].concat()), FROZEN);
    assert!(
        game.notes.iter().any(|it| it.contains("so the enemy \"lich\" has moved")),
        "{:?}",
        game.notes
    );
    game.wait(60);
    assert!(game.lich().body.position().z <= Len::metres(7));
}

#[test]
fn a_flier_that_can_no_longer_fly_stands_on_the_floor() {
    let edits =
        [("flight altitude=5 climb=5; brain bat", "brain still"), ("brain bat {", "/-brain bat {")];
    let game = after(&edits, &["no longer flies", "has changed"]);
    assert_eq!(game.all("bat")[0].position.y, Len::ZERO);
}

#[test]
fn a_lost_encounter_is_an_error_that_names_it() {
    let error = Solo::load(pack(&patched(&[("tomb", "pit")])), FROZEN).err().unwrap();
    let words = "the save cannot be played: the pack has no encounter \"tomb\"; it has pit";
    assert_eq!(error.to_string(), words);
}

#[test]
fn a_lost_difficulty_gives_way_to_the_first() {
    let mut save: serde_json::Value = serde_json::from_slice(&unseal(FROZEN).unwrap()).unwrap();
    save["difficulty"] = "cruel".into();
    let game = Game::load(CRYPT, &seal(save.to_string().as_bytes()));
    assert!(matches!(&game.notes[..], [note] if note.contains("difficulty \"cruel\"")));
}

#[test]
fn another_revision_begins_each_action_anew_and_keeps_the_rest() {
    let mut save: serde_json::Value = serde_json::from_slice(&unseal(FROZEN).unwrap()).unwrap();
    for enemy in save["enemies"].as_array_mut().unwrap() {
        enemy["brain"]["exact"]["revision"] = 0.into();
        enemy["brain"]["exact"]["first"]["state"] = vec![7; 13].into();
    }
    let mut game = Game::load(CRYPT, &seal(save.to_string().as_bytes()));
    game.until(|game| game.me().health < 793);
    assert_eq!((game.notes.len(), game.rewards().len(), game.mind()), (0, 0, ("furious", 3)));
    assert!(game.all("bat")[0].position.y > Len::metres(4));
}
