/** Seats are looked at in blocks of 2 to this power. */
const BLOCK_BITS = 4;

/** When the next timer of each of a crowd's seats is due. A frame reads only the blocks of seats that may have one due. */
export class Wakes {
  private readonly bySeat: number[] = [];
  /** No seat in a block is due before its time here. */
  private readonly byBlock: number[] = [];

  /** Seats are first set in order. */
  set(seat: number, time: number): void {
    const block = seat >> BLOCK_BITS;
    this.bySeat[seat] = time;
    if (block === this.byBlock.length || time < this.byBlock[block]) this.byBlock[block] = time;
  }

  clear(): void {
    this.bySeat.length = this.byBlock.length = 0;
  }

  /** Zeroes the case of each seat that is due by the time on `clock`. It is passed over until it is set again. */
  rouse(clock: Float64Array, cases: number[]): void {
    const { bySeat, byBlock } = this;
    const now = clock[0] + clock[1];
    for (let block = 0; block < byBlock.length; block++) {
      if (now < byBlock[block]) continue;
      const end = Math.min(bySeat.length, (block + 1) << BLOCK_BITS);
      let soonest = Infinity;
      for (let seat = block << BLOCK_BITS; seat < end; seat++) {
        if (now >= bySeat[seat]) cases[seat] = 0;
        else if (bySeat[seat] < soonest) soonest = bySeat[seat];
      }
      byBlock[block] = soonest;
    }
  }
}
