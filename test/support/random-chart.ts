import { timing } from 'framechart';
import {
  and,
  assign,
  cancel,
  createMachine,
  emit,
  enqueueActions,
  fromCallback,
  not,
  or,
  raise,
  sendTo,
  stateIn,
} from 'xstate';
import { seeded } from './calls.js';

/** The owner of a random chart. Its guards' answers depend on its seed and on how many calls it has had. */
export class Witness {
  calls: string[] = [];
  count = 0;
  /** Set it to let hooks make requests and send events. */
  machine = undefined;

  constructor(readonly seed: number) {}

  call(text: string) {
    this.calls.push(text);
    const luck = seeded(this.seed * 7919 + this.count++).next();
    // A frame that has made this many calls is a chain reaction, so every guard says no until the next.
    return this.calls.length > 150 ? 0.95 : luck;
  }
}

/**
 * A random nested, parallel chart with history. With `game`, it also has timers, interrupts, requests, stay
 * actions, and hooks that throw, send and write `nextState`, none of which a plain actor could mirror. With `actors`, it
 * also invokes, spawns, enqueues, emits, computes outputs and reads `self`.
 */
export function randomChart(seed: number, game: boolean, actors = false) {
  const { below, chance, pick } = seeded(seed);
  const nodes = [];
  const grow = (depth: number, mayBeFinal: boolean) => {
    const id = `s${nodes.length}`;
    const node = { id, on: {} };
    nodes.push(node);
    if (depth === 0 || (depth < 3 && chance(0.45))) {
      const isParallel = chance(0.35);
      const children = Array.from({ length: 2 + below(2) }, (_, index) => grow(depth + 1, !isParallel && index > 0));
      node.states = Object.fromEntries(children.map((child) => [child.id, child]));
      if (isParallel) node.type = 'parallel';
      else node.initial = children[0].id;
      if (depth > 0 && chance(0.5)) {
        const history = { id: `${id}h`, type: 'history', history: pick(['shallow', 'deep']) };
        node.states[history.id] = history;
        nodes.push(history);
      }
    } else if (mayBeFinal && chance(depth === 1 ? 0.03 : 0.2)) {
      node.type = 'final';
    }
    return node;
  };
  const root = grow(0, false);
  const states = nodes.filter((node) => node.type !== 'history');
  const keys = states.slice(1).map(({ id }) => id);

  let serial = 0;
  const record = (name, { context, event }) => {
    const times = game && /^(frame|interrupt|next)/.test(event.type) ? JSON.stringify({ ...timing(event) }) : '';
    const luck = context.owner.call(`${name} ${event.type} n=${context.n} ${times}`);
    if (game && luck > 0.99) throw new Error(name);
    return luck;
  };
  const act = (name, args) => {
    const luck = record(name, args);
    const { machine } = args.context.owner;
    if (machine && luck < 0.03) machine.nextState = keys[Math.floor(luck * 1e6) % keys.length];
    else if (machine && luck < 0.05) machine.send({ type: 'ping' });
  };
  const guard = (odds: number, depth = 0) => {
    const name = `g${serial++}`;
    const kind = below(depth > 1 ? 4 : 8);
    if (kind === 0) return (args) => record(name, args) < odds;
    if (kind === 1) return { type: 'ask', params: { name, odds } };
    if (kind === 2) return { type: 'ask', params: ({ context }) => ({ name: `${name}:${context.n}`, odds }) };
    if (kind === 3) return pick(['rare', 'alias', 'rareAndInside']);
    if (kind === 4) return and([guard(0.7, depth + 1), guard(odds, depth + 1)]);
    if (kind === 5) return or([guard(odds / 2, depth + 1), guard(odds / 2, depth + 1)]);
    if (kind === 6) return and([not(guard(0.5, depth + 1)), guard(odds, depth + 1)]);
    return and([stateIn(`#${pick(keys)}`), guard(odds, depth + 1)]);
  };
  const child = fromCallback(({ input: { owner, name }, receive }) => {
    owner.call(`start ${name}`);
    receive(({ type }) => owner.call(`${name} gets ${type}`));
    return () => owner.call(`stop ${name}`);
  });
  const actorAction = (name) =>
    pick([
      (args) => record(`${name} in ${JSON.stringify(args.self.getSnapshot().value)}`, args),
      assign({ child: ({ spawn, context: { owner } }) => spawn(child, { input: { owner, name } }).id.length * 0 }),
      emit({ type: name }),
      enqueueActions((args) => {
        if (record(name, args) < 0.5) args.enqueue.assign({ n: args.context.n + 1 });
        if (args.check('rare')) args.enqueue.raise({ type: 'inner.call' });
        args.enqueue({ type: 'act', params: { name } });
      }),
    ]);
  const actions = () =>
    Array.from({ length: below(3) }, () => {
      const name = `a${serial++}`;
      if (actors && chance(0.25)) return actorAction(name);
      const kind = below(game ? 12 : 10);
      if (kind < 4) return (args) => act(name, args);
      if (kind < 6) return { type: 'act', params: { name } };
      if (kind < 8) return assign((args) => ({ n: args.context.n + 1 + Math.floor(record(name, args) * 2) }));
      if (kind === 8) return 'count';
      if (kind === 9) return raise({ type: 'inner.call' });
      return kind === 10 ? raise({ type: 'ping' }, { delay: pick([20, 150]), id: 'later' }) : cancel('later');
    });
  const transition = (odds: number, mayBeUnguarded = true) => ({
    ...((!mayBeUnguarded || chance(0.93)) && { guard: guard(odds) }),
    ...(chance(0.85) && { target: `#${pick(nodes.slice(1)).id}` }),
    ...(chance(0.15) && { reenter: true }),
    actions: actions(),
  });
  const some = (odds: number, mayBeUnguarded = true) =>
    Array.from({ length: 1 + below(2) }, () => transition(odds, mayBeUnguarded));

  for (const node of states) {
    node.entry = actions();
    node.exit = actions();
    if (game && chance(0.6)) node.meta = { onStay: (args) => act(`stay ${node.id}`, args) };
    if (actors && (node.type === 'final' || node === root)) {
      node.output = (args) => record(`output ${node.id} of ${args.event.output}`, args);
    } else if (actors && chance(0.15)) {
      node.invoke = { id: node.id, src: child, input: ({ context: { owner } }) => ({ owner, name: node.id }) };
      node.entry.push(sendTo(node.id, { type: 'hello' }));
    }
    if (node.type === 'final') continue;
    if (chance(0.6)) node.on.frame = some(0.15);
    if (chance(0.3)) node.on.ping = some(0.5);
    if (chance(0.15)) node.on[pick(['inner.call', 'inner.*'])] = some(0.1, false);
    if (chance(0.15)) node.always = some(0.1, false);
    if (node.states && node !== root && chance(0.5)) node.onDone = some(0.4, false);
    if (!game) continue;
    if (chance(0.1)) node.on['*'] = some(0.1, false);
    if (chance(0.25)) node.on.interrupt = some(0.04, false);
    if (chance(0.5)) node.on[`next.${pick(keys)}`] = some(0.7);
    if (chance(0.4)) node.after = { [pick([10, 50, 100, 250, 'named'])]: some(0.8) };
  }
  const machine = createMachine(
    { ...root, context: ({ input }) => ({ owner: input.owner, n: 0 }) },
    {
      actions: { act: (args, { name }) => act(name, args), count: assign({ n: ({ context }) => context.n + 1 }) },
      guards: {
        ask: (args, { name, odds }) => record(name, args) < odds,
        rare: (args) => record('rare', args) < 0.1,
        alias: 'rare',
        rareAndInside: and(['rare', not(stateIn(keys[0]))]),
      },
      delays: { named: 70 },
    },
  );
  return { machine, keys };
}

/** What a player does to a machine in one frame. */
export function randomFrame(random: ReturnType<typeof seeded>, keys: string[]) {
  return {
    deltaTime: random.pick([1 / 60, 1 / 60, 1 / 144, 0, 0.05, 0.3, random.next() / 10]),
    request: random.chance(0.2) ? random.pick(keys) : undefined,
    event: random.chance(0.1) ? { type: random.pick(['ping', 'frame', 'other']) } : undefined,
  };
}

/** Runs `work`, and notes its error among the owner's calls. */
export function noting(owner: Witness, work: () => void) {
  try {
    work();
  } catch (error) {
    owner.calls.push(`threw ${error.message}`);
  }
}

/** Applies the part of a frame that comes before `FSMRun`. */
export function prepare(machine, { request, event }) {
  if (machine.getSnapshot().status === 'stopped') return;
  if (request) machine.nextState = request;
  if (event) noting(machine.context.owner, () => machine.send(event));
}

/** All that can be seen of a machine, and the calls since the last look. */
export function observe(machine) {
  const { owner, n } = machine.context;
  const { value, curState, timeInState, nextState } = machine;
  return {
    calls: owner.calls.splice(0),
    n,
    value,
    curState,
    timeInState,
    nextState,
    status: machine.getSnapshot().status,
  };
}

/** Starts a machine, trying owners until one's hooks do not throw at the start. */
export function startWith(start: (owner: Witness) => unknown, seed: number) {
  for (let attempt = 0; ; attempt++) {
    const owner = new Witness(seed + attempt * 1000);
    try {
      owner.machine = start(owner);
      return owner.machine;
    } catch (error) {
      if (attempt > 200) throw error;
    }
  }
}

/** Whether XState's fault with a parallel state's history has left its mark on a snapshot, or on its history. */
export function hasIllegalStates({ _nodes: nodes, historyValue }) {
  const clashes = (list) => {
    const all = new Set();
    for (let node of list) for (; node; node = node.parent) all.add(node);
    const parents = [...all].map(({ parent }) => parent).filter((parent) => parent?.type === 'compound');
    return list.length === 0 || new Set(parents).size < parents.length;
  };
  return (
    nodes.some(({ parent }) => parent && !nodes.includes(parent)) ||
    [nodes, ...Object.values(historyValue)].some(clashes)
  );
}

/** When a test asks for the live actor: the frame's number, or never. */
export const ACTOR_TIMES = [
  ['no actor', Infinity],
  ['an actor from the start', 0],
  ['an actor asked for mid-run', 7],
] as const;
