//! Reads the faces of a Wavefront OBJ file.

use aggro_sim::level::MAX_OUTLINE;
use aggro_sim::math::{Len, Vec3};

use super::mesh::{area, triangulate};
use crate::files::text;
use crate::reading::{Cx, Settings};
use crate::report::{Problem, Span};
use crate::schema::blocks::levels::{Axes, import};
use crate::schema::unit::float;

/// Triangles in one file, before flat ones are merged.
const MAX_TRIANGLES: usize = 200_000;
/// Statements that say nothing of where faces are.
const IGNORED: &[&str] = &[
    "vt",
    "vn",
    "vp",
    "o",
    "g",
    "s",
    "l",
    "p",
    "mg",
    "mtllib",
    "usemtl",
    "maplib",
    "usemap",
    "lod",
    "bevel",
    "c_interp",
    "d_interp",
    "shadow_obj",
    "trace_obj",
];

/// A face's corners in the level's space, and its line.
pub struct Polygon {
    pub corners: Vec<Vec3>,
    pub span: Span,
}

/// Reads the file that a node's argument names, by its `axes` and `scale`.
pub fn read(cx: &Cx, line: &mut Settings) -> Option<Vec<Polygon>> {
    let errors = cx.errors();
    let (axes, scale) = (line.get(import::AXES), line.get(import::SCALE));
    let name = line.value(&import::FILE)?;
    let (path, bytes) = cx.file(name).filter(|_| cx.errors() == errors)?;
    // Names and comments may be in any 8-bit encoding, since only the numbers matter.
    let is_wide = bytes.iter().take(64).any(|byte| *byte == 0);
    let text = match is_wide {
        true => text::unicode(&path, bytes, cx)?,
        false => String::from_utf8_lossy(bytes).trim_start_matches('\u{feff}').to_owned(),
    };
    let whole = cx.add_text(&path, &text);
    let mut file = File { axes, scale, vertices: Vec::new(), faces: Vec::new(), triangles: 0 };
    let mut faults = statements(&text).filter_map(|(range, words)| {
        let span = whole.slice(range);
        file.statement(&words, span).err().map(|problem| (span, problem))
    });
    // One wrong line shifts every index after it, so the rest would only mislead.
    let polygons = faults.next().map_or(Ok(()), Err).and_then(|()| file.polygons());
    let polygons = polygons.map_err(|(span, problem)| cx.error(span, problem)).ok()?;
    if polygons.is_empty() {
        cx.error(
            name.span,
            Problem::new(format!("`{path}` has no faces"), "export it as OBJ, with faces"),
        );
        return None;
    }
    Some(polygons)
}

/// Each statement's first line and its words, without comments, and joined where a line ends in `\`.
fn statements(text: &str) -> impl Iterator<Item = (std::ops::Range<usize>, Vec<&str>)> {
    let (mut lines, mut offset) = (text.split_inclusive(['\n', '\r']), 0);
    std::iter::from_fn(move || {
        let (mut range, mut words) = (None, Vec::new());
        for line in lines.by_ref() {
            let code = line.split(['#', '\u{1a}']).next().unwrap_or("").trim_end();
            let start = offset;
            offset += line.len();
            if !code.is_empty() {
                range.get_or_insert(start..start + code.len());
                words.extend(code.trim_end_matches('\\').split_whitespace());
                if !code.ends_with('\\') {
                    break;
                }
            }
        }
        Some((range?, words))
    })
}

struct File {
    axes: Axes,
    scale: f64,
    vertices: Vec<Vec3>,
    /// Each face's vertex indices, from zero. They are checked last, since a face may come before
    /// its vertices.
    faces: Vec<(Vec<usize>, Span)>,
    triangles: usize,
}

impl File {
    fn statement(&mut self, words: &[&str], span: Span) -> Result<(), Problem> {
        let Some((keyword, rest)) = words.split_first() else { return Ok(()) };
        match keyword.to_ascii_lowercase().as_str() {
            "v" => self.vertices.push(self.vertex(rest)?),
            "f" | "fo" => {
                if !(3..=MAX_OUTLINE).contains(&rest.len()) {
                    return Err(format!(
                        "a face has 3 to {MAX_OUTLINE} corners, and this has {}",
                        rest.len()
                    )
                    .into());
                }
                self.triangles += rest.len() - 2;
                if self.triangles > MAX_TRIANGLES {
                    let message = format!("the file has more than {MAX_TRIANGLES} triangles");
                    return Err(Problem::new(
                        message,
                        "export the navigation mesh, and not the level's art",
                    ));
                }
                let corners = rest.iter().map(|word| self.index(word)).collect::<Result<_, _>>()?;
                self.faces.push((corners, span));
            }
            known if IGNORED.contains(&known) => {}
            _ => {
                let start: String = keyword.chars().take(20).collect();
                let hint = "export a Wavefront OBJ of polygons, as text";
                return Err(Problem::new(
                    format!("`{start}` is not an OBJ statement for polygons"),
                    hint,
                ));
            }
        }
        Ok(())
    }

    /// A weight or a colour may follow the three coordinates.
    fn vertex(&self, words: &[&str]) -> Result<Vec3, Problem> {
        let Some(words) = words.first_chunk::<3>() else {
            return Err(Problem::new(
                "a vertex needs three numbers",
                "write `v x y z`, with spaces between",
            ));
        };
        let [x, y, z] = self.axes.0.map(|(axis, sign)| {
            let value =
                float(words[axis]).ok_or_else(|| format!("`{}` is not a number", words[axis]))?;
            let metres = value * sign * self.scale;
            if metres.abs() > 2048.0 {
                let message = format!(
                    "this vertex is {:.0} m out, and a level reaches 2048 m at most",
                    metres.abs().min(1e12)
                );
                return Err(Problem::new(message, "if the file is in centimetres, set scale=0.01"));
            }
            // The value is rounded to the millimetre first, so that an exporter's last digits do
            // not change the pack.
            Ok(Len::from_raw(((metres * 1000.0 + 0.001).round() * 65.536).round() as i32))
        });
        Ok(Vec3::new(x?, y?, z?))
    }

    /// Reads a corner written `v`, `v/vt`, `v//vn` or `v/vt/vn`. A negative index counts back from
    /// the last vertex so far.
    fn index(&self, word: &str) -> Result<usize, Problem> {
        let written = word.split('/').next().and_then(|index| index.parse::<isize>().ok());
        let index = match written.ok_or_else(|| format!("`{word}` is not a vertex number"))? {
            back @ ..0 => self.vertices.len().checked_add_signed(back),
            from_one => from_one.unsigned_abs().checked_sub(1),
        };
        let hint = "vertices count from 1, or back from -1";
        index.ok_or_else(|| Problem::new(format!("there is no vertex `{word}`"), hint))
    }

    fn polygons(&self) -> Result<Vec<Polygon>, (Span, Problem)> {
        let polygon = |(indices, span): &(Vec<usize>, Span)| {
            let corners = indices.iter().map(|index| {
                self.vertices.get(*index).copied().ok_or_else(|| {
                    let hint = format!("the file has {}", self.vertices.len());
                    (*span, Problem::new(format!("there is no vertex `{}`", index + 1), hint))
                })
            });
            Ok(Polygon { corners: corners.collect::<Result<_, _>>()?, span: *span })
        };
        self.faces.iter().map(polygon).collect()
    }
}

impl Polygon {
    /// How much of the face looks along x, y and z, in square metres.
    pub fn exposure(&self) -> [f64; 3] {
        [0, 1, 2].map(|axis| {
            let seen: Vec<Vec3> = self.corners.iter().map(|at| viewed(*at, axis)).collect();
            let fan = seen.windows(2).map(|pair| area([seen[0], pair[0], pair[1]]) as f64);
            fan.sum::<f64>().abs() / 2.0 / 65_536.0 / 65_536.0
        })
    }

    /// The face's triangles as seen along `axis`, turning left. Crossing edges are reported.
    pub fn triangles(&self, cx: &Cx, axis: usize) -> Vec<[Vec3; 3]> {
        let seen: Vec<Vec3> = self.corners.iter().map(|at| viewed(*at, axis)).collect();
        let triangles = match seen[..] {
            [a, b, c] if area([a, b, c]) < 0 => Ok(vec![[a, c, b]]),
            [a, b, c] => Ok(vec![[a, b, c]]),
            _ => triangulate(&[seen]),
        };
        let triangles = triangles.unwrap_or_else(|_| {
            let hint = "list its corners in order round it, or export triangles";
            cx.error(self.span, Problem::new("the edges of this face cross", hint));
            Vec::new()
        });
        triangles.into_iter().map(|corners| corners.map(|at| viewed(at, axis))).collect()
    }
}

/// `at` with `axis` and y exchanged. Doing so twice gives `at` back.
fn viewed(at: Vec3, axis: usize) -> Vec3 {
    let mut axes = [at.x, at.y, at.z];
    axes.swap(axis, 1);
    Vec3::new(axes[0], axes[1], axes[2])
}
