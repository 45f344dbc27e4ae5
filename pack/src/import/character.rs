//! Drafts an enemy from a model: its body, its parts, a motion for each clip, and a brain to try them.

use std::collections::BTreeSet;

use aggro_model::math::{length, scaled, sub};
use aggro_model::{Carrier, Model, NodeId};
use aggro_sim::content::MIN_WIND_UP;
use aggro_sim::validate::limits::{MAX_FRAMES, MAX_SIZE_METRES};

use super::anatomy::{Anatomy, Rod};
use super::swing::{Swing, Take};
use super::words::{BETWEEN, DEATH, STAGGER, says, slug};
use super::{ImportOptions, Imported, metres, point, quoted};
use crate::content::rig::{RATE, length_in_frames};
use crate::outline::spell;
use crate::report::{likest, printable};

const MAX_CLIPS: usize = 1024;
const MAX_BONES: usize = 4096;
/// The frames of all clips together, times the depth of the deepest bone.
const MAX_WORK: f64 = 4e6;
/// A model that is taller than this many units is taken to be in centimetres.
const TALLEST: f64 = 40.0;
/// The frames between a swing's commitment and its first blow, in which a player can react.
const WARNING: usize = 15;
/// The attacks that the drafted brain chooses among.
const MAX_ATTACKS: usize = 6;

struct Drafter<'m> {
    model: &'m Model,
    trunk: Vec<NodeId>,
    anatomy: Anatomy,
    name: &'m str,
    scale: f64,
    /// `model=…`, with its `scale` if that is not 1.
    source: String,
    taken: BTreeSet<String>,
}

/// What was made of one clip.
struct Drafted {
    clip: String,
    /// Its line in the listing.
    row: String,
    /// Its motion's name and lines.
    motion: Option<(String, String)>,
    is_attack: bool,
    reach: Option<f64>,
}

pub fn draft(
    model: &Model,
    path: &str,
    name: &str,
    options: &ImportOptions,
) -> Result<Imported, String> {
    let (clips, bones) = (model.clip_names(), model.bones().count());
    if clips.len() > MAX_CLIPS || bones > MAX_BONES {
        return Err(format!(
            "a draft is made from at most {MAX_CLIPS} clips and {MAX_BONES} bones"
        ));
    }
    let weapon = options.weapon.as_deref().map(|name| bone(model, name)).transpose()?;
    let anatomy = Anatomy::of(model, weapon).map_err(|why| why.to_string())?;
    let scale = options.scale.unwrap_or(if anatomy.height > TALLEST { 0.01 } else { 1.0 });
    let height = anatomy.height * scale;
    if !(0.05..=f64::from(MAX_SIZE_METRES)).contains(&height) {
        return Err(format!(
            "it stands {height:.3} m tall; give a scale that makes it a body's size"
        ));
    }
    let sized = if scale == 1.0 { String::new() } else { format!(" scale={scale}") };
    let source = format!("model={}{sized}", quoted(path));
    let mut drafter = Drafter {
        model,
        trunk: model.trunk(),
        anatomy,
        name,
        scale,
        source,
        taken: BTreeSet::new(),
    };

    let depth = model.bones().map(|it| model.ancestry(it).count()).max().unwrap_or(1);
    let (mut work, mut drafted) = (MAX_WORK / depth as f64, Vec::new());
    for index in 0..clips.len() {
        drafted.push(drafter.clip(&clips, index, &mut work)?);
    }
    let mut listing = vec![format!("{} clips:", clips.len())];
    listing.extend(drafted.iter().map(|it| printable(&it.row)));
    listing.push(format!("\n{bones} bones:"));
    let outer = |bone| model.ancestry(bone).skip(1).filter(|it| model.is_joint(*it)).count();
    let line = |bone| format!("  {}{}", " ".repeat(outer(bone)), printable(model.name(bone)));
    listing.extend(model.bones().map(line));

    let mut blocks = vec![
        "// A draft from `aggro import`. Sizes, hit frames and damage are guesses, so look at each.".to_owned(),
        drafter.enemy(&drafted),
        drafter.brain(&drafted),
    ];
    let motions = |is_attack| {
        let drafted = drafted.iter().filter(move |it| it.is_attack == is_attack);
        drafted.filter_map(|it| Some(it.motion.as_ref()?.1.clone()))
    };
    blocks.extend(motions(true));
    blocks.push(motions(false).collect::<Vec<_>>().join("\n"));
    blocks.retain(|block| !block.is_empty());
    Ok(Imported { listing: listing.join("\n"), draft: blocks.join("\n\n") + "\n" })
}

fn bone(model: &Model, name: &str) -> Result<NodeId, String> {
    model.named(name).first().copied().ok_or_else(|| {
        let known: Vec<_> = model.bones().map(|it| model.name(it)).collect();
        match likest(name, &known)[..] {
            [] => format!("it has no bone `{name}`"),
            ref near => format!("it has no bone `{name}`; did you mean `{}`?", near.join("` or `")),
        }
    })
}

/// `name`, with a number after it if it is taken.
fn unique(taken: &mut BTreeSet<String>, name: String) -> String {
    let numbered = (2..).map(|number| format!("{name}-{number}"));
    let mut names = std::iter::once(name.clone()).chain(numbered);
    names.find(|name| taken.insert(name.clone())).unwrap_or_default()
}

impl Drafter<'_> {
    fn clip(&mut self, names: &[String], index: usize, work: &mut f64) -> Result<Drafted, String> {
        let (model, name) = (self.model, &names[index]);
        let clip = &model.clip(index).map_err(|why| why.to_string())?;
        let frames = length_in_frames(clip);
        let row = format!("  {name:<34} {:>6.2} s {frames:>5} frames", clip.seconds);
        let mut drafted =
            Drafted { clip: name.clone(), row, motion: None, is_attack: false, reach: None };
        if frames > f64::from(MAX_FRAMES) || names.iter().filter(|it| *it == name).count() > 1 {
            drafted.row += "  no motion: it is too long, or shares its name";
            return Ok(drafted);
        }
        *work -= frames;
        if *work < 0.0 {
            return Err(
                "its clips are too long between them to draft from; export fewer".to_owned()
            );
        }
        let frames = frames as usize;
        let times: Vec<_> = (0..frames).map(|it| it as f64 / RATE).chain([clip.seconds]).collect();
        let carrier = model.find_carrier(&self.trunk, clip, &times);
        let stances = &carrier.map_or_else(Vec::new, |it| model.stances(clip, it, &times));
        if let Some((bone, end)) = carrier.map(Carrier::node).zip(stances.last()) {
            let way = metres(length(sub(end.origin, stances[0].origin)) * self.scale);
            let turn = (stances[0].yaw - end.yaw).to_degrees().round() + 0.0;
            drafted.row += &format!("  `{}` moves {way} m and turns {turn}°", model.name(bone));
        }
        if frames < 2 || says(name, BETWEEN) {
            return Ok(drafted);
        }
        // Blender and Mixamo put the armature's name before a bar.
        let short = slug(name.rsplit('|').next().unwrap_or(name), "clip");
        let short = short.strip_prefix(&format!("{}-", self.name)).unwrap_or(&short);
        let motion = unique(&mut self.taken, slug(&format!("{} {short}", self.name), "clip"));
        let source = format!("{} clip={}", self.source, quoted(name));
        let take = Take { model, clip, name, scale: self.scale, frames, stances };
        let swing = take.swing(&self.anatomy);
        let lines = match &swing {
            None => format!("motion {} {source}", spell(&motion)),
            Some(swing) => {
                let blows: Vec<_> = swing
                    .blows
                    .iter()
                    .map(|it| format!("{} to {}", it.start(), it.end()))
                    .collect();
                let bone = model.name(swing.striker.ends[1].bone);
                drafted.row += &format!("  `{bone}` strikes on {}", blows.join(", "));
                self.attack(&spell(&motion), &source, swing, frames)
            }
        };
        let (is_attack, reach) = (swing.is_some(), swing.and_then(|it| it.reach));
        Ok(Drafted { motion: Some((motion, lines)), is_attack, reach, ..drafted })
    }

    fn attack(&self, name: &str, source: &str, swing: &Swing, own: usize) -> String {
        let (least, opening) = (usize::from(MIN_WIND_UP), &swing.blows[0]);
        // A blow that is over before the least wind-up has its clip slowed.
        let slow = if *opening.end() > least { 1 } else { least.div_ceil(*opening.start()) };
        let frames = (own * slow).clamp(least + 3, MAX_FRAMES.into());
        let length = if frames == own { String::new() } else { format!(" {frames}") };
        let first = (opening.start() * slow).max(least);
        let mut lines = vec![
            format!("motion {name}{length} {source} {{"),
            format!("    tracking 0 {}", first.saturating_sub(WARNING).max(1)),
        ];
        if swing.reach.is_none() {
            lines.push("    // This misses a player who stands straight ahead.".to_owned());
        }
        for blow in &swing.blows {
            let start = (blow.start() * slow).clamp(least, frames - 3);
            let end = (blow.end() * slow).clamp(start + 1, frames - 2);
            lines.push(format!(
                "    hitbox {start} {end} damage=10 {{ {} }}",
                self.shape(&swing.striker)
            ));
        }
        lines.join("\n") + "\n}"
    }

    fn shape(&self, rod: &Rod) -> String {
        let [from, to] = rod.ends.map(|end| point(scaled(end.offset, self.scale)));
        let [bone, to_bone] = rod.ends.map(|end| quoted(self.model.name(end.bone)));
        let radius = metres((rod.radius * self.scale).max(0.01));
        if (&from, &bone) == (&to, &to_bone) {
            return format!("sphere bone={bone} at={from} radius={radius}");
        }
        let from = if from == point([0.0; 3]) { String::new() } else { format!(" from={from}") };
        let to_bone = if to_bone == bone { String::new() } else { format!(" to-bone={to_bone}") };
        format!("capsule bone={bone}{from}{to_bone} to={to} radius={radius}")
    }

    fn enemy(&self, drafted: &[Drafted]) -> String {
        let shortest = |words: &str| {
            let named = drafted.iter().filter(|it| !it.is_attack && says(&it.clip, words));
            named.min_by_key(|it| it.clip.len())
        };
        let stance = shortest("idle*").map(|it| format!(" stance={}", quoted(&it.clip)));
        let [radius, height] = [self.anatomy.radius, self.anatomy.height]
            .map(|it| metres((it * self.scale).max(0.01)));
        let (name, source, stance) = (spell(self.name), &self.source, stance.unwrap_or_default());
        let mut lines =
            vec![format!("enemy {name} {source}{stance} radius={radius} height={height} {{")];
        for (key, words) in [("stagger", STAGGER), ("death", DEATH)] {
            let motion = shortest(words).and_then(|it| it.motion.as_ref());
            lines.extend(motion.map(|(name, _)| format!("    {key} {}", spell(name))));
            lines.extend(
                motion
                    .filter(|_| key == "stagger")
                    .map(|_| "    meter poise 40 regen=10".to_owned()),
            );
        }
        let mut taken = BTreeSet::new();
        let is_named = |rod: &&Rod| rod.ends.iter().all(|it| self.model.has_own_name(it.bone));
        for part in self.anatomy.parts.iter().filter(is_named) {
            let name = unique(&mut taken, part.name.clone());
            lines.push(format!("    part {name} {{ {} }}", self.shape(part)));
        }
        lines.push(format!("    brain {name}\n}}"));
        lines.join("\n")
    }

    fn brain(&self, drafted: &[Drafted]) -> String {
        // A margin lets a player take a step and still be hit.
        let attack =
            |it: &Drafted| Some((spell(&it.motion.as_ref()?.0), (it.reach? - 0.2).max(0.2)));
        let mut attacks: Vec<_> = drafted.iter().filter_map(attack).collect();
        let touching = self.anatomy.radius * self.scale + 0.6;
        attacks.retain(|(_, range)| *range > touching);
        attacks.truncate(MAX_ATTACKS);
        let nearest = attacks.iter().map(|it| it.1).reduce(f64::min).unwrap_or(touching + 1.0);
        let attack = |(motion, range): &(String, f64)| {
            format!("                    attack {motion} range={} angle=45\n", metres(*range))
        };
        let choice = match attacks.iter().map(attack).collect::<String>() {
            none if none.is_empty() => none,
            lines => format!("                random {{\n{lines}                }}\n"),
        };
        let (name, within) = (spell(self.name), metres((nearest - 0.2).max(touching)));
        let nearest = metres(nearest);
        format!(
            r#"brain {name} {{
    first {{
        if has-target {{
            first {{
{choice}                if "distance > {nearest}" {{ chase within={within} for="0.5s" }}
                face
            }}
        }}
        go-home for="1s"
    }}
}}"#
        )
    }
}
