//! A game's own nodes.

use aggro_pack::{Sources, brain_syntax, from_kdl};
use aggro_sim::brain::*;
use aggro_sim::codec;
use aggro_sim::pack::{Pack, PackError};

use crate::rig::{KIT, Rig, stage};

/// Counts up for a number of ticks, and writes the count as it exits.
struct Count<const REVISION: u32> {
    until: i32,
    into: VariableRef,
}

impl<const REVISION: u32> Action for Count<REVISION> {
    const SPEC: Spec = Spec::new("count", REVISION, "Counts.").params(&[
        Param::new("until", ParamKind::Number(Unit::Plain, 1, 99), "When to stop."),
        Param::new("into", ParamKind::Variable, "Where to write it."),
    ]);
    type State = i32;

    fn new(args: &Args) -> Self {
        Count { until: args.number("until").units(), into: args.variable("into") }
    }

    fn enter(&self, _: &mut Actor) -> i32 {
        0
    }

    fn tick(&self, count: &mut i32, _: &mut Actor) -> Status {
        *count = count.saturating_add(1);
        if *count < self.until { Status::Running } else { Status::Done }
    }

    fn exit(&self, count: i32, actor: &mut Actor) {
        actor.add(self.into, Number::whole(count));
    }
}

struct Early;

impl Condition for Early {
    const SPEC: Spec = Spec::new("early", 1, "Whether the fight has just begun.");

    fn new(_: &Args) -> Early {
        Early
    }

    fn read(&self, view: &View) -> Option<Number> {
        Some((view.now().0 < 5).into())
    }
}

/// Takes the name of a built-in condition that is newer than the first release.
struct Broken;

impl Condition for Broken {
    const SPEC: Spec = Spec::new("broken", 1, "Whether its spirit is broken.");

    fn new(_: &Args) -> Broken {
        Broken
    }

    fn read(&self, _: &View) -> Option<Number> {
        Some(true.into())
    }
}

#[test]
fn a_newer_built_in_word_gives_way_to_a_games_node_and_to_a_packs_own_name() {
    let brain = format!("brain main {{ if broken {{ idle }} }}\n{KIT}");
    assert!(from_kdl(&brain, &Registry::default()).is_err());
    from_kdl(&brain, &Registry::default().condition::<Broken>()).unwrap();

    let built_in = Registry::default();
    let structures = brain_syntax().structures.iter().map(|it| it.spec.name);
    let words = built_in.specs().map(|(_, spec)| spec.name).chain(structures);
    for word in words.filter(|word| !is_reserved(word)) {
        let uses = [
            format!("subtree {word} {{ idle }}; brain main {{ {word} }}"),
            format!("condition {word} \"health < 50\"; brain main {{ if {word} {{ idle }} }}"),
            format!("room-variable {word} no; brain main {{ if {word} {{ idle }} }}"),
            format!("brain main {{ var {word} no; if {word} {{ idle }} }}"),
        ];
        for text in uses {
            from_kdl(&format!("{text}\n{KIT}"), &built_in)
                .unwrap_or_else(|e| panic!("{text}: {e}"));
        }
    }
}

/// Takes the name of a structure that is newer than the first release.
struct Parallel;

impl Action for Parallel {
    const SPEC: Spec = Spec::new("parallel", 1, "Keeps pace.").input(ObjectKind::Player);
    type State = ();

    fn new(_: &Args) -> Parallel {
        Parallel
    }

    fn enter(&self, _: &mut Actor) {}

    fn tick(&self, (): &mut (), _: &mut Actor) -> Status {
        Status::Running
    }
}

/// Has a parameter that `pick` has since gained.
struct Nth;

impl Finder for Nth {
    const SPEC: Spec = Spec::new("nth", 1, "Counts players off.")
        .params(&[Param::new("every", ParamKind::Number(Unit::Plain, 1, 9), "Which.")])
        .output(ObjectKind::Player);

    fn new(_: &Args) -> Nth {
        Nth
    }

    fn find(&self, _: &View) -> Option<Object> {
        None
    }
}

#[test]
fn a_newer_structure_or_setting_gives_way_to_a_games_action_or_parameter() {
    let text = format!(
        "subtree option {{ idle }}; subtree consider {{ option }}
        brain main {{ first {{ pick nth every=2 {{ parallel }}; consider }} }}\n{KIT}"
    );
    let pack = from_kdl(&text, &Registry::default().action::<Parallel>().finder::<Nth>()).unwrap();
    let nodes = &pack.data().difficulties.rows()[0].brains.brains.rows()[0].nodes;
    assert!(matches!(nodes[NodeId(2)].kind, NodeKind::Pick(_)));
    assert!(matches!(nodes[NodeId(3)].kind, NodeKind::Action { .. }));
}

fn text() -> String {
    format!("brain main {{ var total 0; if early {{ count 7 into=total }} }}\n{KIT}")
}

#[test]
fn a_custom_action_keeps_its_state_in_the_agent() {
    let registry = Registry::default().action::<Count<1>>().condition::<Early>();
    let mut rig = Rig::on(stage(&Sources::sketch(&text()), &registry, None, None));
    rig.spawn("it", Default::default(), 1);
    rig.run(4).tamper(|it| {
        *it = codec::decode::<_, 4096>(&codec::encode(it)).unwrap();
        it.tracer.set(true);
    });
    assert_eq!(rig.run(20).variable("total"), Number::whole(7));
    assert_eq!(rig.ended, [(7, "count".into(), Ending::Done)]);
}

#[test]
fn a_build_that_lacks_a_node_or_its_revision_is_refused_by_name() {
    let registry = Registry::default().condition::<Early>();
    let pack = from_kdl(&text(), &registry.clone().action::<Count<1>>()).unwrap();
    for other in [registry.clone(), registry.action::<Count<2>>()] {
        let missing = PackError::MissingNode { name: "count".into(), revision: 1 };
        assert_eq!(Pack::load(pack.bytes(), &other).unwrap_err(), missing);
    }
}

#[test]
fn the_checker_knows_a_custom_node_by_its_spec() {
    let registry = Registry::default().action::<Count<1>>().condition::<Early>();
    let told =
        from_kdl(&text().replace("count 7", "count 100").replace("early", "erly"), &registry)
            .unwrap_err();
    let told = told.to_string();
    assert!(
        told.contains("it must be from 1 to 99") && told.contains("did you mean `early`?"),
        "{told}"
    );
}

#[test]
fn the_compiler_accepts_each_setting_that_the_syntax_lists() {
    let syntax = brain_syntax();
    for structure in syntax.structures.iter().chain(syntax.parts) {
        let settings =
            structure.spec.params.iter().skip(1).map(|param| format!(" {}=1", param.name));
        let first = if structure.spec.params.is_empty() { "" } else { " x" };
        let line = format!("{}{first}{}", structure.spec.name, settings.collect::<String>());
        let brain = match structure.parents.first().copied() {
            Some("state") => format!("machine {{ state x {{ {line} }} }}"),
            Some("option") => format!("utility {{ option x {{ {line} }} }}"),
            Some("phases") => format!("phases {{ phase a; {line} }}"),
            None | Some("brain") => line,
            Some(parent) => format!("{parent} {{ {line} }}"),
        };
        let sources = Sources::sketch(&format!("brain b {{ {brain} }}"));
        let told = aggro_pack::check(&sources, &Registry::default()).diagnostics.to_string();
        let is_unknown =
            ["setting `", "unknown node", "unknown part", "KDL"].iter().any(|it| told.contains(it));
        assert!(!is_unknown, "{told}");
    }
}
