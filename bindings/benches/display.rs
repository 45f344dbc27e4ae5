//! Times what a C game pays in each frame on top of the session: the SDK's copy of the display, and
//! reading its figures through the ABI. The fight is solo, with as many bodies as a full view.

use std::ptr::null_mut;
use std::time::Instant;

use aggro_c::*;

const ENEMIES: usize = 356;
const FRAMES: usize = 300;

/// The milliseconds that a call takes.
fn time(call: impl FnOnce() -> AggroStatus) -> f64 {
    let began = Instant::now();
    assert_eq!(call(), AggroStatus::Ok);
    began.elapsed().as_secs_f64() * 1000.0
}

fn main() {
    // Solo play shows 256 enemies that the server runs, and 100 that come for the player.
    let text = r#"level yard size=200
        class hero health=60000
        brain chaser { first { if has-target { chase within=2 }; wander radius=5 } }
        enemy rat { brain chaser; sensors hearing=25 sight=25 }
        encounter rats level=yard {
            entrance -40 0
            spawn rat count=100 at="-40 0" radius=12
            spawn rat count=256 at="40 0" radius=25
        }"#;
    let pack = aggro_pack::from_kdl(text, &Default::default());
    let pack = pack.unwrap_or_else(|faults| panic!("{faults}"));
    let (mut client, mut count) = (null_mut(), 0);
    let mut figures = vec![AggroFigure::default(); ENEMIES];
    let mut times = [Vec::new(), Vec::new()];
    // SAFETY: both structs are valid as zeros, and every pointer is to a local of the stated size.
    unsafe {
        let (bytes, controls) = (pack.bytes(), std::mem::zeroed::<AggroControls>());
        let solo = AggroSolo {
            seed: 1,
            pack: bytes.as_ptr(),
            pack_size: bytes.len(),
            ..std::mem::zeroed()
        };
        time(|| aggro_solo(&solo, size_of_val(&solo), &mut client));
        for _ in 0..FRAMES {
            time(|| aggro_update(client, 1.0 / 60.0));
            time(|| aggro_drive(client, &controls, size_of_val(&controls), null_mut()));
            // An update of no time runs no room and no tick, and makes the display again.
            times[0].push(time(|| aggro_update(client, 0.0)));
            let (list, size) = (figures.as_mut_ptr(), size_of::<AggroFigure>());
            times[1].push(time(|| aggro_read_enemies(client, list, size, ENEMIES, &mut count)));
        }
    }
    assert_eq!(count, ENEMIES);
    let [blend, read] = times.map(|mut times| {
        times.sort_by(f64::total_cmp);
        times[FRAMES / 2]
    });
    println!("| With {ENEMIES} enemies | Median |\n|---|---|");
    println!("| Blending the display, and the SDK's copy of it | {blend:.4} ms |");
    println!("| aggro_read_enemies | {read:.4} ms |");
}
