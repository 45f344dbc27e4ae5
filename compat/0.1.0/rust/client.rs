//! A game with no graphics. It walks up to an enemy, takes a hit, and rolls through another.
//!
//! ```sh
//! cargo run --example client -- 127.0.0.1:4433 .aggro/cert.pem
//! cargo run --example client -- --solo default.pack
//! ```

use std::error::Error;
use std::time::Duration;

use aggro::display::Figure;
use aggro::event::{Event, Outcome};
use aggro::input::Controls;
use aggro::pack::Pack;
use aggro::{Client, Join, Registry, SoloPlay};

const FRAME: Duration = Duration::from_micros(16_667);

fn main() -> Result<(), Box<dyn Error>> {
    let [_, server, file] = &std::env::args().collect::<Vec<_>>()[..] else {
        return Err("usage: client HOST:PORT CERT.pem, or client --solo PACK".into());
    };
    let is_solo = server == "--solo";
    let mut client = if is_solo {
        let mut play = SoloPlay::new(Pack::load(&std::fs::read(file)?, &Registry::default())?);
        play.encounter = Some("sparring".into());
        Client::solo(play)?
    } else {
        let mut join = Join::new(server);
        join.certificate = Some(std::fs::read_to_string(file)?);
        (join.room, join.name) = (Some("rust".into()), Some("knight".into()));
        join.encounter = Some("sparring".into());
        Client::connect(join)?
    };

    let (mut is_master, mut was_hit, mut has_dodged) = (false, false, false);
    for _frame in 0..60 * 90 {
        client.update_by(FRAME);
        if let Some(error) = client.error() {
            return Err(error.to_string().into());
        }
        client.drive(controls(&client, was_hit).unwrap_or_default());
        // A game draws `client.display()` here.

        while let Some(event) = client.poll_event() {
            match event {
                Event::Granted(enemy) => {
                    println!("master of enemy {enemy}");
                    is_master = true;
                }
                Event::Confirmed(contact) if contact.victim.player() == client.player() => {
                    if contact.outcome == Outcome::Hit {
                        println!("hit for {}", contact.damage);
                        was_hit = true;
                    } else if contact.outcome == Outcome::Evaded {
                        println!("dodged");
                        has_dodged = true;
                    }
                }
                _ => {}
            }
        }
        if is_master && was_hit && has_dodged {
            return Ok(());
        }
        // Solo play keeps the game's clock, so it need not wait.
        if !is_solo {
            std::thread::sleep(FRAME);
        }
    }
    Err("the fight did not go as planned".into())
}

/// Stands in for a gamepad.
fn controls(client: &Client, may_dodge: bool) -> Option<Controls> {
    let display = client.display();
    let [x, _, z] = display.me.as_ref()?.figure.position;
    let offset = |enemy: &Figure| [enemy.position[0] - x, enemy.position[2] - z];
    let distance = |enemy: &Figure| offset(enemy)[0].hypot(offset(enemy)[1]);
    let enemy = display.enemies.iter().min_by(|a, b| distance(a).total_cmp(&distance(b)))?;
    // A grunt's swing lands at its frame 32.
    let is_landing = enemy.animation.is_some_and(|now| {
        client.motion_name(now.motion) == Some("grunt-swing") && (26.0..32.0).contains(&now.frame)
    });
    let dodge = client.move_named("dodge").filter(|_| may_dodge && is_landing);
    let travel = if dodge.is_some() || distance(enemy) > 1.5 { offset(enemy) } else { [0.0; 2] };
    Some(Controls::new(travel, None, dodge))
}
