import { createMachine } from 'xstate';

export const hostileNames = ['<img onerror=x>', 'a"b', '待机', '</svg><script>x()</script>', 'a&amp;b ]]>'];

/** One of each thing that a statechart can hold. */
export const everything = createMachine(
  {
    id: 'everything',
    initial: 'off',
    on: { reset: '.off', log: { actions: 'write' } },
    states: {
      off: { on: { power: 'on', resume: 'on.radio.last', 'next.deep': 'on.radio.playing.loud' } },
      on: {
        type: 'parallel',
        entry: 'hum',
        on: { power: 'off' },
        onDone: 'worn',
        states: {
          radio: {
            initial: 'tuning',
            states: {
              last: { type: 'history', history: 'deep', target: 'tuning' },
              tuning: {
                meta: { onStay: 'hum' },
                after: { 1500: 'playing' },
                on: { nudge: { target: 'tuning', reenter: true } },
              },
              playing: {
                initial: 'quiet',
                on: { seek: 'tuning', end: 'over' },
                states: {
                  quiet: { on: { frame: { guard: 'isLate', target: 'loud', actions: 'write' } } },
                  loud: { on: { fuse: '#everything.off', again: '#everything.on.radio', dim: '#dark' } },
                },
              },
              over: { type: 'final' },
            },
          },
          lamp: {
            initial: 'dark',
            states: {
              dark: { id: 'dark', on: { flick: 'lit' } },
              lit: { exit: 'write', always: { guard: 'isLate', target: 'dark' } },
            },
          },
        },
      },
      worn: { type: 'final' },
    },
  },
  { actions: { hum() {}, write() {} }, guards: { isLate: () => false } },
);

const awkward = [
  ...hostileNames,
  'WWWWWWWWWWWWWWWWWWWWWWWWWWWWWWWW',
  'Ожидание Щ',
  '🙂🙂 emoji',
  '攻撃の準備をしてから敵に向かって走り出す状態',
  'aVeryLongStateNameThatGoesOnAndOnWithoutASpace',
];

/** Long, wide and hostile text in every place that takes text. */
export const wordy = createMachine(
  {
    id: '<b>wordy</b>',
    initial: awkward[0],
    states: Object.fromEntries(
      awkward.map((name, index) => [
        name,
        { entry: name, on: { [name]: { guard: name, target: awkward[index < 3 ? index + 1 : index % 3] } } },
      ]),
    ),
  },
  {
    actions: Object.fromEntries(awkward.map((name) => [name, () => {}])),
    guards: Object.fromEntries(awkward.map((name) => [name, () => true])),
  },
);

/** Names in scripts whose widths can only be guessed. */
export const worldly = createMachine({
  id: 'worldly',
  initial: 'Ожидание атаки',
  states: {
    'Ожидание атаки': { on: { επίθεση: 'الاستعداد للهجوم' } },
    'الاستعداد للهجوم': { on: { 'déjà «vu»': 'הכנה להתקפה' } },
    'הכנה להתקפה': { on: { 'ΑΜΥΝΑ ЩИТ': 'Ожидание атаки' } },
  },
});

/** A flat chart in which state `n` leads to each of `targets(n)`. */
export function flat(count, targets) {
  const on = (index) => Object.fromEntries(targets(index).map((target, nth) => [`go${nth}`, `state${target % count}`]));
  const states = Object.fromEntries(Array.from({ length: count }, (_, index) => [`state${index}`, { on: on(index) }]));
  return createMachine({ id: 'flat', initial: 'state0', states });
}

export const ring = flat(100, (index) => [index + 1]);
export const tangle = flat(100, (index) => [index + 1, index * 7 + 3]);

/** Ten groups of nine, which with the groups makes 100 states. */
export const hundred = createMachine({
  id: 'hundred',
  initial: 'group0',
  states: Object.fromEntries(
    Array.from({ length: 10 }, (_, group) => [
      `group${group}`,
      {
        initial: 'step0',
        on: { left: `group${(group * 2 + 1) % 10}`, right: `group${(group * 2 + 2) % 10}` },
        states: Object.fromEntries(
          Array.from({ length: 9 }, (_, step) => [
            `step${step}`,
            step < 4
              ? { on: { win: `step${step * 2 + 1}`, lose: `step${step * 2 + 2}` } }
              : { after: { 500: 'step0' } },
          ]),
        ),
      },
    ]),
  ),
});

/** A controller whose layers each have `count` states, all reached from Any State. */
export function wideController(count, layers = 1) {
  const names = Array.from({ length: count }, (_, index) => `Face ${index}`);
  return {
    version: 1,
    parameters: { face: { type: 'int' } },
    layers: Array.from({ length: layers }, (_, layer) => ({
      name: `Layer ${layer}`,
      anyState: names.map((to, index) => ({ to, when: [['face', '==', index]] })),
      states: names.map((name, index) => ({ name, transitions: [{ to: names[0], when: [['face', '<', -index]] }] })),
    })),
  };
}
