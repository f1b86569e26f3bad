import fc from 'fast-check';

const maybe = (arbitrary) => fc.option(arbitrary, { nil: undefined, freq: 2 });
const seldom = (arbitrary) => fc.oneof({ arbitrary: fc.constant(undefined), weight: 4 }, arbitrary);
const of = fc.constantFrom;

const NAMES = ['P', 'Q', 'R', 'S'];
const clip = of('A', 'Ramp', 'Ramp', 'Slow', 'ArmOnly', 'Still', 'Twist');
const event = fc.oneof(
  fc.record({ at: of(0, 0.25, 0.4, 1), name: of('step', 'hit') }),
  of({ at: 0.21, until: 0.63, name: 'open' }),
);
const events = maybe(fc.array(event, { maxLength: 2 }));
const child = (at) =>
  fc.record({
    clip,
    at: fc.constant(at),
    events,
    loop: seldom(fc.boolean()),
    timeScale: seldom(of(-1, 0, 2)),
    cycleOffset: seldom(of(0.3)),
  });
const blend = fc.oneof(
  fc.record({
    type: of('1d'),
    parameter: of('x', 'y'),
    events: seldom(of('heaviest', 'all')),
    children: fc.tuple(child(0), child(1)),
  }),
  fc.record({
    type: of('freeformCartesian'),
    parameters: of(['x', 'y']),
    children: fc.tuple(child([0, 0]), child([1, 0]), child([0, 1])),
  }),
  fc.record({ type: of('gait'), parameter: of('x', 'y'), children: fc.tuple(child(0), child(0.3), child(0.8)) }),
);
const motion = fc.oneof(
  fc.record({ clip, range: seldom(of([0.2, 0.7])) }),
  fc.record({ blend }),
  fc.record({ clip }),
  of({}),
);
const condition = of(['go'], ['b'], ['on'], ['on', '==', false], ['x', '>', 0.5], ['y', '<', 0.3], ['n', '==', 1]);
const transition = fc.record({
  to: of(...NAMES),
  when: maybe(fc.array(condition, { minLength: 1, maxLength: 2 })),
  exitTime: maybe(of(0.3, 0.5, 1, 1.5)),
  duration: of(0, 0.1, 0.25, 0.7),
  offset: seldom(of(0.25)),
  inertial: maybe(of(true)),
  interruption: maybe(of('source', 'destination', 'sourceThenDestination', 'destinationThenSource')),
});
const state = (name) =>
  fc
    .tuple(
      motion,
      fc.record({
        loop: maybe(fc.boolean()),
        speed: seldom(of(-1, 0, 0.01, 3)),
        speedParameter: seldom(of('x')),
        timeParameter: seldom(of('y')),
        events,
        transitions: fc.array(transition, { maxLength: 2 }),
      }),
    )
    .map(([played, rest]) => ({ name, ...played, ...rest }));
const layer = (name) =>
  fc
    .record({
      states: fc.tuple(...NAMES.map(state)),
      anyState: seldom(fc.tuple(transition, fc.boolean()).map(([link, reenter]) => [{ ...link, reenter }])),
      mask: seldom(of(['chest'])),
      blending: seldom(of('additive')),
    })
    .map(({ states: [p, q, ...inner], ...rest }) => ({
      name,
      states: [p, q, { name: 'Inner', states: inner }],
      ...rest,
    }));
const synced = fc.tuple(fc.boolean(), motion).map(([timing, played]) => ({
  name: 'Upper',
  weight: 0.5,
  sync: { layer: 0, timing, motions: [{ state: 'P', ...played }] },
}));

/** Two-layer controllers for the model and clips of ../rig.ts and ../everything.ts. */
export const randomController = fc
  .record({
    version: of(1),
    parameters: fc.record({
      x: fc.record({ type: of('float'), default: of(0, 0.6) }),
      y: fc.record({ type: of('float'), damping: seldom(of(0.03)) }),
      n: of({ type: 'int' }),
      on: of({ type: 'bool' }),
      go: of({ type: 'trigger' }),
      b: of({ type: 'trigger', buffer: 0.15 }),
    }),
    layers: fc.tuple(layer('Base'), fc.oneof(layer('Upper'), synced)),
  })
  .map((controller) => JSON.parse(JSON.stringify(controller)));

/** A method of an animator, and its arguments. */
export const randomCall = fc.oneof(
  fc.tuple(of('setFloat'), of('x', 'y'), of(-1, 0, 0.2, 0.6, 1), seldom(of(0.05))),
  fc.tuple(of('setInteger'), of('n'), of(0, 1)),
  fc.tuple(of('setBool'), of('on'), fc.boolean()),
  fc.tuple(of('setTrigger', 'setTrigger', 'resetTrigger'), of('go', 'b')),
  fc.tuple(of('setLayerWeight'), of(1), of(0, 0.4, 1)),
  fc.tuple(of('speed'), of(0, 0.5, 1, 2)),
  fc.tuple(
    of('crossFade'),
    of(...NAMES, 'Inner'),
    of(0, 0.3, 1),
    maybe(
      fc.record({
        time: maybe(of(0, 0.5, 1.2)),
        loop: seldom(fc.boolean()),
        speed: seldom(of(-1, 2)),
        inertial: maybe(of(true)),
      }),
    ),
  ),
);

/** Makes one of those calls. */
export function make([method, ...values], animator) {
  if (method === 'speed') animator.speed = values[0];
  else animator[method](...values);
}
