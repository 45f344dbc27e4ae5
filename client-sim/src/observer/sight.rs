//! What one picture shows: which attacks touch whom, and how the player stands against each.

use aggro_client::display::{Animation, Display, Field, Figure, Missile, Source, Tracer};
use aggro_client::event::{Attack, Outcome, Part};
use aggro_client::units::{Point, metres, turn};
use aggro_sim::content::{Build, Content, Hit, WindowKind};
use aggro_sim::id::{BodyId, ClassId, KindId, PartId};
use aggro_sim::pack::Stage;
use aggro_sim::tick::Tick;

use super::walls::{Cover, Scenery};
use crate::contact::{self, Placed, Rod, Slice, Target, heading, raised};

/// An overlap of less than this, in metres, may be a touch or a miss. The simulation calls one under
/// 1 mm a miss, so that its rounding never makes a hit that the screen did not show.
pub(super) const GRAZE: f32 = 0.002;
/// How far either side of their facing a player is sure to guard or parry: 80°, less four of the
/// simulation's steps of angle for its rounding.
const FRONT: f32 = (80.0 - 4.0 * 360.0 / 65_536.0) * std::f32::consts::PI / 180.0;
/// How far below its centre a zone reaches, and the height of the body that it looks for walls as.
const ZONE_DEPTH: f32 = 0.5;
const ZONE_STATURE: f32 = 1.0;

/// The best that the player's motion does against one attack, from the weakest.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum Defence {
    Open,
    Guard,
    Parry,
    IFrames,
}

impl Defence {
    pub fn allows(self, outcome: Outcome) -> bool {
        match outcome {
            Outcome::Hit => self == Defence::Open,
            Outcome::Guarded => self <= Defence::Guard,
            Outcome::Evaded | Outcome::Parried | Outcome::Missed => true,
        }
    }
}

/// A live hitbox, a shot or a zone, as displayed.
#[derive(Clone, Copy)]
pub(super) struct Weapon<'a> {
    pub attack: Attack,
    /// The figure that swings a hitbox. A shot or a zone has none.
    pub wielder: Option<&'a Figure>,
    hit: &'a Hit,
    form: Form,
}

#[derive(Clone, Copy)]
enum Form {
    Hitbox { shape: Placed, origin: Point, stature: f32, parryable: bool },
    Shot { path: Rod, heading: f32 },
    Zone { shape: Slice, centre: Point },
}

impl Weapon<'_> {
    /// Whether the weapon reaches `depth` metres into `body`, if no wall is in the way.
    pub fn enters(&self, body: Target, depth: f32) -> bool {
        let shape = match self.form {
            Form::Hitbox { shape, .. } => shape,
            Form::Shot { path, .. } => Placed::Rod(path),
            Form::Zone { shape, .. } => Placed::Slice(shape),
        };
        body.shrunk(depth).is_some_and(|core| core.meets(shape))
    }

    /// Whether the first touch decides the attack. A zone rests between its hits instead.
    pub fn is_spent_by_a_touch(&self) -> bool {
        !matches!(self.form, Form::Zone { .. })
    }
}

pub(super) struct Sight<'a> {
    pub me: &'a Figure,
    pub content: &'a Content,
    pub scenery: Scenery<'a>,
    display: &'a Display,
    build: &'a Build,
}

impl<'a> Sight<'a> {
    /// What `display` shows, once play has started.
    pub fn of(display: &'a Display, stage: &'a Stage) -> Option<Sight<'a>> {
        let (me, content) = (&display.me.as_ref()?.figure, stage.content());
        let scenery =
            Scenery { level: stage.level(), gates: display.gates, platforms: &display.platforms };
        let build = &content.classes[ClassId(me.kind as u8)].build;
        Some(Sight { me, content, scenery, display, build })
    }

    pub fn tick(&self) -> Tick {
        self.display.tick
    }

    pub fn is_alive(&self) -> bool {
        self.me.health > 0
    }

    pub fn my_body(&self) -> Target {
        Target::of(self.me.position, self.build)
    }

    /// The build of an enemy, or of the player.
    pub fn build(&self, figure: &Figure) -> &'a Build {
        match figure.id {
            BodyId::Enemy(_) => &self.content.kinds[KindId(figure.kind)].build,
            BodyId::Player(_) => self.build,
        }
    }

    fn is_foe(&self, enemy: &Figure) -> bool {
        self.build(enemy).faction != self.build.faction
    }

    /// The enemies of other factions than the player's.
    pub fn foes(&self) -> impl Iterator<Item = &'a Figure> {
        self.display.enemies.iter().filter(|it| self.is_foe(it))
    }

    pub fn hurtboxes(
        &self,
        enemy: &'a Figure,
    ) -> impl Iterator<Item = (Option<PartId>, Target)> + use<'a> {
        contact::hurtboxes(enemy, self.build(enemy), self.content)
    }

    /// What lies between a weapon and a body that it reaches.
    pub fn cover(&self, weapon: &Weapon, body: Target) -> Cover {
        match weapon.form {
            _ if weapon.hit.through_walls => Cover::Clear,
            Form::Hitbox { origin, stature, .. } => {
                self.scenery.hides_from_swing(origin, stature, body)
            }
            Form::Shot { path, .. } => (body.entry(path))
                .map_or(Cover::Partial, |share| self.scenery.hides_from_shot(path, share, body)),
            Form::Zone { centre, .. } => self.scenery.hides_from_swing(centre, ZONE_STATURE, body),
        }
    }

    fn hitboxes(&self, figure: &'a Figure) -> impl Iterator<Item = Weapon<'a>> {
        figure.animation.into_iter().flat_map(move |now| {
            let (motion, frame) = (&self.content.motions[now.motion], now.frame as u16);
            motion.shapes_at(frame).map(move |(group, shape)| Weapon {
                attack: Attack { by: figure.id, start: now.start, part: Part::Group(group) },
                wielder: Some(figure),
                hit: &self.content.hits[motion.groups[usize::from(group)]],
                form: Form::Hitbox {
                    shape: Placed::of(shape, figure.position, figure.facing),
                    origin: figure.position,
                    stature: metres(self.build(figure).height),
                    parryable: motion.is_open(WindowKind::Parryable, frame),
                },
            })
        })
    }

    fn shot(&self, shot: &Missile) -> Weapon<'a> {
        let (data, Missile { attack, from, heading, .. }) =
            (&self.content.projectiles[shot.projectile], *shot);
        let path = Rod { from, to: shot.position, radius: metres(data.radius) };
        let hit = &self.content.hits[data.hit];
        Weapon { attack, wielder: None, hit, form: Form::Shot { path, heading } }
    }

    fn ray(&self, ray: &Tracer) -> Weapon<'a> {
        let (data, Tracer { attack, from, to, .. }) = (&self.content.rays[ray.ray], *ray);
        let path = Rod { from, to, radius: metres(data.radius) };
        let form = Form::Shot { path, heading: heading(from, to) };
        Weapon { attack, wielder: None, hit: &self.content.hits[data.hit], form }
    }

    /// A zone, as the attack that it would be if it hit in this tick.
    fn zone(&self, field: &Field) -> Weapon<'a> {
        let data = &self.content.zones[field.zone];
        let (cue, age) = (field.attack.part.number(), self.tick().since(field.attack.start) as u16);
        let shape = Slice {
            base: raised(field.centre, -ZONE_DEPTH),
            radius: field.radius,
            height: metres(data.height) + ZONE_DEPTH,
            heading: 0.0,
            half_width: std::f32::consts::PI,
        };
        Weapon {
            attack: Attack { part: Part::Zone { cue, age }, ..field.attack },
            wielder: None,
            hit: &self.content.hits[data.hit],
            form: Form::Zone { shape, centre: field.centre },
        }
    }

    pub fn hostile_zones(&self) -> impl Iterator<Item = &'a Field> + use<'a> {
        self.display.zones.iter().filter(|field| field.hostile)
    }

    /// Everything on screen that can hurt the player. A grab takes only its enemy's master.
    pub fn threats(&self) -> impl Iterator<Item = Weapon<'a>> {
        let moving =
            self.display.enemies.iter().filter(|it| it.animation.is_some() && self.is_foe(it));
        let swings = moving.flat_map(|enemy| {
            self.hitboxes(enemy).filter(|it| {
                !it.hit.is_aid() && (it.hit.grab.is_none() || enemy.source == Source::Own)
            })
        });
        swings
            .chain(self.display.shots.iter().filter(|shot| shot.hostile).map(|it| self.shot(it)))
            .chain(self.display.rays.iter().filter(|ray| ray.hostile).map(|it| self.ray(it)))
            .chain(self.hostile_zones().map(|it| self.zone(it)))
    }

    /// The player's own live hitboxes and projectiles that can harm.
    pub fn my_weapons(&self) -> impl Iterator<Item = Weapon<'a>> {
        let shots = self.display.shots.iter().filter(|shot| shot.attack.by == self.me.id);
        self.hitboxes(self.me).chain(shots.map(|it| self.shot(it))).filter(|it| !it.hit.is_aid())
    }

    /// The player's own rays that can harm.
    pub fn my_rays(&self) -> impl Iterator<Item = &'a Tracer> {
        self.display.rays.iter().filter(|ray| {
            ray.attack.by == self.me.id
                && !self.content.hits[self.content.rays[ray.ray].hit].is_aid()
        })
    }

    fn windows(&self, animation: Option<Animation>) -> impl Iterator<Item = WindowKind> {
        let open = |now: Animation| self.content.motions[now.motion].windows_at(now.frame as u16);
        animation.into_iter().flat_map(open)
    }

    pub fn is_invulnerable(&self, figure: &Figure) -> bool {
        self.windows(figure.animation).any(|window| window == WindowKind::Invulnerable)
    }

    /// How the player is shown to stand against `weapon`.
    pub fn defence(&self, weapon: &Weapon) -> Defence {
        let (bearing, parryable) = match weapon.form {
            Form::Hitbox { origin, parryable, .. } => {
                (heading(self.me.position, origin), parryable)
            }
            Form::Shot { heading, .. } => (heading + std::f32::consts::PI, false),
            Form::Zone { .. } if self.is_invulnerable(self.me) => return Defence::IFrames,
            Form::Zone { .. } => return Defence::Open,
        };
        let is_faced = turn(self.me.facing, bearing).abs() <= FRONT;
        let guardable = !weapon.hit.unguardable && weapon.hit.grab.is_none();
        let defences = self.windows(self.me.animation).map(|window| match window {
            WindowKind::Invulnerable => Defence::IFrames,
            WindowKind::Parry if is_faced && parryable => Defence::Parry,
            WindowKind::Guard { .. } if is_faced && guardable => Defence::Guard,
            _ => Defence::Open,
        });
        defences.max().unwrap_or(Defence::Open)
    }
}
