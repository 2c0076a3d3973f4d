/** The Python types that JavaScript has no exact form for. */
export type Tag = "decimal" | "fraction" | "date" | "time" | "datetime" | "timedelta";

/**
 * A `Decimal`, a `Fraction`, a date, a time or a duration, as a text that loses nothing: `1.10`, `1/3`,
 * `2027-03-01`, `09:30:00`, `2027-03-01T09:30:00+01:00` or `P1DT2.5S`.
 */
export class Tagged {
  constructor(
    readonly type: Tag,
    readonly text: string,
  ) {}

  toString(): string {
    return this.text;
  }

  /** The form of the batch protocol: `{"$decimal": "1.10"}`. */
  toJSON(): Record<string, string> {
    return { [`$${this.type}`]: this.text };
  }
}
