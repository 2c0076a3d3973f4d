//! The address space of a confined process. Running out of it would abort every job, so a request that might
//! is refused first.

use noexec::{Error, Limit, Limits};

use crate::confine::{self, Needs};
use crate::input::{Input, MAX_JSON_BYTES};

const MIB: u64 = 1 << 20;
/// The program itself, a Python interpreter if it is the host, and queued input and output.
const PROCESS_BYTES: u64 = 256 * MIB;
/// Each job gets at least this, so that requests have room to raise their limits.
const MIN_JOB_BYTES: u64 = 2048 * MIB;
/// Any larger cap would be no cap at all.
const MAX_CAP_BYTES: u64 = 1 << 46;

/// The address space that each job may use.
pub struct Budget(u64);

impl Budget {
    /// Confines this process, with room for `jobs` requests at a time under `limits`.
    pub fn confine(input: &Input, limits: &Limits, jobs: u16, threads: bool) -> Result<Budget, Error> {
        let jobs = u64::from(jobs);
        let needed = worst_case(limits, MAX_JSON_BYTES);
        let wanted = needed.max(MIN_JOB_BYTES).saturating_mul(jobs).saturating_add(PROCESS_BYTES);
        let needs = Needs { input: input.file(), threads, address_space: wanted.min(MAX_CAP_BYTES) };
        let cap = confine::confine(&needs).map_err(|why| Error::request(format!("cannot confine: {why}")))?;
        let share = cap.saturating_sub(PROCESS_BYTES) / jobs;
        if share < needed {
            let (needed, share) = (needed / MIB, share / MIB);
            return Err(Error::request(format!(
                "cannot confine: each job may need {needed} MiB of address space, and only {share} MiB is \
                 allowed; lower --jobs or the limits, or raise `ulimit -v`"
            )));
        }
        Ok(Budget(share))
    }

    pub fn admit(&self, limits: &Limits, request_bytes: usize) -> Result<(), Error> {
        let needed = worst_case(limits, request_bytes as u64);
        if needed <= self.0 {
            return Ok(());
        }
        let (needed, share) = (needed / MIB, self.0 / MIB);
        Err(Error::request(format!(
            "these limits may need {needed} MiB of address space, and this confined worker has {share} MiB; \
             lower them, or start the worker with --source, --memory and --output as large"
        )))
    }
}

/// Address space, not resident memory: a vector that has doubled counts in full.
fn worst_case(limits: &Limits, request_bytes: u64) -> u64 {
    // A thread's stack and allocator arena, and the request's text.
    const FIXED: u64 = 192 * MIB;
    let syntax_tree = limits.get(Limit::Source).min(request_bytes) * 256;
    let inputs_and_heap = limits.get(Limit::Memory).saturating_mul(4);
    let result_and_its_text = limits.get(Limit::Output).saturating_mul(24);
    (FIXED + syntax_tree).saturating_add(inputs_and_heap).saturating_add(result_and_its_text)
}
