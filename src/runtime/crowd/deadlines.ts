/** Members are looked at in blocks of 2 to this power. */
const BLOCK_BITS = 4;

/** When the next timer of each of a crowd's members is due. A frame reads only the blocks of members that may have one due. */
export class Deadlines {
  private readonly byMember: number[] = [];
  /** No member in a block is due before its time here. */
  private readonly byBlock: number[] = [];

  /** A new member's index must be the next after the last. */
  set(index: number, { deadline: time }: { readonly deadline: number }): void {
    const block = index >> BLOCK_BITS;
    this.byMember[index] = time;
    if (block === this.byBlock.length || time < this.byBlock[block]) this.byBlock[block] = time;
  }

  clear(): void {
    this.byMember.length = this.byBlock.length = 0;
  }

  /** Zeroes the case of each member that is due by the time on `clock`. It is passed over until it is set again. */
  markDue(clock: Float64Array, cases: number[]): void {
    const { byMember, byBlock } = this;
    const now = clock[0] + clock[1];
    for (let block = 0; block < byBlock.length; block++) {
      if (now < byBlock[block]) continue;
      const end = Math.min(byMember.length, (block + 1) << BLOCK_BITS);
      let soonest = Infinity;
      for (let index = block << BLOCK_BITS; index < end; index++) {
        if (now >= byMember[index]) cases[index] = 0;
        else if (byMember[index] < soonest) soonest = byMember[index];
      }
      byBlock[block] = soonest;
    }
  }
}
