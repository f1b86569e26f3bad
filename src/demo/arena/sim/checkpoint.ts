import type { Fight } from './fight.js';

type Fields = Record<string, number | boolean>;

/** The whole of a fight at one moment. It fits any `Fight`, whatever its models. */
export interface Checkpoint {
  readonly fields: readonly Fields[];
  readonly charts: readonly ReturnType<Fight['match']['save']>[];
}

function fieldsOf(owner: object): Fields {
  return Object.fromEntries(
    Object.entries(owner).filter(([, value]) => typeof value === 'number' || typeof value === 'boolean'),
  );
}

/** Saves the charts, each with its animator, and the owners that their saves leave out. */
export function takeCheckpoint(fight: Fight): Checkpoint {
  return {
    fields: [fight, ...fight.fighters].map(fieldsOf),
    charts: fight.charts.map((chart) => chart.save()),
  };
}

/** Returns a fight to a checkpoint. Its objects stay the same ones, so a panel or an inspector stays attached. */
export function restoreCheckpoint(fight: Fight, { fields, charts }: Checkpoint): void {
  for (const [index, owner] of [fight, ...fight.fighters].entries()) Object.assign(owner, fields[index]);
  for (const [index, chart] of fight.charts.entries()) chart.restore(charts[index]);
}

/** A 32-bit hash of where everyone stands and how they fare, to the last bit. Recordings hold it, so it never changes. */
export function fingerprint(fight: Fight): number {
  const values = fight.fighters.flatMap(({ x, y, z, faceX, faceZ, health }) => [x, y, z, faceX, faceZ, health]);
  const bytes = new DataView(new ArrayBuffer(8));
  let hash = fight.luck;
  for (const value of values) {
    // Adding 0 turns -0 into 0.
    bytes.setFloat64(0, value + 0);
    for (let index = 0; index < 8; index++) hash = Math.imul(hash ^ bytes.getUint8(index), 0x01000193);
  }
  return hash >>> 0;
}
