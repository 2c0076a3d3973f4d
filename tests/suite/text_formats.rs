//! The parsers of `re`, `json` and `csv`, on texts made of their own tokens.

use proptest::collection::vec;
use proptest::prelude::*;
use proptest::sample::select;

use crate::properties::config;
use crate::support::text_formats::{assert_csv, assert_json, assert_regex};

/// Up to `most` of the tokens, which are divided by semicolons.
fn text(tokens: &'static str, most: usize) -> impl Strategy<Value = String> {
    vec(select(tokens.split(';').collect::<Vec<_>>()), 0..=most).prop_map(|tokens| tokens.concat())
}

const PATTERN: &str =
    r"a;a;b;é;.;\w;\b;^;$;|;*;+;?;{2};[^a];(a|ab);(b*);(?=a);(?<!é);(?>a*);(?i:É);\1;(;);[;\";
const JSON: &str = "[;];[;];{;};,;:;\"a\":;\"é\";\";1;0;-;.5;e3;null;NaN; ;\n;\\n;\\u00e9;\\";

proptest! {
    #![proptest_config(config(200))]

    #[test]
    fn a_search_finds_the_first_match(pattern in text(PATTERN, 6), subject in text("a;a;b;é; ;\n", 8)) {
        assert_regex(&format!("{pattern}/{subject}"));
    }

    #[test]
    fn json_is_read_as_serde_json_reads_it(document in text(JSON, 5)) {
        assert_json(&document);
    }

    #[test]
    fn csv_reads_back_what_it_writes(fields in text("a;é;,;\";\\;/;/; ;\n;\r;\0", 12)) {
        assert_csv(&fields);
    }
}
