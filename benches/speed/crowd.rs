//! The encounter of the benchmarks that have one large room.

/// Floor for each enemy of a crowd, in square metres. It is what the horde's field has.
const SPACE: f64 = 45.0;

/// A file that adds the encounter `crowd` to the default pack. Its players enter all over the floor.
pub fn encounter(enemies: u32) -> String {
    let radius = (f64::from(enemies) * SPACE / std::f64::consts::PI).sqrt().round();
    let mut text = format!("level plain size={}\n", 2.0 * radius + 20.0);
    text += "encounter crowd level=plain player-respawn=180 attack-slots=3 {\n";
    for place in 0..64 {
        let [x, z] =
            [place % 8, (place / 8 + place * 3) % 8].map(|at| (f64::from(at) - 3.5) * radius / 5.0);
        text += &format!("entrance {x:.0} {z:.0}\n");
    }
    for kind in ["grunt", "grunt", "grunt", "grunt", "archer"] {
        let count = enemies / 5;
        text += &format!("spawn {kind} count={count} at=\"0 0\" radius={radius} respawn=120\n");
    }
    text + "}\n"
}
