//! The tuples with named fields: `time.struct_time`, and what `isocalendar` gives.

use super::civil::Date;
use crate::buffer::Text;
use crate::fault::{Fault, Result};
use crate::heap::{Args, Class, Heap, NativeClass, Role, Seq, Table, Val, classes, natives};
use crate::ops;

const ITEMS: usize = 9;
/// The fields of a `struct_time` that are not among its items.
const EXTRAS: [&str; 2] = ["tm_zone", "tm_gmtoff"];

pub(crate) static STRUCT_TIME: NativeClass = NativeClass {
    name: "time.struct_time",
    bases: &[&classes::TUPLE],
    tables: &[OF_STRUCT_TIME],
    is_final: true,
    ..NativeClass::PLAIN
};

static OF_STRUCT_TIME: Table = natives![of &STRUCT_TIME;
    field "tm_year" => |heap, args| item(heap, args, 0);
    field "tm_mon" => |heap, args| item(heap, args, 1);
    field "tm_mday" => |heap, args| item(heap, args, 2);
    field "tm_hour" => |heap, args| item(heap, args, 3);
    field "tm_min" => |heap, args| item(heap, args, 4);
    field "tm_sec" => |heap, args| item(heap, args, 5);
    field "tm_wday" => |heap, args| item(heap, args, 6);
    field "tm_yday" => |heap, args| item(heap, args, 7);
    field "tm_isdst" => |heap, args| item(heap, args, 8);
    field "tm_zone" => |heap, args| Ok(extras(heap, args.receiver)[0]);
    field "tm_gmtoff" => |heap, args| Ok(extras(heap, args.receiver)[1]);
    constructor "__new__(sequence, dict=)" => construct;
    constant "n_fields" => |_, _| Ok(Val::count(ITEMS + EXTRAS.len()));
    constant "n_sequence_fields" => |_, _| Ok(Val::count(ITEMS));
    constant "n_unnamed_fields" => |_, _| Ok(0);
    constant "__match_args__" => |heap, _| {
        let names = OF_STRUCT_TIME[..ITEMS].iter().map(|row| heap.str_of(row.name)).collect::<Result<Vec<_>>>()?;
        heap.tuple_of(&names)
    };
    method "__repr__()" => |heap, args| repr(heap, args, OF_STRUCT_TIME);
];

static ISO_CALENDAR_DATE: NativeClass = NativeClass {
    name: "datetime.IsoCalendarDate",
    bases: &[&classes::TUPLE],
    tables: &[OF_ISO_CALENDAR_DATE],
    is_final: true,
    ..NativeClass::PLAIN
};

static OF_ISO_CALENDAR_DATE: Table = natives![of &ISO_CALENDAR_DATE;
    field "year" => |heap, args| item(heap, args, 0);
    field "week" => |heap, args| item(heap, args, 1);
    field "weekday" => |heap, args| item(heap, args, 2);
    constructor "__new__(year: index, week: index, weekday: index)" => |heap, args| {
        let fields = [ops::index(heap, args[0])?, ops::index(heap, args[1])?, ops::index(heap, args[2])?];
        new(heap, &ISO_CALENDAR_DATE, &fields.map(Val::Int), &[])
    };
    method "__repr__()" => |heap, args| repr(heap, args, OF_ISO_CALENDAR_DATE);
];

fn new(heap: &mut Heap, class: &'static NativeClass, items: &[Val], extras: &[Val]) -> Result<Val> {
    let items = heap.tuple_of(items)?;
    let id = heap.new_instance(Class::Native(class), items)?;
    heap[id].fields = Seq::copied(&heap.meter, extras)?;
    Ok(Val::Instance(id))
}

pub(crate) fn struct_time(heap: &mut Heap, items: [i64; ITEMS], zone_and_offset: [Val; 2]) -> Result<Val> {
    new(heap, &STRUCT_TIME, &items.map(Val::Int), &zone_and_offset)
}

pub(super) fn iso_calendar_date(heap: &mut Heap, date: Date) -> Result<Val> {
    heap.meter.charge(8)?;
    let (year, week) = date.iso_week();
    new(heap, &ISO_CALENDAR_DATE, &[year, week, date.weekday() + 1].map(Val::Int), &[])
}

fn items(heap: &Heap, record: Val) -> &[Val] {
    heap.plain(record).as_seq().map_or(&[], |items| &heap[items])
}

fn item(heap: &Heap, args: &Args, index: usize) -> Result<Val> {
    Ok(items(heap, args.receiver).get(index).copied().unwrap_or(Val::None))
}

/// The zone and the offset of a `struct_time`. Any other value has none.
pub(crate) fn extras(heap: &Heap, record: Val) -> [Val; 2] {
    match record {
        Val::Instance(id) if heap[id].class == Class::Native(&STRUCT_TIME) => {
            [0, 1].map(|index| heap[id].fields.get(index).copied().unwrap_or(Val::None))
        }
        _ => [Val::None; 2],
    }
}

fn construct(heap: &mut Heap, args: &Args) -> Result<Val> {
    if !ops::is_iterable(heap, args[0])? {
        return Err(Fault::type_error("constructor requires a sequence"));
    }
    if args.get(1).is_some() {
        return Err(Fault::unsupported("the second argument of struct_time is not supported"));
    }
    let given = ops::items(heap, args[0])?;
    let bound = match heap[given].len() {
        ..ITEMS => "least 9",
        12.. => "most 11",
        _ => {
            let all = heap[given].to_vec();
            return new(heap, &STRUCT_TIME, &all[..ITEMS], &all[ITEMS..]);
        }
    };
    let count = heap[given].len();
    Err(Fault::type_error(format!(
        "time.struct_time() takes an at {bound}-sequence ({count}-sequence given)"
    )))
}

/// The table starts with a field for each item.
fn repr(heap: &mut Heap, args: &Args, table: Table) -> Result<Val> {
    let mut text = Text::copied(&heap.meter, heap.type_name(args.receiver))?;
    let fields = table.iter().filter(|row| matches!(row.role, Role::Field));
    for (index, row) in fields.take(items(heap, args.receiver).len()).enumerate() {
        [if index == 0 { "(" } else { ", " }, row.name, "="]
            .iter()
            .try_for_each(|it| text.push_str(&heap.meter, it))?;
        let item = item(heap, args, index)?;
        heap.nested(|heap| ops::push_repr(heap, &mut text, item))?;
    }
    text.push(&heap.meter, ')')?;
    heap.new_str(text)
}
