import type { Vector3 } from 'three';
import type { AnyEventObject, MachineConfig } from 'xstate';

/** All that a Character's chart knows of its body. The chart's guards and actions find it as `context.owner`. */
export interface CharacterMotor {
  /** Whether it stands on something. */
  readonly grounded: boolean;
  /** As `Character.velocity`. */
  readonly velocity: Readonly<Vector3>;
  /** Whether it is asked to move, or has yet to stop. */
  readonly moving: boolean;
  /** Whether it is on the ground, or has only just walked off it. */
  readonly canJump: boolean;
  /** Whether it has come down from a height, and has a clip to land with. */
  readonly landedHard: boolean;
  /** Lets `move` and `facing` act in this frame. Without it, the character comes to a stop. */
  steer(): void;
  /** Lets it turn in this frame, but not walk. */
  turn(): void;
  /** Leaves the ground, or jumps again in the air. The default height is the option `jumpHeight`. */
  jump(height?: number): void;
}

/** The context of a Character's chart. */
export interface CharacterContext {
  owner: CharacterMotor;
}

/** An XState config for a Character. It may name the guards and actions that `characterChart` does. */
export type CharacterChart = MachineConfig<CharacterContext, AnyEventObject>;

/** The chart that a Character runs, unless it is given another. */
export const characterChart: CharacterChart = {
  id: 'character',
  context: ({ input }) => ({ owner: input.owner }),
  initial: 'ground',
  states: {
    ground: {
      meta: { onStay: 'steer', play: { state: 'gait', fade: 0.2, inertial: true }, set: { plantFeet: 1 } },
      on: {
        'next.jump': { guard: 'canJump', target: 'air.jump' },
        frame: { guard: 'airborne', target: 'air' },
      },
      initial: 'idle',
      states: {
        idle: { on: { frame: { guard: 'moving', target: 'move' } } },
        move: { on: { frame: { guard: 'still', target: 'idle' } } },
        land: {
          meta: { play: { state: 'land', fade: 0.1, inertial: true } },
          // Entering `ground` again starts its gait.
          on: {
            'clip.end': { target: '#character.ground', reenter: true },
            frame: { guard: 'moving', target: '#character.ground', reenter: true },
          },
        },
      },
    },
    air: {
      meta: { onStay: 'steer' },
      on: {
        frame: [
          { guard: 'landedMoving', target: 'ground.move' },
          { guard: 'landedHard', target: 'ground.land' },
          { guard: 'grounded', target: 'ground' },
        ],
      },
      initial: 'fall',
      states: {
        jump: {
          entry: 'jump',
          meta: { play: { state: 'jump', fade: 0.12, inertial: true } },
          on: { frame: { guard: 'falling', target: 'fall' } },
        },
        fall: {
          meta: { play: { state: 'fall', fade: 0.3, inertial: true } },
          on: { 'next.jump': { guard: 'canJump', target: 'jump' } },
        },
      },
    },
  },
};
