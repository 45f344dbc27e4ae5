//! Valid packs that make a tick as dear as they can. The tests count their work, and the `ticks`
//! benchmark times it.

use std::fmt::Write;
use std::sync::Arc;

use aggro_pack::{Sources, check};
use aggro_room::{Entry, ScriptedRoom};
use aggro_sim::id::PlayerId;
use aggro_sim::pack::Stage;
use aggro_sim::player::PlayerInput;

const KIT: &str = r#"
    class hero health=10000000
    projectile bolt speed=2 life="10s" gravity=0.01 damage=1
    motion spin 60 { hitbox 20 50 damage=1 { arc radius=9 width=360 } }
    brain chaser { first { if has-target { chase within=1.5 }; idle for=1 } }
    enemy hunter radius=0.6 speed=6 health=1000000 {
        sensors hearing=300; targeting nearest give-up=300; brain chaser
    }"#;

fn stage(kdl: &str, mesh: &str) -> Stage {
    let sources = Sources::sketch(&format!("{KIT}\n{kdl}")).with("mesh.obj", mesh);
    let pack = check(&sources, &Default::default()).into_result().unwrap_or_else(|e| panic!("{e}"));
    Stage::new(Arc::new(pack), None, None).unwrap()
}

/// What lies between the chasers and the player.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Barrier {
    OpenGate,
    ClosedGate,
    Moat,
    NarrowGap,
    /// Five more ditches, each crossed at the end that the last was not. The way is over 500 m.
    Switchbacks,
}

/// The ditch before the player begins this many metres along z.
pub const DITCH: i32 = 112;

/// Uneven ground of 29,000 triangles, with 50 chasers on one side of a ditch and the player on the
/// other.
pub fn chase(barrier: Barrier) -> Stage {
    let is_floor = |x: i32, z: i32| match (barrier, z) {
        (Barrier::Moat, DITCH) => false,
        (Barrier::NarrowGap, DITCH) => x == 60,
        (_, DITCH) => (58..62).contains(&x),
        (Barrier::Switchbacks, 84 | 96 | 108) => x < 4,
        (Barrier::Switchbacks, 90 | 102) => x >= 117,
        _ => true,
    };
    let mut mesh = String::new();
    for (x, z) in (0..122 * 122).map(|index| (index % 122, index / 122)) {
        writeln!(mesh, "v {x} 0.{:02} {z}", (x * x * 7 + z * z * 3 + x * z) % 11 * 2).unwrap();
    }
    for (x, z) in (0..121 * 121).map(|index| (index % 121, index / 121)) {
        let first = z * 122 + x + 1;
        if is_floor(x, z) {
            writeln!(mesh, "f {first} {} {} {}", first + 1, first + 123, first + 122).unwrap();
        }
    }
    let gate = if barrier == Barrier::ClosedGate { "yes" } else { "no" };
    let gate = format!(r#"gate door from="57.5 112.5" to="62.5 112.5" closed={gate}"#);
    let kdl = format!(
        r#"level field {{ mesh "mesh.obj" isolated=yes; {} }}
        encounter e level=field {{ entrance 75 118; spawn hunter count=50 at="60 65" radius=15 }}"#,
        if barrier == Barrier::Moat { "" } else { &gate }
    );
    stage(&kdl, &mesh)
}

/// A yard with these declarations, and this in its encounter.
fn yard(level: &str, kdl: &str, spawns: &str, mesh: &str) -> Stage {
    let level = format!(r#"level yard {{ floor "-100 -100" "100 100"; {level} }}"#);
    stage(&format!("{level}\n{kdl}\nencounter e level=yard {{ entrance 0 -9; {spawns} }}"), mesh)
}

/// 4,000 enemies on one spot.
fn pile() -> Stage {
    yard("", "", r#"spawn hunter count=4000 at="0 0" radius=0.5"#, "")
}

/// 200 enemies that each test an outline of 64 corners 30 times in each of these branches, on every tick.
pub fn ponderers(branches: usize) -> Stage {
    let test = [r#"in-area(maze)"#; 30].join(" or ");
    let branches = r#"if lost { idle }; "#.repeat(branches);
    let kdl = format!(
        r#"condition lost "{test}"
        brain ponder {{ reactive {{ {branches} if has-target {{ chase }}; idle for=1 }} }}
        enemy sage extends=hunter {{ brain ponder }}"#
    );
    let area = r#"area maze "60 60" radius=30 sides=64"#;
    yard(area, &kdl, r#"spawn sage count=200 at="0 0" radius=20"#, "")
}

/// 200 archers that loose 64 arcing shots at once, among 20,000 blockers whose boxes all hold them.
fn volleys() -> Stage {
    let mut mesh = String::new();
    for index in 0..20_000 {
        let far = 900 + index % 1000;
        let high = 50 + index / 1000;
        writeln!(mesh, "v -{far} -1 -{far}\nv {far} -1 {far}\nv {far} {high} -{far}\nf -3 -2 -1")
            .unwrap();
    }
    let kdl = format!(
        "motion volley 30 {{ {} }}
        brain archer {{ first {{ if has-target {{ shoot volley }}; idle for=1 }} }}
        enemy archer extends=hunter {{ brain archer }}",
        r#"shoot 12 bolt muzzle="0 1 0"; "#.repeat(64)
    );
    yard(r#"blockers "mesh.obj""#, &kdl, r#"spawn archer count=200 at="-30 0" radius=9"#, &mesh)
}

/// Two armies of 1,000 in one heap, each of which swings at all of the other.
fn melee() -> Stage {
    let kdl = "faction beasts
        brain whirl { play spin }
        enemy red extends=hunter { targeting none; brain whirl }
        enemy blue extends=red faction=beasts";
    let army = |kind| format!(r#"spawn {kind} count=1000 at="0 40" radius=4;"#);
    yard("", kdl, &(army("red") + &army("blue")), "")
}

/// 2,000 enemies that each call 16 adds on every tick.
fn summoners() -> Stage {
    let kdl = "enemy imp
        brain summon { spawn imp count=16 cap=255 }
        enemy witch { sensors hearing=0 sight=0; brain summon }";
    yard("", kdl, r#"spawn witch count=2000 at="0 40" radius=40"#, "")
}

type Build = fn() -> Stage;

pub const HOSTILE: [(&str, Build); 5] = [
    ("pile", pile),
    ("ponderers", || ponderers(200)),
    ("volleys", volleys),
    ("melee", melee),
    ("summoners", summoners),
];

/// A room with one player, who stands at the entrance.
pub struct Load {
    pub room: ScriptedRoom,
    player: PlayerId,
}

impl Load {
    pub fn new(stage: Stage) -> Load {
        let spot = stage.level().nearest(stage.encounter().entrances[0]);
        let (name, stats) = ("a".to_owned(), Default::default());
        let mut room = ScriptedRoom::untraced(stage, 1);
        let player = room.add_player(&Entry { name, stats, ..Entry::default() }, spot);
        Load { room, player: player.unwrap() }
    }

    pub fn tick(&mut self) {
        let position = self.room.room().mirror(self.player).unwrap().player().position();
        self.room.tick([PlayerInput { position, ..PlayerInput::default() }]);
    }
}
