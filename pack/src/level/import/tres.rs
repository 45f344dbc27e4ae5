//! Reads a `NavigationMesh` that Godot 3 or 4 has saved as a text resource.

use std::ops::Range;

use super::contents::{Contents, Format, number};
use crate::files::text;
use crate::reading::Cx;
use crate::report::{Problem, Span};

/// Godot leaves out a property that has its default value. These are the agent radii of Godot 3 and 4.
const USUAL_RADII: [f64; 2] = [0.6, 0.5];

type Fault = (Span, Problem);

pub fn read(cx: &Cx, path: &str, bytes: &[u8]) -> Option<Contents> {
    let text = text::unicode(path, bytes, cx)?;
    let resource = Resource { text: &text, whole: cx.add_text(path, &text) };
    resource.contents().map_err(|(span, problem)| cx.error(span, problem)).ok()
}

struct Resource<'a> {
    text: &'a str,
    whole: Span,
}

impl Resource<'_> {
    fn contents(&self) -> Result<Contents, Fault> {
        let header = self.lines().map(|line| &self.text[line]).find(|it| it.starts_with('['));
        let header = header.unwrap_or_default();
        if !header.starts_with("[gd_resource") || !header.contains("type=\"NavigationMesh\"") {
            let hint =
                "in Godot, open the NavigationRegion3D's navigation mesh and save it as .tres";
            return Err((
                self.whole.slice(0..1),
                Problem::new("this is not a NavigationMesh", hint),
            ));
        }
        let (Some(vertices), Some(polygons)) =
            (self.property("vertices"), self.property("polygons"))
        else {
            let problem =
                Problem::new("this NavigationMesh is empty", "bake it in Godot, and save it");
            return Err((self.whole.slice(0..1), problem));
        };
        let mut contents = Contents::new(Format::Godot);
        let (list, mut axes) = (self.list(vertices)?, Vec::new());
        for (word, span) in self.items(list.clone()) {
            axes.push(number(word).map_err(|problem| (span, problem))?);
            if let [x, y, z] = axes[..] {
                contents.vertices.push(([x, y, z], span));
                axes.clear();
            }
        }
        if !axes.is_empty() {
            let span = self.whole.slice(list.end..list.end + 1);
            return Err((span, "the last vertex lacks one of its three numbers".into()));
        }
        self.polygons(polygons, &mut contents)?;

        let radius = self.property("agent_radius").or_else(|| self.property("agent/radius"));
        contents.inset = Some(match radius {
            Some(start) => {
                let word = self.text[start..].split_whitespace().next().unwrap_or_default();
                number(word).map_err(|problem| (self.whole.slice(start..start + 1), problem))?
            }
            None => USUAL_RADII[usize::from(!header.contains("format=2"))],
        });
        Ok(contents)
    }

    /// Reads `[PackedInt32Array(0, 1, 2), …]`, which may be wrapped in `Array[PackedInt32Array](…)`.
    fn polygons(&self, start: usize, contents: &mut Contents) -> Result<(), Fault> {
        let typed = self.text[start..].trim_start().starts_with("Array[");
        let mut at = if typed { self.list(start)?.start } else { start };
        loop {
            let rest =
                self.text[at..].trim_start_matches(|c: char| c.is_whitespace() || "[,".contains(c));
            if rest.starts_with(']') {
                return Ok(());
            }
            let list = self.list(self.text.len() - rest.len())?;
            let index = |(word, span): (&str, Span)| {
                let count = contents.vertices.len();
                word.parse().ok().filter(|index| *index < count).ok_or_else(|| {
                    let hint = format!("the file has {count}, counted from 0");
                    (span, Problem::new(format!("there is no vertex `{word}`"), hint))
                })
            };
            let corners = self.items(list.clone()).map(index).collect::<Result<_, _>>()?;
            let span = self.whole.slice(list.clone());
            contents.add_face(corners, span).map_err(|problem| (span, problem))?;
            at = list.end + 1;
        }
    }

    fn lines(&self) -> impl Iterator<Item = Range<usize>> {
        self.text.split_inclusive(['\n', '\r']).scan(0, |end, line| {
            *end += line.len();
            Some(*end - line.trim_start().len()..*end)
        })
    }

    /// Where the value of one of the main resource's properties begins.
    fn property(&self, name: &str) -> Option<usize> {
        let mut own =
            self.lines().skip_while(|it| !self.text[it.clone()].starts_with("[resource]"));
        own.find_map(|line| {
            let value =
                self.text[line.clone()].strip_prefix(name)?.trim_start().strip_prefix('=')?;
            Some(line.end - value.len())
        })
    }

    /// What is between the next pair of round brackets.
    fn list(&self, start: usize) -> Result<Range<usize>, Fault> {
        let open = self.text[start..].find('(').map(|offset| start + offset + 1);
        open.and_then(|open| Some(open..open + self.text[open..].find(')')?)).ok_or_else(|| {
            let problem =
                Problem::new("the file ends within this list", "save it again from Godot");
            (self.whole.slice(start.saturating_sub(1)..start), problem)
        })
    }

    fn items(&self, list: Range<usize>) -> impl Iterator<Item = (&str, Span)> {
        let items = self.text[list.clone()].split(',').scan(list.start, |start, item| {
            let from = *start + item.len() - item.trim_start().len();
            *start += item.len() + 1;
            Some((item.trim(), self.whole.slice(from..from + item.trim().len())))
        });
        items.filter(|(word, _)| !word.is_empty())
    }
}
