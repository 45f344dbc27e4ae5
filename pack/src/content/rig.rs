//! A model as one motion or one enemy uses it: where its bones are, in the body's own space.

use std::f64::consts::TAU;
use std::rc::Rc;

use aggro_model::math::{Point, Transform, add, scaled};
use aggro_model::{Clip, Model, NodeId, Stance};
use aggro_sim::content::is_name;
use aggro_sim::math::{Len, Vec3};
use aggro_sim::validate::limits::{MAX_FRAMES, MAX_SIZE_METRES, MAX_STEP};

use crate::metres::{point, raw};
use crate::reading::{Cx, Settings};
use crate::report::{Problem, Span, likest};
use crate::schema::blocks::bodies::enemy;
use crate::schema::blocks::motions::{Facing, modelled, motion};
use crate::schema::unit;
use crate::syntax::Value;

/// A motion's frames in a second.
pub const RATE: f64 = 60.0;
/// A root that never strays this many metres along an axis does not move along it.
const STILL: f64 = 0.005;
/// Looking through this many nodes, or down this many bones, counts as expanding one node.
const NODES_PER_COST: usize = 64;
const DEPTH_PER_COST: usize = 16;

pub struct Rig {
    /// Where its `model` is written.
    pub span: Span,
    pub path: String,
    pub scale: f64,
    pub model: Rc<Model>,
    /// Its clip's name, unless that is too long or unprintable for a pack.
    pub clip_name: Option<String>,
    faces: Facing,
    clip: Option<Rc<Clip>>,
    /// The clip's time at each frame, and then at its end.
    times: Vec<f64>,
    /// Where root motion has carried the body at each of those times.
    stances: Vec<Stance>,
}

/// What a motion or an enemy says of its model.
pub enum Rigging {
    Absent,
    /// It names one that could not be used, which has been reported.
    Broken,
    Ready(Rc<Rig>),
}

impl Rigging {
    /// A motion's model and clip. `length` is the one that is written.
    pub fn of_motion(cx: &Cx, settings: &mut Settings, length: Option<u16>) -> Rigging {
        let (clip, root) = (settings.value(&motion::CLIP), settings.value(&motion::ROOT));
        let own =
            Value { text: settings.node().title().to_owned(), span: settings.node().title_span() };
        Rigging::read(cx, settings, &[clip, root], |mut rig| {
            let names = rig.model.clip_names();
            let only = names.first().filter(|_| names.len() == 1 && clip.is_none());
            let only = only.map(|name| Value { text: name.clone(), span: own.span });
            let name = clip.or(only.as_ref()).unwrap_or(&own);
            let clip = rig.find_clip(cx, name)?;
            rig.time(cx, name, &clip, length)?;
            let carrier = match root {
                None => rig.model.find_carrier(&rig.model.trunk(), &clip, &rig.times),
                Some(root) if root.text == "none" => None,
                Some(root) => Some(rig.model.carrier(rig.bone(cx, root)?)),
            };
            let depth = carrier.map_or(0, |it| rig.model.ancestry(it.node()).count());
            cx.spend(rig.span, rig.times.len() * (1 + depth / DEPTH_PER_COST))?;
            rig.stances =
                carrier.map_or_else(Vec::new, |it| rig.model.stances(&clip, it, &rig.times));
            let clip_name = cx.read(name, unit::text).filter(|name| is_name(name));
            Some(Rig { clip: Some(clip), clip_name, ..rig })
        })
    }

    /// An enemy's model, as it stands between motions.
    pub fn of_enemy(cx: &Cx, settings: &mut Settings) -> Rigging {
        let stance = settings.value(&enemy::STANCE);
        Rigging::read(cx, settings, &[stance], |rig| match stance {
            Some(name) => Some(Rig { clip: Some(rig.find_clip(cx, name)?), ..rig }),
            None => Some(rig),
        })
    }

    fn read(
        cx: &Cx,
        settings: &mut Settings,
        dependants: &[Option<&Value>],
        finish: impl FnOnce(Rig) -> Option<Rig>,
    ) -> Rigging {
        let (scale, faces) = (settings.given(modelled::SCALE), settings.given(modelled::FACES));
        let Some(name) = settings.value(&modelled::MODEL) else {
            let is_set = scale.is_some_and(|it| it != modelled::SCALE.default())
                || faces.is_some_and(|it| it != modelled::FACES.default());
            if dependants.iter().all(Option::is_none) && !is_set {
                return Rigging::Absent;
            }
            settings.require(&modelled::MODEL);
            return Rigging::Broken;
        };
        let rig = cx.model(name).and_then(|(path, model)| {
            cx.spend(name.span, model.size() / NODES_PER_COST)?;
            let scale = scale.unwrap_or_else(|| modelled::SCALE.default());
            let faces = faces.unwrap_or_else(|| modelled::FACES.default());
            let (span, times, (clip, clip_name, stances)) =
                (name.span, vec![0.0], Default::default());
            finish(Rig { span, path, scale, clip_name, model, faces, clip, times, stances })
        });
        rig.map_or(Rigging::Broken, |rig| Rigging::Ready(rig.into()))
    }

    pub fn ready(&self) -> Option<&Rc<Rig>> {
        if let Rigging::Ready(rig) = self { Some(rig) } else { None }
    }

    /// The rig in which to look for `bone`. Its absence is reported.
    pub fn for_bone(&self, cx: &Cx, bone: &Value) -> Option<&Rig> {
        if let Rigging::Absent = self {
            let hint = "give the motion or the enemy that this is in a `model`";
            cx.error(bone.span, Problem::new("a bone needs a model", hint));
        }
        self.ready().map(|rig| &**rig)
    }
}

impl Rig {
    pub fn frames(&self) -> u16 {
        (self.times.len() - 1) as u16
    }

    fn find_clip(&self, cx: &Cx, name: &Value) -> Option<Rc<Clip>> {
        let names = self.model.clip_names();
        let find = |name: &str| {
            let mut found = (0..names.len()).filter(|index| names[*index] == name);
            match (found.next(), found.next()) {
                (Some(index), None) => Ok(cx.models.clip(&self.path, &self.model, index)?),
                (Some(_), Some(_)) => Err(self.ambiguous("clip", name)),
                (None, _) => Err(self.unknown("clip", name, names.iter().map(String::as_str))),
            }
        };
        cx.read(name, find)
    }

    pub fn bone(&self, cx: &Cx, name: &Value) -> Option<NodeId> {
        cx.spend(name.span, self.model.size() / NODES_PER_COST)?;
        cx.read(name, |name: &str| match self.model.named(name)[..] {
            [bone] => Ok(bone),
            [] => Err(self.unknown("bone", name, self.model.bones().map(|it| self.model.name(it)))),
            _ => Err(self.ambiguous("bone", name)),
        })
    }

    fn unknown<'a>(&self, what: &str, name: &str, known: impl Iterator<Item = &'a str>) -> Problem {
        let known: Vec<_> = known.filter(|it| !it.is_empty()).collect();
        let hint = match likest(name, &known)[..] {
            [] => Problem::unknown(what, name, known).hint,
            ref near => Some(format!("did you mean `{}`?", near.join("` or `"))),
        };
        Problem { message: format!("`{}` has no {what} `{name}`", self.path), hint }
    }

    fn ambiguous(&self, what: &str, name: &str) -> Problem {
        let message = format!("`{}` has more than one {what} called `{name}`", self.path);
        Problem::new(message, "rename one, and export it again")
    }

    fn time(&mut self, cx: &Cx, name: &Value, clip: &Clip, length: Option<u16>) -> Option<()> {
        let own = length_in_frames(clip);
        if length.is_none() && own > f64::from(MAX_FRAMES) {
            let message =
                format!("this clip lasts {own} frames, and a motion at most {MAX_FRAMES}");
            cx.error(name.span, Problem::new(message, "split it into a clip for each move"));
            return None;
        }
        let frames = length.unwrap_or(own as u16);
        let step =
            if f64::from(frames) == own { 1.0 / RATE } else { clip.seconds / f64::from(frames) };
        self.times =
            (0..frames).map(|frame| f64::from(frame) * step).chain([clip.seconds]).collect();
        Some(())
    }

    /// A point of the file as the body has it, in metres. glTF is right-handed, so x changes sign.
    fn in_body(&self, [x, y, z]: Point) -> Point {
        let (left, ahead) = match self.faces {
            Facing::PlusZ => (x, z),
            Facing::MinusZ => (-x, -z),
            Facing::PlusX => (-z, x),
            Facing::MinusX => (z, -x),
        };
        scaled([-left, y, ahead], self.scale)
    }

    /// A frame's place among the times. One past the end is the end.
    fn moment(&self, frame: u16) -> usize {
        usize::from(frame).min(self.times.len() - 1)
    }

    /// Where a node is in the file at a frame.
    pub fn pose(&self, node: NodeId, frame: u16) -> Transform {
        match &self.clip {
            Some(clip) => self.model.pose(clip, node, self.times[self.moment(frame)]),
            None => self.model.rest(node),
        }
    }

    /// A point of the file as the body has it at a frame, once root motion is taken out.
    pub fn carried(&self, frame: u16, at: Point) -> Point {
        self.in_body(self.stances.get(self.moment(frame)).map_or(at, |stance| stance.sees(at)))
    }

    /// The point `offset` metres along the axes of a bone that has this `pose`, as the body has it.
    pub fn along_bone(&self, pose: &Transform, frame: u16, offset: Point) -> Point {
        self.carried(frame, pose.unscaled().place(scaled(offset, 1.0 / self.scale)))
    }

    /// Where the point `offset` metres along a bone's axes is at each of `frames`, to the millimetre.
    pub fn track(
        &self,
        cx: &Cx,
        bone: &Value,
        offsets: impl ExactSizeIterator<Item = (u16, Vec3)>,
    ) -> Option<Vec<Vec3>> {
        let node = self.bone(cx, bone)?;
        let depth = self.model.ancestry(node).count();
        cx.spend(bone.span, offsets.len() * (1 + depth / DEPTH_PER_COST))?;
        let place = |(frame, offset): (u16, Vec3)| {
            let at = self.along_bone(&self.pose(node, frame), frame, point(offset));
            let [x, y, z] = at.map(|axis| Len::from_raw(raw(axis) as i32));
            if at.iter().all(|axis| axis.abs() <= f64::from(MAX_SIZE_METRES)) {
                return Some(Vec3::new(x, y, z));
            }
            let message =
                format!("this bone is over {MAX_SIZE_METRES} m from the body on frame {frame}");
            cx.error(bone.span, Problem::new(message, CENTIMETRES));
            None
        };
        offsets.map(place).collect()
    }

    /// The stances from which and to which each frame takes the body. The last frame also takes it
    /// through what is left of the clip.
    fn strides(&self) -> impl Iterator<Item = (Stance, Stance)> {
        let frames = self.stances.len().saturating_sub(1);
        let to = move |frame| if frame + 1 == frames { frames } else { frame };
        (0..frames).map(move |it| (self.stances[it.saturating_sub(1)], self.stances[to(it)]))
    }

    /// The root's step on each frame, in the units of [`Len`], or none if it stays in place.
    pub fn steps(&self, cx: &Cx) -> Vec<[i64; 3]> {
        let mut sum = [0.0; 3];
        let sums = self.strides().map(|(from, to)| {
            sum = add(sum, scaled(self.in_body(to.sees(from.origin)), -1.0));
            sum
        });
        let sums: Vec<_> = sums.collect();
        let moves = [0, 1, 2].map(|axis| !sums.iter().all(|sum| sum[axis].abs() < STILL));
        let steps =
            differences(sums.iter().map(|sum| {
                std::array::from_fn(|axis| if moves[axis] { raw(sum[axis]) } else { 0 })
            }));
        let is_wild = |step: &[i64; 3]| step.iter().any(|axis| axis.abs() > MAX_STEP.wide());
        if let Some(frame) = steps.iter().position(is_wild) {
            let message = format!("the clip's root moves faster than 300 m/s on frame {frame}");
            cx.error(self.span, Problem::new(message, CENTIMETRES));
            return Vec::new();
        }
        steps
    }

    /// The root's turn to the right on each frame, in 65,536ths of a circle, or none if it makes none.
    pub fn turns(&self) -> Vec<[i64; 1]> {
        let turned = |(_, to): (Stance, Stance)| (self.stances[0].yaw - to.yaw) / TAU * 65_536.0;
        let turns = self.strides().any(|stride| turned(stride).abs() >= 32.0);
        differences(self.strides().map(|it| [if turns { turned(it).round() as i64 } else { 0 }]))
    }
}

/// The frames of a motion that does not stretch this clip. They may be more than a motion can have.
pub fn length_in_frames(clip: &Clip) -> f64 {
    (clip.seconds * RATE).round().max(1.0)
}

const CENTIMETRES: &str = "if the model is in centimetres, set scale=0.01";

/// The steps between running totals, which lose nothing to rounding. There are none if all are zero.
fn differences<const N: usize>(sums: impl Iterator<Item = [i64; N]>) -> Vec<[i64; N]> {
    let mut last = [0; N];
    let step = |sum: [i64; N]| {
        let before = std::mem::replace(&mut last, sum);
        std::array::from_fn(|axis| sum[axis] - before[axis])
    };
    let steps: Vec<[i64; N]> = sums.map(step).collect();
    if steps.iter().all(|step| *step == [0; N]) { Vec::new() } else { steps }
}
