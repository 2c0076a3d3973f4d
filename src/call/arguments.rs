//! Matches a call to a native's signature. CPython has several wordings for a bad call, and the shape of the
//! signature says which one it uses.

use super::spelling::unexpected_keyword;
use crate::fault::{Fault, Result};
use crate::heap::{Args, Heap, Keyword, MAX_PARAMETERS, Member, Role, Signature, Val};

/// A value for each named parameter. One that was not passed is unbound.
pub(crate) type Values = [Val; MAX_PARAMETERS];

pub(crate) fn plural(count: usize) -> &'static str {
    if count == 1 { "" } else { "s" }
}

/// The named parameters' values, and the keywords that are left for `**keywords`.
pub(crate) fn bind(
    heap: &Heap,
    member: &Member,
    signature: &Signature,
    arguments: &[Val],
    keywords: &[Keyword],
) -> Result<(Values, Vec<Keyword>)> {
    heap.meter.charge(4 + 8 * keywords.len() as u64)?;
    let given =
        arguments.len().min(if signature.has_rest { signature.positional.into() } else { usize::MAX });
    if signature.positional_only == signature.named {
        check_positional(member, signature, given, keywords)?;
    } else {
        check_counts(member.short_name(), signature, given, keywords.len())?;
    }
    let mut values = [Val::Unbound; MAX_PARAMETERS];
    values[..given].copy_from_slice(&arguments[..given]);
    let unknown = bind_keywords(heap, member.short_name(), signature, given, keywords, &mut values)?;
    Ok((values, unknown))
}

/// For a constructor declared with `(*arguments, **keywords)`, which CPython words one way when it has keywords
/// and another when it has none. All of its parameters are optional.
#[inline]
pub(crate) fn bind_two_ways<const N: usize>(
    heap: &Heap,
    args: &Args,
    signature: &Signature,
) -> Result<[Option<Val>; N]> {
    match (args.keywords, args.rest.len()) {
        ([], given) if given <= N => Ok(std::array::from_fn(|index| args.rest.get(index).copied())),
        ([], given) => Err(wrong_count(args.member.short_name(), 0, N, given)),
        _ => {
            Ok(Args { values: &bind(heap, args.member, signature, args.rest, args.keywords)?.0, ..*args }
                .all())
        }
    }
}

/// "get expected at least 1 argument, got 0".
#[cold]
pub(crate) fn wrong_count(function: &str, required: usize, most: usize, given: usize) -> Fault {
    let (bound, count) = if given < required { ("at least ", required) } else { ("at most ", most) };
    let bound = if required == most { "" } else { bound };
    Fault::type_error(format!("{function} expected {bound}{count} argument{}, got {given}", plural(count)))
}

fn check_positional(
    member: &Member,
    signature: &Signature,
    given: usize,
    keywords: &[Keyword],
) -> Result<()> {
    let (required, most) = (usize::from(signature.required), usize::from(signature.named));
    let takes = |what: String| Err(Fault::type_error(format!("{}() takes {what}", member.qualified_name())));
    let is_simple =
        !signature.has_rest && !signature.has_keywords && !matches!(member.role, Role::Constructor);
    match (required, most) {
        _ if !keywords.is_empty() && !signature.has_keywords => takes("no keyword arguments".to_owned()),
        _ if (required..=most).contains(&given) => Ok(()),
        (0, 0) if is_simple => takes(format!("no arguments ({given} given)")),
        (1, 1) if is_simple => takes(format!("exactly one argument ({given} given)")),
        _ => Err(wrong_count(member.short_name(), required, most + usize::from(signature.has_rest), given)),
    }
}

fn check_counts(function: &str, signature: &Signature, given: usize, keywords: usize) -> Result<()> {
    let [named, required, positional] =
        [signature.named, signature.required, signature.positional].map(usize::from);
    let unnamed = required.min(signature.positional_only.into());
    let takes = |bound: &str, count: usize, kind: &str, given: usize| {
        Err(Fault::type_error(format!(
            "{function}() takes {bound} {count} {kind}argument{} ({given} given)",
            plural(count)
        )))
    };
    if given + keywords > named && !signature.has_keywords {
        takes("at most", named, if given == 0 { "keyword " } else { "" }, given + keywords)
    } else if given > 0 && positional == 0 {
        Err(Fault::type_error(format!("{function}() takes no positional arguments")))
    } else if given > positional {
        takes(if required < positional { "at most" } else { "exactly" }, positional, "positional ", given)
    } else if given < unnamed {
        takes(if unnamed < positional { "at least" } else { "exactly" }, unnamed, "positional ", given)
    } else {
        Ok(())
    }
}

fn bind_keywords(
    heap: &Heap,
    function: &str,
    signature: &Signature,
    given: usize,
    keywords: &[Keyword],
    values: &mut Values,
) -> Result<Vec<Keyword>> {
    let (mut repeated, mut unknown, unnamed) = (None, Vec::new(), usize::from(signature.positional_only));
    for &(keyword, value) in keywords {
        match signature.names().enumerate().skip(unnamed).find(|&(_, name)| name == heap.str(keyword)) {
            Some((index, _)) if index < given => repeated = Some(repeated.unwrap_or(index).min(index)),
            Some((index, _)) => values[index] = value,
            None => unknown.push((keyword, value)),
        }
    }
    let name = |index| signature.names().nth(index).unwrap_or_default();
    let message = if let Some(index) =
        values[..signature.required.into()].iter().position(|value| value.is_unbound())
    {
        format!("{function}() missing required argument '{}' (pos {})", name(index), index + 1)
    } else if let Some(index) = repeated {
        format!("argument for {function}() given by name ('{}') and position ({})", name(index), index + 1)
    } else if let (Some(&(keyword, _)), false) = (unknown.first(), signature.has_keywords) {
        return Err(unexpected_keyword(heap, function, keyword, signature.names().skip(unnamed)));
    } else {
        return Ok(unknown);
    };
    Err(Fault::type_error(message))
}
