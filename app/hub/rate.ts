/** A token bucket: `size` at once, refilled over `periodMs`. */
export class Rate {
  readonly #size: number;
  readonly #periodMs: number;
  #left: number;
  #at = performance.now();

  constructor(size: number, periodMs: number) {
    this.#size = size;
    this.#periodMs = periodMs;
    this.#left = size;
  }

  get exhausted(): boolean {
    const now = performance.now();
    this.#left = Math.min(this.#size, this.#left + ((now - this.#at) / this.#periodMs) * this.#size);
    this.#at = now;
    return this.#left < 1;
  }

  take(): boolean {
    if (this.exhausted) return false;
    this.#left--;
    return true;
  }
}
