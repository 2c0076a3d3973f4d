//! Values in both directions. Each passes as a flat run of [`Part`]s, so no conversion recurses.

mod from_python;
mod inputs;
mod standard;
mod to_python;

use noexec::{Container, Items, ValueBuilder, View};

pub use from_python::{Intake, Unfit, replace_with_number};
pub use inputs::{Named, each_item, read_named, to_inputs};
pub use to_python::{Assembler, to_python};

/// How deep the library lets a value nest.
const MAX_DEPTH: usize = 1000;

/// One step through a value, in the order of its text.
pub enum Part<'a> {
    /// Anything that has no items, and is not opaque.
    Leaf(View<'a>),
    /// A value that means nothing outside its run: the name of its type.
    Opaque(&'a str),
    Open(Container),
    Close,
}

impl Part<'_> {
    pub fn add_to(self, builder: &mut ValueBuilder) {
        match self {
            Part::Leaf(view) => builder.push(view),
            Part::Opaque(_) => builder.push(View::Opaque("", "")),
            Part::Open(kind) => builder.open(kind),
            Part::Close => builder.close(),
        };
    }
}

/// The parts of a value of the library.
pub fn parts(root: View<'_>) -> impl Iterator<Item = Part<'_>> {
    let mut root = Some(root);
    let mut open: Vec<Items<'_>> = Vec::new();
    std::iter::from_fn(move || {
        let next = if root.is_some() { root.take() } else { open.last_mut()?.next() };
        Some(match next {
            Some(View::Container(kind, items)) => {
                open.push(items);
                Part::Open(kind)
            }
            Some(View::Opaque(type_name, _)) => Part::Opaque(type_name),
            Some(leaf) => Part::Leaf(leaf),
            None => {
                open.pop();
                Part::Close
            }
        })
    })
}
