/** A Python `complex`, in a result or an input. */
export class Complex {
  constructor(
    readonly real: number,
    readonly imag: number,
  ) {}
}

/** An input that stays a `float` even if it is whole: `2` arrives as `2`, and `new Float(2)` as `2.0`. */
export class Float {
  constructor(readonly value: number) {}
}
