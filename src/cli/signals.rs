//! Requests to stop, for a loop to wait on.

use std::io;
use std::time::Duration;

use tokio::runtime::{Builder, Runtime};
#[cfg(unix)]
use tokio::signal::unix::{Signal as Stream, SignalKind, signal};
#[cfg(windows)]
use tokio::signal::windows::{CtrlBreak, CtrlC, ctrl_break, ctrl_c};

#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Signal {
    /// Ctrl-C.
    Interrupt,
    /// SIGTERM, or Ctrl-Break on Windows.
    Terminate,
}

pub(super) struct Signals {
    #[cfg(unix)]
    streams: (Stream, Stream),
    #[cfg(windows)]
    streams: (CtrlC, CtrlBreak),
    runtime: Runtime,
}

impl Signals {
    pub fn catch() -> io::Result<Signals> {
        let runtime = Builder::new_current_thread().enable_all().build()?;
        let context = runtime.enter();
        #[cfg(unix)]
        let streams = (signal(SignalKind::interrupt())?, signal(SignalKind::terminate())?);
        #[cfg(windows)]
        let streams = (ctrl_c()?, ctrl_break()?);
        drop(context);
        Ok(Signals { streams, runtime })
    }

    pub fn wait(&mut self, time: Duration) -> Option<Signal> {
        let (interrupt, terminate) = &mut self.streams;
        self.runtime.block_on(async {
            // A timer waits out its millisecond, which is too long for a loop that only looks.
            let pause = async {
                if time.is_zero() {
                    tokio::task::yield_now().await
                } else {
                    tokio::time::sleep(time).await
                }
            };
            tokio::select! {
                biased;
                _ = interrupt.recv() => Some(Signal::Interrupt),
                _ = terminate.recv() => Some(Signal::Terminate),
                () = pause => None,
            }
        })
    }
}
