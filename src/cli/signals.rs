//! Requests to stop, for a loop to wait on.

use std::io;
use std::time::Duration;

use tokio::runtime::{Builder, Runtime};
#[cfg(unix)]
use tokio::signal::unix;
#[cfg(windows)]
use tokio::signal::windows;

#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Signal {
    /// Ctrl-C.
    Interrupt,
    /// SIGTERM, or Ctrl-Break on Windows.
    Terminate,
    /// On Windows, the console is closing, the user is logging off or the system is shutting down.
    /// Windows ends the process 5 s later.
    #[cfg_attr(not(windows), allow(dead_code))]
    Close,
}

#[cfg(unix)]
struct Streams {
    interrupt: unix::Signal,
    terminate: unix::Signal,
}

#[cfg(unix)]
impl Streams {
    // SIGHUP is left alone, since catching it would undo `nohup`.
    fn open() -> io::Result<Streams> {
        Ok(Streams {
            interrupt: unix::signal(unix::SignalKind::interrupt())?,
            terminate: unix::signal(unix::SignalKind::terminate())?,
        })
    }

    async fn next(&mut self) -> Signal {
        tokio::select! {
            biased;
            _ = self.interrupt.recv() => Signal::Interrupt,
            _ = self.terminate.recv() => Signal::Terminate,
        }
    }
}

#[cfg(windows)]
struct Streams {
    interrupt: windows::CtrlC,
    terminate: windows::CtrlBreak,
    close: windows::CtrlClose,
    logoff: windows::CtrlLogoff,
    shutdown: windows::CtrlShutdown,
}

#[cfg(windows)]
impl Streams {
    fn open() -> io::Result<Streams> {
        Ok(Streams {
            interrupt: windows::ctrl_c()?,
            terminate: windows::ctrl_break()?,
            close: windows::ctrl_close()?,
            logoff: windows::ctrl_logoff()?,
            shutdown: windows::ctrl_shutdown()?,
        })
    }

    async fn next(&mut self) -> Signal {
        tokio::select! {
            biased;
            _ = self.interrupt.recv() => Signal::Interrupt,
            _ = self.terminate.recv() => Signal::Terminate,
            _ = self.close.recv() => Signal::Close,
            _ = self.logoff.recv() => Signal::Close,
            _ = self.shutdown.recv() => Signal::Close,
        }
    }
}

pub(super) struct Signals {
    streams: Streams,
    runtime: Runtime,
}

impl Signals {
    pub fn catch() -> io::Result<Signals> {
        let runtime = Builder::new_current_thread().enable_all().build()?;
        let context = runtime.enter();
        let streams = Streams::open()?;
        drop(context);
        Ok(Signals { streams, runtime })
    }

    pub fn wait(&mut self, time: Duration) -> Option<Signal> {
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
                signal = self.streams.next() => Some(signal),
                () = pause => None,
            }
        })
    }
}
