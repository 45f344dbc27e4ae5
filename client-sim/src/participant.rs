//! Whoever plays a session, with the observer looking over their shoulder.

use std::cell::RefCell;
use std::time::Duration;

use aggro_client::Session;
use aggro_client::display::Display;
use aggro_client::event::Event;
use aggro_client::input::{Controls, Input};

use crate::bot::Bot;
use crate::observer::Observer;
use crate::report::Report;

thread_local! {
    /// The rendered frame, which a thread's participants draw in turn.
    static FRAME: RefCell<Display> = RefCell::default();
}

/// Gives the input for each tick of a session.
pub struct Pilot(Box<dyn FnMut(&Session) -> Input + Send>);

impl Pilot {
    /// A pilot that stands for a game with its own character controller.
    pub fn new(input: impl FnMut(&Session) -> Input + Send + 'static) -> Pilot {
        Pilot(Box::new(input))
    }

    /// A pilot that works a gamepad on the reference controller.
    pub fn script(mut controls: impl FnMut(&Session) -> Controls + Send + 'static) -> Pilot {
        Pilot::new(move |session| session.steer(controls(session)))
    }

    pub fn bot(seed: u64) -> Pilot {
        let mut bot = Bot::new(seed);
        Pilot::script(move |session| bot.decide(session))
    }

    /// A pilot that stands still.
    pub fn idle() -> Pilot {
        Pilot::script(|_| Controls::default())
    }

    pub fn input(&mut self, session: &Session) -> Input {
        (self.0)(session)
    }
}

pub struct Participant {
    pub pilot: Pilot,
    pub observer: Observer,
}

impl Participant {
    pub fn new(pilot: Pilot) -> Participant {
        Participant { pilot, observer: Observer::default() }
    }

    /// Plays one rendered frame: lives the ticks that are due, passes on each event, and draws. Hand
    /// the session its datagrams before, and send what it has to transmit after.
    pub fn play(&mut self, session: &mut Session, now: Duration, heard: impl FnMut(Event)) {
        self.play_with(session, now, |session, input| _ = session.submit(input), heard);
    }

    pub(crate) fn play_with(
        &mut self,
        session: &mut Session,
        now: Duration,
        mut submit: impl FnMut(&mut Session, Input),
        mut heard: impl FnMut(Event),
    ) {
        self.pass_on_events(session, &mut heard);
        self.observer.note_resumptions(session.stats().resumptions);
        for _ in 0..session.due(now) {
            let input = self.pilot.input(session);
            submit(session, input);
            self.observer.watch(session.latest(), session.stage(), now);
            self.pass_on_events(session, &mut heard);
        }
        FRAME.with_borrow_mut(|frame| {
            session.draw(now, frame);
            self.observer.watch_frame(frame, session.stage());
        });
    }

    fn pass_on_events(&mut self, session: &mut Session, heard: &mut impl FnMut(Event)) {
        while let Some(event) = session.poll_event() {
            // A spectator hears of every hit, and none of them is on them.
            if !session.is_spectator() {
                self.observer.hear(&event);
            }
            heard(event);
        }
    }

    /// This player's counts so far, but for disconnects, which only the transport knows of.
    pub fn report(&self, session: &Session) -> Report {
        Report { players_joined: 1, ..self.observer.report().with_stats(session.stats()) }
    }
}
