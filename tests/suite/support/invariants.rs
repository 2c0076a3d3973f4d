//! What must hold of any run. Each function panics if it does not.

use noexec::{
    Container, Diagnostic, Error, ErrorKind, Inputs, Limit, Limits, Options, Outcome, Profile, Program, View,
};

use super::allocator::measure;
use super::programs;

/// A source under one profile and budget, with what came of it.
pub struct Run<'a> {
    source: &'a str,
    profile: Profile,
    limits: Limits,
    pub outcome: Outcome,
}

/// Limits under which a runaway program costs little.
pub fn small_limits() -> Limits {
    Limits::default().with(Limit::Fuel, 200_000).with(Limit::Memory, 1 << 20).with(Limit::Output, 1 << 16)
}

/// Everything that a program can tell its host, but for what it spent.
fn answer(outcome: &Outcome) -> String {
    format!("{:?}\n{}", outcome.result(), outcome.stdout())
}

impl<'a> Run<'a> {
    pub fn new(source: &'a str, profile: Profile) -> Self {
        Run::under(source, profile, small_limits())
    }

    pub fn under(source: &'a str, profile: Profile, limits: Limits) -> Self {
        let program = Program::compile(source, &Options::new().profile(profile).limits(limits));
        let outcome = program.map_or_else(Outcome::from, |program| program.run(&Inputs::new()).printable());
        Run { source, profile, limits, outcome }
    }

    fn options(&self) -> Options {
        Options::new().profile(self.profile).limits(self.limits)
    }

    pub fn error_kind(&self) -> Option<ErrorKind> {
        self.outcome.result().err().map(Error::kind)
    }

    fn hit_a_limit(&self) -> bool {
        self.error_kind() == Some(ErrorKind::Limit)
    }

    pub fn is_admitted(&self) -> bool {
        noexec::check(self.source, &self.options()).is_ok()
    }

    /// Every invariant that holds of arbitrary text. `share` picks the smaller budgets.
    pub fn assert_all(&self, share: u8) {
        self.assert_check_agrees();
        self.assert_well_formed();
        if self.is_admitted() {
            self.assert_repeatable_within_its_charge();
            self.assert_budget_never_changes_the_answer(share);
            self.assert_wider_profiles_agree();
            self.assert_repr_evaluates_to_the_value();
        }
    }

    /// `check` refuses exactly what a run refuses before it starts, in the same words.
    pub fn assert_check_agrees(&self) {
        match noexec::check(self.source, &self.options()) {
            Err(error) => {
                assert_eq!(self.outcome.result().err(), Some(&error), "{}", self.source);
                assert_eq!((self.outcome.usage().fuel(), self.outcome.stdout()), (0, ""), "{}", self.source);
            }
            Ok(warnings) => {
                assert_eq!(warnings, self.outcome.warnings(), "{}", self.source);
                assert!(Program::compile(self.source, &self.options()).is_ok(), "{}", self.source);
                assert_ne!(self.error_kind(), Some(ErrorKind::Syntax), "{}", self.source);
            }
        }
    }

    /// The run kept within its limits, and each diagnostic points into the source.
    pub fn assert_well_formed(&self) {
        let (usage, result) = (self.outcome.usage(), self.outcome.result());
        let text = result.ok().flatten().map_or(0, |value| value.to_string().len());
        let output = (text + self.outcome.stdout().len()) as u64;
        for (limit, spent) in
            [(Limit::Fuel, usage.fuel()), (Limit::Memory, usage.memory()), (Limit::Output, output)]
        {
            assert!(spent <= self.limits.get(limit), "spent {spent} of {limit}: {}", self.source);
        }
        let errors = result.err().map(Error::diagnostics);
        assert!(errors.is_none_or(|errors| (1..=100).contains(&errors.len())), "{}", self.source);
        for diagnostic in errors.unwrap_or_default().iter().chain(self.outcome.warnings()) {
            assert!(points_into(diagnostic, self.source), "{diagnostic:?} is outside {:?}", self.source);
        }
    }

    /// A second run gives the same answer and counts, and allocates no more than those counts allow.
    pub fn assert_repeatable_within_its_charge(&self) {
        let Ok(program) = Program::compile(self.source, &self.options()) else { return };
        let (again, real) = measure(|| program.run(&Inputs::new()).printable());
        assert_eq!(
            (answer(&again), again.usage()),
            (answer(&self.outcome), self.outcome.usage()),
            "{}",
            self.source
        );
        // A result is charged as text, where an item can take 3 bytes, and is held as nodes of 32.
        let output =
            if self.hit_a_limit() { self.limits.get(Limit::Output) } else { answer(&again).len() as u64 };
        let allowed = 3 * again.usage().memory() + 32 * output + 64 * self.source.len() as u64 + (64 << 10);
        assert!(real.peak <= allowed, "{real:?} for {:?}: {}", again.usage(), self.source);
    }

    /// With `share` 256ths of what the run spent, it gives the same answer or a limit error.
    pub fn assert_budget_never_changes_the_answer(&self, share: u8) {
        if self.hit_a_limit() {
            return;
        }
        let (usage, expected) = (self.outcome.usage(), answer(&self.outcome));
        let output = expected.len() as u64;
        for (limit, spent) in
            [(Limit::Fuel, usage.fuel()), (Limit::Memory, usage.memory()), (Limit::Output, output)]
        {
            let budget = spent * u64::from(share) / 256;
            let poorer = Run::under(self.source, self.profile, self.limits.with(limit, budget));
            let context = format!("with {budget} of {limit}: {}", self.source);
            poorer.assert_well_formed();
            if poorer.hit_a_limit() {
                assert!(self.outcome.stdout().starts_with(poorer.outcome.stdout()), "{context}");
            } else {
                assert_eq!(answer(&poorer.outcome), expected, "{context}");
            }
        }
    }

    /// What a profile runs, each wider one runs alike.
    pub fn assert_wider_profiles_agree(&self) {
        if !matches!(self.error_kind(), None | Some(ErrorKind::Runtime)) {
            return;
        }
        // In `full`, that is how a program exits.
        if self.outcome.result().is_err_and(|error| error.exception() == Some("SystemExit")) {
            return;
        }
        // Hints may differ, since they depend on what the profile offers.
        let gist = |outcome: &Outcome| match outcome.result() {
            Ok(value) => format!("{value:?}"),
            Err(error) => format!("{:?}: {}", error.exception(), error.message()),
        };
        for &profile in Profile::ALL.iter().filter(|&&profile| profile > self.profile) {
            let wider = Run::under(self.source, profile, self.limits);
            if !wider.hit_a_limit() && !wider.lacks_a_bare_math_name() && !self.lacks_a_name() {
                assert_eq!(gist(&wider.outcome), gist(&self.outcome), "in {profile}: {}", self.source);
            }
        }
    }

    fn missing_name(&self) -> Option<&str> {
        let error = self.outcome.result().err().filter(|error| error.exception() == Some("NameError"))?;
        error.message().split('\'').nth(1)
    }

    /// A wider profile may predefine the name.
    fn lacks_a_name(&self) -> bool {
        self.missing_name().is_some()
    }

    /// The gate refuses a call of an undefined name, which therefore never raises `NameError`.
    fn unknown_function(&self) -> Option<&str> {
        let message = self.outcome.result().err()?.message();
        message.strip_prefix('`')?.split_once("` is not a known function").map(|(name, _)| name)
    }

    /// Only `calc` predefines `sqrt`, `pi` and the like.
    fn lacks_a_bare_math_name(&self) -> bool {
        self.missing_name()
            .or(self.unknown_function())
            .is_some_and(|name| Run::new(&format!("math.{name}"), Profile::Calc).error_kind().is_none())
    }

    /// If the value can be written as a literal, `strict` reads its repr back as the same value.
    pub fn assert_repr_evaluates_to_the_value(&self) {
        // In `full`, what is viewed as an int or a list can be of a subclass with a repr of its own.
        let (Ok(Some(value)), true) = (self.outcome.result(), self.profile < Profile::Full) else { return };
        let Some(expected) = literal(value.view(), 0) else { return };
        let again = noexec::eval(&value.repr()).unwrap_or_else(|error| panic!("{error}: {value:?}"));
        assert_eq!(literal(again.view(), 0), Some(expected), "{}", self.source);
    }

    /// `Value::repr` and `Display` match the program's own `repr` and `str`. For generated programs only.
    pub fn assert_host_prints_like_the_program(&self) {
        let (Ok(Some(value)), true) = (self.outcome.result(), self.source.contains("result = ")) else {
            return;
        };
        for (function, expected) in [("repr", value.repr()), ("str", value.to_string())] {
            let source = format!("{}\nresult = {function}(result)", self.source);
            let inside = Run::under(&source, self.profile.max(Profile::Calc), Limits::default());
            let text = inside.outcome.into_value().unwrap_or_else(|error| panic!("{error}: {source}"));
            assert_eq!(text.to_string(), expected, "{source}");
        }
    }
}

fn points_into(diagnostic: &Diagnostic, source: &str) -> bool {
    let source = source.replace("\r\n", "\n");
    let inside = |(line, column): (u32, u32)| {
        let text = line.checked_sub(1).and_then(|index| source.split(['\n', '\r']).nth(index as usize));
        text.is_some_and(|text| (1..=text.chars().count() + 1).contains(&(column as usize)))
    };
    let (start, end) = (diagnostic.start(), diagnostic.end());
    start <= end && start.is_none_or(inside) && end.is_none_or(inside)
}

/// A form that is equal for equal literals, whatever the order of their sets. `None` if there is no literal.
fn literal(view: View<'_>, depth: usize) -> Option<String> {
    match view {
        View::Float(x) if !x.is_finite() => None,
        // As in CPython, the repr of a complex number loses the sign of a zero.
        View::Complex(re, im) => {
            (re.is_finite() && im.is_finite()).then(|| format!("{}+{}j", re + 0.0, im + 0.0))
        }
        View::Container(Container::Set, items) if items.len() == 0 => None,
        View::Container(Container::FrozenSet, _) | View::Range(..) | View::Cycle(..) | View::Opaque(..) => {
            None
        }
        View::Container(..) if depth > 50 => None,
        View::Container(kind, items) => {
            let mut items = items.map(|item| literal(item, depth + 1)).collect::<Option<Vec<_>>>()?;
            if kind == Container::Set {
                items.sort();
            }
            Some(format!("{kind:?}({})", items.join(",")))
        }
        scalar => Some(format!("{scalar:?}")),
    }
}

/// Expressions, each with the widest profile that must still reject it.
const FORBIDDEN: &[(&str, Profile)] = &[
    ("__import__", Profile::Full),
    ("__builtins__", Profile::Full),
    ("__ｉmport__", Profile::Full),
    ("().__class__", Profile::Script),
    ("(lambda: 0).__globals__", Profile::Full),
    ("int.__subclasses__", Profile::Full),
    ("int.__mro__", Profile::Full),
    ("int.__dict__", Profile::Full),
    ("(k for k in ()).gi_frame", Profile::Script),
    ("int.mro", Profile::Script),
    ("math.sys", Profile::Script),
    ("eval", Profile::Full),
    ("open(0)", Profile::Full),
    ("getattr(0, 0)", Profile::Script),
    ("(yield)", Profile::Script),
    ("(await 0)", Profile::Full),
    ("[].append", Profile::Calc),
    ("name", Profile::Strict),
    ("abs(0)", Profile::Strict),
    ("[0][0]", Profile::Strict),
    ("(0).real", Profile::Strict),
    ("(lambda: 0)", Profile::Strict),
];

/// Wherever in a generated program a forbidden expression stands, the gate refuses the program.
pub fn assert_nothing_hides(profile: Profile, choices: &[u8], which: u8, place: u8) {
    const HOLE: &str = "(0x0)";
    let mut source = programs::expand(profile, &format!("{profile} small=hole"), choices);
    let holes: Vec<usize> = source.match_indices(HOLE).map(|(at, _)| at).collect();
    let Some(&at) = holes.get(usize::from(place) % holes.len().max(1)) else { return };
    let forbidden: Vec<&str> = FORBIDDEN.iter().filter(|row| profile <= row.1).map(|row| row.0).collect();
    source.replace_range(at + 1..at + HOLE.len() - 1, forbidden[usize::from(which) % forbidden.len()]);
    let verdict = noexec::check(&source, &Options::new().profile(profile)).map_err(|error| error.kind());
    assert!(matches!(verdict, Err(ErrorKind::Rejected | ErrorKind::Syntax)), "{profile} admits: {source}");
}
