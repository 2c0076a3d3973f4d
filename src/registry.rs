//! Ties the layers together: what the library declares, and the ways back into the VM.

use crate::heap::Registry;
use crate::{call, library, vm};

pub(crate) static REGISTRY: Registry = Registry {
    modules: library::MODULES,
    core_members: library::CORE_MEMBERS,
    iterator_members: library::ITERATOR_MEMBERS,
    call: call::call,
    reenter: vm::reenter,
};
