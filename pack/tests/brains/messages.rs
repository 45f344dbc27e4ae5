//! What each of the checker's rules tells the author. `INSTA_UPDATE=always cargo test` rewrites the
//! expected text.

use aggro_pack::{Sources, check};
use aggro_sim::brain::Registry;

use crate::rig::KIT;

fn told(text: &str) -> String {
    let sheet = "name,priority,behavior,condition,frequency,recast,then\n\
        a,1,chase\nb,0,idle\nc,1,atack swing\nd,1,idle for=2s\ne,1,idle,distanse < 3,-1,0.5,folow\na,2,idle\nf,,idle\ng,1\n";
    let sources = Sources::sketch(&format!("{text}\n{KIT}")).with("rows.csv", sheet);
    check(&sources, &Registry::default()).diagnostics.to_string()
}

macro_rules! messages {
    ($($rule:ident: $text:expr;)*) => {$(
        #[test]
        fn $rule() {
            let shown = told($text);
            assert_ne!(shown, "");
            insta::with_settings!({ omit_expression => true, prepend_module_to_snapshot => false }, {
                insta::assert_snapshot!(stringify!($rule), shown);
            });
        }
    )*};
}

messages! {
    a_node_has_the_right_number_of_children: "brain main { steps {
first
if attacked { idle; idle }
trigger attacked { idle }
cooldown 60
} }
brain two { idle; idle }";
    a_utility_is_made_of_options_and_their_curves: "brain main { steps {
utility { idle }
utility inertia=2000 { option a { consider distance; idle } }
utility { option a { consider distance from=2 to=2; chase }; option a { idle } }
utility { option a { consider distance from=\"2s\" to=9; idle; idle } }
utility { option a { consider health from=0 to=9 curve=smoth; consider attacked from=1; consider } }
utility { option a { consider \"uniform(0, 1)\" from=0 to=1; idle } }
utility { option a { consider has-target least=50; chase } }
option a { idle }
consider attacked
} }";
    the_second_child_of_a_parallel_only_moves: "brain main { if has-target { steps {
parallel { idle }
parallel until=last { idle; play hop }
parallel { idle; pick nearest-item { fetch } }
parallel { idle; delegate part }
parallel { parallel { idle; idle }; idle }
parallel { attack swing; strafe }
} } }
subtree part { exit }";
    a_cooldown_is_named_before_it_is_cut_short: "brain main { steps {
cooldown 60 name=slam { idle }
clear-cooldown slamm
shorten-cooldown slam
while attacked ends=well { idle }
pick nearest-player every=0 { chase }
} }
brain two { clear-cooldown roar }";
    an_action_has_no_children: "brain main { idle { wander } }";
    a_parameter_is_not_missing: "brain main { steps {\nplay\nif { idle }\nchance { idle }\ndelegate\n} }";
    a_parameter_is_not_empty: "brain main { steps {\nplay \"\"\nif \"\" { idle }\n} }";
    a_parameter_has_its_type: "brain main { steps {
wander radius=\"2s\"
wander radius=home-distance
idle for=0.5
wander around=hom
idle for=1 timeout=2
if has-target { attack hop }
play knight-strike
} }";
    a_parameter_is_in_range: "brain main far=5000 { steps {\nwander pace=150\nwander radius=$far\nchance 101 { idle }\n} }";
    an_unknown_name_gets_the_nearest: "brain main { steps {
wandr
play swng
wander radus=3
if \"distanse < 3\" { idle }
pick nearest-playr within=3 { chase }
delegate hnt
set cont to=1
if \"last-action(idel)\" { idle for=$lng }
go-to gate
} }
subtree hunt { idle }";
    a_word_in_the_wrong_place_is_told_where_it_belongs: "brain main { steps {\ndistance\nnearest-player\nstate a\nelse { idle }\nvar x 0\n} }";
    a_node_that_needs_a_player_has_an_ancestor_that_supplies_one: "brain main { first {
chase
if \"health < 50 or distance < 3\" { attack swing }
if has-target { if \"not has-target\" { face } }
trigger pick=nearest-player { strafe; chase }
} }";
    a_node_that_needs_an_item_or_an_ally_has_an_ancestor_that_supplies_one:
        "brain main { pick nearest-player { steps {\nfetch\nif \"ally-distance > 3\" { idle }\n} } }";
    a_player_is_supplied_across_delegations_too: "brain main { steps {
pick nearest-player { delegate fine }
pick nearest-player { delegate hunt pass=none }
delegate fine pass=player
} }
subtree fine { chase }
subtree hunt { chase }";
    exit_has_something_to_return_to: "brain main { leave }\nsubtree leave { exit }";
    delegation_is_not_recursive: "brain main { delegate a }\nsubtree a { delegate b }\nsubtree b { a }";
    a_condition_or_a_table_does_not_lead_back_to_itself: "brain main { if a { table t } }
condition a \"attacked or b\"
condition b \"not a\"
table t { row r priority=1 then=t { idle } }";
    a_subtree_gets_its_parameters: "brain main { steps {\nwait\nwait time=1 tmie=2\n} }
subtree wait time { idle for=$time }
subtree chase weight=1 { idle }";
    what_can_never_run_is_a_warning: "brain main { steps {
first { wander; idle }
if \"1 > 2\" { idle }
random { idle weight=0; idle }
machine { state a { idle }; state b { idle } }
table { row a priority=1 { idle }; row b priority=2 { idle } }
switch { otherwise { idle }; case attacked { idle } }
} }
subtree spare { idle }
brain blank";
    a_sequence_directly_in_a_sequence_is_a_warning: "brain main { sequence { idle; sequence { idle; idle } } }";
    todo_is_a_warning: "brain main { todo \"a spinning attack\" }";
    a_share_below_one_is_a_warning: "brain main { chance 0.3 { idle } }";
    a_state_that_needs_a_target_cannot_be_reached_without_one: "brain main { machine {
state rest { to hunt when=has-target; to fight after=60; idle }
state hunt { to close after=60; to flee when=\"not has-target\"; chase }
state close { chase }
state fight { attack swing }
state flee { retreat }
} }
brain eager { machine { state hunt { chase } } }";
    a_machine_is_made_of_states_and_transitions: "brain main { steps { machine {
state a { to c when=attacked; to b; on-enter { wander } }
state b { idle; idle }
state b
idle
}
machine
if done { idle }
} }";
    phases_are_at_the_top_and_in_order: "brain main { phases {
phase a
phase b health=40
phase c health=60
phase d
phase e when=attacked floor=yes
} }
brain inner { first { phases { phase a } } }";
    a_sheet_is_checked_cell_by_cell: "brain main { table rows }\ntable rows \"rows.csv\"\ntable follow";
    an_expression_is_well_formed: "brain main { steps {
if \"distance <\" { idle }
if \"(attacked\" { idle }
if \"attacked dead\" { idle }
if \"1 < distance < 3\" { idle }
if \"distance-1 < 3\" { idle }
if \"distance ? 3\" { idle }
if \"distance < 3km\" { idle }
idle for=\"uniform(1)\"
idle for=\"uniform(2s, 1s)\"
idle for=\"60 / 0\"
} }";
    an_expression_has_its_type: "brain main { var angry no; steps {
if distance { idle }
if \"distance < 2s\" { idle }
if \"attacked + 1 > 0\" { idle }
set angry to=3
if \"uniform(0, 1) < 0.5\" { idle }
} }";
    a_variable_has_a_name_of_its_own_and_a_fixed_start: "brain main {
var health 0
var x distance
var a 0 shown=yes; var b 0 shown=yes; var c 0 shown=yes; var d 0 shown=yes
var e 0 shown=yes
idle }
room-variable attacked no";
}

#[test]
fn a_brain_past_a_limit_is_refused_quickly() {
    let chain =
        |line: &dyn Fn(usize) -> String, end: &str| (0..40).map(line).collect::<String>() + end;
    let cases = [
        (
            chain(
                &|n| format!("subtree s{n} {{ steps {{ s{0}; s{0} }} }}\n", n + 1),
                "subtree s40 { idle }; brain main { s0 }",
            ),
            "more than 8192 nodes",
        ),
        (
            chain(
                &|n| format!("subtree s{n} {{ first {{ first {{ s{} }} }} }}\n", n + 1),
                "subtree s40 { idle }; brain main { s0 }",
            ),
            "more than 64 nodes deep",
        ),
        (
            chain(
                &|n| format!("condition c{n} \"c{0} or c{0}\"\n", n + 1),
                "condition c40 dead; brain main { if c20 { idle } }",
            ),
            "more than 256 terms",
        ),
        (
            format!("brain main {{ steps {{ {} }} }}", "once { idle };".repeat(233)),
            "more than 232 words",
        ),
        (
            format!("brain main {{ if \"{}dead\" {{ idle }} }}", "(not ".repeat(5000)),
            "nest at most 32 deep",
        ),
    ];
    for (text, limit) in cases {
        let shown = told(&text);
        assert!(shown.contains(limit) && shown.matches("error:").count() == 1, "{limit}: {shown}");
    }
}
