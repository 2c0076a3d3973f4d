//! Ties the layers together: what the library declares, and the ways back into the VM.

use std::sync::Arc;

use crate::fault::{Fault, Result};
use crate::heap::{Module, Registry};
use crate::lang::unit::Unit;
use crate::profile::HAS_PROGRAMS;
use crate::{call, compile, front, library, vm};

pub(crate) static REGISTRY: Registry = Registry {
    modules: library::MODULES,
    core_members: library::CORE_MEMBERS,
    iterator_members: library::ITERATOR_MEMBERS,
    boundary: &library::BOUNDARY,
    call: if HAS_PROGRAMS { call::call } else { |heap, callee, _, _| Err(call::not_callable(heap, callee)) },
    unit_of: if HAS_PROGRAMS { unit_of } else { |_| Err(Fault::beyond_strict()) },
    reenter: if HAS_PROGRAMS { vm::reenter } else { |_, _| Err(Fault::beyond_strict()) },
};

/// No run is charged for compiling, or its counts would depend on the runs before it.
fn unit_of(module: &'static Module) -> Result<Arc<Unit>> {
    if let Some(unit) = module.unit.get() {
        return Ok(unit.clone());
    }
    let admitted = front::admit_library(module.source, module.name)
        .map_err(|error| Fault::unsupported(format!("the source of `{}` is broken: {error}", module.name)))?;
    Ok(module.unit.get_or_init(|| Arc::new(compile::compile(admitted.tree, None))).clone())
}

#[cfg(test)]
mod tests {
    use super::{library, unit_of};

    #[test]
    fn every_source_compiles_and_has_its_exports() {
        for module in library::MODULES.iter().filter(|module| !module.source.is_empty()) {
            let unit = unit_of(module).unwrap();
            let globals = || unit.globals.iter().map(|&id| &unit.variables[id as usize]);
            for name in module.exports.split_whitespace() {
                assert!(globals().any(|global| &*global.name == name), "{} lacks {name}", module.name);
            }
            let undefined: Vec<_> =
                globals().filter(|global| global.input).map(|global| &global.name).collect();
            assert!(undefined.is_empty(), "{} does not define {undefined:?}", module.name);
        }
    }
}
