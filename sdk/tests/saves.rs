//! Solo saves, as a Rust game makes and loads them. `client-sim/tests/saves` holds what they keep.

use std::sync::Arc;
use std::time::Duration;

use aggro_sdk::command::Command;
use aggro_sdk::input::Controls;
use aggro_sdk::pack::Pack;
use aggro_sdk::{Client, ErrorKind, Registry, SoloPlay};

fn pack(bytes: &[u8]) -> Arc<Pack> {
    Arc::new(Pack::load(bytes, &Registry::default()).unwrap())
}

fn play(client: &mut Client) {
    for _ in 0..30 {
        client.update_by(Duration::from_secs(1) / 60);
        client.drive(Controls::default());
    }
}

#[test]
fn a_paused_fight_is_saved_with_its_last_command_and_a_bad_save_says_why() {
    let default = pack(include_bytes!("../../compat/0.1.0/compiled/default.pack"));
    let mut solo = SoloPlay::new(default.clone());
    solo.encounter = Some("warden".to_owned());
    let mut client = Client::solo(solo).unwrap();
    play(&mut client);
    client.set_paused(true);
    let damage = Command::from_json(br#"{"type": "damage", "enemy": 0, "amount": 100}"#).unwrap();
    client.command(&damage).unwrap().unwrap();
    let save = client.save().unwrap();

    let mut loaded = Client::load(default.clone(), &save).unwrap();
    play(&mut loaded);
    assert!(loaded.display().live && loaded.load_notes().is_empty());
    assert_eq!(loaded.latest().enemies[0].health, client.latest().enemies[0].health - 100);

    let starter = pack(include_bytes!("../../compat/0.1.0/compiled/starter.pack"));
    assert_eq!(Client::load(starter, &save).err().unwrap().kind(), ErrorKind::BadRequest);
    assert_eq!(Client::load(default, &save[..99]).err().unwrap().kind(), ErrorKind::Save);
}
