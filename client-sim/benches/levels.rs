//! Compiles, loads and crosses generated levels of 250,000 triangles and 1,024 gates. It needs Linux.
//! A word picks the rows whose name has it. With `LEVELS_OUT` set, each pack's sources are left in a
//! folder beneath that one.

use std::fmt::Write;
use std::path::Path;
use std::sync::Arc;

use aggro_pack::{Sources, check};
use aggro_room::{Entry, ScriptedRoom};
use aggro_sim::math::Len;
use aggro_sim::pack::{Pack, Stage};
use aggro_sim::player::PlayerInput;

const TRIANGLES: usize = 250_000;
/// The rooms along each side of a level. Each has a gate in its doorway to the north.
const ROOMS: i32 = 32;

struct Ground {
    name: &'static str,
    /// The cells along each side of a room, with its wall. A cell is a metre across.
    cells: i32,
    is_uneven: bool,
    has_pillars: bool,
}

const GROUNDS: [Ground; 3] = [
    Ground { name: "hills", cells: 12, is_uneven: true, has_pillars: false },
    Ground { name: "pillars", cells: 13, is_uneven: false, has_pillars: true },
    Ground { name: "rubble", cells: 13, is_uneven: true, has_pillars: true },
];

impl Ground {
    fn is_floor(&self, x: i32, z: i32) -> bool {
        let is_door = |along| (4..7).contains(&along);
        match [x, z].map(|at| at % self.cells) {
            [x, z] if x == self.cells - 1 => is_door(z),
            [x, z] if z == self.cells - 1 => is_door(x),
            [x, z] => !(self.has_pillars && x % 4 == 1 && z % 4 == 1 + x / 4 % 2),
        }
    }

    /// Rooms, which end partway along a row once the mesh has all its triangles.
    fn mesh(&self) -> (String, i32) {
        let (mut mesh, row) = (String::new(), ROOMS * self.cells + 1);
        for (x, z) in (0..row * row).map(|index| (index % row, index / row)) {
            let height = (x * x * 7 + z * z * 3 + x * z) % 11 * 2 * i32::from(self.is_uneven);
            writeln!(mesh, "v {x} 0.{height:02} {z}").unwrap();
        }
        let cells = (0..row - 1).flat_map(|z| (0..row - 1).map(move |x| (x, z)));
        let mut last = 0;
        for (x, z) in cells.filter(|&(x, z)| self.is_floor(x, z)).take(TRIANGLES / 2) {
            let first = z * row + x + 1;
            writeln!(mesh, "f {first} {} {} {}", first + 1, first + row + 1, first + row).unwrap();
            last = z;
        }
        (mesh, last / self.cells)
    }

    /// Fifty hunters start in one corner, and the player stands in the other. A fifth of the gates are
    /// closed, and every ninth room has a bog.
    fn kdl(&self, rows: i32) -> String {
        let mut places = String::new();
        let north = (0..rows - 1).flat_map(|z| (0..ROOMS).map(move |x| (x, z, true)));
        let east = (0..rows).flat_map(|z| (0..ROOMS - 1).map(move |x| (x, z, false)));
        for (index, (x, z, is_north)) in north.chain(east).take(1024).enumerate() {
            let [x, z, wall] = [x * self.cells, z * self.cells, self.cells - 1].map(f64::from);
            let [from, to] = [3.5, 7.5].map(|along| match is_north {
                true => format!("{} {}", x + along, z + wall + 0.5),
                false => format!("{} {}", x + wall + 0.5, z + along),
            });
            let closed = if is_north && index % 5 == 0 { "yes" } else { "no" };
            writeln!(places, r#"gate g{index} from="{from}" to="{to}" closed={closed}"#).unwrap();
            if is_north && index % 9 == 4 {
                writeln!(places, r#"area a{index} "{} {}" radius=3 cost=4"#, x + 5.5, z + 5.5)
                    .unwrap();
            }
        }
        let [x, z] = [ROOMS, rows].map(|rooms| (rooms - 1) * self.cells + 4);
        format!(
            r#"pack format=2
class hero health=10000000
brain chaser {{ first {{ if has-target {{ chase within=1.5 }}; idle for=1 }} }}
enemy hunter speed=6 {{ sensors hearing=1000; targeting nearest give-up=1000; brain chaser }}
encounter hunt {{ entrance {x} {z}; spawn hunter count=50 at="4 4" radius=5 }}
level rooms {{
mesh "mesh.obj" walls=3 isolated=yes
{places}}}
"#
        )
    }
}

/// What `run` gives, and the milliseconds of this thread's CPU time that it takes.
fn timed<T>(run: impl FnOnce() -> T) -> (T, f64) {
    let now = || {
        // The kernel brings the figure up to date only when it schedules.
        std::thread::yield_now();
        let stat = std::fs::read_to_string("/proc/thread-self/schedstat").expect("Linux has this");
        stat.split(' ').next().and_then(|ns| ns.parse::<f64>().ok()).expect("a number") / 1e6
    };
    let (before, result) = (now(), run());
    (result, now() - before)
}

/// The seconds of play until a hunter reaches the player, and the worst and the mean tick.
fn chase(stage: Stage) -> (u32, f64, f64) {
    let spot = stage.level().nearest(stage.encounter().entrances[0]);
    let mut room = ScriptedRoom::untraced(stage, 1);
    room.add_player(&Entry { name: "a".to_owned(), ..Entry::default() }, spot).unwrap();
    let input = PlayerInput { position: spot.position, ..PlayerInput::default() };
    let (mut worst, mut total) = (0.0_f64, 0.0);
    for second in 1..600 {
        for _ in 0..60 {
            let (_, took) = timed(|| _ = room.tick([input]));
            (worst, total) = (worst.max(took), total + took);
        }
        let enemies = room.room().status().enemies;
        if enemies.iter().any(|enemy| enemy.position.within(spot.position, Len::metres(3))) {
            return (second, worst, total / f64::from(second * 60));
        }
    }
    panic!("no hunter arrived");
}

fn row(ground: &Ground) {
    let (mesh, rows) = ground.mesh();
    let files = [("pack.kdl", ground.kdl(rows)), ("mesh.obj", mesh)];
    if let Some(out) = std::env::var_os("LEVELS_OUT") {
        let folder = Path::new(&out).join(ground.name);
        std::fs::create_dir_all(&folder).unwrap();
        files.iter().for_each(|(name, text)| std::fs::write(folder.join(name), text).unwrap());
    }
    let sources = files.iter().fold(Sources::default(), |all, (name, text)| all.with(name, text));
    let (checked, compile) = timed(|| check(&sources, &Default::default()));
    let built = checked.into_result().unwrap_or_else(|faults| panic!("{faults}"));
    let (pack, load) = timed(|| Pack::load(built.bytes(), &Default::default()).unwrap());
    let stage = Stage::new(Arc::new(pack), None, None).unwrap();
    let (triangles, size) =
        (stage.level().floor().count(), built.bytes().len() as f64 / 1_048_576.0);
    let (name, compile, load) = (ground.name, compile / 1000.0, load / 1000.0);
    print!("| {name} | {triangles} | {compile:.1} s | {size:.1} MiB | {load:.2} s ");
    let (seconds, worst, mean) = chase(stage);
    println!("| {seconds} s | {worst:.2} ms | {mean:.2} ms |");
}

fn main() {
    let words: Vec<_> = std::env::args().skip(1).filter(|word| !word.starts_with('-')).collect();
    let is_picked = |name: &str| words.is_empty() || words.iter().any(|word| name.contains(word));
    println!(
        "| Ground | Triangles, cut | Compile | Pack | Load | Crossing | Worst tick | Mean tick |"
    );
    println!("|---|---|---|---|---|---|---|---|");
    GROUNDS.iter().filter(|ground| is_picked(ground.name)).for_each(row);
}
