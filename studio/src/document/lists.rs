//! What a field offers that depends on where it stands: files, clips, bones and a test's bodies.

use aggro_pack::outline::{self, Line};
use aggro_pack::schema::{self, Block, Kind, Spec};

use super::DocumentBuilder;
use crate::key::{setting, title};

/// The most names that one field offers. Any other can still be typed.
const MAX_OPTIONS: usize = 2000;
/// How many `extends` are followed in search of a model.
const MAX_ANCESTORS: usize = 32;
const SHEETS: &[&str] = &["csv", "tsv", "txt", "xlsx"];

impl<'a> DocumentBuilder<'a> {
    /// The pack's files that a line of `block` could name.
    pub(super) fn files_for(self, block: &Block) -> Vec<String> {
        let sorts = match block.word {
            "enemy" | "motion" => &["glb", "gltf"][..],
            "mesh" | "blockers" => &["glb", "gltf", "obj", "tres"],
            "table" | "balance" | "swap" => SHEETS,
            _ => return Vec::new(),
        };
        let fits = |path: &&str| {
            path.rsplit_once('.').is_some_and(|(_, end)| sorts.contains(&&*end.to_lowercase()))
        };
        self.analysis.files.paths().filter(fits).map(str::to_owned).collect()
    }

    /// The `model` that an enemy or a motion has, or inherits.
    fn model_of(self, owner: &'a Line) -> Option<&'a str> {
        let declared = |name| Some(self.analysis.declaration(&owner.name.text, name)?.1);
        // A difficulty's line changes the declaration of its own name.
        let line = std::iter::successors(declared(title(owner)), |line| {
            declared(setting(line, "extends")?)
        });
        [owner].into_iter().chain(line.take(MAX_ANCESTORS)).find_map(|it| setting(it, "model"))
    }

    /// The values that `spec` of `line` can take, besides the names of a sort. `owner` is the
    /// declaration that the line is in.
    pub(super) fn options(
        self,
        block: &Block,
        spec: &Spec,
        line: &Line,
        owner: &'a Line,
    ) -> Vec<String> {
        let model = || self.model_of(owner).and_then(|name| self.analysis.model(name));
        let owned = |words: &mut dyn Iterator<Item = &str>| words.map(str::to_owned).collect();
        let mut options: Vec<String> = match (&spec.ty.kind, spec.name) {
            (Kind::Text("clip"), _) => model().map(|it| it.clips.clone()).unwrap_or_default(),
            (Kind::Text("bone"), _) => model().map(|it| it.bones.clone()).unwrap_or_default(),
            (Kind::Text("file"), _) => self.files_for(block),
            (Kind::Text("name or file"), _) if title(line) == "file" => self.files_for(block),
            (Kind::Text("name or file"), _) => owned(&mut self.analysis.names.of(title(line))),
            (Kind::Text("keyword"), _) => {
                let lines = schema::declaration("difficulty").into_iter().flat_map(|it| &it.lines);
                let words = lines.map(|it| it.word).filter(|word| *word != block.word);
                owned(&mut words.chain(["file"]))
            }
            (Kind::Text(_), "sign") => owned(&mut ["no"].into_iter().chain(outline::signs())),
            (Kind::Text(_), "who" | "by" | "body") => owned(&mut bodies(owner)),
            (Kind::Text(_), "on") => owned(&mut self.analysis.names.of("move")),
            (Kind::Text(_), "type" | "type of area") => {
                owned(&mut self.analysis.names.of("area-type"))
            }
            (Kind::Text(_), "cost") => vec!["forbidden".to_owned()],
            (Kind::Text(_), "axes") => {
                let quoted = spec.help.split('`').skip(1).step_by(2);
                owned(&mut quoted.map(|word| word.trim_matches('"')))
            }
            _ => Vec::new(),
        };
        options.truncate(MAX_OPTIONS);
        let is_open = !matches!(spec.ty.kind, Kind::Choice(_));
        if (spec.ty.or_none && is_open) || spec.name == "root" {
            options.insert(0, "none".to_owned());
        }
        options
    }
}

/// What the lines of a test call its enemies and players.
fn bodies(test: &Line) -> impl Iterator<Item = &str> {
    test.children.iter().filter_map(|line| match line.name.text.as_str() {
        "enemy" => setting(line, "name").or(Some(title(line))),
        "player" => setting(line, "name").or(Some("player")),
        _ => None,
    })
}
