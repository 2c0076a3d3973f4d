//! The options `names`, `fields` and `modules`.

use noexec::{ErrorKind, Inputs, Options, Profile, Program, Request, check};
use serde_json::json;

use crate::{calc, evaluate, inputs, respond};

fn refusal(code: &str, options: &Options) -> String {
    let error = check(code, options).expect_err(code);
    assert_eq!(error.kind(), ErrorKind::Rejected, "{code}");
    error.to_string()
}

#[test]
fn an_undeclared_name_is_refused_before_the_run() {
    for profile in [Profile::Calc, Profile::Script, Profile::Full] {
        let options = Options::new().profile(profile).names(["price", "quantity"]);
        assert!(refusal("prize * quantity", &options).contains("did you mean `price`?"));
        assert!(refusal("0 and [zzz for _ in ()]", &options).contains("the inputs are price, quantity"));
        assert!(refusal("rund(price)", &options).contains("did you mean `round`?"));
        assert!(check("net = price * quantity\nround(net, 2) + math.pi", &options).is_ok());
    }
    assert!(refusal("totl = totl + 1", &calc().names(["total"])).contains("did you mean `total`?"));
    assert!(refusal("id", &calc().names(["total"])).contains("not one of the inputs"));
}

#[test]
fn a_declared_name_shadows_any_builtin() {
    let options = calc().names(["open", "max", "e", "math"]).fields(true);
    let program = Program::compile("open + max + e + math.grade", &options).unwrap();
    assert_eq!(program.names().collect::<Vec<_>>(), ["open", "max", "e", "math"]);
    let row = inputs(r#"{"open": 1, "max": 2, "e": 3, "math": {"grade": 4}}"#);
    assert_eq!(program.run(&row).into_value().unwrap().repr(), "10");
    assert_eq!(evaluate("e", &options, &Inputs::new()).unwrap_err().exception(), Some("NameError"));
    assert!(refusal("open * 2", &calc()).contains("`names`"));
}

#[test]
fn a_program_says_which_inputs_could_matter() {
    let code = "net = a * 2\nif b:\n    c = 1\nresult = max(net, c)";
    let program = Program::compile(code, &Options::new().profile(Profile::Script)).unwrap();
    let mut uses: Vec<_> = program.uses().collect();
    uses.sort_unstable();
    assert_eq!(uses, ["a", "b", "c", "max"]);
}

#[test]
fn a_field_reads_a_key() {
    let row =
        inputs(r#"{"order": {"total": 5, "items": [{"n": 2}], "pop": 7, "to": {"city": "oslo", "get": 0}}}"#);
    let cases = [
        ("order.total * order.items[0].n", "10"),
        ("order.to.city.upper()", "'OSLO'"),
        ("(len(order.items), len(order.items()), order.pop)", "(1, 4, 7)"),
        ("(order.to.get, order.to.get('city'))", "(0, 'oslo')"),
        ("list(map(order.get, ['total']))", "[5]"),
        ("(order.total.real, math.floor(math.pi))", "(5, 3)"),
    ];
    for profile in [Profile::Calc, Profile::Script, Profile::Full] {
        let options = Options::new().profile(profile).fields(true);
        for (code, expected) in cases {
            assert_eq!(evaluate(code, &options, &row).unwrap().repr(), expected, "{code}");
        }
        let missing = evaluate("order.to.town", &options, &row).unwrap_err();
        assert_eq!((missing.exception(), missing.message()), (Some("KeyError"), "'town'"));
        assert_eq!(missing.diagnostics()[0].hint(), Some("the fields are city, get"));
        assert_eq!(
            evaluate("order.total.x", &options, &row).unwrap_err().exception(),
            Some("AttributeError")
        );
        refusal("order.__dict__", &options);
    }
    refusal("order.total", &calc());
}

#[test]
fn fields_and_modules_admit_no_mutation_in_calc() {
    let (options, row) =
        (calc().fields(true).modules(["decimal", "json"]), inputs(r#"{"xs": [1], "d": {}}"#));
    for code in ["xs.append(1)", "d.total = 1", "xs.__class__", "np.array(1)", "math.nope", "decimal.nope"] {
        refusal(code, &options);
    }
    for code in ["f = xs.append\nf(1)", "f = list.clear\nf(xs)", "f = d.clear\nf()", "(x for x in xs).send"] {
        assert!(evaluate(code, &options, &row).is_err(), "{code}");
    }
}

#[test]
fn added_modules_need_no_import() {
    let cases = [
        ("(Decimal('1.1') * 3).quantize(Decimal('1'), rounding=ROUND_UP)", "Decimal('4')"),
        ("decimal.Decimal('1.50').as_tuple().exponent", "-2"),
        ("(date(2027, 3, 1) - timedelta(days=1)).strftime('%d %b')", "'28 Feb'"),
        ("datetime(2027, 3, 1).date() == datetime.date(2027, 3, 1)", "True"),
        ("datetime.datetime.fromisoformat('2027-03-01') == datetime.strptime('2027-03', '%Y-%m')", "True"),
        ("from datetime import date as day\nday(2027, 1, 1).isocalendar().week", "53"),
        ("import datetime\ndatetime.date.max.year", "9999"),
        ("Fraction(1, 3).limit_denominator(2)", "Fraction(1, 2)"),
        ("(mean([1, 2]), statistics.median([3]), NormalDist().cdf(0))", "(1.5, 3, 0.5)"),
        (r"re.match(r'(\d+)-', '12-a', re.I).group(1)", "'12'"),
        ("from re import sub\nsub('a', 'b', 'aa')", "'bb'"),
        ("json.dumps(json.loads('[1, {}]'), indent=None)", "'[1, {}]'"),
    ];
    for profile in [Profile::Calc, Profile::Script] {
        let plain = Options::new().profile(profile);
        let options = plain.clone().modules(["decimal", "datetime", "fractions", "statistics", "re", "json"]);
        for (code, expected) in cases {
            let value =
                evaluate(code, &options, &Inputs::new()).unwrap_or_else(|error| panic!("{code}: {error}"));
            assert_eq!(value.repr(), expected, "{code}");
            refusal(code, &plain);
        }
        refusal("import itertools\nitertools.count()", &options);
        refusal("date(2027, 3, 1)", &plain.clone().modules(["decimal"]));
        assert_eq!(check("1", &plain.modules(["random"])).unwrap_err().kind(), ErrorKind::Request);
    }
}

#[test]
fn an_input_shadows_a_name_of_a_module() {
    let row = inputs(r#"{"date": 3, "datetime": {"$datetime": "2027-03-01T09:30:00"}}"#);
    let value = evaluate("(date, datetime.date().day)", &calc().modules(["datetime"]), &row);
    assert_eq!(value.unwrap().repr(), "(3, 1)");
}

#[test]
fn a_decimal_times_a_float_says_what_to_write() {
    for code in ["Decimal('2') * 1.5", "1.5 + Decimal('2')"] {
        let error = evaluate(code, &calc().modules(["decimal"]), &Inputs::new()).unwrap_err();
        assert_eq!(error.exception(), Some("TypeError"));
        assert!(error.diagnostics()[0].hint().is_some_and(|hint| hint.contains("Decimal(")), "{error}");
    }
}

#[test]
fn hints_know_the_added_modules() {
    let options = calc().modules(["decimal", "statistics"]);
    assert!(refusal("Decimal(1).quantise(2)", &options).contains("did you mean `quantize`?"));
    assert!(refusal("meen([1])", &options).contains("did you mean `mean`?"));
    assert!(refusal("(1).zzz", &options).contains("only `math`, `decimal`, `statistics` and"));
    assert!(refusal("timedelta(1)", &options).contains("`datetime`, which is not available"));
}

#[test]
fn a_request_takes_them_within_its_ceilings() {
    let request = json!({"code": "Fraction(o.n, open)", "profile": "calc", "names": ["o", "open"], "fields": true,
        "modules": ["fractions"], "inputs": {"o": {"n": 2}, "open": 4}});
    assert_eq!(respond(request.clone())["repr"], "Fraction(1, 2)");
    let request = Request::from_json(&request.to_string()).unwrap();
    assert!(request.stays_within(&calc().fields(true)).is_err());
    assert!(request.stays_within(&calc().modules(["fractions"])).is_err());
    assert!(request.stays_within(&calc().modules(["fractions"]).fields(true)).is_ok());
}

#[test]
fn an_imported_datetime_is_the_class_alone() {
    let options = calc().modules(["datetime"]);
    let run = |code| evaluate(&format!("from datetime import datetime\n{code}"), &options, &Inputs::new());
    assert_eq!(run("datetime.date(datetime(2027, 3, 1, 9))").unwrap().repr(), "datetime.date(2027, 3, 1)");
    assert_eq!(run("datetime.date(2027, 3, 1)").unwrap_err().exception(), Some("TypeError"));
}

#[test]
fn a_missing_field_is_no_method_and_an_undeclared_key_no_builtin() {
    let (options, row) =
        (calc().names(["order"]).fields(true), inputs(r#"{"order": {"a": 1.5}, "round": 3}"#));
    assert_eq!(
        evaluate("1 if order.items else 0", &options, &row).unwrap_err().exception(),
        Some("KeyError")
    );
    assert_eq!(evaluate("round(order.a)", &options, &row).unwrap().repr(), "2");
}
