use crate::support::{pipe, saved_forms};

#[test]
fn piped_statements_share_their_variables() {
    let cells = "def f(x):\n    y = 2\n\n    return x * y\nf(n)\nif n:\n    print('a')\nelse:\n    pass\n[1,\n 2]\n'''b\n'''\n";
    pipe(&["repl", "--profile=script", "--input=n=4"], cells).printed("8\na\n[1, 2]\n'b\\n'\n");
    for form in saved_forms("x = 'é'\nx * 2\n") {
        pipe(&["repl", "--profile=calc"], form).printed("'éé'\n");
    }
}

#[test]
fn an_error_points_into_the_cell_that_defined_the_function() {
    let done = pipe(&["repl", "--profile=full"], "x = 1\ndef f():\n    return x / 0\nf()\nx\n");
    done.failed(1, "<stdin>:3:12: ZeroDivisionError");
    assert!(done.stderr.contains("return x / 0") && done.stdout == "1\n", "{done:?}");
}

#[test]
fn strict_is_the_default() {
    pipe(&["repl"], "x = 1\n").failed(3, "strict");
}
