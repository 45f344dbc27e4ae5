//! The parts of a brain that are not in the registry, described as the registry describes its own.

use aggro_sim::brain::{MAX_INERTIA, Param, ParamKind as Kind, Spec, Unit};
use serde::Serialize;

/// The words of the brain language, for a reference or an editor.
#[derive(Clone, Copy, Debug, Serialize)]
#[non_exhaustive]
pub struct BrainSyntax {
    /// The nodes that arrange other nodes.
    pub structures: &'static [Structure],
    /// Lines that have a meaning only directly inside one of their `parents`.
    pub parts: &'static [Structure],
    /// What every action takes, besides its own parameters.
    pub action_params: &'static [Param],
    pub functions: &'static [Function],
}

#[derive(Clone, Copy, Debug, Serialize)]
#[non_exhaustive]
pub struct Structure {
    pub spec: Spec,
    /// The least and the most nodes beneath it, not counting its parts.
    pub children: (usize, Option<usize>),
    pub parents: &'static [&'static str],
}

/// A name that expressions give a meaning.
#[derive(Clone, Copy, Debug, Serialize)]
#[non_exhaustive]
pub struct Function {
    pub name: &'static str,
    pub form: &'static str,
    pub doc: &'static str,
}

/// Describes the words that a [`Registry`](aggro_sim::brain::Registry) does not.
pub fn brain_syntax() -> BrainSyntax {
    BrainSyntax {
        structures: STRUCTURES,
        parts: PARTS,
        action_params: ACTION_PARAMS,
        functions: FUNCTIONS,
    }
}

pub fn is_structure(word: &str) -> bool {
    STRUCTURES.iter().any(|structure| structure.spec.name == word)
}

type Count = (usize, Option<usize>);
const NONE: Count = (0, Some(0));
const ONE: Count = (1, Some(1));
const MANY: Count = (1, None);

const fn node(
    name: &'static str,
    children: Count,
    doc: &'static str,
    params: &'static [Param],
) -> Structure {
    Structure { spec: Spec::new(name, 1, doc).params(params), children, parents: &[] }
}

impl Structure {
    const fn under(self, parents: &'static [&'static str]) -> Structure {
        Structure { parents, ..self }
    }
}

const TIME: Kind = Kind::Amount(Unit::Ticks);
const END: Kind = Kind::Number(Unit::Plain, -2_000_000, 2_000_000);
const WHEN: Param = Param::new("when", Kind::Condition, "The condition.");
const NAME: Param = Param::new("name", Kind::Text, "What it is called.");
const SUBTREE: Param =
    Param::new("subtree", Kind::Subtree, "Which one. Any other setting is one of its parameters.");

const ACTION_PARAMS: &[Param] = &[
    Param::new("for", TIME, "After this long it ends, as done.").optional(),
    Param::new("timeout", TIME, "After this long it ends, as failed.").optional(),
    Param::new("name", Kind::Text, "What traces and `last-action` call it. Any node takes one.")
        .optional(),
];

pub const STRUCTURES: &[Structure] = &[
    node("first", MANY, "Gives the action of the first child that has one.", &[]),
    node("sequence", MANY, "Gives one action from its next child each time it is asked. Past the end it gives nothing, and starts again.", &[]),
    node("random", MANY, "Asks one child, drawn by each child's `weight` (1 unless given).", &[]),
    node("steps", MANY, "Runs its children to the end, in order, and stops at a failure.", &[]),
    node("reactive", MANY, "Like `first`, but a higher child interrupts a lower, and a failed child gives way to the next.", &[
        Param::new("every", Kind::Number(Unit::Ticks, 1, 3600), "The time between checks.").or("6"),
    ]),
    node("if", ONE, "Asks its child when the condition holds.", &[WHEN]),
    node("while", ONE, "Like `if`, and stops its child once the condition no longer holds.", &[
        WHEN,
        Param::new("ends", Kind::Choice(&["failed", "done"]), "How it ends when the condition is false. With `done`, the `steps` round it go on.").or("failed"),
    ]),
    node("utility", NONE, "Runs the `option` with the highest score, and changes when another scores more.", &[
        Param::new("every", Kind::Number(Unit::Ticks, 1, 3600), "The time between scorings.").or("6"),
        Param::new("inertia", Kind::Number(Unit::Percent, 0, MAX_INERTIA), "What the running option's score is raised by.").or("25%"),
        Param::new("retry", Kind::Number(Unit::Ticks, 0, 36_000), "How long an option that fails is passed over.").or("30"),
        Param::new("interrupts", Kind::Flag, "Whether it scores while an option runs, or only once that has ended.").or("yes"),
    ]),
    node("parallel", (2, Some(2)), "Runs two children at once. The first plays the motions, and the second moves the body whenever the first does not.", &[
        Param::new("until", Kind::Choice(&["first", "second"]), "The child with which it ends. The other is asked again and again.").or("first"),
    ]),
    node("switch", NONE, "Runs its first `case` that holds, and changes as soon as that is another.", &[]),
    node("pick", ONE, "Finds an object and passes it down. Any other setting is the finder's.", &[
        Param::new("finder", Kind::Finder, "What to look for."),
        Param::new("when", Kind::Condition, "What must hold of what it found.").optional(),
        Param::new("every", Kind::Number(Unit::Ticks, 1, 36_000), "How often to look again while its child runs. On finding another, it starts the child anew.").optional(),
    ]),
    node("trigger", (2, Some(2)), "Asks its first child. While that runs, it watches, and interrupts it with the second.", &[
        Param::new("when", Kind::Condition, "When to interrupt.").optional(),
        Param::new("pick", Kind::Finder, "Interrupt when this finds something, and pass that to the second child.").optional(),
    ]),
    node("chance", ONE, "Rolls once per occasion, and asks its child if it won.", &[
        Param::new("percent", Kind::Amount(Unit::Percent), "How often it wins."),
        Param::new("per", Kind::Text, "`attack`, `choice` or a time. The default is `attack` under a condition about one, and otherwise `choice`.").optional(),
    ]),
    node("cooldown", ONE, "Blocks its child for a time after each use.", &[
        Param::new("range", TIME, "The time is drawn from zero to this, unless this is itself random.").optional(),
        Param::new("exactly", TIME, "The time, with no draw.").optional(),
        Param::new("from", Kind::Choice(&["end", "start"]), "When the time begins.").or("end"),
    ]),
    node("once", ONE, "Lets its child start once in the enemy's life.", &[]),
    node("use", NONE, "Stands for a subtree. The subtree's name alone does the same.", &[SUBTREE]),
    node("delegate", NONE, "Stays in a subtree until an `exit`. A player that it passes becomes the target.", &[
        SUBTREE,
        Param::new("pass", Kind::Text, "`none`, or any of `player`, `ally` and `item`. The default is whatever was picked.").optional(),
        Param::new("retarget", Kind::Flag, "Whether a passed player becomes the target.").or("yes"),
        Param::new("handoff", Kind::Flag, "Whether that player also becomes the master.").or("yes"),
    ]),
    node("exit", NONE, "Returns to the tree that delegated, and restores the earlier target.", &[]),
    node("machine", NONE, "A state machine. It starts in its first `state`.", &[]),
    node("phases", NONE, "A boss's phases, which only go forward. It must be the brain's first node.", &[]),
    node("table", NONE, "A priority table: one that is declared, or its own `row` lines.", &[
        Param::new("table", Kind::Table, "Which one.").optional(),
    ]),
];

const PARTS: &[Structure] = &[
    node(
        "var",
        NONE,
        "A variable, written `var NAME VALUE`. The value gives its type.",
        &[
            NAME,
            Param::new("shown", Kind::Flag, "Whether every player's game can read it.").or("no"),
        ],
    )
    .under(&["brain", "subtree"]),
    node(
        "handling",
        NONE,
        "Makes the body move like a vehicle.",
        &[
            Param::new(
                "ease",
                Kind::Number(Unit::Plain, 0, 60),
                "The share of the remaining turn made per second.",
            )
            .optional(),
            Param::new("aim-ease", Kind::Number(Unit::Plain, 0, 60), "The same for its aim.")
                .optional(),
            Param::new("drives", Kind::Flag, "Whether it moves only the way it faces.").or("no"),
        ],
    )
    .under(&["brain"]),
    node("case", ONE, "One branch.", &[WHEN]).under(&["switch"]),
    node("otherwise", ONE, "The branch for when no case holds.", &[]).under(&["switch"]),
    node(
        "option",
        ONE,
        "One thing to do. Its score is its weight, multiplied by each thing that it considers.",
        &[NAME, Param::new("weight", Kind::Amount(Unit::Plain), "Its score at best.").or("100")],
    )
    .under(&["utility"]),
    node(
        "consider",
        NONE,
        "Turns a number or a condition into a share of the option's score. A number about a player who is not there gives zero.",
        &[
            Param::new("input", Kind::Amount(Unit::Plain), "A number, or a condition."),
            Param::new("from", END, "Where a number's curve begins, at `least`.").optional(),
            Param::new("to", END, "Where it ends. It may be less than `from`.").optional(),
            Param::new(
                "curve",
                Kind::Choice(&["linear", "ease-in", "ease-out", "smooth", "peak"]),
                "Its shape between them.",
            )
            .or("linear"),
            Param::new("least", Kind::PERCENT, "The lowest share, which a false condition gives.")
                .or("0%"),
        ],
    )
    .under(&["option"]),
    node(
        "state",
        (0, Some(1)),
        "Asks its child again and again, until a transition.",
        &[
            NAME,
            Param::new("final", Kind::Flag, "Whether the machine ends when its child does.")
                .or("no"),
        ],
    )
    .under(&["machine"]),
    node("any", NONE, "Holds transitions that apply in every state, before the state's own.", &[])
        .under(&["machine"]),
    node(
        "to",
        NONE,
        "A transition.",
        &[
            Param::new("state", Kind::Text, "Where it leads."),
            WHEN.optional(),
            Param::new(
                "margin",
                Kind::Number(Unit::Plain, 0, 1_000_000),
                "By how much each `<` and `>` must hold.",
            )
            .optional(),
            Param::new("after", Kind::TIME, "The least time in the state.").optional(),
            Param::new("once", Kind::Flag, "Whether it is taken only once.").or("no"),
        ],
    )
    .under(&["state", "any"]),
    node("on-enter", MANY, "Actions that take no time, run as it is entered.", &[])
        .under(&["state", "phase"]),
    node("on-exit", MANY, "Actions that take no time, run as it is left.", &[])
        .under(&["state", "phase"]),
    node(
        "phase",
        (0, Some(1)),
        "One phase. All but the first need `health` or `when`.",
        &[
            NAME,
            Param::new(
                "health",
                Kind::Number(Unit::Percent, 0, 99),
                "It begins when health has fallen to this.",
            )
            .optional(),
            Param::new("when", Kind::Condition, "It also begins when this holds.").optional(),
            Param::new("floor", Kind::Flag, "Whether damage stops at `health` until it has begun.")
                .or("no"),
        ],
    )
    .under(&["phases"]),
    node(
        "row",
        ONE,
        "One row. A sheet has the same columns, and the child in `behavior`.",
        &[
            NAME,
            Param::new("priority", Kind::Number(Unit::Plain, 1, 9999), "1 is the highest."),
            Param::new("condition", Kind::Condition, "When it may run.").optional(),
            Param::new(
                "frequency",
                Kind::Amount(Unit::Plain),
                "Its weight among rows of one priority.",
            )
            .or("100"),
            Param::new("recast", TIME, "How long it cannot run after it ends.").optional(),
            Param::new("then", Kind::Table, "A table to enter once it is done.").optional(),
            Param::new("group", Kind::Text, "Rows of one group share a recast.").optional(),
        ],
    )
    .under(&["table"]),
];

const fn function(name: &'static str, form: &'static str, doc: &'static str) -> Function {
    Function { name, form, doc }
}

pub const FUNCTIONS: &[Function] = &[
    function("if", "if(condition, a, b)", "`a` when the condition holds, and otherwise `b`."),
    function("min", "min(a, b)", "The lesser."),
    function("max", "max(a, b)", "The greater."),
    function("uniform", "uniform(least, greatest)", "A draw in which every value is as likely."),
    function(
        "triangular",
        "triangular(least, likeliest, greatest)",
        "A draw that peaks at one value.",
    ),
    function("bell", "bell(least, greatest)", "A draw that clusters about the middle."),
    function(
        "weighted",
        "weighted(weight: value, weight: value, …)",
        "One of the values, by weight.",
    ),
    function("difficulty", "difficulty(NAME)", "Whether the room has this difficulty."),
    function(
        "last-action",
        "last-action(NAME)",
        "Whether the action that ended last has this word or motion, or is under a node of this name.",
    ),
    function("time-in-state", "time-in-state", "The time since the state or phase was entered."),
    function("done", "done", "Whether the state's child has ended well."),
    function("failed", "failed", "Whether the state's child has failed, or had nothing to give."),
];
