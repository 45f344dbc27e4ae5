//! What every part of the compiler is given.

use aggro_sim::brain::Registry;
use aggro_sim::math::{Len, Vec3};

use crate::files::{Sources, extension};
use crate::reading::{Declarations, Fields, Models};
use crate::report::{Problem, Reporter, Span};
use crate::schema::blocks::pack::{FORMAT, manifest};
use crate::schema::unit::{Quantity, Unit};
use crate::syntax::{NODE_BYTES, Node, Value};

/// The extensions of artists' files that must be exported before a pack can use them.
const UNREAD: [&str; 8] = ["fbx", "blend", "dae", "max", "ma", "mb", "usd", "usdz"];

/// The pack as it stands at one difficulty. It derefs to the [`Reporter`] that takes its faults.
#[derive(Clone, Copy)]
pub struct Cx<'a> {
    pub sources: &'a Sources,
    pub registry: &'a Registry,
    pub report: &'a Reporter,
    pub declarations: &'a Declarations,
    pub models: &'a Models,
}

impl std::ops::Deref for Cx<'_> {
    type Target = Reporter;
    fn deref(&self) -> &Reporter {
        self.report
    }
}

impl<'a> Cx<'a> {
    pub fn fields(&'a self, node: &'a Node) -> Fields<'a> {
        Fields::new(self, node)
    }

    /// The declaration `keyword NAME` that `name` refers to. An unknown one is reported.
    pub fn declaration(&self, keyword: &str, name: &Value) -> Option<&'a Node> {
        self.read(name, |name: &str| {
            let known = || self.declarations.all(keyword).map(Node::title);
            self.declarations
                .get(keyword, name)
                .ok_or_else(|| Problem::unknown(keyword, name, known()))
        })
    }

    /// The format that the `pack` line gives.
    pub fn format(&self) -> u32 {
        let pack = self.declarations.get("pack", "").into_iter().flat_map(Node::settings);
        let value =
            pack.filter(|line| line.is(manifest::VERSION.name)).find_map(|it| it.args.first());
        value.and_then(|value| self.read(value, manifest::VERSION.ty)).unwrap_or(FORMAT)
    }

    /// What `$name` stands for at this difficulty.
    pub fn number(&self, name: &str) -> Result<&'a Value, Problem> {
        let value = self.declarations.get("number", name).and_then(|number| number.args.get(1));
        value.ok_or_else(|| {
            Problem::unknown("number", name, self.declarations.all("number").map(Node::title))
        })
    }

    /// Reads a value, following `$name`, and reports a fault at its place.
    pub fn read<U: Unit>(&self, value: &Value, unit: U) -> Option<U::Out> {
        // Finding the nearest name is slow, and by now no more will be shown.
        if self.is_flooded() {
            return None;
        }
        let read = match value.text.strip_prefix('$') {
            None => unit.read(&value.text),
            Some(name) => match self.number(name) {
                Ok(given) => {
                    if given.text.len() > NODE_BYTES {
                        self.spend(value.span, given.text.len() / NODE_BYTES)?;
                    }
                    unit.read(&given.text).map_err(|Problem { message, hint }| {
                        let place = self.place(given.span);
                        Problem { message: format!("{message} (`${name}`, from {place})"), hint }
                    })
                }
                Err(problem) => Err(problem),
            },
        };
        read.map_err(|problem| self.error(value.span, problem)).ok()
    }

    /// `x y z`, or `x z` at height zero, as separate values or in one string.
    pub fn point(&self, owner: Span, values: &[Value], axis: Quantity<Len>) -> Option<Vec3> {
        let words = values.iter().flat_map(|value| {
            let word = |text: &str| Value { text: text.to_owned(), span: value.span };
            value.text.split_whitespace().map(word)
        });
        let axes: Vec<_> = words.take(4).map(|word| self.read(&word, axis)).collect();
        match axes[..] {
            [x, z] => Some(Vec3::new(x?, Len::ZERO, z?)),
            [x, y, z] => Some(Vec3::new(x?, y?, z?)),
            [None] => None,
            _ => {
                let hint = "write `x y z`, where y is up, or just `x z`";
                self.error(owner, Problem::new("a point takes two or three numbers", hint));
                None
            }
        }
    }

    /// The path and bytes of the file that `name` gives from the pack's root, or of the one that
    /// the difficulty swaps for it. A missing one is reported.
    pub fn file(&self, name: &Value) -> Option<(String, &'a [u8])> {
        let path = self.path(name)?;
        let bytes = self.sources.load(&path)?;
        let bytes = bytes.map_err(|why| self.error(name.span, format!("`{path}`: {why}"))).ok()?;
        Some((path, bytes))
    }

    /// The path of that [`file`](Cx::file).
    pub fn path(&self, name: &Value) -> Option<String> {
        let found = self.find_file(name)?;
        self.declarations.swapped_file(&found).map_or(Some(found), |other| self.find_file(other))
    }

    fn find_file(&self, name: &Value) -> Option<String> {
        self.read(name, |path: &str| {
            let path = path.replace('\\', "/").trim_start_matches("./").to_owned();
            let paths = || self.sources.paths();
            self.sources.find(&path).map(str::to_owned).ok_or_else(|| {
                let mut problem = Problem::unknown("file", &path, paths());
                if let Some(full) = paths().find(|known| known.ends_with(&format!("/{path}"))) {
                    problem.hint = Some(format!("a path starts at the pack's folder: \"{full}\""));
                } else if path.starts_with("../") || path.starts_with('/') || path.contains(':') {
                    problem.hint = Some("put the file in the pack's folder".to_owned());
                } else if UNREAD.contains(&extension(&path).as_str()) {
                    problem.message = format!("a pack cannot read files like `{path}`");
                    problem.hint = Some("export it as glTF 2.0, to a .glb".to_owned());
                }
                problem
            })
        })
    }
}
