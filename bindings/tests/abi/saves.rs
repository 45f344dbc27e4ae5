//! Saving and loading solo play.

use std::ptr::{null, null_mut};

use aggro_c::*;

use crate::rig::*;

fn save(game: &Game) -> Vec<u8> {
    let (mut size, mut small) = (0, [7; 16]);
    let status = unsafe { aggro_save(game.0, small.as_mut_ptr(), small.len(), &mut size) };
    assert_eq!((status, small), (AggroStatus::Nothing, [7; 16]));
    let mut bytes = vec![0; size];
    ok(unsafe { aggro_save(game.0, bytes.as_mut_ptr(), size, &mut size) });
    assert_eq!(size, bytes.len());
    bytes
}

fn load(kdl: &str, save: &[u8]) -> (AggroStatus, Game) {
    let (pack, mut client) = (compile(kdl), null_mut());
    let status =
        unsafe { aggro_load(pack.as_ptr(), pack.len(), save.as_ptr(), save.len(), &mut client) };
    (status, Game(client))
}

fn notes(game: &Game) -> String {
    let mut size = 0;
    assert_eq!(unsafe { aggro_load_notes(game.0, null_mut(), 0, &mut size) }, AggroStatus::Nothing);
    let mut text = vec![1; size];
    ok(unsafe { aggro_load_notes(game.0, text.as_mut_ptr(), size, &mut size) });
    string(text.as_ptr())
}

#[test]
fn a_save_opens_after_a_patch_with_a_line_for_each_change() {
    let game = Game::playing();
    ok(game.command(r#"{"type": "damage", "enemy": 0, "amount": 10}"#));
    let (save, patched) =
        (save(&game), DUEL.replace("health=30", "health=60").replace("1.5", "1.4"));
    let changed = "the brain of the enemy \"grunt\" has changed, so it starts again\n";
    for (kdl, health, lines) in [(DUEL, 20, ""), (&patched, 40, changed)] {
        let (status, loaded) = load(kdl, &save);
        ok(status);
        loaded.stand_until(|| !loaded.list(aggro_read_enemies).is_empty());
        assert_eq!(loaded.list(aggro_read_enemies)[0].health, health);
        assert_eq!(notes(&loaded), lines);
    }
}

#[test]
fn a_save_that_cannot_be_played_is_refused_in_words() {
    let (game, pack, mut client) = (Game::playing(), compile(DUEL), null_mut());
    let save = save(&game);
    let (status, refused) = load(DUEL, &save[..save.len() - 1]);
    fails(status, AggroStatus::Save, "damaged");
    assert!(refused.0.is_null());
    fails(
        load(&DUEL.replace("duel", "brawl"), &save).0,
        AggroStatus::BadRequest,
        "encounter \"duel\"",
    );
    let mut of_null =
        |size| unsafe { aggro_load(pack.as_ptr(), pack.len(), null(), size, &mut client) };
    fails(of_null(0), AggroStatus::Save, "empty");
    fails(of_null(9), AggroStatus::BadArgument, "`save`");
    fails(
        unsafe { aggro_save(game.0, null_mut(), 0, null_mut()) },
        AggroStatus::BadArgument,
        "`size`",
    );
}
