//! `threading`, as far as programs use it to get a deep stack.

use crate::heap::Module;

pub(super) static MODULE: Module = Module {
    name: "threading",
    source: include_str!("threading.py"),
    exports: "Thread ThreadError stack_size",
    absent: "Barrier BoundedSemaphore BrokenBarrierError Condition Event ExceptHookArgs Lock RLock Semaphore \
        TIMEOUT_MAX Timer WeakSet activeCount active_count currentThread current_thread enumerate excepthook \
        get_ident get_native_id getprofile gettrace local main_thread setprofile setprofile_all_threads settrace \
        settrace_all_threads warnings",
    ..Module::PLAIN
};
