//! What a client's frame allocates. This is a program of its own, because it replaces the allocator.

mod tape;

use aggro_client::Session;
use aggro_client::event::Event;
use tape::{Frame, Part};

/// The frames in which the lists that a session reuses grow to their size.
const WARM_UP: usize = 300;

fn allocations(part: Part, session: &mut Session, frame: &Frame) -> u64 {
    allocation_counter::measure(|| part.play(session, frame)).count_total
}

/// A frame is steady if no enemy changes master in it, and the room has no news. It is quiet if no
/// stimulus comes either. A stimulus allocates only when a list is longer than it has ever been.
#[test]
fn a_steady_frame_allocates_nothing() {
    let tape = tape::record(&tape::two_camps(), 600, 1).swap_remove(0);
    let (mut session, mut twin) = (tape.session(), tape.session());
    let (mut quiet, mut packets, mut told, mut grown) = (0, 0, 0, 0);
    for (index, frame) in tape.frames.iter().enumerate() {
        let applied = |session: &Session| session.timeline().map(|(_, it)| it.applied());
        let before = applied(&twin);
        [Part::Datagrams, Part::Ticks].iter().for_each(|part| part.play(&mut twin, frame));
        let is_sent = twin.poll_transmit(frame.now).is_some();
        let events: Vec<_> = std::iter::from_fn(|| twin.poll_event()).collect();
        let is_steady = events.iter().all(|event| matches!(event, Event::Predicted(_)));

        let counts = Part::ALL.map(|part| allocations(part, &mut session, frame));
        if index < WARM_UP || !is_steady {
            continue;
        }
        assert!(frame.own >= 90 && frame.others >= 240, "{} {}", frame.own, frame.others);
        if applied(&twin) == before {
            assert_eq!(counts, [0; 5], "frame {index}: {:?}", Part::ALL);
            (quiet, packets) = (quiet + 1, packets + u32::from(is_sent));
        } else {
            (told, grown) = (told + 1, grown + u32::from(counts != [0; 5]));
        }
    }
    assert!(quiet >= 150 && packets >= 50, "{quiet} frames were quiet, with {packets} packets");
    assert!(told >= 15 && grown * 10 <= told, "{grown} of {told} frames with stimuli allocated");
}
