//! The values that a new line begins with, so that it works before the designer has typed anything.

use aggro_pack::FORMAT;
use aggro_pack::outline::Line;
use aggro_pack::schema::{Block, Kind, Position, Presence, Spec};

use crate::key::title;
use crate::names::{Names, sort_of};

/// The length of a new motion.
const FRAMES: u32 = 60;

/// Where a new line will stand. A declaration stands nowhere.
#[derive(Clone, Copy, Default)]
pub struct Surroundings<'a> {
    pub names: Option<&'a Names>,
    pub parent: Option<&'a Line>,
    /// The name of the declaration that it is in.
    pub owner: &'a str,
    /// The length of the motion that it is in.
    pub frames: Option<u32>,
    /// The files that it could name.
    pub files: &'a [String],
}

impl<'a> Surroundings<'a> {
    /// The words of a new line: its own, its values, and then its settings as `key=value`.
    pub fn words(self, block: &Block) -> Vec<String> {
        let mut words = vec![block.word.to_owned()];
        if self.parent.is_some_and(|it| it.name.text == "difficulty") && block.word != "swap" {
            words.extend(self.existing(block.word, block));
            // A number or a condition is replaced whole, so it needs its value again.
            let value = block.arguments.get(1).filter(|it| it.presence == Presence::Required);
            words.extend(value.filter(|_| words.len() > 1).and_then(|it| self.value(block, it)));
            return words;
        }
        for spec in &block.arguments {
            match self.value(block, spec) {
                Some(value) if spec.position == Position::Rest => {
                    words.extend(value.split(',').map(str::to_owned));
                }
                Some(value) => words.push(value),
                // A later value would be taken for this one.
                None if spec.presence == Presence::Required => break,
                None => {}
            }
        }
        let setting = |spec: &Spec| Some(format!("{}={}", spec.name, self.value(block, spec)?));
        words.extend(block.settings.iter().filter_map(setting));
        words
    }

    fn siblings(self, block: &Block) -> impl Iterator<Item = &'a Line> {
        let word = block.word;
        self.parent.into_iter().flat_map(|it| &it.children).filter(move |it| it.name.text == word)
    }

    fn is_taken(self, block: &Block, first: &str) -> bool {
        self.siblings(block).any(|line| title(line) == first)
    }

    /// A name of `sort`, and if possible one that goes with the declaration and is not yet used here.
    fn existing(self, sort: &str, block: &Block) -> Option<String> {
        let rank = |name: &&str| (self.is_taken(block, name), !name.starts_with(self.owner));
        self.names?.of(sort).min_by_key(rank).map(str::to_owned)
    }

    /// The first and last frames of a new window, which begins where no other of its word does.
    fn window(self, block: &Block) -> (u32, u32) {
        let end = self.frames.unwrap_or(FRAMES).max(2) - 1;
        let (first, last) = match block.word {
            "tracking" | "travel" | "turn" | "invulnerable" | "pose" => (0, end / 4),
            "hyper-armour" | "guard" | "parry" | "stretch" | "dive" => (0, end / 2),
            "cancel" | "combo" | "release" => (end * 3 / 4, end),
            _ => (end.div_ceil(2), end.div_ceil(2) + 3),
        };
        let mut shifts = (0..).map(|count| count * (last - first + 2));
        let shift = shifts.find(|by| !self.is_taken(block, &(first + by).to_string())).unwrap_or(0);
        ((first + shift).min(end - 1), (last + shift).min(end))
    }

    /// The value that `spec` begins with. Commas part the values of one that takes several.
    fn value(self, block: &Block, spec: &Spec) -> Option<String> {
        let step = 2 * self.siblings(block).count();
        let in_part = self.parent.is_some_and(|it| it.name.text != "hitbox");
        // These are optional only because something else can stand in for them.
        let usual = match (block.word, spec.name) {
            ("motion", "length in frames") => return Some(FRAMES.to_string()),
            ("level", "size") => "30",
            ("sphere", "at") if in_part => "0 1 0",
            ("sphere", "at") => "0 1 1",
            ("capsule", "from") => "0 1 0",
            ("capsule", "to") => "0 1 1.5",
            ("travel", "forward") => "1",
            ("floor", "points") => "-10 -10,10 10",
            (_, "points") if spec.position == Position::Rest => "3 3,6 5",
            _ if spec.presence != Presence::Required => return None,
            (_, "first frame" | "frame") => return Some(self.window(block).0.to_string()),
            (_, "last frame") => return Some(self.window(block).1.to_string()),
            ("pack", _) => return Some(FORMAT.to_string()),
            ("arc" | "zone", "radius") => "2",
            (_, "radius") => "0.4",
            (_, "speed") => "15",
            (_, "size") => "100",
            (_, "by") => "90",
            (_, "cost") => "2",
            (_, "type of area") => return self.existing("area-type", block).or(Some("mud".into())),
            (_, "width") => "3",
            (_, "from") => "-2 0",
            (_, "to") => "2 0",
            (_, "sign") => "hit",
            (_, "sort") => "enemy",
            (_, "value") => "0",
            (_, "expression") => "has-target",
            ("require", "measure") => "cover",
            ("enemy", "at") => return Some(format!("{step} 5")),
            _ => return self.by_kind(block, spec, step),
        };
        Some(usual.to_owned())
    }

    fn by_kind(self, block: &Block, spec: &Spec, step: usize) -> Option<String> {
        match &spec.ty.kind {
            Kind::Number(measure) => Some(10_f64.clamp(measure.least, measure.most).to_string()),
            Kind::Choice(words) => words.first().map(|word| (*word).to_owned()),
            Kind::Reference("meter") => self.existing("meter", block).or(Some("poise".into())),
            Kind::Reference("damage-type") => {
                self.existing("damage-type", block).or(Some("physical".into()))
            }
            Kind::Reference(sort) => self.existing(sort, block),
            Kind::Point(_) | Kind::Place if spec.position == Position::Rest => {
                Some(format!("{step},0"))
            }
            Kind::Point(_) | Kind::Place => Some(format!("{step} 0")),
            Kind::Text("file") if self.parent.is_some() => self.files.first().cloned(),
            Kind::Text("name or file") => {
                let enemies = self.names?.of("enemy");
                let index = usize::from(spec.name == "new name");
                enemies.cycle().nth(index).map(str::to_owned)
            }
            _ => {
                let given = self.names.iter().flat_map(|names| names.of(sort_of(block.word)));
                let given: Vec<_> = given.collect();
                let mut names = (1..).map(|number| format!("{}-{number}", block.word));
                names.find(|name| !given.contains(&name.as_str()))
            }
        }
    }
}
