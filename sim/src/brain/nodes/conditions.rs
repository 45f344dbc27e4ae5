//! The built-in names of the expression language.

use crate::brain::{
    Args, Condition, Number, Object, ObjectKind, Param, ParamKind, Registry, Sensor, Spec, Unit,
    View,
};
use crate::id::{KindId, MeterId, ModifierId, PartId, RoleId};
use crate::math::{Angle, Len};
use crate::stable::BodyId;

/// Declares each condition: its fields, its spec, how it is built and how it is read.
macro_rules! conditions {
    ($($type:ident($($field:ident: $field_type:ty = $new:expr),*): $spec:expr, |$view:ident| $read:expr;)*) => {
        $(
            struct $type {
                $($field: $field_type,)*
            }

            impl Condition for $type {
                const SPEC: Spec = $spec;

                fn new(_args: &Args) -> $type {
                    $type { $($field: { let new: fn(&Args) -> $field_type = $new; new(_args) },)* }
                }

                fn read(&self, $view: &View) -> Option<Number> {
                    let $type { $($field,)* } = self;
                    Some($read.into())
                }
            }
        )*

        pub(super) fn add_to(registry: Registry) -> Registry {
            registry$(.condition::<$type>())*
        }
    };
}

const fn own(name: &'static str, doc: &'static str) -> Spec {
    Spec::new(name, 1, doc)
}

const fn of_player(name: &'static str, doc: &'static str) -> Spec {
    own(name, doc).input(ObjectKind::Player)
}

fn player(view: &View) -> Option<BodyId> {
    view.subject()?.object.body()
}

fn distance(view: &View) -> Option<Len> {
    Some(view.position().distance(view.subject()?.position))
}

pub(super) fn is_item(view: &View, object: Object, kind: &str) -> bool {
    matches!(object, Object::Item(item) if kind.is_empty() || view.level().items()[item].kind == kind)
}

pub(super) const ITEM_KIND: Param =
    Param::new("kind", ParamKind::ItemKind, "Only items of this kind.").optional();
pub(super) const ALLY_KIND: Param =
    Param::new("kind", ParamKind::Kind, "Only allies of this kind.").optional();
pub(super) const WITHIN: Param =
    Param::new("within", ParamKind::LENGTH, "Only this near.").or("4096m");
const PART: &[Param] = &[Param::new("part", ParamKind::Part, "One of its parts.")];
const AREA: &[Param] = &[Param::new("area", ParamKind::Area, "One of the level's areas.")];

conditions! {
    HasTarget(): of_player("has-target", "Whether there is a player: the one passed down, or else its target."),
        |_view| true;
    Distance(): of_player("distance", "How far away the player is.").unit(Unit::Metres),
        |view| distance(view)?;
    Height(): of_player("height", "How far above it the player is; negative if below.").unit(Unit::Metres),
        |view| view.subject()?.position.y - view.position().y;
    Bearing(): of_player("angle", "How far from straight ahead the player is, 0 to 180.").unit(Unit::Degrees),
        |view| view.body().facing.apart(view.heading_to(view.subject()?.position));
    TargetHealth(): of_player("target-health", "The player's health.").unit(Unit::Percent),
        |view| Number::whole(view.subject()?.health.into());
    OnGround(): of_player("target-on-ground", "Whether the player is on the ground."),
        |view| view.subject()?.on_ground;
    LineOfSight(): of_player("line-of-sight", "Whether no wall hides the player, whichever way it faces.")
        .sensors(&[Sensor::LineOfSight]),
        |view| view.senses().has_line_to(player(view)?);
    Sees(): of_player("sees", "Whether the player is in its cone of sight, and not behind a wall.")
        .sensors(&[Sensor::LineOfSight]),
        |view| view.senses().sees(player(view)?);
    Hears(): of_player("hears", "Whether the player is within its hearing."),
        |view| view.senses().hears(player(view)?);
    Threat(): of_player("threat", "The damage that the player has dealt it, less decay.").unit(Unit::Plain),
        |view| view.senses().threat(player(view)?);
    TargetInArea(area: String = |args| args.text("area").to_owned()):
        of_player("target-in-area", "Whether the player is in an area.").params(AREA),
        |view| view.level().area(area)?.contains(view.subject()?.position);
    InArea(area: String = |args| args.text("area").to_owned()):
        own("in-area", "Whether it is in an area.").params(AREA),
        |view| view.level().area(area)?.contains(view.position());
    GateClosed(gate: String = |args| args.text("gate").to_owned()):
        own("gate-closed", "Whether a gate is closed.")
            .params(&[Param::new("gate", ParamKind::Gate, "One of the level's gates.")]),
        |view| view.gates().is_closed(view.level().gates().find(gate)?);
    Health(): own("health", "Its own health.").unit(Unit::Percent),
        |view| {
            let (health, max) = (view.body().health.max(0) as u64, view.body().max_health.max(1) as u64);
            Number((health * 100_000).div_ceil(max).min(100_000) as i32)
        };
    Life(): own("health-points", "Its own health, in points.").unit(Unit::Plain),
        |view| Number::whole(view.body().health);
    Dead(): own("dead", "Whether it has just died. Only a machine's transitions are checked then."),
        |view| !view.body().is_alive();
    Meter(meter: MeterId = |args| args.meter("meter").unwrap_or_default()):
        own("meter", "The points in one of its meters.")
            .params(&[Param::new("meter", ParamKind::Meter, "Such as poise or stamina.")])
            .unit(Unit::Plain),
        |view| Number::whole(view.body().meter(*meter, &view.kind().build)?);
    HasModifier(modifier: ModifierId = |args| args.modifier("modifier").unwrap_or_default()):
        own("has-modifier", "Whether it has a modifier.")
            .params(&[Param::new("modifier", ParamKind::Modifier, "Which one.")]),
        |view| view.body().modifiers().any(|own| own == *modifier);
    Broken(part: PartId = |args| args.part("part").unwrap_or_default()):
        own("broken", "Whether one of its parts is broken or severed.").params(PART),
        |view| view.body().broken.has(view.kind().build.part(*part)?.0);
    PartHealth(part: PartId = |args| args.part("part").unwrap_or_default()):
        own("part-health", "The health of one of its parts.").params(PART).unit(Unit::Percent),
        |view| Number::whole(view.body().part_health(view.kind().build.part(*part)?.0).into());
    Flying(): own("flying", "Whether it is on the wing. It is not while it leaps or falls."),
        |view| view.spot().is_flying();
    Altitude(): own("altitude", "How far above the floor it is, or over a gap above the last floor.").unit(Unit::Metres),
        |view| view.position().y - view.level().beneath(view.spot()).position.y;
    OverFloor(): own("over-floor", "Whether there is floor straight below it."),
        |view| view.level().beneath(view.spot()).position.flat() == view.position().flat();
    Taunted(): own("taunted", "Whether a taunt holds it."),
        |view| view.senses().taunter(view.now()).is_some();
    Lost(): of_player("lost", "Whether it neither sees nor hears the player. That takes `forget`."),
        |view| view.subject()?.is_lost;
    SinceSeen(): of_player("since-seen", "The time since it last knew where the player was.").unit(Unit::Ticks),
        |view| {
            let lost = view.senses().lost(view.subject()?.object.body_id()?);
            Number::of_ticks(lost.map_or(0, |(_, tick)| view.now().since(tick)))
        };
    HeardNoise(): own("heard-noise", "Whether it has heard a noise in the last 10 s, and not investigated."),
        |view| view.senses().noise(view.now()).is_some();
    Role(role: Option<RoleId> = |args| args.role("role")):
        own("role", "Whether it has this role in its squad.")
            .params(&[Param::new("role", ParamKind::Role, "One of a squad's roles.")]),
        |view| view.duty().posting.role == *role;
    SquadSize(): own("squad-size", "How many of its squad are alive, itself included.").unit(Unit::Plain),
        |view| Number::whole(view.duty().posting.strength.max(1).into());
    FriendDistance(): own("friend-distance", "How far away the player whom it follows is.")
        .unit(Unit::Metres).sensors(&[Sensor::Friends]),
        |view| view.position().distance(view.senses().friend?.position.get());
    FriendHealth(): own("friend-health", "The health of the player whom it follows.")
        .unit(Unit::Percent).sensors(&[Sensor::Friends]),
        |view| Number::whole(view.senses().friend?.health.into());
    FriendDown(): own("friend-down", "Whether a player of its own faction lies dead.").sensors(&[Sensor::Friends]),
        |view| view.senses().fallen.is_some();
    Attacked(): own("attacked", "Whether any player has begun an attack that may reach it."),
        |view| view.senses().incoming(view.now()).is_some();
    Impact(): own("attack-lands-in", "The time until an incoming attack can hit.").unit(Unit::Ticks),
        |view| Number::of_ticks(view.senses().incoming(view.now())?.lands.since(view.now()));
    SinceHurt(): own("since-hurt", "The time since it last lost health to a hit; very long if it never has.")
        .unit(Unit::Ticks),
        |view| Number::of_ticks(view.senses().last_hurt().map_or(u32::MAX, |hurt| view.now().since(hurt)));
    CanAttack(): own("can-attack", "Whether it is settled with its master and has an attack slot."),
        |view| view.may_attack();
    Phase(): own("phase", "The number of its phase. The first is 1.").unit(Unit::Plain),
        |view| Number::whole(i32::from(view.phase()) + 1);
    HomeDistance(): own("home-distance", "How far it is from where it was spawned.").unit(Unit::Metres),
        |view| view.position().distance(view.home().position);
    Wall(side: Option<Angle> = |args| {
            let at = ["ahead", "right", "behind", "left"].iter().position(|side| *side == args.text("side"));
            at.map(|quarters| Angle::degrees(90 * quarters as i32))
        }):
        own("wall-distance", "How far away a wall is, up to the wall sensor's range.")
            .params(&[Param::new("side", ParamKind::Choice(&["any", "ahead", "right", "behind", "left"]), "Where to look.").or("any")])
            .unit(Unit::Metres)
            .sensors(&[Sensor::Walls]),
        |view| {
            let wall = |heading| view.senses().wall(heading, view.kind().sensors.wall_range);
            match side {
                Some(side) => wall(view.body().facing + *side),
                None => (0..8).map(|eighths| wall(Angle(eighths << 13))).min()?,
            }
        };
    Players(within: Len = |args| args.length("within")):
        own("players-near", "How many players it has noticed, up to six.").params(&[WITHIN]).unit(Unit::Plain),
        |view| Number::whole(view.players().filter(|it| view.position().within(it.position, *within)).count() as i32);
    ItemNear(kind: String = |args| args.text("kind").to_owned(), within: Len = |args| args.length("within")):
        own("item-near", "Whether it senses a free item.").params(&[ITEM_KIND, WITHIN]).sensors(&[Sensor::Items]),
        |view| view.items().any(|it| is_item(view, it.object, kind) && view.position().within(it.position, *within));
    AllyNear(kind: Option<KindId> = |args| args.kind("kind"), within: Len = |args| args.length("within")):
        own("ally-near", "Whether it senses an ally.").params(&[ALLY_KIND, WITHIN]).sensors(&[Sensor::Allies]),
        |view| view.allies().any(|it| (kind.is_none() || it.kind == *kind) && view.position().within(it.position, *within));
    ItemDistance(): own("item-distance", "How far away the item is.").input(ObjectKind::Item).unit(Unit::Metres),
        |view| distance(view)?;
    AllyDistance(): own("ally-distance", "How far away the ally is.").input(ObjectKind::Ally).unit(Unit::Metres),
        |view| distance(view)?;
    AllyHealth(): own("ally-health", "The ally's health.").input(ObjectKind::Ally).unit(Unit::Percent),
        |view| Number::whole(view.subject()?.health.into());
}
