//! A jail's standard output and error.

use std::io::{ErrorKind, Read};

use rustix::event::{PollFd, PollFlags, poll};

use super::process::Process;
use crate::Stream;
use crate::job::Sink;

/// Reads until the jail has ended, or has written more than `most` bytes in all.
///
/// It does not wait for the pipes to close, since a fork of the host may hold them.
pub fn collect(
    process: &Process,
    most: u64,
    mut sink: Option<Sink<'_>>,
    on_excess: &dyn Fn(),
) -> [Vec<u8>; 2] {
    let (mut kept, mut left, mut chunk) = ([Vec::new(), Vec::new()], most, [0; 32 << 10]);
    let mut is_open = [true; 2];
    loop {
        let open = process.outputs.iter().zip(is_open).filter(|&(_, is_open)| is_open);
        let mut awaited: Vec<_> = open.map(|(pipe, _)| PollFd::new(pipe, PollFlags::IN)).collect();
        awaited.push(PollFd::new(&process.init, PollFlags::IN));
        _ = poll(&mut awaited, None);
        let (had_ended, left_before) = (process.has_ended(), left);
        for (index, stream) in [Stream::Stdout, Stream::Stderr].into_iter().enumerate() {
            let count = match (&process.outputs[index]).read(&mut chunk) {
                Err(error) if matches!(error.kind(), ErrorKind::WouldBlock | ErrorKind::Interrupted) => {
                    continue;
                }
                read => read.unwrap_or(0) as u64,
            };
            is_open[index] = count > 0;
            let taken = &chunk[..count.min(left) as usize];
            match &mut sink {
                Some(sink) => sink(stream, taken),
                None => kept[index].extend_from_slice(taken),
            }
            let Some(rest) = left.checked_sub(count) else {
                on_excess();
                return kept;
            };
            left = rest;
        }
        if had_ended && left == left_before {
            return kept;
        }
    }
}
