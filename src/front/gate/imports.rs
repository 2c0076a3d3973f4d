//! Which modules a program may name. Nothing is ever loaded: `math` is a table, and the others bind nothing.

use super::Gate;
use crate::error::Finding;
use crate::front::Refusal;
use crate::front::hints::{for_math_member, for_module};
use crate::front::names::{Origin, Package, TYPING_NAMES, math_member};
use crate::lang::Feature;
use crate::profile::Profile;
use crate::span::Span;

/// Each `from math import *` becomes up to 62 assignments.
const MAX_STAR_IMPORTS: usize = 100;

impl Gate<'_> {
    /// Judges the module of an `import` or a `from`.
    pub fn import(&mut self, module: &str, span: Span) -> Origin {
        module.split('.').for_each(|name| _ = self.identifier(name, span));
        match (module, module.split('.').next().and_then(Package::named)) {
            ("math", _) if self.admits(Feature::MATH_IMPORT) => Origin::MathModule,
            ("typing", _) if self.admits(Feature::TYPING_IMPORT) => Origin::Typing,
            // Whether it is used is judged later, in `globals`.
            (_, Some(package)) if self.profile >= Profile::Script => Origin::Package(package),
            _ => {
                self.refuse_import(module, span);
                Origin::Refused
            }
        }
    }

    /// Judges one name after `from … import`.
    pub fn imported_member(&mut self, origin: Origin, name: &str, span: Span) -> Origin {
        self.identifier(name, span);
        let module = match origin {
            _ if name == "*" => return self.star_import(origin, span),
            Origin::MathModule if math_member(name).is_none() => "math",
            Origin::Typing if !TYPING_NAMES.contains(&name) => "typing",
            _ => return origin,
        };
        self.refuse(span, || Finding {
            hint: for_math_member(name).filter(|_| module == "math"),
            ..Finding::new(Feature::IMPORT.code, format!("`{module}` has no member `{name}`"))
        });
        Origin::Refused
    }

    fn refuse_import(&mut self, module: &str, span: Span) {
        let profile = self.profile;
        let hint = || match (profile, module) {
            (Profile::Strict, "math") => Feature::MATH_IMPORT.hint.to_owned(),
            (Profile::Strict, _) | (_, "typing" | "__future__") => Feature::TYPING_IMPORT.hint.to_owned(),
            _ => for_module(module),
        };
        self.refuse(span, || {
            Finding::new(
                Feature::IMPORT.code,
                format!("`{module}`: the {profile} profile does not allow this import"),
            )
            .hint(hint())
        });
    }

    fn star_import(&mut self, origin: Origin, span: Span) -> Origin {
        if self.star_imports.len() == MAX_STAR_IMPORTS {
            self.fail(Refusal::nesting(MAX_STAR_IMPORTS, "uses of `import *`", span));
            return Origin::Refused;
        }
        self.star_imports.push((origin, span));
        origin
    }
}
