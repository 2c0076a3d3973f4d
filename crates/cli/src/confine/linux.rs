//! Resource limits, Landlock and seccomp. None of them needs root, and none can be undone.

use std::collections::BTreeMap;
use std::error::Error;
use std::os::fd::AsRawFd;

use landlock::{
    ABI, Access, AccessFs, AccessNet, CompatLevel, Compatible, Ruleset, RulesetAttr, RulesetStatus, Scope,
};
use rustix::process::{Resource, Rlimit, getrlimit, setrlimit};
use seccompiler::{
    BpfProgram, SeccompAction, SeccompCmpArgLen, SeccompCmpOp, SeccompCondition, SeccompFilter, SeccompRule,
};

use super::Needs;

type Step<T = ()> = Result<T, Box<dyn Error>>;
/// For each system call, the argument patterns of which one must match. No pattern means any arguments.
type Rules = BTreeMap<i64, Vec<SeccompRule>>;

/// Calls that reach nothing outside the process.
const SELF_CONTAINED: &[i64] = &[
    libc::SYS_brk,
    libc::SYS_clock_gettime,
    libc::SYS_close,
    libc::SYS_exit,
    libc::SYS_exit_group,
    libc::SYS_futex,
    libc::SYS_getrandom,
    libc::SYS_gettid,
    libc::SYS_mremap,
    libc::SYS_munmap,
    libc::SYS_ppoll,
    libc::SYS_restart_syscall,
    libc::SYS_rt_sigaction,
    libc::SYS_rt_sigprocmask,
    libc::SYS_rt_sigreturn,
    libc::SYS_sched_yield,
    libc::SYS_sigaltstack,
];
/// What the C library does as a thread starts. For `clone3`, see [`filter_system_calls`].
const THREAD_START: &[i64] =
    &[libc::SYS_clone3, libc::SYS_rseq, libc::SYS_sched_getaffinity, libc::SYS_set_robust_list];

/// Confines this process and returns its cap on address space, or says which part is unavailable.
pub fn confine(needs: &Needs<'_>) -> Result<u64, String> {
    require_one_thread().map_err(|why| format!("Landlock would not cover every thread: {why}"))?;
    let cap =
        cap_resources(needs.address_space).map_err(|why| format!("cannot cap the address space: {why}"))?;
    give_up_files()
        .map_err(|why| format!("Landlock is unavailable (it needs Linux 5.13, with it enabled): {why}"))?;
    filter_system_calls(needs).map_err(|why| format!("seccomp filters are unavailable: {why}"))?;
    Ok(cap)
}

/// Landlock binds the calling thread and those that it starts later, but none that already runs.
fn require_one_thread() -> Step {
    let threads =
        std::fs::read_dir("/proc/self/task").map_err(|error| format!("cannot read /proc: {error}"))?;
    match threads.count() {
        1 => Ok(()),
        count => Err(format!("the process already has {count}").into()),
    }
}

fn cap_resources(address_space: u64) -> Step<u64> {
    let fixed = |value| Rlimit { current: Some(value), maximum: Some(value) };
    let cap = getrlimit(Resource::As).current.map_or(address_space, |inherited| inherited.min(address_space));
    setrlimit(Resource::As, fixed(cap))?;
    // A core dump would be a file written with the requests in it.
    setrlimit(Resource::Core, fixed(0))?;
    Ok(cap)
}

/// A ruleset that handles every right and grants none.
pub fn give_up_files() -> Step {
    // The first version denies reading and writing. What later ones add, seccomp denies on every kernel.
    let status = Ruleset::default()
        .set_compatibility(CompatLevel::HardRequirement)
        .handle_access(AccessFs::from_all(ABI::V1))?
        .set_compatibility(CompatLevel::BestEffort)
        .handle_access(AccessFs::from_all(ABI::V6))?
        .handle_access(AccessNet::from_all(ABI::V6))?
        .scope(Scope::from_all(ABI::V6))?
        .set_compatibility(CompatLevel::HardRequirement)
        .create()?
        .restrict_self()?;
    if status.ruleset == RulesetStatus::NotEnforced {
        return Err("the kernel did not enforce the ruleset".into());
    }
    Ok(())
}

/// Every call outside the allow-list fails with `EPERM`.
pub fn filter_system_calls(needs: &Needs<'_>) -> Step {
    if needs.threads {
        // A filter cannot see the flags of `clone3`. Told that it does not exist, the C library uses `clone`.
        pretend_missing(libc::SYS_clone3)?;
    }
    install(allow_list(needs)?, SeccompAction::Errno(libc::EPERM as u32), SeccompAction::Allow)
}

/// Makes a call fail as on a kernel that lacks it, whatever a later filter allows.
pub fn pretend_missing(call: i64) -> Step {
    install([(call, vec![])].into(), SeccompAction::Allow, SeccompAction::Errno(libc::ENOSYS as u32))
}

fn allow_list(needs: &Needs<'_>) -> Step<Rules> {
    let readable = [libc::STDIN_FILENO].into_iter().chain(needs.input.map(AsRawFd::as_raw_fd));
    let writable = || one_of(0, [libc::STDOUT_FILENO, libc::STDERR_FILENO]);
    let not_executable = || bits(2, libc::PROT_EXEC, 0);
    let anonymous = bits(3, libc::MAP_ANONYMOUS, libc::MAP_ANONYMOUS)?;
    let mut rules = Rules::from([
        (libc::SYS_read, one_of(0, readable)?),
        (libc::SYS_write, writable()?),
        (libc::SYS_writev, writable()?),
        (libc::SYS_mmap, vec![SeccompRule::new(vec![not_executable()?, anonymous])?]),
        (libc::SYS_mprotect, vec![SeccompRule::new(vec![not_executable()?])?]),
        (libc::SYS_madvise, one_of(2, [libc::MADV_DONTNEED, libc::MADV_FREE])?),
        // The progress bar asks whether it has a terminal, and how wide.
        (libc::SYS_ioctl, one_of(1, [libc::TCGETS as i32, libc::TCGETS2 as i32, libc::TIOCGWINSZ as i32])?),
    ]);
    rules.extend(SELF_CONTAINED.iter().map(|&call| (call, vec![])));
    if needs.threads {
        rules.extend(THREAD_START.iter().map(|&call| (call, vec![])));
        let thread_not_process = bits(0, libc::CLONE_THREAD, libc::CLONE_THREAD)?;
        rules.insert(libc::SYS_clone, vec![SeccompRule::new(vec![thread_not_process])?]);
    }
    Ok(rules)
}

fn one_of(argument: u8, values: impl IntoIterator<Item = i32>) -> Step<Vec<SeccompRule>> {
    values.into_iter().map(|value| Ok(SeccompRule::new(vec![bits(argument, !0, value)?])?)).collect()
}

/// The condition `argument & mask == value`.
fn bits(argument: u8, mask: i32, value: i32) -> Step<SeccompCondition> {
    let masked = SeccompCmpOp::MaskedEq(mask.cast_unsigned().into());
    Ok(SeccompCondition::new(argument, SeccompCmpArgLen::Dword, masked, value.cast_unsigned().into())?)
}

fn install(rules: Rules, otherwise: SeccompAction, on_match: SeccompAction) -> Step {
    let filter = SeccompFilter::new(rules, otherwise, on_match, std::env::consts::ARCH.try_into()?)?;
    Ok(seccompiler::apply_filter(&BpfProgram::try_from(filter)?)?)
}
