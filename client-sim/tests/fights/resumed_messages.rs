//! The game's own messages, across a room's going back to a save.

use aggro_client::event::Event;
use aggro_client::message::{Failure, Recipient};
use aggro_client_sim::{Conditions, Fight, Pilot};
use aggro_room::Settings;
use aggro_room::feed::Happening;

use crate::backend::Backend;
use crate::duel::*;
use crate::resuming::{bring_back, crash};

fn pair() -> Fight {
    let settings = Settings { grace_ticks: 180, ..Settings::default() };
    let mut fight = Fight::new(stage("encounter empty"), settings);
    ["a", "b"].into_iter().for_each(|name| _ = join(&mut fight, name));
    fight
}

fn join(fight: &mut Fight, name: &str) -> usize {
    let client = fight.join(name, Conditions::rtt(40), Pilot::idle()).unwrap();
    fight.run(20);
    client
}

fn say(fight: &mut Fight, client: usize, to: Recipient, text: &str) {
    fight.clients[client].send_message(to, text.as_bytes()).unwrap();
    fight.run(20);
}

fn heard(fight: &Fight, client: usize) -> Vec<&str> {
    let messages = fight.clients[client].mail.iter().filter_map(|event| match event {
        Event::Message(message) => message.text(),
        _ => None,
    });
    messages.collect()
}

fn published(fight: &Fight) -> Vec<&str> {
    let messages = fight.room.feed().kept().filter_map(|event| match &event.what {
        Happening::Message { content, .. } => str::from_utf8(content.bytes()).ok(),
        _ => None,
    });
    messages.collect()
}

#[test]
fn an_undone_message_reaches_the_feed_again_and_its_hearers_only_once() {
    let mut fight = pair();
    let loot = r#"{"type": "message", "text": "loot"}"#;
    say(&mut fight, A, Recipient::Everyone, "saved");
    let image = fight.room.image();
    say(&mut fight, A, Recipient::Everyone, "undone");
    fight.send(loot);
    fight.run(20);
    crash(&mut fight, &image, 1);
    fight.send(loot);
    bring_back(&mut fight);
    fight.run(60);
    fight.send(loot);
    fight.run(20);
    assert_eq!(heard(&fight, B), ["saved", "undone", "loot", "loot"]);
    assert_eq!(published(&fight), ["saved", "loot", "undone", "loot"]);
}

#[test]
fn a_player_who_missed_a_resumption_or_lost_their_seat_hears_nothing_twice() {
    for loses_seat in [false, true] {
        let mut fight = pair();
        let image = fight.room.image();
        say(&mut fight, A, Recipient::Everyone, "undone");
        crash(&mut fight, &image, 1);
        fight.send(r#"{"type": "message", "text": "news"}"#);
        join(&mut fight, "c");
        fight.run(if loses_seat { 200 } else { 40 });
        let image = fight.room.image();
        crash(&mut fight, &image, 2);
        bring_back(&mut fight);
        fight.run(60);
        assert_eq!(published(&fight), ["news", "undone"]);
        assert_eq!(heard(&fight, B), ["undone", "news"][..if loses_seat { 1 } else { 2 }]);
    }
}

#[test]
fn a_message_to_a_player_who_joined_after_the_save_reaches_no_other() {
    let mut fight = pair();
    let image = fight.room.image();
    let late = join(&mut fight, "late");
    let to = Recipient::Player(fight.clients[late].session.player());
    say(&mut fight, A, to, "secret");
    crash(&mut fight, &image, 1);
    let stranger = join(&mut fight, "stranger");
    fight.reconnect(A).unwrap();
    fight.run(60);
    assert_eq!(heard(&fight, stranger), [""; 0]);
    let is_bounced =
        |it: &Event| matches!(it, Event::Undelivered(it) if it.cause == Failure::NotFound);
    assert!(fight.clients[A].mail.iter().any(is_bounced));
}

#[test]
fn a_spectator_whose_saved_place_has_lapsed_repeats_no_final_message() {
    let mut fight = pair();
    let spectator = fight.spectate("s", Conditions::rtt(40)).unwrap();
    say(&mut fight, spectator, Recipient::Backend, "final");
    let image = fight.room.image();
    crash(&mut fight, &image, 1);
    fight.reconnect(A).unwrap();
    fight.run(200);
    fight.reconnect(spectator).unwrap();
    say(&mut fight, spectator, Recipient::Backend, "later");
    assert_eq!(published(&fight), ["final", "later"]);
}

#[test]
fn a_spectator_who_came_anew_after_the_save_loses_no_message_to_their_old_place() {
    let mut fight = pair();
    let old = fight.spectate("s", Conditions::rtt(40)).unwrap();
    say(&mut fight, old, Recipient::Backend, "old");
    let image = fight.room.image();
    fight.leave(old);
    let new = fight.spectate("s", Conditions::rtt(40)).unwrap();
    say(&mut fight, new, Recipient::Backend, "new");
    crash(&mut fight, &image, 1);
    [A, new].into_iter().for_each(|client| fight.reconnect(client).unwrap());
    fight.run(60);
    assert_eq!(published(&fight), ["old", "new"]);
}
