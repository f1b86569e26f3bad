import { Crowd } from 'framechart';
import { describe, expect, test } from 'vitest';
import { raise } from 'xstate';
import { chart } from '../support/calls.js';

const FRAME = 1 / 64;

/** Members that ring `frames` frames after they are sent a `set` of that many. */
function alarmClocks(count, options) {
  const rung = [];
  let frame = 0;
  const delays = [1, 2, 3, 5, 8, 13, 21];
  const setter = (frames) => [`set${frames}`, { actions: raise({ type: 'ring' }, { delay: frames * FRAME * 1000 }) }];
  const crowd = new Crowd(
    chart({
      meta: { onStay: ({ context }) => context.owner.stay?.(frame) },
      on: {
        ...Object.fromEntries(delays.map(setter)),
        ring: { actions: ({ context }) => rung.push([frame, context.owner.index]) },
      },
    }),
    options,
  );
  const members = Array.from({ length: count }, (_, index) => crowd.add({ index }));
  const run = (frames) => {
    for (let left = frames; left > 0; left--) {
      frame++;
      crowd.FSMRun(FRAME);
    }
  };
  return { crowd, members, delays, rung, run };
}

const inOrder = (rings) => rings.sort((a, b) => a[0] - b[0] || a[1] - b[1]);

describe.each([
  ['generated loop', {}],
  ['plain loop', { generateCode: false }],
])('among a hundred members on the %s', (_, options) => {
  test('each timer fires on its own frame, though neighbours have earlier and later ones', () => {
    const { members, delays, rung, run } = alarmClocks(100, options);
    const expected = members.flatMap((member, index) =>
      [delays[index % 7], delays[(index * 3 + 1) % 7]].map((frames) => {
        member.send({ type: `set${frames}` });
        return [frames, index];
      }),
    );
    run(30);
    expect(rung).toEqual(inOrder(expected));
  });

  test('timers keep their frames when half the members leave and the rest close up', () => {
    const { crowd, members, delays, rung, run } = alarmClocks(100, options);
    for (const [index, member] of members.entries()) member.send({ type: `set${delays[3 + (index % 4)]}` });
    run(2);
    for (const member of members.slice(0, 50)) crowd.remove(member);
    run(30);
    expect(rung).toEqual(inOrder(members.map((_, index) => [delays[3 + (index % 4)], index]).slice(50)));
  });

  test("a timer set by another member's hook counts this frame only if its turn is yet to come", () => {
    const { members, rung, run } = alarmClocks(100, options);
    members[50].context.owner.stay = (frame) => {
      if (frame === 3) for (const index of [5, 95]) members[index].send({ type: 'set1' });
    };
    run(6);
    expect(rung).toEqual([
      [3, 95],
      [4, 5],
    ]);
  });
});
