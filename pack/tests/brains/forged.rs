//! Compiled brains that no compiler would make.

use aggro_pack::from_kdl;
use aggro_sim::brain::*;
use aggro_sim::pack::Pack;

use crate::rig::KIT;

const BRAIN: &str = "brain main { first {
    parallel { if attacked { steps { idle; idle } }; if attacked { idle } }
    utility { option a { consider health from=0 to=100; cooldown 9 name=x { clear-cooldown x } } }
    pick nearest-player every=9 { while attacked ends=done { chase } }
} }";

/// Why the pack is refused, once `forge` has changed its brain.
fn refusal(forge: impl FnOnce(&mut Brain)) -> String {
    let registry = Registry::default();
    let mut data = from_kdl(&format!("{BRAIN}\n{KIT}"), &registry).unwrap().data().clone();
    forge(&mut data.difficulties[Default::default()].brains.brains[BrainId(0)]);
    Pack::new(data, &registry).unwrap_err().to_string()
}

#[test]
fn a_node_in_a_place_that_would_break_the_two_strands_or_the_scoring_is_refused() {
    let parallel = NodeKind::Parallel { until_second: false };
    let delegate = NodeKind::Delegate { passed: Vec::new(), takeover: None };
    for (node, kind, said) in [
        (4, parallel, "inside another"),
        (8, delegate, "delegates"),
        (9, NodeKind::Exit, "delegates"),
        (7, NodeKind::First, "wrong parent"),
        (3, NodeKind::Meanwhile, "wrong parent"),
        (2, NodeKind::First, "wrong parent"),
        (10, NodeKind::First, "wrong parent"),
        (11, NodeKind::First, "wrong parent"),
        (15, NodeKind::While { when: ExprId(999) }, "expression does not exist"),
    ] {
        let told = refusal(|brain| brain.nodes[NodeId(node)].kind = kind);
        assert!(told.contains(said), "node {node}: {told}");
    }
}

#[test]
fn a_number_or_a_slot_that_is_out_of_range_is_refused() {
    let option = |forge: fn(&mut Candidate)| {
        refusal(|brain| match &mut brain.nodes[NodeId(11)].kind {
            NodeKind::Candidate(option) => forge(option),
            other => panic!("{other:?}"),
        })
    };
    let utility = |forge: fn(&mut Utility, u8)| {
        refusal(|brain| match &mut brain.nodes[NodeId(10)].kind {
            NodeKind::Utility(utility) => forge(utility, brain.slots),
            other => panic!("{other:?}"),
        })
    };
    for (told, said) in [
        (option(|it| it.considerations[0].to = Number::ZERO), "curve"),
        (option(|it| it.considerations[0].least = Number::MAX), "curve"),
        (option(|it| it.considerations[0].input = ExprId(999)), "expression"),
        (option(|it| it.considerations = vec![it.considerations[0]; 17]), "too many"),
        (option(|it| it.retry = Some((1, Slot(99)))), "slot"),
        (utility(|it, _| it.inertia = Number(-1)), "inertia"),
        (utility(|it, slots| it.latest = Slot(slots - 1)), "slot"),
        (refusal(|brain| brain.cooldowns[0].slots = vec![Slot(99)]), "slot"),
        (refusal(|brain| brain.cooldowns[0].slots = vec![Slot(0); 999]), "too many"),
        (refusal(|brain| brain.cooldowns.clear()), "parameters"),
    ] {
        assert!(told.contains(said), "{told}");
    }
}
