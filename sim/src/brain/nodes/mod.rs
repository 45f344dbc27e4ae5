//! The built-in nodes. They use only what a game's own nodes can.

mod combat;
mod companions;
mod conditions;
mod cooldowns;
mod finders;
mod flight;
mod items;
mod movement;
mod places;
mod scripting;
mod watchful;

use super::Registry;

pub(super) fn add_to(registry: Registry) -> Registry {
    let groups = [
        movement::add_to,
        flight::add_to,
        places::add_to,
        watchful::add_to,
        combat::add_to,
        companions::add_to,
        items::add_to,
        scripting::add_to,
        cooldowns::add_to,
        conditions::add_to,
        finders::add_to,
    ];
    groups.iter().fold(registry, |registry, add_to| add_to(registry))
}
