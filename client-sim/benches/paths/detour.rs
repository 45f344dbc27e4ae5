//! Compiles and runs `detour.cpp`.

use std::fmt::Write;
use std::path::{Path, PathBuf};
use std::process::Command;

use aggro_sim::level::{LevelData, Spot};

use crate::flat;

pub struct Peer(PathBuf);

impl Peer {
    pub fn compile() -> Peer {
        let program = Path::new(env!("CARGO_TARGET_TMPDIR")).join("detour-paths");
        let status = Command::new("g++")
            .args(["-O3", "-DNDEBUG", "-I/usr/include/recastnavigation", "-o"])
            .arg(&program)
            .args([concat!(env!("CARGO_MANIFEST_DIR"), "/benches/paths/detour.cpp"), "-lDetour"])
            .status();
        assert!(status.is_ok_and(|it| it.success()), "this benchmark needs g++ and librecast-dev");
        Peer(program)
    }

    /// The CPU seconds that Detour takes for all the ways, and the length of each.
    pub fn run(
        &self,
        mesh: &LevelData,
        neighbours: &[[Option<usize>; 3]],
        pairs: &[[Spot; 2]],
    ) -> (f64, Vec<f64>) {
        let mut input = format!("{} {} {}\n", mesh.vertices.len(), neighbours.len(), pairs.len());
        for [x, z] in mesh.vertices.iter().copied().map(flat) {
            writeln!(input, "{x} {z}").unwrap();
        }
        for ([a, b, c], beyond) in mesh.triangles.iter().zip(neighbours) {
            // Detour's polygons turn the other way.
            let [ab, bc, ca] = beyond.map(|it| it.unwrap_or(0xffff));
            writeln!(input, "{a} {c} {b} {ca} {bc} {ab}").unwrap();
        }
        for spot in pairs.iter().flatten() {
            let [x, z] = flat(spot.position);
            writeln!(input, "{} {x} {z}", spot.polygon()).unwrap();
        }
        let file = self.0.with_extension("txt");
        std::fs::write(&file, input).unwrap();
        let output = Command::new(&self.0).arg(file).output().unwrap();
        assert!(output.status.success(), "{}", String::from_utf8_lossy(&output.stderr));
        let output = String::from_utf8(output.stdout).unwrap();
        let mut numbers = output.lines().map(|line| line.parse().unwrap());
        (numbers.next().unwrap(), numbers.collect())
    }
}
