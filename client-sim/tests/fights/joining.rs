//! Who may come in, and what a bad packet costs.

use aggro_client::event::Event;
use aggro_client_sim::{Conditions, Fight, Pilot};
use aggro_protocol::control::CloseReason;
use aggro_room::command::Command;
use aggro_room::{Entry, JoinError, Settings};

use crate::duel::*;

#[test]
fn a_late_joiner_sees_every_enemy_and_player_within_a_second() {
    let mut fight = brawl("horde", 3, Conditions::rtt(100));
    fight.run(600);
    let late = fight.join("late", Conditions::rtt(100), Pilot::idle()).unwrap();
    fight.run(60);
    let display = fight.clients[late].session.latest();
    assert!(display.enemies.len().abs_diff(fight.room.status().enemies.len()) <= 2);
    assert_eq!(display.players.len(), 3);
    assert!(fight.clients[late].events.contains(&Event::Joined(id(A), "bot-0".to_owned())));
}

#[test]
fn a_refusal_names_its_cause_and_disturbs_nobody() {
    let mut fight =
        Fight::new(stage(OGRE_PACK), Settings { max_players: 1, ..Settings::default() });
    let entry = |name: &str| Entry { name: name.to_owned(), identity: [1; 32], ..Entry::default() };
    let class = Entry { class: Some("bard".to_owned()), ..entry("a") };
    assert!(fight.room.join(&class).unwrap_err().to_string().contains("no class \"bard\""));
    assert_eq!(fight.room.join(&entry("a\nb")), Err(JoinError::BadName));
    fight.join("a", Conditions::rtt(20), Pilot::idle()).unwrap();
    fight.run(60);
    assert_eq!(fight.room.join(&entry("b")), Err(JoinError::Full(1)));
    assert_eq!(fight.room.join(&entry("a")), Err(JoinError::NameTaken("a".to_owned())));
    fight.run(60);
    assert_eq!((fight.report().resets, fight.report().disconnects), (0, 0));
}

#[test]
fn a_malformed_packet_costs_only_its_senders_connection() {
    let mut duel = Duel::new(OGRE_PACK, [20, 20]);
    duel.fight.room.handle_datagram(duel.fight.clients[A].link.unwrap(), &[0xff; 9]);
    duel.until(|fight| is_granted(fight, B));
    assert!(matches!(duel.fight.clients[A].close_reason, Some(CloseReason::Malformed(_))));
    assert_eq!((duel.fight.report().disconnects, duel.fight.clients[B].report().resets), (1, 0));
}

#[test]
fn a_closed_gate_is_closed_from_a_timelines_first_frame() {
    let mut fight = brawl("warden", 1, Conditions::rtt(300));
    let shut = Command::from_json(br#"{"type": "close_gate", "gate": "portcullis"}"#).unwrap();
    fight.room.command(&shut).unwrap();
    fight.reconnect(A).unwrap();
    fight.run_until(120, |fight| fight.clients[A].session.latest().live).unwrap();
    assert_eq!(fight.clients[A].session.latest().gates.first_word(), 1);
}
