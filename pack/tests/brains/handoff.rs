//! Brains as they move from the server's timeline to a master's.

use aggro_pack::Sources;
use aggro_sim::agent::Agent;
use aggro_sim::brain::Registry;
use aggro_sim::id::{ClassId, PlayerId};
use aggro_sim::math::Vec3;
use aggro_sim::player::{Player, PlayerInput};
use aggro_sim::timeline::{Event, Frame, Rules, Stimulus, Timeline};

use crate::rig::{KIT, Rig, metres, stage};

/// Ticks from a release until the new master applies the grant.
const LAG: u32 = 40;

/// The enemy as the server's timeline releases it to a player who stands near, if it does.
fn released(sources: &Sources, kind: &str) -> (Rig, Option<Agent>) {
    let mut rig = Rig::on(stage(sources, &Registry::default(), None, None));
    rig.agents = aggro_sim::timeline::AgentSet::new(true);
    rig.spawn(kind, Vec3::ZERO, 1);
    rig.put(0, metres(0.0, 2.0));
    for _ in 0..60 {
        rig.run(1);
        rig.agents.release_in_turn(&rig.stage, 1, |_| true, &mut rig.events);
        if let Some(Event::Released(agent)) = rig.events.last().cloned() {
            return (rig, Some(*agent));
        }
    }
    (rig, None)
}

/// The mirror's events before the grant is applied, and from then on. The mirror runs the enemy
/// from its release, and the client must come to the same state when it catches up.
fn handed_over(sources: &Sources, kind: &str) -> (Vec<Event>, Vec<Event>) {
    let (Rig { stage, now, .. }, agent) = released(sources, kind);
    let (agent, position) = (agent.expect(kind), metres(0.0, 2.0));
    let player = Player::new(
        stage.content(),
        PlayerId(0),
        ClassId(0),
        Default::default(),
        stage.level().nearest(position),
    );
    let mut client = Timeline::new(&stage, Rules { corrects: true, judges: true }, player, now + 1);
    let (mut mirror, mut events) = (client.clone(), [Vec::new(), Vec::new()]);
    mirror.adopt(&stage, agent.clone(), &mut events[0]);
    let grant = Stimulus::Grant(agent.into());
    for tick in now.until(now + 400) {
        let frame = Frame {
            tick,
            input: PlayerInput { position, ..PlayerInput::default() },
            ..Frame::default()
        };
        let stimuli = (tick == now + LAG).then_some(&grant);
        client.step(&stage, &frame, stimuli, &mut Vec::new());
        mirror.step(&stage, &frame, stimuli, &mut events[usize::from(tick >= now + LAG)]);
        assert_eq!(client.checksum(), mirror.checksum(), "{kind} at tick {tick}");
    }
    events.into()
}

fn sketch(brain: &str) -> Sources {
    Sources::sketch(&format!("{brain}\n{KIT}"))
}

#[test]
fn every_kind_of_brain_goes_to_its_target_and_attacks_only_after_the_grant() {
    for kind in ["grunt", "archer", "tank", "brawler", "duelist"] {
        let (before, after) = handed_over(&Sources::embedded(), kind);
        assert_eq!(before, [], "{kind}");
        assert!(after.iter().any(|event| matches!(event, Event::Committed(_))), "{kind}");
    }
}

#[test]
fn both_strands_and_the_scores_are_the_same_on_a_mirror_and_a_client_that_caught_up() {
    let brain = r#"brain main { utility {
        option fight {
            consider distance from=20 to=0
            parallel until=second {
                cooldown 60 name=rest { attack swing }
                steps { pick nearest-player every=5 { strafe for=70 }; clear-cooldown rest }
            }
        }
        option roam weight=1 { wander }
    } }"#;
    let (before, after) = handed_over(&sketch(brain), "it");
    assert_eq!(before, []);
    assert!(after.iter().any(|event| matches!(event, Event::Committed(_))));
}

#[test]
fn effects_wait_for_the_grant_and_none_is_lost() {
    let brain = r#"brain main { var n 0; if "n < 60" { steps { add n; emit count value=n } } }"#;
    let (before, after) = handed_over(&sketch(brain), "it");
    let counts = after.iter().filter_map(|event| match event {
        Event::Effect(_, aggro_sim::brain::Effect::Signal { value, .. }) => Some(value.units()),
        _ => None,
    });
    assert_eq!((before, counts.collect::<Vec<_>>()), (Vec::new(), (1..=60).collect()));
}

#[test]
fn a_delegation_hands_over_mastership_unless_that_is_turned_off() {
    for (setting, leaves) in [("", true), ("handoff=no", false), ("retarget=no", false)] {
        let text = format!(
            "enemy free extends=it {{ targeting none }}
            brain main {{ pick nearest-player {{ delegate fight {setting} }} }}
            subtree fight {{ attack swing }}"
        );
        let (rig, agent) = released(&sketch(&text), "free");
        assert_eq!(agent.is_some(), leaves, "{setting}");
        assert_eq!(rig.begun.is_empty(), leaves, "one that is leaving begins no attack");
    }
}

#[test]
fn a_change_of_target_waits_for_recovery_and_holds_back_the_next_attack() {
    let mut rig = Rig::new("if has-target { attack swing chain=yes }");
    rig.put(0, metres(0.0, 1.0));
    rig.put(1, metres(0.0, -3.0));
    rig.run(5).hit(1, 1);
    assert_eq!(rig.run(35).target(), Some(0));
    assert_eq!(rig.run(1).target(), Some(1));
    assert_eq!(rig.run(1).starts("attack"), [1, 41]);
}
