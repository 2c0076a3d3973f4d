//! Matches a call's arguments to a function's parameters, with CPython's errors in CPython's order.

use std::ops::Range;

use crate::call::arguments::plural;
use crate::call::unexpected_keyword;
use crate::fault::{Fault, Result};
use crate::heap::{Dict, Function, Heap, Id, Keyword, Seq, Str, Val};
use crate::lang::unit::{Code, Unit};
use crate::ops;

/// The value of each parameter.
pub(super) fn bind(
    heap: &mut Heap,
    unit: &Unit,
    function: Function,
    arguments: &[Val],
    keywords: &[Keyword],
) -> Result<Seq> {
    let code = &unit.codes[function.code as usize];
    let (callee, signature) = (Callee { unit, code, function }, code.signature);
    let (positional, named) =
        (signature.positional as usize, (signature.positional + signature.keyword_only) as usize);
    heap.meter.charge(8 + code.parameters.len() as u64)?;
    let mut bound = Seq::filled(&heap.meter, Val::Unbound, code.parameters.len() as u64)?;

    let (given, extra) = arguments.split_at(positional.min(arguments.len()));
    bound[..given.len()].copy_from_slice(given);
    if signature.star_args {
        bound[named] = heap.tuple_of(extra)?;
    }
    let extra_keywords = signature.star_keywords.then(|| heap.add(Dict::default())).transpose()?;
    if let (Some(dict), Some(last)) = (extra_keywords, bound.last_mut()) {
        *last = Val::Dict(dict);
    }

    for &(keyword, value) in keywords {
        match (callee.find(heap, signature.positional_only as usize..named, keyword)?, extra_keywords) {
            (Some(index), _) if bound[index].is_unbound() => bound[index] = value,
            (Some(_), _) => {
                return Err(
                    callee.error(heap, &format!("got multiple values for argument '{}'", heap.str(keyword)))
                );
            }
            (None, Some(dict)) => ops::dict::insert(heap, dict, Val::Str(keyword), value)?,
            (None, None) => return Err(callee.unexpected(heap, keyword, keywords)?),
        }
    }
    if !extra.is_empty() && !signature.star_args {
        return Err(callee.too_many(heap, arguments.len(), &bound[positional..named]));
    }

    for (&index, &default) in code.defaults.iter().zip(&heap[function.closure][code.captures.len()..]) {
        if bound[index as usize].is_unbound() {
            bound[index as usize] = default;
        }
    }
    callee.require(heap, &bound, 0..positional, "positional")?;
    callee.require(heap, &bound, positional..named, "keyword-only")?;
    Ok(bound)
}

struct Callee<'p> {
    unit: &'p Unit,
    code: &'p Code,
    function: Function,
}

impl<'p> Callee<'p> {
    fn name<'h>(&self, heap: &'h Heap) -> &'h str {
        heap[self.function.linked].code_name(self.function.code)
    }

    fn parameter(&self, index: usize) -> &'p str {
        &self.unit.variables[self.code.parameters[index] as usize].name
    }

    fn find(&self, heap: &Heap, among: Range<usize>, keyword: Id<Str>) -> Result<Option<usize>> {
        let keyword = heap.str(keyword);
        heap.meter.charge(among.len() as u64 * (1 + keyword.len() as u64 / 64))?;
        Ok(among.into_iter().find(|&index| self.parameter(index) == keyword))
    }

    fn error(&self, heap: &Heap, complaint: &str) -> Fault {
        Fault::type_error(format!("{}() {complaint}", self.name(heap)))
    }

    fn unexpected(&self, heap: &Heap, keyword: Id<Str>, keywords: &[Keyword]) -> Result<Fault> {
        let signature = self.code.signature;
        let mut misplaced = Vec::new();
        for &(keyword, _) in keywords {
            misplaced.extend(self.find(heap, 0..signature.positional_only as usize, keyword)?);
        }
        if misplaced.is_empty() {
            let named =
                signature.positional_only as usize..(signature.positional + signature.keyword_only) as usize;
            return Ok(unexpected_keyword(
                heap,
                self.name(heap),
                keyword,
                named.map(|index| self.parameter(index)),
            ));
        }
        misplaced.sort_unstable();
        let names: Vec<_> = misplaced.into_iter().map(|index| self.parameter(index)).collect();
        Ok(self.error(
            heap,
            &format!(
                "got some positional-only arguments passed as keyword arguments: '{}'",
                names.join(", ")
            ),
        ))
    }

    fn too_many(&self, heap: &Heap, given: usize, keyword_only: &[Val]) -> Fault {
        let most = self.code.signature.positional as usize;
        let optional = self.code.defaults.iter().filter(|&&index| (index as usize) < most).count();
        let takes = match optional {
            0 => format!("{most} positional argument{}", plural(most)),
            _ => format!("from {} to {most} positional arguments", most - optional),
        };
        let were = match keyword_only.iter().filter(|value| !value.is_unbound()).count() {
            0 if given == 1 => "was".to_owned(),
            0 => "were".to_owned(),
            count => format!(
                "positional argument{} (and {count} keyword-only argument{}) were",
                plural(given),
                plural(count)
            ),
        };
        self.error(heap, &format!("takes {takes} but {given} {were} given"))
    }

    fn require(&self, heap: &Heap, bound: &[Val], among: Range<usize>, kind: &str) -> Result<()> {
        let missing: Vec<_> =
            among.filter(|&index| bound[index].is_unbound()).map(|index| self.parameter(index)).collect();
        let names = match missing[..] {
            [] => return Ok(()),
            [only] => only.to_owned(),
            [first, second] => format!("{first}' and '{second}"),
            [ref rest @ .., last] => format!("{}', and '{last}", rest.join("', '")),
        };
        let count = missing.len();
        Err(self
            .error(heap, &format!("missing {count} required {kind} argument{}: '{names}'", plural(count))))
    }
}
