//! What each set of Cargo features admits. `.ci/features` runs this, and the suite's cases, on the narrower sets.

use noexec::{ErrorKind, Options, Profile, Program, Request};

fn is_built(profile: Profile) -> bool {
    match profile {
        Profile::Strict => true,
        Profile::Calc | Profile::Script => cfg!(feature = "script"),
        _ => cfg!(feature = "full"),
    }
}

#[test]
fn a_profile_that_is_left_out_is_a_request_error() {
    for &profile in Profile::ALL {
        let options = Options::new().profile(profile);
        let response = Request::from_json(&format!(r#"{{"code": "1", "profile": "{profile}"}}"#))
            .map_or_else(|refusal| refusal, |request| request.run());
        let errors = [
            Program::compile("1", &options).err(),
            noexec::check("1", &options).err(),
            response.outcome().result().err().cloned(),
        ];
        for error in errors {
            let found = error.map(|error| (error.kind(), error.message().contains(profile.name())));
            assert_eq!(found, (!is_built(profile)).then_some((ErrorKind::Request, true)), "{profile}");
        }
    }
}

#[test]
fn strict_refuses_what_the_build_leaves_out() {
    for source in
        ["abs(-1)", "'a'.upper()", "import math", "from math import *", "import re", "class A: pass"]
    {
        assert_eq!(noexec::eval(source).unwrap_err().kind(), ErrorKind::Rejected, "{source}");
    }
}

#[test]
fn every_build_reads_every_form_of_data() {
    let long = format!("[{}]", ["{1: (2,)}"; 40].join(", "));
    for text in ["{'a': (1, -2.5), 'b': set()}", "[{1, 2, 3}, b'x', (-1+2j), None, True]", &long] {
        assert_eq!(noexec::literal_eval(text).unwrap().repr(), text);
    }
}

#[test]
#[cfg(feature = "script")]
fn a_date_as_an_input_needs_the_full_feature() {
    let inputs =
        noexec::Inputs::from_tagged_json(r#"{"x": {"$date": "2027-03-01"}}"#, &Default::default()).unwrap();
    match Program::compile("x", &Options::new().profile(Profile::Calc)).unwrap().run(&inputs).into_value() {
        Ok(value) => assert_eq!((value.to_string().as_str(), cfg!(feature = "full")), ("2027-03-01", true)),
        Err(error) => assert!(error.message().contains("`full` feature") && !cfg!(feature = "full")),
    }
}

#[test]
fn constants_are_used_or_refused() {
    let options = Options::new().entry("a").constants(noexec::Inputs::new().with("a", 7));
    let answer = Program::compile("result = 1", &options)
        .and_then(|program| program.run(&noexec::Inputs::new()).into_value())
        .map(|value| value.to_string())
        .map_err(|error| error.kind());
    assert_eq!(answer, if cfg!(feature = "script") { Ok("7".into()) } else { Err(ErrorKind::Request) });
}

#[test]
fn a_dict_that_only_starts_like_a_tagged_value_is_a_dict() {
    let json = r#"{"x": {"$date": "a", "b": 1}}"#;
    let inputs = noexec::Inputs::from_tagged_json(json, &Default::default()).unwrap();
    let program = Program::compile("result = 1", &Options::new().entry("x")).unwrap();
    assert_eq!(program.run(&inputs).into_value().unwrap().to_string(), "{'$date': 'a', 'b': 1}");
}
