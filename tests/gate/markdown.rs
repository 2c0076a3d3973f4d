//! The shapes of fence that models send.

use noexec::{ErrorKind, Inputs, Options, Program};

fn answer(source: &str, is_reply: bool) -> Result<String, ErrorKind> {
    let program =
        Program::compile(source, &Options::new().markdown(is_reply)).map_err(|error| error.kind())?;
    Ok(program.run(&Inputs::new()).into_value().unwrap().to_string())
}

#[test]
fn a_source_that_is_one_fence_needs_no_option() {
    for source in [
        "```Python\n6 * 7\n```",
        "\n  ```py\r\n  6 * 7\r\n  ```\r\n\n",
        "~~~python3\n6 * 7\n~~~",
        "````python\n6 * 7\n````",
        "```python\n6 * 7```",
        "```python\n6 * 7",
        "```python 6 * 7```",
        "```6 * 7```",
        "``` python title=\"a.py\"\n6 * 7\n```",
        "```python\nresult = 1  # ```\nresult = 6 * 7\n```",
    ] {
        assert_eq!(
            [answer(source, false), answer(source, true)],
            [Ok("42".into()), Ok("42".into())],
            "{source:?}"
        );
    }
}

#[test]
fn the_option_takes_the_python_out_of_a_reply() {
    for source in [
        "6 * 7",
        "Sure: ```python\n6 * 7\n``` and that's it.",
        "1. Run this:\n\n   ```python\n   result = 6 * 7\n   ```\n2. Done",
        "```sh\npip install x\n```\n```python\n6 * 7\n```\nOutput:\n```\n41\n```",
        "```python\nresult = 1\n```\nThen:\n  ```python\n  result = 6 * 7\n  ```",
        "```text\n1\n```\nIt's `6 * 7`:\n```\n6 * 7\n```",
        "result = \"\"\"\n```python\n1\n```\n\"\"\"\nresult = 6 * 7",
        "# ```python\n6 * 7\n# ```",
        "I use ```python``` blocks.\n```python\n6 * 7\n```",
    ] {
        assert_eq!(answer(source, true), Ok("42".into()), "{source:?}");
    }
}

#[test]
fn nothing_else_is_guessed() {
    for source in [
        "```js\n1\n```",
        "```python\n1\n```\n```python\n2\n```",
        "```python\n1\n```\nDone.",
        "  result = 1\nresult = 2",
    ] {
        assert_eq!(answer(source, false), Err(ErrorKind::Syntax), "{source:?}");
    }
    assert_eq!(answer("```python\n(1 +\n```\n```python\n2)\n```", true), Err(ErrorKind::Syntax));
}
