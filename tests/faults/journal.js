// What the clients asked for and were told. The checker knows nothing else about what the database should hold.

export class Journal {
  /**
   * Every write that was answered: `{ workspace, domain, via, name, input, effects, acknowledged, firsts }`.
   * `effects` are `[kind, mark]` pairs, and `firsts` counts the answers that did not call themselves a replay.
   */
  writes = [];
  /** Each approval that two requests raced for: `{ name, mark, winners }`. */
  races = [];
  /** The marks that an answer showed to another workspace. */
  leaks = [];
  /** Paired households, as two workspace ids. */
  pairs = [];
  /** Every attempt's `{ port, path, status, isUnavailable, began, ended }`. */
  attempts = [];

  acknowledged = 0;
  sentToBoth = 0;
  /** Writes that had landed although their first answer was lost or a 503. */
  replayedRetries = 0;
  /** When the latest write that each port acknowledged was sent. */
  servedAt = new Map();

  #workspaces = 0;

  nameWorkspace() {
    this.#workspaces += 1;
    return `ws${this.#workspaces}`;
  }

  noteAttempt({ port, path, status, isUnavailable, began, ended }) {
    this.attempts.push({ port, path, status, isUnavailable, began, ended });
  }

  noteWrite(write) {
    this.writes.push(write);
    if (write.acknowledged) this.acknowledged += 1;
  }
}
