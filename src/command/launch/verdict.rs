//! What the end of a rank means for its job.

use std::os::unix::process::ExitStatusExt;
use std::process::ExitStatus;

use morphmpi_engine::job::Phase;
use nix::sys::signal::Signal;

use super::signals;

pub struct Failure {
    pub code: u8,
    /// Nothing where the status says enough.
    pub message: Option<String>,
}

#[derive(Default)]
pub struct Verdict {
    pub first_failure: Option<Failure>,
    pub ending: bool,
}

impl Verdict {
    pub fn judge(&mut self, rank: &str, phase: Phase, status: ExitStatus) {
        let code = signals::exit_code(status);
        let ending = |what: String| Some(format!("{rank} {what}, which ends the job"));
        match (phase, status.signal()) {
            _ if self.ending => {}
            (Phase::Aborted(code), _) => self.record_abort(rank, code),
            (_, Some(libc::SIGPIPE)) => self.end(code, None),
            (_, Some(number)) => {
                let name = Signal::try_from(number).map_or(format!("signal {number}"), |signal| signal.to_string());
                self.end(code, ending(format!("was killed by {name}")));
            }
            (Phase::Running, None) => {
                self.end(code.max(1), ending(format!("exited with status {code} without calling MPI_Finalize")));
            }
            (_, None) if code == 0 => {}
            (Phase::Outside, None) => self.end(code, ending(format!("exited with status {code}"))),
            // No rank waits for this one any more, and the others may still be writing their results.
            (Phase::Finalized, None) => {
                self.first_failure.get_or_insert(Failure { code, message: None });
            }
        }
    }

    pub fn record_abort(&mut self, rank: &str, code: i32) {
        let message = format!("{rank} aborted with code {code}, which ends the job");
        self.end((code as u8).max(u8::from(code != 0)), Some(message));
    }

    pub fn end(&mut self, code: u8, message: Option<String>) {
        self.first_failure.get_or_insert(Failure { code, message });
        self.ending = true;
    }
}
