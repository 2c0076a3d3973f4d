/** How much of Python is admitted. Each profile contains the one before it. */
export type Profile = "strict" | "calc" | "script" | "full";
