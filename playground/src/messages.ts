// What the worker says to the page. The page sends it a `Draft`.

import type { Limits, Profile, Response } from "noexec";

export interface Evaluation {
  /** With long texts cut short. */
  response: Response;
  milliseconds: number;
  limits: Limits;
  description: string;
  /** The narrowest profile that admits code which the chosen one rejects. */
  admittedBy: Profile | undefined;
}

/** The code did not run. */
export interface Trouble {
  title: string;
  detail: string;
}

export type Reply = Evaluation | Trouble;
