//! Nodes that read and cut short the brain's own cooldowns and recasts.

use super::movement::stateless;
use crate::brain::{
    Action, Actor, Amount, Args, Condition, Number, Param, ParamKind, Registry, Slot, Spec, Status,
    Unit, View,
};
use crate::budget;
use crate::tick::Tick;

pub(super) fn add_to(registry: Registry) -> Registry {
    registry.action::<Clear>().action::<Shorten>().condition::<Left>()
}

const COOLDOWN: Param = Param::new(
    "cooldown",
    ParamKind::Cooldown,
    "The `name=` of a `cooldown` or a `once`, or a table's row or group.",
);

/// The cooldowns that one name stands for, by their place in the brain's list.
#[derive(Clone, Copy)]
struct Named(Option<u16>);

impl Named {
    fn new(args: &Args) -> Named {
        Named(args.cooldown(COOLDOWN.name))
    }

    fn slots<'a>(self, view: &View<'a>) -> &'a [Slot] {
        let named = self.0.and_then(|at| view.mind.brain.cooldowns.get(usize::from(at)));
        let slots = named.map_or(&[][..], |named| &named.slots);
        budget::spend(slots.len());
        slots
    }

    fn change(self, actor: &mut Actor, new_end: impl Fn(Tick) -> Tick) -> Status {
        for slot in self.slots(&actor.view()).to_vec() {
            let state = &mut actor.agent.brain;
            state.set(slot, new_end(state.get(slot)));
        }
        Status::Done
    }
}

struct Clear(Named);
stateless!(
    Clear,
    Spec::new("clear-cooldown", 1, "Ends a cooldown or a recast, or lets a `once` run again.")
        .params(&[COOLDOWN])
        .instant(),
    |args| Clear(Named::new(args)),
    |this, actor| this.0.change(actor, |_| Tick(0))
);

struct Shorten(Named, Amount);
stateless!(
    Shorten,
    Spec::new("shorten-cooldown", 1, "Takes time off a cooldown or a recast that is running.")
        .params(&[COOLDOWN, Param::new("by", ParamKind::Amount(Unit::Ticks), "How much.")])
        .instant(),
    |args| Shorten(Named::new(args), args.amount("by")),
    |this, actor| {
        let ticks = actor.roll(this.1).ticks();
        this.0.change(actor, |end| if end == Tick::NEVER { end } else { end - ticks })
    }
);

struct Left(Named);

impl Condition for Left {
    const SPEC: Spec =
        Spec::new("cooldown-left", 1, "The time until a cooldown or a recast is over.")
            .params(&[COOLDOWN])
            .unit(Unit::Ticks);

    fn new(args: &Args) -> Left {
        Left(Named::new(args))
    }

    fn read(&self, view: &View) -> Option<Number> {
        let ends = self.0.slots(view).iter().map(|slot| view.agent.brain.get::<Tick>(*slot));
        Some(Number::of_ticks(ends.max().unwrap_or_default().since(view.now())))
    }
}
