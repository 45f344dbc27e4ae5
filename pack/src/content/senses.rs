//! A kind's sensors and targeting policy.

use aggro_sim::content::{Policy, Sensors, Targeting};

use crate::reading::{Cx, Fields};
use crate::schema::unit::{LENGTH, WIDTH, choice, or_none, percent, ticks, whole};
use crate::syntax::Node;

const POLICIES: &[(&str, Policy)] =
    &[("nearest", Policy::Nearest), ("threat", Policy::Threat), ("none", Policy::None)];

pub fn read(cx: &Cx, kind: &mut Fields) -> (Sensors, Targeting) {
    let absent = Node::default();
    let mut fields = cx.fields(kind.one("sensors").unwrap_or(&absent));
    let interval = fields.get_or("interval", ticks(1..=600), "6");
    let mut every = |key| fields.get(key, ticks(1..=600)).unwrap_or(interval);
    let sensors = Sensors {
        sight_interval: every("sight-interval"),
        threat_interval: every("threat-interval"),
        wall_interval: every("wall-interval"),
        interval: every("hearing-interval"),
        wall_range: fields.get_or("walls", LENGTH, "4"),
        rays: fields.get_or("rays", whole(1..=14), "5"),
        hearing: fields.get_or("hearing", LENGTH, "8"),
        sight: fields.get_or("sight", LENGTH, "25"),
        sight_half_width: fields.get_or("sight-width", WIDTH, "140"),
        threat_decay: fields.get_or("threat-decay", percent(0..=100), "10"),
    };
    fields.finish();

    let mut fields = cx.fields(kind.one("targeting").unwrap_or(&absent));
    let policy = fields.next_arg().and_then(|word| cx.read(word, choice("policy", POLICIES)));
    let targeting = Targeting {
        policy: policy.unwrap_or(Policy::Threat),
        margin: fields.get_or("margin", percent(0..=1000), "20"),
        give_up: fields.get_or("give-up", LENGTH, "60"),
        leash: fields.get_or("leash", or_none(LENGTH), "none"),
    };
    fields.finish();
    (sensors, targeting)
}
