//! The examples in the documentation of Aggro 0.1.0, each as the body of a function.

/// From the front page of `aggro`.
pub fn solo() -> Result<(), Box<dyn std::error::Error>> {
    use std::time::Duration;

    use aggro::input::Controls;
    use aggro::{Client, Registry, SoloPlay};

    let pack = aggro::pack::embedded(&Registry::default())?;
    let mut client = Client::solo(SoloPlay::new(pack))?;
    for _frame in 0..120 {
        client.update_by(Duration::from_millis(16));
        client.drive(Controls::new([0.0, 1.0], None, None));
    }
    let display = client.display();
    assert!(display.live && !display.enemies.is_empty());
    Ok::<(), Box<dyn std::error::Error>>(())
}

/// From `aggro::server::Server`.
pub fn embedded_server() -> Result<(), Box<dyn std::error::Error>> {
    use aggro::server::{Config, Server};
    use aggro::{Registry, pack::Pack};

    let registry = Registry::default();
    let pack = Pack::load(&std::fs::read("game.pack")?, &registry)?;
    let mut config = Config::default();
    config.threads = 2;
    let server = Server::start(config, pack, &registry)?;
    server.rooms().create("keep", None, None)?;
    Ok(())
}

/// From docs/game.md, without the attribute that exports it.
pub extern "C" fn my_game_init() {
    aggro_c::use_registry(my_game::registry());
}
