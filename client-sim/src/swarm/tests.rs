use aggro_client::input::{Controls, Input};
use aggro_client::{Session, units};
use aggro_protocol::control::Authority;
use aggro_protocol::uplink::Uplink;
use aggro_room::command::{Command, Place, Target};
use aggro_room::{Note, Settings};
use aggro_sim::agent::Agent;
use aggro_sim::id::BodyId;
use aggro_sim::math::{Angle, Vec3};
use aggro_sim::timeline::{EnemyOrder, Event, MIN_HOLD};

use super::*;
use crate::stages::{EMBEDDED, shipped, sketched};
use crate::{Cheat, Conditions, Pilot, Tamper};

#[test]
fn a_small_swarm_passes_and_reaches_the_rare_paths() {
    let summary = swarm(&EMBEDDED, 0..24, 2, || {});
    assert_eq!(summary.failures, []);
    let wraps = ["wrapped_tick", "wrapped_offset", "wrapped_stamp", "wrapped_epoch"];
    for path in
        ["takeovers", "closed_behind", "closed_unapplied", "stale_packets"].iter().chain(&wraps)
    {
        assert!(summary.reached.0[*path].seeds > 0, "{path}");
    }
    for path in ["messages_received", "spectator_joined", "spectator_reconnected"] {
        assert!(summary.reached.0[path].seeds > 0, "{path}");
    }
    for path in ["server_killed", "room_moved", "events_undone", "resumed_mid_attack"] {
        assert!(summary.reached.0[path].seeds > 0, "{path}");
    }
}

#[test]
fn a_message_that_is_lost_repeated_or_out_of_order_is_caught() {
    let caught = |doctor: fn(&mut Vec<aggro_client::event::Event>)| {
        let mut fight = Fight::new(sketched("encounter empty"), Settings::default());
        let mut post = Post::new(0);
        fight.join("a", Conditions::rtt(40), Pilot::idle()).unwrap();
        (0..3).for_each(|_| post.write_as_backend(&mut fight));
        fight.run(60);
        doctor(&mut fight.clients[0].mail);
        let step = |fight: &mut Fight| {
            fight.step();
            Ok(())
        };
        post.settle(&mut fight, step).err().map(|flaw| flaw.rule)
    };
    assert_eq!(caught(|_| {}), None);
    assert_eq!(caught(|mail| _ = mail.remove(1)), Some(Rule::Messages));
    assert_eq!(caught(|mail| _ = mail.pop()), Some(Rule::Messages));
    assert_eq!(caught(|mail| mail.push(mail[2].clone())), Some(Rule::Messages));
    assert_eq!(caught(|mail| mail.swap(1, 2)), Some(Rule::Messages));
}

#[test]
fn the_invariants_hold_for_enemies_that_score_their_options_and_do_two_things_at_once() {
    let text = include_str!("../../tests/skirmishers.kdl");
    let pack = Arc::new(aggro_pack::from_kdl(text, &Default::default()).unwrap());
    let summary = swarm(&pack, 0..8, 2, || {});
    assert_eq!(summary.failures, []);
    assert!(summary.reached.0["takeovers"].seeds > 0);
}

#[test]
fn a_final_event_that_is_renumbered_or_told_again_is_caught() {
    let caught = |events: &[(u64, &str)]| {
        let mut finality = finality::Finality::default();
        let mut events = events.iter().map(|(id, what)| {
            serde_json::from_str(&format!(r#"{{"id": {id}, "tick": 0, "type": {what}}}"#)).unwrap()
        });
        events.find_map(|event| finality.add(event).err()).map(|flaw| flaw.rule)
    };
    let died = r#""died", "body": {"enemy": 7, "kind": "ogre"}, "shares": []"#;
    let broke = r#""broke", "enemy": 7, "kind": "ogre", "part": "horn", "by": {"player": "a"}"#;
    let phase = r#""phase", "enemy": 7, "kind": "ogre", "phase": "rage""#;
    let restored = r#""restored", "enemy": 7"#;
    assert_eq!(caught(&[(1, phase), (2, broke), (3, restored), (4, phase), (5, died)]), None);
    assert_eq!(caught(&[(1, phase), (3, died)]), Some(Rule::Finality));
    for what in [died, broke, phase] {
        assert_eq!(caught(&[(1, what), (2, what)]), Some(Rule::Finality));
    }
}

#[test]
fn a_seed_repeats_exactly() {
    assert_eq!(run_seed(&EMBEDDED, 3), run_seed(&EMBEDDED, 3));
}

/// Three bots in a skirmish, which have played soundly for five seconds.
fn under_way(authority: Authority) -> (Fight, Checker) {
    let mut fight = Fight::new(shipped("skirmish"), Settings { authority, ..Settings::default() });
    let mut checker = Checker::new(&mut fight);
    for (seed, name) in (0..).zip(["a", "b", "c"]) {
        fight.join(name, Conditions::rtt(200), Pilot::bot(seed)).unwrap();
    }
    (0..300).try_for_each(|_| checker.step(&mut fight)).unwrap();
    (fight, checker)
}

/// The rule that is found broken within a minute of `plant`.
fn caught(authority: Authority, plant: impl FnOnce(&mut Fight, &mut Checker)) -> Option<Rule> {
    let (mut fight, mut checker) = under_way(authority);
    plant(&mut fight, &mut checker);
    (0..3600).find_map(|_| checker.step(&mut fight).err()).map(|flaw| flaw.rule)
}

/// The rule that the checker finds broken when the room's notes are doctored.
fn caught_in_notes(mut doctor: impl FnMut(&mut Vec<Note>)) -> Option<Rule> {
    let (mut fight, mut checker) = under_way(Authority::Target);
    (0..3600).find_map(|_| {
        fight.step();
        let mut notes = fight.room.take_notes();
        doctor(&mut notes);
        // A doctored blow also upsets a kill's shares, and the ledger must find it without that.
        let rule = checker.review(&mut fight, &notes).err().map(|flaw| flaw.rule);
        rule.filter(|rule| *rule != Rule::Shares)
    })
}

/// The rule that the checker finds broken when an enemy in mid-action is doctored.
fn caught_in_agent(doctor: impl FnOnce(&mut Agent, Agent)) -> Option<Rule> {
    let (fight, mut checker) = under_way(Authority::Target);
    let mut enemies = fight.room.agent_sets().flat_map(|(_, agents)| agents.granted());
    let mut agent = enemies.find(|it| it.brain.is_acting()).unwrap().clone();
    let stage = fight.room.stage();
    let newborn = Agent::new(stage, agent.id, agent.kind, agent.home, 0, agent.tick);
    doctor(&mut agent, newborn);
    checker.books.lives.follow(&agent, stage).err().map(|flaw| flaw.rule)
}

#[test]
fn an_enemy_that_skips_or_repeats_a_tick_is_caught() {
    assert_eq!(caught_in_agent(|_, _| {}), None);
    assert_eq!(caught_in_agent(|it, _| it.tick = it.tick + 1), Some(Rule::OneLife));
    assert_eq!(caught_in_agent(|it, _| it.tick = it.tick - 1), Some(Rule::OneLife));
}

/// Turns one frame in sixteen on its way to the server, and never one that carries a checksum.
struct Twist;

impl Tamper for Twist {
    fn transmit(&mut self, mut packet: Uplink) -> Option<Uplink> {
        for (frame, _) in packet.frames.iter_mut().filter(|(frame, _)| frame.tick.0 % 16 == 3) {
            frame.input.facing = frame.input.facing + Angle::degrees(1);
        }
        Some(packet)
    }
}

#[test]
fn a_mirror_that_differs_for_one_frame_is_caught() {
    let plant = |fight: &mut Fight, _: &mut _| fight.clients[0].tamper = Some(Box::new(Twist));
    assert_eq!(caught(Authority::Target, plant), Some(Rule::Mirror));
}

#[test]
fn a_hit_that_was_not_displayed_is_caught() {
    assert_eq!(
        caught(Authority::Server, |_, checker| checker.is_fair = true),
        Some(Rule::Fairness)
    );
}

fn is_wound(note: &Note, on_player: bool) -> bool {
    matches!(note, Note::Event(Event::Verdict(victim, verdict))
        if verdict.damage > 0 && victim.player().is_some() == on_player)
}

fn repeat(notes: &mut Vec<Note>, wanted: impl Fn(&Note) -> bool) {
    notes.extend(notes.iter().find(|note| wanted(note)).cloned());
}

#[test]
fn a_swing_that_hits_a_player_twice_is_caught() {
    assert_eq!(
        caught_in_notes(|notes| repeat(notes, |it| is_wound(it, true))),
        Some(Rule::Fairness)
    );
}

#[test]
fn damage_that_is_doubled_unconfirmed_or_lost_is_caught() {
    let doubled = |notes: &mut Vec<Note>| repeat(notes, |it| is_wound(it, false));
    let unconfirmed = |notes: &mut Vec<Note>| notes.retain(|it| !is_wound(it, false));
    let lost = |notes: &mut Vec<Note>| {
        let struck = notes.iter().find_map(|note| match note {
            Note::Event(Event::Verdict(_, verdict)) => verdict.attack.by.enemy(),
            _ => None,
        });
        notes.extend(struck.map(|enemy| Note::Enemy(enemy, EnemyOrder::Damage(1))));
    };
    assert_eq!(caught_in_notes(doubled), Some(Rule::Damage));
    assert_eq!(caught_in_notes(unconfirmed), Some(Rule::Damage));
    assert_eq!(caught_in_notes(lost), Some(Rule::Damage));
}

#[test]
fn an_enemy_that_dies_twice_is_caught() {
    let is_death = |note: &Note| matches!(note, Note::Event(Event::Died(BodyId::Enemy(_))));
    assert_eq!(caught_in_notes(|notes| repeat(notes, is_death)), Some(Rule::Damage));
}

#[test]
fn an_action_that_ends_without_its_exit_is_caught() {
    assert_eq!(caught_in_agent(|it, newborn| it.brain = newborn.brain), Some(Rule::Exit));
    assert_eq!(caught_in_agent(|it, _| it.body.health = 0), Some(Rule::Exit));
}

#[test]
fn a_room_that_depends_on_more_than_its_inputs_is_caught() {
    let plant = |fight: &mut Fight, _: &mut _| {
        let enemy = fight.room.status().enemies[0].id;
        fight.room.command(&Command::Damage { target: Target::Enemy(enemy), amount: 1 }).unwrap();
    };
    assert_eq!(caught(Authority::Target, plant), Some(Rule::Purity));
}

/// Fills each packet with frames that cost the most to encode.
struct Bloat;

impl Tamper for Bloat {
    fn transmit(&mut self, mut packet: Uplink) -> Option<Uplink> {
        let (mut frame, claim) = *packet.frames.first()?;
        packet.frames.resize_with(96, || {
            frame.applied = frame.applied.wrapping_sub(1);
            frame.view = Tick(frame.view.0 ^ (1 << 30));
            (frame, claim)
        });
        Some(packet)
    }
}

#[test]
fn a_datagram_past_its_bound_is_caught() {
    let plant = |fight: &mut Fight, _: &mut _| fight.clients[0].tamper = Some(Box::new(Bloat));
    assert_eq!(caught(Authority::Target, plant), Some(Rule::Bound));
}

/// Stays in play, and shows everything where it was long ago.
struct Stale(Tick);

impl Tamper for Stale {
    fn submit(&mut self, session: &mut Session, input: Input) {
        session.submit_altered(input, |frame, _| frame.view = self.0);
    }
}

#[test]
fn a_view_that_never_converges_is_caught() {
    let (mut fight, mut checker) = under_way(Authority::Target);
    assert_eq!(converge(&mut fight, |fight| checker.step(fight)), Ok(()));
    fight.clients[0].cut(true);
    let flaw = converge(&mut fight, |fight| checker.step(fight)).unwrap_err();
    assert_eq!((flaw.rule, &*flaw.detail), (Rule::Convergence, "a does not stay in play"));

    // A room that never stalls anyone lets a wrong view stand.
    let settings = Settings { stall_ticks: None, ..Settings::default() };
    let mut fight = Fight::new(shipped("skirmish"), settings);
    for name in ["a", "b"] {
        fight.join(name, Conditions::rtt(40), Pilot::bot(1)).unwrap();
    }
    fight.run(120);
    fight.clients[0].tamper = Some(Box::new(Stale(fight.clients[0].session.latest().view)));
    fight.run(60);
    let step = |fight: &mut Fight| {
        fight.step();
        Ok(())
    };
    let flaw = converge(&mut fight, step).unwrap_err();
    assert!(flaw.detail.starts_with("a is shown"), "{flaw}");
}

#[test]
fn an_agent_that_a_client_would_refuse_is_caught() {
    let doctor = |it: &mut Agent, _| it.body.force(Some(aggro_sim::id::MotionId(60_000)), it.tick);
    assert_eq!(caught_in_agent(doctor), Some(Rule::RoundTrip));
}

#[test]
fn an_accusation_is_caught() {
    let plant = |fight: &mut Fight, _: &mut _| Cheat::EndlessDodge.install(&mut fight.clients[0]);
    assert_eq!(caught(Authority::Target, plant), Some(Rule::Innocence));
}

/// A harmless enemy between two players.
fn between_two(targeting: &str, pilot: impl Fn(f32) -> Pilot) -> (Fight, Checker) {
    let stage = sketched(&format!(
        "enemy post health=1000000 {{ targeting {targeting} }}
        encounter yard {{ entrance -1.5 0; entrance 1.5 0 }}"
    ));
    let mut fight = Fight::new(stage, Settings::default());
    let checker = Checker::new(&mut fight);
    for (name, side, rtt) in [("west", -1.0, 40), ("east", 1.0, 120)] {
        fight.join(name, Conditions { loss: 0.02, ..Conditions::rtt(rtt) }, pilot(side)).unwrap();
    }
    (fight, checker)
}

fn spawn(fight: &mut Fight, x: f32) -> aggro_sim::id::EnemyId {
    let at = Place::Point(Vec3 { x: units::length(x), ..Vec3::ZERO });
    fight.command(&Command::Spawn { kind: "post".to_owned(), at, count: 1 }).unwrap().enemies[0]
}

#[test]
fn two_players_of_equal_threat_cause_a_bounded_rate_of_handoffs() {
    const TICKS: u32 = 1800;
    let strike = |_| Pilot::bot(1);
    // They step in and out in turn, so that the nearer changes three times a second.
    let sway = |side: f32| {
        Pilot::script(move |session| {
            let tick = session.latest().tick.0;
            let goal = side * 4.0 + if tick / 20 % 2 == 0 { 1.0 } else { -1.0 };
            let x = session.latest().me.as_ref().map_or(goal, |me| me.figure.position[0]);
            Controls::new([((goal - x) * 5.0).clamp(-1.0, 1.0), 0.0], None, None)
        })
    };
    for (mut fight, mut checker) in
        [between_two("threat margin=0", strike), between_two("nearest margin=0", sway)]
    {
        spawn(&mut fight, 0.0);
        (0..TICKS).try_for_each(|_| checker.step(&mut fight)).unwrap();
        let handoffs = fight.room.counters().handoffs;
        assert!((4..=u64::from(TICKS / MIN_HOLD)).contains(&handoffs), "{handoffs}");
    }
}

#[test]
fn a_thousand_cycles_of_spawn_handoff_and_death_leave_every_view_correct() {
    const AT_ONCE: usize = 5;
    let (mut fight, mut checker) = between_two("nearest", |_| Pilot::idle());
    let mut until = |fight: &mut Fight, is_done: &dyn Fn(&Fight) -> bool| {
        let step = |_: &u32| checker.step(fight).map(|()| is_done(fight)).unwrap();
        (0..600).find(step).expect("the cycle goes on");
    };
    let all_with = |name: &'static str| {
        move |fight: &Fight| {
            let enemies = fight.room.status().enemies;
            enemies.iter().all(|it| it.health == 0 || it.master.as_deref() == Some(name))
        }
    };
    let mut last = None;
    for round in 0..1000 / AT_ONCE {
        let (side, first, second) = [(-1.0, "west", "east"), (1.0, "east", "west")][round % 2];
        let enemies = [(); AT_ONCE].map(|()| spawn(&mut fight, side * 3.0));
        until(&mut fight, &all_with(first));
        let to = Place::Point(Vec3 { x: units::length(side * -9.0), ..Vec3::ZERO });
        for enemy in enemies {
            let command = Command::Teleport { target: Target::Enemy(enemy), to: to.clone() };
            until(&mut fight, &|_| true);
            fight.command(&command).unwrap();
        }
        until(&mut fight, &all_with(second));
        // The deaths race the grants, so that they fall on each side of them.
        (0..round % 12).for_each(|_| until(&mut fight, &|_| true));
        for enemy in enemies {
            let command = Command::Damage { target: Target::Enemy(enemy), amount: 1_000_000 };
            while fight.command(&command).is_err() {
                until(&mut fight, &|_| true);
            }
        }
        until(&mut fight, &all_with("no one"));
        last = enemies.last().copied();
    }
    until(&mut fight, &|fight| last.is_some_and(|last| fight.room.agent(last).is_none()));
    spawn(&mut fight, 3.0);
    converge(&mut fight, |fight| checker.step(fight)).unwrap();
    assert!(fight.room.counters().handoffs >= 2000);
    assert_eq!(fight.room.status().enemies.len(), 1);
    assert!(fight.clients.iter().all(|client| client.session.latest().enemies.len() == 1));
}

#[test]
fn an_enemy_that_heals_itself_is_no_fault_in_the_ledger() {
    let stage = sketched(
        r#"motion drink 20
        brain sot { first { if "health < 50%" { pick nearest-item potion { fetch drink heal="25%" } }; idle for=10 } }
        enemy sot health=100 { brain sot }
        level yard { floor "-9 -9" "9 9"; item potion 0 3 }
        encounter rest level=yard { spawn sot { at 0 1 } }"#,
    );
    let mut fight = Fight::new(stage, Settings::default());
    let mut checker = Checker::new(&mut fight);
    let target = Target::Enemy(fight.room.status().enemies[0].id);
    fight.command(&Command::Damage { target, amount: 60 }).unwrap();
    (0..300).try_for_each(|_| checker.step(&mut fight)).unwrap();
    assert_eq!(fight.room.status().enemies[0].health, 65);
}

#[test]
fn health_that_is_rounded_by_two_changes_of_class_at_once_is_no_fault_in_the_ledger() {
    let stage = sketched("class knight health=100\nclass scout health=30\nencounter empty");
    let mut fight = Fight::new(stage, Settings::default());
    let mut checker = Checker::new(&mut fight);
    fight.join("a", Conditions::rtt(40), Pilot::idle()).unwrap();
    let become_a = |class: &str| Command::SetClass { player: "a".into(), class: class.into() };
    let harm = Command::Damage { target: Target::Player("a".into()), amount: 15 };
    for commands in [vec![], vec![harm], vec![become_a("scout"), become_a("knight")]] {
        commands.iter().for_each(|command| _ = fight.command(command).unwrap());
        (0..60).try_for_each(|_| checker.step(&mut fight)).unwrap();
    }
    assert_eq!(fight.room.status().players[0].health, 87);
}

#[test]
fn a_player_who_keeps_stalling_still_takes_an_order() {
    let mut fight = Fight::new(sketched("encounter empty"), Settings::default());
    fight.join("far", Conditions::rtt(1000), Pilot::idle()).unwrap();
    fight.run_until(600, |fight| fight.room.status().players[0].present).unwrap();
    fight.command(&Command::Damage { target: Target::Player("far".into()), amount: 7 }).unwrap();
    fight.clients[0].down.conditions.cut = true;
    fight.run_until(120, |fight| !fight.room.status().players[0].present).unwrap();
    assert_eq!(fight.room.status().players[0].health, 93);
}

#[test]
fn a_revived_player_is_shown_alive_before_any_blow() {
    let stage = sketched(
        r#"motion blaze 200 { hitbox 30 190 damage=500 { sphere at="0 1 0" radius=3 } }
        brain torch { reactive { if has-target { attack blaze range=20 }; idle } }
        enemy torch { sensors hearing=20; brain torch }
        encounter pyre { entrance 0 6; spawn torch { at 0 0 } }"#,
    );
    let mut fight = Fight::new(stage, Settings::default());
    let mut checker = Checker::new(&mut fight);
    for name in ["ann", "bo"] {
        fight.join(name, Conditions::rtt(40), Pilot::idle()).unwrap();
    }
    (0..60).try_for_each(|_| checker.step(&mut fight)).unwrap();
    let bo = || Target::Player("bo".to_owned());
    let commands = [
        Command::Damage { target: bo(), amount: 500 },
        Command::Teleport { target: bo(), to: Place::Point(Vec3::ground(0, 1)) },
        Command::Revive { player: "bo".to_owned(), percent: 50 },
    ];
    for command in commands {
        fight.command(&command).unwrap();
        (0..20).try_for_each(|_| checker.step(&mut fight)).unwrap();
    }
    let hits = fight.clients[1].report().hits;
    assert_eq!((hits, fight.room.status().players[1].health), (1, 0));
}

/// The rule that the checker finds broken when the notes of a hunt with a gunner are doctored.
fn caught_in_hunt(mut doctor: impl FnMut(&mut Vec<Note>)) -> Option<Rule> {
    let stage = sketched(
        r#"motion shot 20 { ray 2 damage=10 }
        class gunner health=10000 { move strike shot }
        zone fire radius=40 every=30 damage=1
        motion burn 600 { place 20 fire }
        brain burner { play burn }
        enemy beast health=10000 { part head health=20 { sphere at="0 1 0" radius=1 }; brain burner }
        encounter hunt { entrance 0 8; spawn beast at="0 0" }"#,
    );
    let mut fight = Fight::new(stage, Settings::default());
    let mut checker = Checker::new(&mut fight);
    fight.join("a", Conditions::rtt(40), Pilot::bot(1)).unwrap();
    (0..600).find_map(|_| {
        fight.step();
        let mut notes = fight.room.take_notes();
        doctor(&mut notes);
        checker.review(&mut fight, &notes).err().map(|flaw| flaw.rule)
    })
}

fn verdicts(notes: &mut [Note]) -> impl Iterator<Item = &mut aggro_sim::hit::Verdict> {
    notes.iter_mut().filter_map(|note| match note {
        Note::Event(Event::Verdict(_, verdict)) => Some(verdict),
        _ => None,
    })
}

#[test]
fn a_part_that_breaks_twice_or_with_no_verdict_is_caught() {
    assert_eq!(caught_in_hunt(|_| {}), None);
    let mut is_broken = false;
    let again = caught_in_hunt(|notes| {
        for verdict in verdicts(notes).filter(|verdict| verdict.part.is_some()) {
            is_broken |= verdict.breaks;
            verdict.breaks = is_broken;
        }
    });
    let unsaid = caught_in_hunt(|notes| verdicts(notes).for_each(|it| it.breaks = false));
    assert_eq!([again, unsaid], [Some(Rule::PartBreaksOnce); 2]);
}

#[test]
fn a_zone_that_hits_a_tick_too_soon_is_caught() {
    let mut hits = 0;
    let hastened = caught_in_hunt(|notes| {
        for verdict in verdicts(notes) {
            if let aggro_sim::hit::Part::Zone { age, .. } = &mut verdict.attack.part {
                (*age, hits) = (*age - hits, hits + 1);
            }
        }
    });
    assert_eq!(hastened, Some(Rule::ZonePeriod));
}
