//! What a brain asks of the room, and what it does with the answers.

use aggro_sim::brain::{Effect, Ending, Number, RoomVariableId};
use aggro_sim::level::{GateId, ItemId};
use aggro_sim::math::{Len, Vec3};
use aggro_sim::timeline::{EnemyOrder, Event};

use crate::rig::{IT, Rig, metres};

const YARD: &str = r#"
    level yard { floor "-20 -20" "20 20"; item rock 0 3; item lever 3 0; gate door from="-20 9" to="20 9"; marker pit 8 -8 }
    projectile stone speed=10 damage=1
    motion hurl 30 { shoot 15 stone }"#;
const ROCK: ItemId = ItemId(0);

/// Runs until the enemy claims an item, and gives the ticket.
fn until_claim(rig: &mut Rig) -> (ItemId, u8) {
    for _ in 0..120 {
        if let Some((_, Effect::Claim { item, ticket })) = rig.run(1).effects().pop() {
            return (item, ticket);
        }
    }
    panic!("nothing was claimed: {}", rig.actions());
}

fn answer(rig: &mut Rig, ticket: u8, granted: bool) {
    rig.order(IT, EnemyOrder::Claim { ticket, granted });
}

fn rock(rig: &Rig) -> ItemId {
    rig.stage
        .level()
        .items()
        .iter()
        .find(|(_, item)| item.kind == "rock")
        .map_or(ROCK, |(id, _)| id)
}

#[test]
fn an_item_takes_effect_only_once_the_room_grants_it() {
    for granted in [true, false] {
        let mut rig = Rig::with("once { pick nearest-item rock { fetch hop heal=30 } }", YARD);
        rig.tamper(|it| it.body.health = 10);
        let (item, ticket) = until_claim(&mut rig);
        assert_eq!((item, rig.run(30).it().body.health), (rock(&rig), 10));
        rig.agents.world.taken.push(item);
        answer(&mut rig, ticket, granted);
        assert_eq!(rig.run(30).it().body.health, if granted { 40 } else { 10 });
        assert_eq!(rig.effects(), granted.then_some((IT, Effect::Consumed(item))).as_slice());
    }
}

#[test]
fn an_interrupted_throw_leaves_it_holding_nothing() {
    let mut rig = Rig::with("pick nearest-item rock { throw hurl pick-up=hop }", YARD);
    rig.put(0, metres(0.0, -9.0));
    let (item, ticket) = until_claim(&mut rig);
    answer(&mut rig, ticket, true);
    assert_eq!(rig.run(5).it().brain.holding(), Some(item));
    rig.hit(0, 80);
    assert_eq!(
        (rig.it().brain.holding(), rig.effects()),
        (None, vec![(IT, Effect::Dropped(item))])
    );

    let (_, again) = until_claim(&mut rig);
    answer(&mut rig, ticket, true);
    assert_eq!(rig.run(1).it().brain.holding(), None, "the old ticket's answer is ignored");
    answer(&mut rig, again, true);
    rig.agents.world.taken.push(item);
    rig.run(90);
    assert_eq!(rig.events.iter().filter(|event| matches!(event, Event::Committed(_))).count(), 1);
    assert_eq!((rig.effects(), rig.ended[1].2), (vec![(IT, Effect::Consumed(item))], Ending::Done));
}

#[test]
fn a_claim_with_no_answer_is_dropped() {
    let mut rig = Rig::with("once { pick nearest-item { fetch } }", YARD);
    let (item, _) = until_claim(&mut rig);
    assert_eq!(rig.run(181).effects(), [(IT, Effect::Dropped(item))]);
}

#[test]
fn a_taken_item_is_given_up_on_the_way() {
    let mut rig = Rig::with("pick nearest-item rock { fetch }", YARD);
    let item = rock(&rig);
    rig.run(3).agents.world.taken.push(item);
    assert_eq!(rig.run(60).ended, [(4, "fetch".into(), Ending::Failed)]);
}

#[test]
fn a_gimmick_is_reported_and_works_its_gate() {
    let mut rig = Rig::with("once { pick nearest-item lever { use-gimmick closes=door } }", YARD);
    let (item, ticket) = until_claim(&mut rig);
    answer(&mut rig, ticket, true);
    let expected = [
        Effect::Gimmick(item),
        Effect::Gate { gate: GateId(0), closed: true },
        Effect::Consumed(item),
    ];
    assert_eq!(rig.run(2).effects(), expected.map(|effect| (IT, effect)));
}

#[test]
fn adds_appear_round_their_marker() {
    let mut rig = Rig::with("once { spawn it count=3 cap=5 at=pit radius=2 }", YARD);
    let effects = rig.run(5).effects();
    let near = |at: Vec3| at.within(metres(8.0, -8.0), Len::mm(2001));
    assert_eq!(effects.len(), 3);
    assert!(
        effects
            .iter()
            .all(|it| matches!(it.1, Effect::Spawn { cap: 5, spot, .. } if near(spot.position)))
    );
}

#[test]
fn a_room_variable_changes_only_when_the_room_says() {
    let brain = r#"first { if "alarm >= 5" { idle name=alert }; steps { add alarm amount=2; idle for=3 } }"#;
    let mut rig = Rig::with(brain, "room-variable alarm 4");
    let added = Effect::AddToVariable { variable: RoomVariableId(0), amount: Number::whole(2) };
    assert_eq!(rig.run(4).effects(), [(IT, added)]);
    assert_eq!(rig.variable("alarm"), Number::whole(4));
    rig.agents.world.variables = vec![Number::whole(6)];
    assert_eq!(rig.run(1).doing(), "alert idle");
}

#[test]
fn an_enemy_with_no_way_there_reports_it_once() {
    let mut rig = Rig::with("if has-target { chase }", YARD);
    rig.agents.world.gates = rig.agents.world.gates.with(GateId(0), true);
    rig.put(0, metres(0.0, 15.0));
    assert!(matches!(rig.run(500).effects()[..], [(IT, Effect::GaveUp(_))]));
}

#[test]
fn attack_slots_limit_how_many_attack_at_once() {
    let more = "encounter crowded attack-slots=2";
    let mut rig = Rig::with("if has-target { first { attack swing; strafe for=10 } }", more);
    (1..6).for_each(|at| _ = rig.spawn("it", metres(f64::from(at), 0.0), 1));
    rig.put(0, metres(0.0, 2.0));
    let attacking = (0..300)
        .map(|_| rig.run(1).agents.granted().filter(|it| it.body.playing.is_some()).count());
    assert_eq!(attacking.max(), Some(2));
}
