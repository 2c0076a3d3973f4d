//! The system calls that a jail is denied. The list is short, since a broad one breaks asyncio and multiprocessing.

use std::collections::BTreeMap;
use std::sync::LazyLock;

use seccompiler::{
    BpfProgram, SeccompAction, SeccompCmpArgLen, SeccompCmpOp, SeccompCondition, SeccompFilter, SeccompRule,
    sock_filter,
};

use crate::Error;

type Built<T> = Result<T, Box<dyn std::error::Error>>;

/// Large parts of the kernel that ordinary programs do not need, and ways into other processes.
const RISKY: &[i64] = &[
    libc::SYS_add_key,
    libc::SYS_bpf,
    libc::SYS_io_uring_enter,
    libc::SYS_io_uring_register,
    libc::SYS_io_uring_setup,
    libc::SYS_keyctl,
    libc::SYS_perf_event_open,
    libc::SYS_pidfd_getfd,
    libc::SYS_process_vm_readv,
    libc::SYS_process_vm_writev,
    libc::SYS_ptrace,
    libc::SYS_request_key,
    libc::SYS_syslog,
    libc::SYS_userfaultfd,
];
/// Memory that belongs to no process, and so would pass the cap unseen.
const UNOWNED_MEMORY: &[i64] = &[
    libc::SYS_memfd_create,
    libc::SYS_memfd_secret,
    libc::SYS_mq_open,
    libc::SYS_msgget,
    libc::SYS_semget,
    libc::SYS_shmget,
];

/// The filters, as bubblewrap reads them.
pub fn programs() -> Result<&'static [Vec<u8>], Error> {
    static PROGRAMS: LazyLock<Result<Vec<Vec<u8>>, String>> =
        LazyLock::new(|| build().map_err(|error| error.to_string()));
    PROGRAMS
        .as_deref()
        .map_err(|error| Error::Unavailable(format!("there is no seccomp filter for this machine: {error}")))
}

fn build() -> Built<Vec<Vec<u8>>> {
    let mut denied: BTreeMap<_, _> =
        RISKY.iter().chain(UNOWNED_MEMORY).map(|&call| (call, Vec::new())).collect();
    let families = [libc::AF_UNIX, libc::AF_INET, libc::AF_INET6, libc::AF_NETLINK];
    let is_other = families.map(|family| condition(0, SeccompCmpOp::Ne, family));
    // Of the others, vsock ignores the network's namespace.
    denied.insert(libc::SYS_socket, vec![SeccompRule::new(is_other.into_iter().collect::<Built<_>>()?)?]);
    let shared = libc::MAP_SHARED | libc::MAP_ANONYMOUS;
    let is_shared = condition(3, SeccompCmpOp::MaskedEq(shared.cast_unsigned().into()), shared)?;
    denied.insert(libc::SYS_mmap, vec![SeccompRule::new(vec![is_shared])?]);
    // It could fill a disk between two looks. Told this, the C library writes the zeros itself.
    let unsupported = [(libc::SYS_fallocate, Vec::new())].into();
    Ok(vec![compile(denied, libc::EPERM)?, compile(unsupported, libc::EOPNOTSUPP)?])
}

fn condition(argument: u8, comparison: SeccompCmpOp, value: i32) -> Built<SeccompCondition> {
    Ok(SeccompCondition::new(argument, SeccompCmpArgLen::Dword, comparison, value.cast_unsigned().into())?)
}

fn compile(rules: BTreeMap<i64, Vec<SeccompRule>>, errno: i32) -> Built<Vec<u8>> {
    let denial = SeccompAction::Errno(errno.cast_unsigned());
    let filter = SeccompFilter::new(rules, SeccompAction::Allow, denial, std::env::consts::ARCH.try_into()?)?;
    // x32 has the same calls under other numbers, and passes for x86_64.
    let deny_x32 = [
        (libc::BPF_LD | libc::BPF_W | libc::BPF_ABS, 0, 0),
        (libc::BPF_JMP | libc::BPF_JGE | libc::BPF_K, 1, 0x4000_0000),
        (libc::BPF_RET | libc::BPF_K, 0, libc::SECCOMP_RET_ERRNO | libc::ENOSYS.cast_unsigned()),
    ];
    let program = deny_x32
        .map(|(code, jf, k)| sock_filter { code: code as u16, jt: 0, jf, k })
        .into_iter()
        .chain(BpfProgram::try_from(filter)?);
    Ok(program
        .flat_map(|step| [&step.code.to_ne_bytes()[..], &[step.jt, step.jf], &step.k.to_ne_bytes()].concat())
        .collect())
}
