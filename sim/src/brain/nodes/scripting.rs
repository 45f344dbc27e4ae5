//! Actions that are over at once, and so may also run as a state is entered or left.

use super::movement::stateless;
use crate::brain::{
    Action, Actor, Amount, Args, Number, Param, ParamKind, Registry, SignalId, Spec, Status, Unit,
    VariableRef, View,
};
use crate::id::KindId;
use crate::math::{Angle, Len, Ratio, Vec3};
use crate::tick::TICKS_PER_SECOND;

pub(super) fn add_to(registry: Registry) -> Registry {
    (registry.action::<Set>().action::<Add>().action::<Emit>())
        .action::<Spawn>()
        .action::<Explode>()
}

const VARIABLE: Param = Param::new("variable", ParamKind::Variable, "The variable to change.");

struct Set(VariableRef, Amount);
stateless!(
    Set,
    Spec::new("set", 1, "Sets a variable.")
        .params(&[VARIABLE, Param::new("to", ParamKind::Amount(Unit::Plain), "Its new value.")])
        .instant(),
    |args| Set(args.variable("variable"), args.amount("to")),
    |this, actor| {
        let value = actor.roll(this.1);
        actor.set(this.0, value);
        Status::Done
    }
);

struct Add(VariableRef, Amount);
stateless!(
    Add,
    Spec::new(
        "add",
        1,
        "Adds to a variable. Additions to a room's variable all count, whoever makes them."
    )
    .params(&[
        VARIABLE,
        Param::new("amount", ParamKind::Amount(Unit::Plain), "What to add.").or("1")
    ])
    .instant(),
    |args| Add(args.variable("variable"), args.amount("amount")),
    |this, actor| {
        let amount = actor.roll(this.1);
        actor.add(this.0, amount);
        Status::Done
    }
);

struct Emit(SignalId, Amount);
stateless!(
    Emit,
    Spec::new("emit", 1, "Sends an event to the game and its backend.")
        .params(&[
            Param::new("event", ParamKind::Signal, "Its name."),
            Param::new("value", ParamKind::Amount(Unit::Plain), "A number that goes with it.")
                .or("0"),
        ])
        .instant(),
    |args| Emit(args.signal("event").unwrap_or_default(), args.amount("value")),
    |this, actor| {
        let value = actor.roll(this.1);
        actor.signal(this.0, value);
        Status::Done
    }
);

struct Spawn {
    kind: KindId,
    count: i32,
    cap: u8,
    radius: Len,
    marker: String,
}
stateless!(
    Spawn,
    Spec::new("spawn", 1, "Calls adds.")
        .params(&[
            Param::new("enemy", ParamKind::Kind, "Their kind."),
            Param::new("count", ParamKind::Number(Unit::Plain, 1, 16), "How many.").or("1"),
            Param::new(
                "cap",
                ParamKind::Number(Unit::Plain, 1, 255),
                "The most of its adds alive at once."
            )
            .or("8"),
            Param::new("radius", ParamKind::LENGTH, "How far they are scattered.").or("3m"),
            Param::new("at", ParamKind::Marker, "Where they appear, if not around it.").optional(),
        ])
        .instant(),
    |args| Spawn {
        kind: args.kind("enemy").unwrap_or_default(),
        count: args.number("count").units(),
        cap: args.number("cap").units() as u8,
        radius: args.length("radius"),
        marker: args.text("at").to_owned(),
    },
    |this, actor| {
        let (view, kind, cap) = (actor.view(), this.kind, this.cap);
        let around = view.marker(&this.marker).unwrap_or(view.spot());
        for _ in 0..this.count {
            let spot = actor.random_spot(around, this.radius);
            actor.spawn(kind, spot, cap);
        }
        Status::Done
    }
);

struct Explode {
    /// The upward speed of the throw. This and the next two fields are per tick.
    rise: Len,
    push: Len,
    spin: i32,
    ticks: u32,
}
stateless!(
    Explode,
    Spec::new(
        "explode",
        1,
        "Dies, if it is not dead, and is thrown up with a random push and spin."
    )
    .params(&[
        Param::new("remove-after", ParamKind::TIME, "How long its body stays.").or("1s"),
        Param::new("rise", ParamKind::Number(Unit::Plain, 0, 100), "Its upward speed, in m/s.")
            .or("8"),
        Param::new(
            "push",
            ParamKind::Number(Unit::Plain, 0, 100),
            "Its greatest level speed, in m/s."
        )
        .or("4"),
        Param::new(
            "spin",
            ParamKind::Number(Unit::Plain, 0, 3600),
            "Its fastest turn, in degrees a second."
        )
        .or("720"),
    ])
    .instant(),
    |args| {
        let per_tick = |name| Number(args.number(name).0 / TICKS_PER_SECOND as i32);
        Explode {
            rise: per_tick("rise").length(),
            push: per_tick("push").length(),
            spin: per_tick("spin").angle().0.into(),
            ticks: args.number("remove-after").ticks(),
        }
    },
    |this, actor| {
        let velocity = actor.dice().in_disc(this.push) + Vec3::up(this.rise);
        let share = actor.dice().ratio().0 * 2 - Ratio::ONE.0;
        actor.explode(velocity, Angle::ZERO.turned((this.spin * share) >> 16), this.ticks);
        Status::Done
    },
    |_this, view| view.is_settled(),
    "it was changing its master"
);
