//! Dates and times as text.

use super::iso::{self, Precision};
use super::local::LocalZone;
use super::stamp::{Kind, Stamp};
use super::strftime::{self, Fields};
use super::zone::{Question, ask, ask_offset};
use crate::buffer::Text;
use crate::fault::{Fault, Result};
use crate::heap::{Args, Class, Heap, Id, Step, Str, Val};
use crate::ops;

/// No ISO form is longer.
const ISO_BYTES: u64 = 48;
const ISO_FUEL: u64 = 24;
pub(crate) const CTIME_FUEL: u64 = 70;

pub(crate) fn argument_type(heap: &Heap, value: Val) -> &str {
    if let Val::None = value { "None" } else { heap.type_name(value) }
}

pub(crate) fn str_argument(heap: &Heap, args: &Args, index: usize) -> Result<Id<Str>> {
    heap.plain(args[index]).as_str().ok_or_else(|| {
        let (function, given) = (args.member.short_name(), argument_type(heap, args[index]));
        Fault::type_error(format!("{function}() argument {} must be str, not {given}", index + 1))
    })
}

/// The date if there is a separator, then the time and its offset.
fn iso_with_time(
    heap: &mut Heap,
    receiver: Val,
    stamp: Stamp,
    separator: Option<char>,
    shown: Precision,
) -> Result<Val> {
    let offset = ask_offset(heap, receiver, Question::Offset)?;
    heap.meter.charge(ISO_FUEL)?;
    let mut text = Text::default();
    text.append(&heap.meter, ISO_BYTES, |out| {
        if let Some(separator) = separator {
            iso::push_date(out, stamp.moment.date);
            out.push(separator);
        }
        iso::push_time(out, stamp.moment.time, shown, ":");
        offset.into_iter().for_each(|offset| iso::push_offset(out, offset, ":"));
    })?;
    heap.new_str(text)
}

fn iso_by_timespec(heap: &mut Heap, args: &Args, separator: Option<char>) -> Result<Val> {
    let (stamp, parameter) = (Stamp::this(heap, args)?, usize::from(separator.is_some()));
    let timespec = args.get(parameter).map(|_| str_argument(heap, args, parameter)).transpose()?;
    let shown = Precision::named(timespec.map_or("auto", |id| heap.str(id)), stamp.moment.time)
        .ok_or_else(|| Fault::value_error("Unknown timespec value"))?;
    iso_with_time(heap, args.receiver, stamp, separator, shown)
}

pub(super) fn iso_date(heap: &mut Heap, args: &Args) -> Result<Val> {
    heap.meter.charge(ISO_FUEL / 2)?;
    let (date, mut text) = (Stamp::this(heap, args)?.moment.date, Text::default());
    text.append(&heap.meter, 10, |out| iso::push_date(out, date))?;
    heap.new_str(text)
}

pub(super) fn iso_time(heap: &mut Heap, args: &Args) -> Result<Val> {
    iso_by_timespec(heap, args, None)
}

pub(super) fn iso_datetime(heap: &mut Heap, args: &Args) -> Result<Val> {
    let separator = match args.get(0) {
        None => Some('T'),
        Some(Val::Str(id)) if heap.char_count(id) == 1 => heap.str(id).chars().next(),
        Some(other) => {
            let given = argument_type(heap, other);
            return Err(Fault::type_error(format!(
                "isoformat() argument 1 must be a unicode character, not {given}"
            )));
        }
    };
    iso_by_timespec(heap, args, separator)
}

/// Calls `isoformat`, which a subclass may have replaced.
pub(super) fn str(heap: &mut Heap, args: &Args, kind: Kind) -> Result<Step> {
    let (stamp, separator) = (Stamp::this(heap, args)?, (kind == Kind::DateTime).then_some(' '));
    if heap.class_of(args.receiver) != Class::Native(kind.class()) {
        let separator = separator.map(|blank| heap.new_char(blank)).transpose()?;
        return ops::attribute::call_method(heap, args.receiver, "isoformat", separator.as_slice());
    }
    let shown = Precision::needed(stamp.moment.time);
    if kind == Kind::Date {
        iso_date(heap, args)
    } else {
        iso_with_time(heap, args.receiver, stamp, separator, shown)
    }
    .map(Step::Value)
}

pub(super) fn repr(heap: &mut Heap, args: &Args, kind: Kind) -> Result<Val> {
    let stamp = Stamp::this(heap, args)?;
    let fields = stamp.fields();
    let zeros = if kind == Kind::Date {
        0
    } else {
        fields[5..].iter().rev().take_while(|&&field| field == 0).count()
    };
    let shown = &fields[kind.fields().start..kind.fields().end - zeros];
    heap.meter.charge(20 * (1 + shown.len() as u64))?;
    let listed = format!("{shown:?}");
    let mut text = Text::copied(
        &heap.meter,
        &format!("{}({}", heap.type_name(args.receiver), listed.trim_matches(['[', ']'])),
    )?;
    let fold = |place: Kind| if stamp.fold && kind == place { ", fold=1" } else { "" };
    text.push_str(&heap.meter, fold(Kind::DateTime))?;
    if kind != Kind::Date && !matches!(stamp.tzinfo, Val::None) {
        text.push_str(&heap.meter, ", tzinfo=")?;
        ops::push_repr(heap, &mut text, stamp.tzinfo)?;
    }
    text.push_str(&heap.meter, fold(Kind::Time))?;
    text.push(&heap.meter, ')')?;
    heap.new_str(text)
}

pub(super) fn ctime(heap: &mut Heap, args: &Args) -> Result<Val> {
    heap.meter.charge(CTIME_FUEL)?;
    let fields = Fields::of(Stamp::this(heap, args)?.moment, -1);
    let mut text = strftime::expand("%a %b %e %T ", &fields);
    iso::push_digits(&mut text, fields.year as u32, 4);
    heap.str_of(&text)
}

pub(super) fn format(heap: &mut Heap, args: &Args) -> Result<Step> {
    if heap.char_count(str_argument(heap, args, 0)?) == 0 {
        return ops::begin_str(heap, args.receiver);
    }
    match heap.class_of(args.receiver) {
        Class::Native(_) => strftime(heap, args).map(Step::Value),
        Class::Defined(_) => ops::attribute::call_method(heap, args.receiver, "strftime", &[args[0]]),
    }
}

/// The directives that `datetime` fills in before C sees the format.
const OWN_DIRECTIVES: [&str; 4] = ["%f", "%z", "%:z", "%Z"];

/// Where the next of them is, and which it is.
fn next_own_directive(format: &str) -> Option<(usize, usize)> {
    let (bytes, mut at) = (format.as_bytes(), 0);
    loop {
        at += bytes.get(at..)?.iter().position(|&byte| byte == b'%')?;
        match OWN_DIRECTIVES.iter().position(|own| bytes[at..].starts_with(own.as_bytes())) {
            Some(which) => return Some((at, which)),
            None => at += 2,
        }
    }
}

fn own_field(heap: &mut Heap, args: &Args, directive: &str) -> Result<String> {
    let mut text = String::new();
    if directive == "%f" {
        iso::push_digits(&mut text, Stamp::this(heap, args)?.moment.time.microsecond, 6);
    } else if directive == "%Z" {
        let name = ask(heap, args.receiver, Question::Name)?;
        let name = heap.plain(name).as_str().map_or("", |id| heap.str(id));
        heap.meter.charge(2 * name.len() as u64)?;
        heap.meter.reserve_briefly(4 * name.len() as u64)?;
        text = name.replace('%', "%%");
    } else if let Some(offset) = ask_offset(heap, args.receiver, Question::Offset)? {
        iso::push_offset(&mut text, offset, if directive == "%z" { "" } else { ":" });
    }
    Ok(text)
}

pub(super) fn strftime(heap: &mut Heap, args: &Args) -> Result<Val> {
    let (id, fields) = (str_argument(heap, args, 0)?, super::convert::fields(heap, args)?);
    heap.meter.charge(heap.str(id).len() as u64)?;
    let (mut filled, mut done) = (Text::default(), 0);
    let mut known: [Option<String>; 4] = Default::default();
    while let Some((at, which)) = next_own_directive(&heap.str(id)[done..]) {
        heap.meter.charge(8)?;
        filled.push_str(&heap.meter, &heap.str(id)[done..done + at])?;
        let field = known[which].take().map_or_else(|| own_field(heap, args, OWN_DIRECTIVES[which]), Ok)?;
        filled.push_str(&heap.meter, known[which].insert(field))?;
        done += at + OWN_DIRECTIVES[which].len();
    }
    if done > 0 {
        filled.push_str(&heap.meter, &heap.str(id)[done..])?;
    }
    let format = if done > 0 { &filled } else { heap.str(id) };
    let text = strftime::strftime(&heap.meter, format, &fields, LocalZone::known(heap))?;
    filled.discard(&heap.meter);
    heap.new_str(text)
}
