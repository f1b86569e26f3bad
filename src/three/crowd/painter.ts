// What a crowd needs of a kind of renderer. It draws in three steps, each of which reads the one before:
// mix (a texel for each part of each bone of each member), chain (a texel for each row of each joint's matrix), skin.
import type { Material, Mesh, Side } from 'three';
import type { TexelTable } from './texel-table.js';

/** The texels of one member's record, which are: position and first play; quaternion; scale and plays; colour and hidden props. */
export const RECORD_SIZE = 4;

/** The rows of a joint's matrix. */
export const ROWS = 3;

/** All that the GPU is given. */
export interface CrowdTables {
  readonly baked: TexelTable;
  /** A record for each member that is drawn. */
  readonly records: TexelTable;
  /**
   * A texel for each clip that each of them plays: the baked pose before its time, how far it is from there to the next,
   * its weight, and then its layer's weight if it is the layer's last. That is negative for an additive layer.
   * A negative pose is a frozen one, which lies in this table.
   */
  readonly plays: TexelTable;
  readonly poseSize: number;
  readonly jointCount: number;
  /** How many records there are. */
  readonly count: number;
  /** It goes up whenever they change. */
  readonly version: number;
}

/** Draws a crowd with one kind of renderer. */
export interface Painter {
  /** Gives a mesh a material that looks like `source` and skins each instance. Changes to `source` show in it. */
  dress(mesh: Mesh, source: Material): void;
  /** The largest texture that a renderer takes, or a sentence on why it cannot draw the crowd at all. */
  limitOf(renderer: object): number | string;
  /** Runs the mix and chain steps, unless this renderer has their results. It is called in the middle of a render. */
  pose(renderer: object): void;
  dispose(): void;
}

/**
 * A material that takes all from `source`, now and later, but for what is then set on it. Renderers set `side` and
 * `version` as they draw, so those two go on following. `needsUpdate` on `alsoFollows` reaches it too.
 */
export function heirOf<Source extends Material>(source: Source, identity: Material, alsoFollows?: Material): Source {
  const { id, uuid } = Object.getOwnPropertyDescriptors(identity);
  const inherited = (): number => source.version + (alsoFollows?.version ?? 0);
  let ownUpdates = 0;
  let ownSide: Side | undefined;
  return Object.create(source, {
    id,
    uuid,
    _listeners: { writable: true },
    version: {
      enumerable: true,
      get: (): number => inherited() + ownUpdates,
      set(version: number): void {
        ownUpdates = version - inherited();
      },
    },
    side: {
      enumerable: true,
      get: (): Side => ownSide ?? source.side,
      set(side: Side): void {
        ownSide = side === source.side ? undefined : side;
      },
    },
  });
}
