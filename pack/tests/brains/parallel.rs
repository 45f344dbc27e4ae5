//! Two things at once.

use aggro_pack::Sources;
use aggro_sim::brain::*;
use aggro_sim::math::{Angle, Len, Vec3};

use crate::rig::{IT, KIT, Rig, metres, stage};

const ARMS: &str = "
    projectile dart speed=20 damage=1
    motion burst 40 steering=50 { tracking 0 39; shoot 20 dart }
    motion beam 40 steering=100 { tracking 0 14; ray 25 range=40 damage=1 }
    motion slash 40 steering=100 { tracking 0 9; hitbox 20 24 damage=1 { arc radius=2 } }
    level yard { floor \"-30 -30\" \"30 30\"; marker post 12 0; item rock 0 3 }";

/// An enemy that faces a player 8 m away.
fn facing(brain: &str) -> Rig {
    let mut rig = Rig::with(&format!("if has-target {{ {brain} }}"), ARMS);
    rig.tamper(|it| it.body.facing = Angle::ZERO);
    rig.put(0, metres(0.0, 8.0));
    rig
}

/// The length of each of the next steps, in whole centimetres.
fn steps(rig: &mut Rig, ticks: u32) -> Vec<i32> {
    let mut step = |_| {
        let from = rig.it().body.position();
        (Number::from(rig.run(1).it().body.position().distance(from)).0 + 5) / 10
    };
    (0..ticks).map(&mut step).collect()
}

#[test]
fn a_shooter_strafes_at_its_motions_steering_without_a_pause_between_shots() {
    let mut rig = facing("parallel { shoot burst; strafe pace=100 for=7 }");
    let steps = steps(&mut rig, 123);
    assert!(steps.iter().all(|step| *step >= 5) && steps[..40] == [5; 40], "{steps:?}");
    assert_eq!(rig.starts("shoot"), [1, 42, 83]);
    assert_eq!(rig.starts("strafe")[..3], [1, 8, 15], "its choices do not wait for the motion");
}

#[test]
fn the_feet_are_still_from_the_end_of_tracking_until_a_ray_or_a_swing_has_landed() {
    for (attack, still) in [("shoot beam", 15..=25), ("attack slash", 10..=24)] {
        let steps = steps(&mut facing(&format!("parallel {{ {attack}; strafe }}")), 40);
        let stops: Vec<_> = (0..40).filter(|frame| steps[*frame] == 0).collect();
        assert_eq!(stops, Vec::from_iter(still), "{attack}");
    }
}

#[test]
fn the_first_child_decides_the_facing_and_with_until_second_is_asked_until_the_other_ends() {
    let mut rig =
        facing("steps { parallel until=second { shoot burst; go-to post }; idle for=999 }");
    let body = &rig.run(100).it().body;
    let toward = (metres(0.0, 8.0) - body.position()).heading();
    assert!(body.position().x > Len::metres(4) && body.facing.apart(toward) < Angle::degrees(2));
    assert_eq!(rig.run(200).starts("go-to"), [1]);
    assert!(rig.it().body.position().within(metres(12.0, 0.0), Len::metres(1)));
    assert_eq!(rig.starts("idle"), [rig.starts("shoot").last().unwrap() + 40], "it ends its shot");
}

#[test]
fn a_parallel_starts_only_if_the_child_that_ends_it_can_and_fails_with_that_child() {
    let second = |child: &str| {
        let both = format!("parallel until=second {{ idle name=a; {child} }}");
        facing(&format!("reactive every=99 {{ {both}; idle name=b }}")).run(9).actions()
    };
    assert_eq!(second("if attacked { wander }"), "b");
    assert_eq!(second("idle timeout=3 name=c"), "c a b");
    assert_eq!(second("steps { idle for=3 name=c; if attacked { wander } }"), "c a b");
}

#[test]
fn the_second_child_walks_only_when_the_first_does_not() {
    let [mut alone, mut both] = ["chase", "parallel { chase; go-to post }"].map(facing);
    assert_eq!(both.run(50).it().body.spot, alone.run(50).it().body.spot);
}

#[test]
fn a_stagger_and_a_death_end_both_actions() {
    for first in ["shoot burst", "machine { state a { shoot burst } }"] {
        let mut rig = facing(&format!("parallel {{ {first}; strafe }}"));
        rig.run(5).hit(0, 80);
        assert_eq!(
            rig.run(15).ended.iter().map(|it| it.2).collect::<Vec<_>>(),
            [Ending::Staggered; 2]
        );
        assert_eq!(rig.actions(), "shoot strafe", "neither starts while it reels");
        assert_eq!(rig.run(15).actions(), "shoot strafe shoot strafe");
        rig.hit(0, 80);
        assert_eq!(
            rig.run(1).ended[2..].iter().map(|it| it.2).collect::<Vec<_>>(),
            [Ending::Died; 2]
        );
    }
}

#[test]
fn the_second_child_leaves_the_firsts_item_and_last_action_alone() {
    let brain = "first {
        if \"last-action(fetch)\" { idle for=99 name=fed }
        pick nearest-item { parallel { steps { idle for=1; fetch hop reach=5 }; idle for=1 } }
    }";
    let mut rig = Rig::with(brain, ARMS);
    rig.run(3).order(IT, aggro_sim::timeline::EnemyOrder::Claim { ticket: 1, granted: true });
    let effects = rig.run(20).effects();
    assert!(
        matches!(effects[..], [(_, Effect::Claim { .. }), (_, Effect::Consumed(_))]),
        "{effects:?}"
    );
    assert_eq!(rig.starts("fed").len(), 1);
}

/// Plays a motion and claims an item, though no parameter tells the checker so.
struct Sly;

impl Action for Sly {
    const SPEC: Spec = Spec::new("sly", 1, "");
    type State = ();

    fn new(_: &Args) -> Sly {
        Sly
    }

    fn enter(&self, _: &mut Actor) {}

    fn tick(&self, (): &mut (), actor: &mut Actor) -> Status {
        actor.claim(Default::default());
        actor.play(Default::default(), &mut None)
    }
}

#[test]
fn a_games_own_action_can_neither_play_nor_claim_in_the_second_child() {
    let text = format!("brain main {{ parallel {{ idle; sly }} }}\n{ARMS}\n{KIT}");
    let registry = Registry::default().action::<Sly>();
    let mut rig = Rig::on(stage(&Sources::sketch(&text), &registry, None, None));
    rig.spawn("it", Vec3::ZERO, 1);
    assert_eq!(rig.run(1).ended, [(1, "sly".into(), Ending::Failed)]);
    assert_eq!((rig.it().body.playing, rig.effects()), (None, Vec::new()));
}
