//! Keeps each line of C's standard output in one write.
//!
//! The MPICH family turns off the stream's buffer in `MPI_Init`. `puts` then writes a line and its end separately, and
//! the launcher joins the lines of different ranks.

unsafe extern "C" {
    static stdout: *mut libc::FILE;
    fn __fbufsize(stream: *mut libc::FILE) -> usize;
}

/// The C library gives an unbuffered stream a buffer of one byte.
fn is_unbuffered() -> bool {
    // SAFETY: the stream is the C library's own.
    unsafe { __fbufsize(stdout) == 1 }
}

/// Runs `initialize`, and makes the stream line-buffered if that call has turned off its buffer.
pub fn keep_line_buffering<T>(initialize: impl FnOnce() -> T) -> T {
    let was_unbuffered = is_unbuffered();
    let result = initialize();
    if is_unbuffered() && !was_unbuffered {
        static mut BUFFER: [libc::c_char; libc::BUFSIZ as usize] = [0; _];
        // SAFETY: the stream holds no data, and is the only user of the buffer.
        unsafe { libc::setvbuf(stdout, (&raw mut BUFFER).cast(), libc::_IOLBF, libc::BUFSIZ as usize) };
    }
    result
}
