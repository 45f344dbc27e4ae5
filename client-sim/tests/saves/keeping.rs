//! What a save keeps of a fight whose pack is as it was.

use std::sync::Arc;

use aggro_client::Solo;
use aggro_client::event::Event;
use aggro_client_sim::{Participant, Pilot, TICK};
use aggro_room::feed::Happening;
use aggro_room::{Entry, Progress, Room, Settings};
use aggro_sim::id::{BodyId, MeterId, PlayerId};
use aggro_sim::math::Len;
use aggro_sim::pack::Stage;

use crate::rig::*;

/// Holds a game that has just been loaded to all that [`Game::mid_fight`] did.
fn is_mid_fight(mut game: Game) {
    assert_eq!(game.notes, [""; 0]);
    game.wait(30);
    let (room, me, lich) = (game.solo.room(), game.me(), game.all("lich").remove(0));
    assert_eq!((&*me.name, &*me.class, me.health, me.max_health), ("ann", "ranger", 793, 800));
    assert_eq!(me.gear["fire"].damage, 120);
    let player = room.mirror(PlayerId(0)).unwrap().player();
    let build = player.build(room.stage().content());
    let stamina: MeterId = room.stage().content().meters.find("stamina").unwrap();
    assert_eq!((player.body.meter(stamina, build), player.body.modifiers().count()), (Some(90), 1));
    assert_eq!(
        (lich.health, lich.broken, lich.target),
        (400, vec!["horn".into()], Some("ann".into()))
    );
    assert_eq!((game.mind(), game.room_variable()), (("furious", 3), 2));
    assert!(game.lich().senses.threat(BodyId::Player(PlayerId(0)).into()).0 > 0);
    assert_eq!((room.progress(), room.wave()), (Progress::Fighting, 1));
    assert_eq!((room.status().closed_gates, room.status().zones.len()), (vec!["door".into()], 1));
    assert_eq!(room.agent_sets().next().unwrap().1.world.taken.len(), 1);
    assert_eq!((game.all("imp").len(), game.all("rat").len()), (2, 0));
    assert!(game.all("bat")[0].position.y > Len::metres(4));
    assert!(game.events.contains(&Event::Started) && game.events.contains(&Event::Wave(1)));

    game.wait(100);
    assert_eq!(game.me().health, 793, "the slam is cooling down");
    game.until(|game| game.me().health < 793);
    game.until(|game| !game.all("rat").is_empty());
    assert!((1350..1400).contains(&game.solo.room().now().0), "{}", game.solo.room().now());
    assert_eq!(game.all("rat")[0].id.0, 6);
    game.until(|game| game.solo.room().wave() == 2);
    assert!((1850..1900).contains(&game.solo.room().now().0), "{}", game.solo.room().now());
    assert_eq!(game.rewards(), [""; 0]);

    game.command(r#"{"type": "damage", "enemy": 0, "amount": 400}"#);
    game.wait(20);
    assert_eq!(game.rewards(), ["died 0", "won"]);
    let shares = game.solo.room().feed().kept().find_map(|event| match &event.what {
        Happening::Died { shares, .. } => Some(shares.iter().map(|it| it.damage).collect()),
        _ => None,
    });
    assert_eq!(shares, Some(vec![40, 960]));
}

#[test]
fn a_save_keeps_all_that_a_player_would_notice() {
    is_mid_fight(Game::mid_fight().reloaded(CRYPT));
}

#[test]
fn a_save_of_format_1_opens_whole() {
    is_mid_fight(Game::load(CRYPT, FROZEN));
}

#[test]
fn a_save_of_format_1_keeps_a_rider_a_motion_a_corpse_and_untold_news() {
    let mut game = Game::load(CRYPT, FROZEN_BUSY);
    assert!(game.notes.is_empty() && game.me().position.y > Len::metres(1));
    assert!(matches!(&game.all("lich")[0].motion, Some((name, 60..=66)) if name == "slam"));
    assert_eq!(game.all("imp")[0].motion.as_ref().unwrap().0, "fall");
    game.wait(130);
    assert_eq!((game.rewards(), game.all("imp").len()), (vec!["died 4".to_owned()], 1));
}

#[test]
fn a_load_can_be_saved_at_once() {
    is_mid_fight(Game::load(CRYPT, FROZEN).reloaded(CRYPT).reloaded(CRYPT));
}

#[test]
fn saving_changes_nothing() {
    let (mut saved, mut other) = (Game::mid_fight(), Game::mid_fight());
    assert_eq!(saved.solo.save(), saved.solo.save());
    saved.wait(60);
    other.wait(60);
    assert_eq!(saved.solo.room().state_hash(), other.solo.room().state_hash());
}

#[test]
fn each_reward_comes_once_whenever_the_save_is_made() {
    for delay in 0..14 {
        let mut game = Game::new(CRYPT);
        let mut rewards = Vec::new();
        for amount in [0, 500, 500] {
            match amount {
                0 => game.press("snipe", 1 + delay),
                _ => {
                    game.command(&format!(
                        r#"{{"type": "damage", "enemy": 0, "amount": {amount}}}"#
                    ));
                    game.wait(delay);
                }
            }
            rewards.extend(game.rewards());
            game = game.reloaded(CRYPT);
            game.wait(40);
            // A shot that the room had yet to confirm is not in the save.
            if game.all("lich").first().is_some_and(|lich| lich.health == 1000) {
                game.press("snipe", 30);
            }
        }
        rewards.extend(game.rewards());
        assert_eq!(rewards, ["broke", "furious", "roar", "loot", "died 0", "won"], "after {delay}");
    }
}

#[test]
fn no_attack_lands_without_its_whole_wind_up_on_screen() {
    // The first ogre has a master, and the second swings from the room's own timeline.
    for (brain, targeting) in [("if has-target { attack slam }", "nearest"), ("play slam", "none")]
    {
        let kdl = format!(
            "motion slam 70 {{ tracking 0 30; hitbox 40 44 damage=1 {{ arc radius=9 width=360 }} }}
             brain ogre {{ {brain} }}
             enemy ogre {{ sensors hearing=50; targeting {targeting}; brain ogre }}
             encounter duel {{ entrance 0 0; spawn ogre at=\"0 3\" }}"
        );
        let mut game = Game::new(&kdl);
        for frame in 0..75 {
            game.wait(1);
            let (mut loaded, mut shown) = (game.reloaded(&kdl), 0);
            let health = loaded.me().health;
            // A game's first frame after loading is often a long one.
            loaded.solo.advance(TICK * 15 * (frame % 2));
            for tick in 0.. {
                loaded.wait(1);
                let screen = loaded.solo.session().latest();
                shown += u32::from(screen.enemies.iter().any(|it| it.animation.is_some()));
                if screen.me.as_ref().is_some_and(|me| me.figure.health < health) {
                    break;
                }
                assert!(tick < 300, "the ogre never struck again");
            }
            assert!(shown >= 40, "{brain}: hit after {shown} ticks of wind-up");
        }
    }
}

#[test]
fn an_enemy_in_recovery_stays_open() {
    let mut game = Game::mid_fight();
    game.until(|game| game.all("lich")[0].motion == Some(("slam".into(), 60)));
    let loaded = game.reloaded(CRYPT);
    assert!(matches!(&loaded.all("lich")[0].motion, Some((name, 60..=66)) if name == "slam"));
}

#[test]
fn a_move_that_had_yet_to_act_costs_nothing() {
    let mut game = Game::new(CRYPT);
    game.press("strike", 9);
    let stamina =
        |game: &Game| game.solo.session().latest().me.as_ref().unwrap().meters[0].unwrap().1;
    let mut loaded = game.reloaded(CRYPT);
    loaded.wait(30);
    assert_eq!((stamina(&game), stamina(&loaded), loaded.lich().body.health), (90, 100, 1000));
}

#[test]
fn a_dead_player_stays_dead_until_their_respawn() {
    let mut game = Game::new(CRYPT);
    game.command(r#"{"type": "damage", "player": "ann", "amount": 1000}"#);
    game.wait(60);
    let mut loaded = game.reloaded(CRYPT);
    loaded.wait(40);
    assert_eq!(loaded.me().health, 0);
    loaded.wait(50);
    assert_eq!((loaded.me().health, loaded.rewards().len()), (400, 0));
}

#[test]
fn a_won_fight_stays_won_and_no_one_respawns() {
    let mut game = Game::mid_fight();
    game.command(r#"{"type": "damage", "enemy": 0, "amount": 400}"#);
    game.wait(30);
    let mut loaded = game.reloaded(CRYPT);
    loaded.wait(1500);
    let room = loaded.solo.room();
    assert_eq!((room.progress(), room.enemy_count()), (Progress::Won, 0));
    assert_eq!((room.status().closed_gates.len(), loaded.rewards().len()), (0, 0));
}

#[test]
fn a_rider_stays_on_the_lift() {
    let kdl = patched(&[("entrance 0 0", "entrance -15 0.5")]);
    let mut game = Game::new(&kdl);
    game.wait(300);
    let mut loaded = game.reloaded(&kdl);
    loaded.wait(56);
    game.wait(60);
    assert!(game.me().position.y > Len::metres(4));
    assert!(loaded.me().position.within(game.me().position, Len::mm(100)));
}

#[test]
fn a_squad_keeps_its_roles_its_patrol_and_its_director() {
    let kdl = r#"
        level yard { floor "-30 -30" "30 30"; route round { waypoint 20 20; waypoint 20 -20; waypoint 0 0 } }
        squad watch { role leader; role second }
        brain guard { patrol }
        enemy guard speed=6 { targeting none; brain guard }
        enemy rat { targeting none }
        encounter raid level=yard {
            entrance 0 0
            spawn guard count=2 at="20 18" squad=watch route=round
            director every="4s" { spawn rat at="-20 20" }
        }"#;
    let mut game = Game::new(kdl);
    game.wait(580);
    let mut loaded = game.reloaded(kdl);
    let duties = |game: &Game| {
        let duties =
            game.all("guard").into_iter().map(|it| game.solo.room().agent(it.id).unwrap().duty);
        duties.collect::<Vec<_>>()
    };
    assert!(duties(&game).iter().all(|it| it.posting.role.is_some() && it.route.is_some()));
    assert_eq!(duties(&loaded), duties(&game));
    game.wait(204);
    loaded.wait(200);
    assert!(loaded.all("guard")[0].position.within(game.all("guard")[0].position, Len::metres(1)));
    assert_eq!((loaded.all("rat").len(), game.all("rat").len()), (4, 4));
}

#[test]
fn every_shipped_fight_goes_on_fairly_through_many_saves() {
    let pack = Arc::new(aggro_pack::embedded(&Default::default()).unwrap());
    let entry = Entry { name: "ann".to_owned(), ..Entry::default() };
    for name in pack.data().difficulties.rows()[0].encounters.names() {
        let stage = Stage::new(pack.clone(), Some(name), None).unwrap();
        let (mut solo, mut strikes) = (Solo::new(stage, Settings::default(), &entry).unwrap(), 0);
        for round in 0..20 {
            let mut player = Participant::new(Pilot::bot(round));
            for _ in 0..170 + round {
                let now = solo.advance(TICK);
                player.play(solo.session_mut(), now, |_| {});
            }
            let report = player.report(solo.session());
            assert_eq!((report.resets, report.unfair_hits), (0, 0), "{name}: {report}");
            strikes += report.strikes;
            let save = solo.save().unwrap();
            let still = Room::load(pack.clone(), &save, Settings::default()).unwrap();
            assert_eq!((still.room.audit(), still.notes), (Ok(()), vec![]), "{name}");
            for enemy in still.room.status().enemies {
                let Some(old) = solo.room().agent(enemy.id) else { continue };
                let apart = old.body.position().flat().distance(enemy.position.flat());
                assert!(
                    apart < Len::metres(1) || old.body.spot.is_in_flight(),
                    "{name}: {enemy:?}"
                );
            }
            solo = Solo::load(pack.clone(), &save).unwrap().0;
        }
        assert!(strikes > 0, "{name} was never fought");
    }
}
