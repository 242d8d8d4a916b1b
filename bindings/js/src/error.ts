/** What is wrong, what to do about it, and where if a file is at fault. */
export interface Fault {
  cause: string;
  remedy: string;
  file: string | null;
  /** From 1. */
  line: number | null;
  /** From 1. */
  column: number | null;
}

/** Why a call was refused. A refused call changes nothing. */
export class MusterError extends Error implements Fault {
  override readonly name = "MusterError";
  override readonly cause: string;
  readonly remedy: string;
  readonly file: string | null;
  readonly line: number | null;
  readonly column: number | null;
  /** @internal The name of a file that was needed and not given. */
  readonly missing: string | null;

  constructor(fault: Pick<Fault, "cause" | "remedy"> & Partial<Fault>, missing?: string | null) {
    const place = [fault.file, fault.line].filter(Boolean).join(":");
    super(`${place && `${place}: `}${fault.cause}; ${fault.remedy}`);
    this.cause = fault.cause;
    this.remedy = fault.remedy;
    this.file = fault.file ?? null;
    this.line = fault.line ?? null;
    this.column = fault.column ?? null;
    this.missing = missing ?? null;
  }
}
