//! The "Did you mean" that CPython puts in the message for an unknown keyword argument.

use crate::fault::Fault;
use crate::heap::{Heap, Id, Str};

const EDIT_COST: usize = 2;
const CASE_COST: usize = 1;
const MAX_NAME_BYTES: usize = 40;
const MAX_CANDIDATES: usize = 750;

pub(crate) fn unexpected_keyword<'a>(
    heap: &Heap,
    function: &str,
    keyword: Id<Str>,
    parameters: impl Iterator<Item = &'a str> + Clone,
) -> Fault {
    let keyword = heap.str(keyword);
    let count = parameters.clone().take(MAX_CANDIDATES).count();
    let compared = keyword.len().min(MAX_NAME_BYTES) * MAX_NAME_BYTES * count;
    let size = keyword.len() as u64 + function.len() as u64;
    if let Err(fault) =
        heap.meter.charge(compared as u64 / 2 + size / 16).and_then(|()| heap.meter.reserve_briefly(size))
    {
        return fault;
    }
    let advice = nearest(keyword, parameters).filter(|_| count < MAX_CANDIDATES);
    let advice = advice.map(|name| format!(". Did you mean '{name}'?")).unwrap_or_default();
    Fault::type_error(format!("{function}() got an unexpected keyword argument '{keyword}'{advice}"))
}

fn nearest<'a>(name: &str, candidates: impl Iterator<Item = &'a str>) -> Option<&'a str> {
    let comparable = |text: &str| (1..=MAX_NAME_BYTES).contains(&text.len());
    candidates
        .take(MAX_CANDIDATES)
        .filter(|&candidate| candidate != name && comparable(candidate) && comparable(name))
        .map(|candidate| (distance(name.as_bytes(), candidate.as_bytes()), candidate))
        // At most a third of the characters may differ.
        .filter(|(distance, candidate)| *distance <= (name.len() + candidate.len() + 3) * EDIT_COST / 6)
        .min_by_key(|&(distance, _)| distance)
        .map(|(_, candidate)| candidate)
}

/// An edit distance in which a change of case costs less than other edits.
fn distance(a: &[u8], b: &[u8]) -> usize {
    let mut row: [usize; MAX_NAME_BYTES + 1] = std::array::from_fn(|column| column * EDIT_COST);
    for x in a {
        let mut diagonal = row[0];
        row[0] += EDIT_COST;
        for (column, y) in b.iter().enumerate() {
            let change = if x == y {
                0
            } else if x.eq_ignore_ascii_case(y) {
                CASE_COST
            } else {
                EDIT_COST
            };
            let best = (diagonal + change).min(row[column].min(row[column + 1]) + EDIT_COST);
            diagonal = std::mem::replace(&mut row[column + 1], best);
        }
    }
    row[b.len()]
}
