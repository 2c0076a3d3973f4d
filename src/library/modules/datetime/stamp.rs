//! The value of a `date`, a `time` and a `datetime`, which differ in the parts that they use.

use super::civil::{Date, Moment, TimeOfDay};
use super::members::{DATE, DATETIME, TIME};
use crate::buffer::weighs;
use crate::fault::Result;
use crate::heap::{Args, Class, Heap, Marker, NativeClass, Object, Val};
use crate::ops;

#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Kind {
    Date,
    Time,
    DateTime,
}

impl Kind {
    pub fn class(self) -> &'static NativeClass {
        match self {
            Kind::Date => &DATE,
            Kind::Time => &TIME,
            Kind::DateTime => &DATETIME,
        }
    }

    /// Which of [`Stamp::fields`] it has.
    pub fn fields(self) -> std::ops::Range<usize> {
        match self {
            Kind::Date => 0..3,
            Kind::Time => 3..7,
            Kind::DateTime => 0..7,
        }
    }
}

#[derive(Clone, Copy)]
pub(crate) struct Stamp {
    pub kind: Kind,
    /// A date is at midnight, and a time is on the first day of 1900, as `strftime` shows them.
    pub moment: Moment,
    pub tzinfo: Val,
    pub fold: bool,
}

weighs!(Stamp = 48);

impl Object for Stamp {
    fn trace(&self, marker: &mut Marker) {
        marker.mark(self.tzinfo);
    }
}

impl Stamp {
    pub fn date(date: Date) -> Stamp {
        Stamp { kind: Kind::Date, ..Stamp::datetime(Moment { date, time: TimeOfDay::MIN }, Val::None) }
    }

    pub fn time(time: TimeOfDay, tzinfo: Val) -> Stamp {
        Stamp { kind: Kind::Time, ..Stamp::datetime(Moment { date: Date::new_year(1900), time }, tzinfo) }
    }

    pub fn datetime(moment: Moment, tzinfo: Val) -> Stamp {
        Stamp { kind: Kind::DateTime, moment, tzinfo, fold: false }
    }

    pub fn of(heap: &Heap, value: Val) -> Option<Stamp> {
        heap.downcast(value).map(|handle| heap[handle])
    }

    pub fn of_kind(heap: &Heap, value: Val, kind: Kind) -> Option<Stamp> {
        Stamp::of(heap, value).filter(|stamp| stamp.kind == kind)
    }

    pub fn this(heap: &Heap, args: &Args) -> Result<Stamp> {
        args.object(heap).map(|handle| heap[handle])
    }

    /// From the year to the microsecond.
    pub fn fields(self) -> [i64; 7] {
        let Moment { date, time } = self.moment;
        let [hour, minute, second, microsecond] = time.fields();
        [date.year, date.month.into(), date.day.into(), hour, minute, second, microsecond]
    }

    pub fn value(self, heap: &mut Heap) -> Result<Val> {
        heap.new_object(self.kind.class(), self)
    }

    /// An instance of `class`. A subclass is called with the fields, so that its own constructor runs.
    pub fn instance_of(self, heap: &mut Heap, class: Class) -> Result<Val> {
        if let Class::Native(class) = class {
            let kind = if class.is(&DATETIME) { Kind::DateTime } else { self.kind };
            return Stamp { kind, ..self }.value(heap);
        }
        let mut arguments = self.fields().map(Val::Int)[self.kind.fields()].to_vec();
        arguments.extend((self.kind != Kind::Date).then_some(self.tzinfo));
        let fold = [(heap.intern("fold")?.text, Val::Int(1))];
        let step = ops::call_with(heap, class.value(), &arguments, &fold[..usize::from(self.fold)])?;
        ops::settle(heap, step)
    }

    /// An instance of the class that a class method was called on.
    pub fn for_class(self, heap: &mut Heap, args: &Args) -> Result<Val> {
        self.instance_of(heap, args.receiver.as_class().unwrap_or(Class::Native(self.kind.class())))
    }

    /// An instance of the class of `model`.
    pub fn like(self, heap: &mut Heap, model: Val) -> Result<Val> {
        self.instance_of(heap, heap.class_of(model))
    }

    pub fn after(self, days: i64, microseconds: i64) -> Result<Stamp> {
        Ok(Stamp { moment: self.moment.after(days, microseconds)?, fold: false, ..self })
    }
}
