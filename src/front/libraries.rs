//! The libraries that models reach for, so that a hint can name the missing one and say what to write instead.

pub(super) struct Library {
    pub module: &'static str,
    /// What programs call the module, besides its name. This list and the next two are separated by spaces.
    aliases: &'static str,
    /// What programs import from it and call bare.
    functions: &'static str,
    /// The attributes of its objects.
    attributes: &'static str,
    pub instead: &'static str,
}

const fn library(module: &'static str, names: [&'static str; 3], instead: &'static str) -> Library {
    let [aliases, functions, attributes] = names;
    Library { module, aliases, functions, attributes, instead }
}

#[rustfmt::skip]
const LIBRARIES: &[Library] = &[
    library("numpy", ["np", "array arange linspace zeros", "shape reshape tolist astype flatten"], "use lists and `math`"),
    library("pandas", ["pd", "DataFrame Series", "iloc loc"], "use lists and dicts"),
    library("scipy", ["", "fsolve brentq quad linprog", "cdf ppf pmf"], "write the numerical method out, with `math`"),
    library(
        "sympy",
        ["sp sym", "symbols Symbol Eq Rational Matrix simplify isprime factorint primerange", "subs evalf"],
        "compute with numbers and `math`, not with symbols",
    ),
    library(
        "collections",
        ["", "Counter defaultdict deque OrderedDict namedtuple", "most_common popleft appendleft move_to_end"],
        "use a dict to count or to group, and a list as a queue",
    ),
    library(
        "itertools",
        ["", "permutations combinations combinations_with_replacement product accumulate chain groupby islice \
              pairwise zip_longest", "from_iterable"],
        "build the items in a comprehension; to count them, use `math.perm` or `math.comb`",
    ),
    library(
        "functools",
        ["", "reduce lru_cache cache partial cmp_to_key", ""],
        "use `sum`, `math.prod` or a `lambda`; to memoise, keep a dict",
    ),
    library("heapq", ["", "heappush heappop heapify nlargest nsmallest", ""], "use `min`, `max` or `sorted` on a list"),
    library("bisect", ["", "bisect_left bisect_right insort", ""], "search the list, as in `sum(y < x for y in xs)`"),
    library("operator", ["", "itemgetter attrgetter", ""], "write a `lambda`, as in `lambda a, b: a + b`"),
    library("copy", ["", "deepcopy", ""], "copy each level, as in `[row[:] for row in rows]`"),
    library(
        "fractions",
        ["", "Fraction", "limit_denominator"],
        "keep a numerator and a denominator as ints, and reduce them with `math.gcd`",
    ),
    library("decimal", ["", "Decimal getcontext", "quantize"], "compute in ints of the smallest unit, or use `round`"),
    library("statistics", ["", "median mode stdev pstdev variance", ""], "write the formula with `sum`, `len` and `sorted`"),
    library("cmath", ["", "", ""], "use operators on complex numbers, as in `z ** 0.5` and `math.e ** z`"),
    library("random", ["", "randint shuffle", ""], "compute the answer exactly, or use fixed values"),
    library(
        "datetime",
        ["", "datetime date time timedelta", "strftime strptime isoformat total_seconds weekday"],
        "count days or minutes as ints",
    ),
    library("dateutil", ["", "relativedelta", ""], "count days or months as ints"),
    library("calendar", ["", "monthrange isleap", ""], "count days as ints"),
    library("time", ["", "", ""], "there is no clock, so leave timing out"),
    library("json", ["", "", ""], "write data as Python literals, and give the answer as a dict or a list"),
    library("re", ["", "", ""], "use the methods of `str`, such as `split`, `find` and `replace`"),
    library("string", ["", "", ""], "write the characters out, or use a method such as `isdigit`"),
    library("sys", ["", "", ""], "write the input in the code, and leave the interpreter's settings alone"),
    library("os", ["", "", ""], "there are no files or processes, so write the values in the code"),
    library("threading", ["", "", ""], "call the function directly"),
];

impl Library {
    /// The library of a module, such as `scipy.stats`.
    pub fn of_module(module: &str) -> Option<&'static Library> {
        LIBRARIES.iter().find(|library| module.split('.').next() == Some(library.module))
    }

    /// The library that a name such as `np` or `json` stands for.
    pub fn called(name: &str) -> Option<&'static Library> {
        Library::of_module(name).or_else(|| Library::listing(name, |library| library.aliases))
    }

    pub fn of_function(name: &str) -> Option<&'static Library> {
        Library::listing(name, |library| library.functions)
    }

    pub fn of_attribute(name: &str) -> Option<&'static Library> {
        Library::listing(name, |library| library.attributes)
    }

    fn listing(name: &str, list: fn(&Library) -> &'static str) -> Option<&'static Library> {
        LIBRARIES.iter().find(|library| list(library).split_whitespace().any(|listed| listed == name))
    }

    /// The hint for a name that needs this library. `instead` is advice closer to the case than the library's own.
    pub fn missing(&self, name: &str, instead: Option<String>) -> String {
        let (module, instead) = (self.module, instead.as_deref().unwrap_or(self.instead));
        if name == module {
            format!("the module `{module}` is not available; {instead}")
        } else {
            format!("`{name}` needs the module `{module}`, which is not available; {instead}")
        }
    }
}

/// Whether the name of a module is also a likely name for a variable or an input.
pub(super) fn is_everyday_word(name: &str) -> bool {
    matches!(
        name,
        "time" | "string" | "copy" | "operator" | "calendar" | "decimal" | "fractions" | "sp" | "sym"
    )
}
