//! The smallest useful program: `cargo run --example eval -- '6 * 7'`.

fn main() -> Result<(), noexec::Error> {
    for source in std::env::args().skip(1) {
        println!("{}", noexec::eval(&source)?);
    }
    Ok(())
}
