// How long importController takes, and whether that grows in line with size. Run: npx tsx bench/unity.ts
import { existsSync, readFileSync } from 'node:fs';
import { importClip, importController } from '../src/unity/index.js';
import {
  anim,
  asset,
  blendTree,
  curve,
  file,
  key,
  machine,
  object,
  oneLayer,
  ref,
  route,
  state,
  transition,
} from '../test/unity/unity-writer.js';
import { median } from './median.js';

const STATES = 676;
const GROUP = 13;
const REAL = new URL('../../shared/unity/controllers/suzuryg+face-emo/FaceEmo_FX.controller', import.meta.url);

const range = (length: number): number[] => Array.from({ length }, (_, index) => index);

/** About as dense as the real file: each state has a clip, a script, two transitions and an Entry transition. */
function generate(states: number): string {
  const id = (kind: number, index: number): string => `-${kind}${String(index).padStart(17, '0')}`;
  const groups = range(states / GROUP);
  const objects = groups.flatMap((group) => {
    const members = range(GROUP).map((at) => group * GROUP + at);
    const entries = { m_EntryTransitions: members.map((at) => ref(id(5, at))) };
    return [
      machine(
        id(1, group),
        `Group ${group}`,
        members.map((at) => id(2, at)),
        [],
        entries,
      ),
      ...members.flatMap((at) => [
        state(id(2, at), `State ${at % GROUP}`, [id(3, at), id(4, at)], {
          m_Motion: asset(at + 1),
          m_StateMachineBehaviours: [ref(id(6, at))],
        }),
        transition(id(3, at), id(2, (at * 7 + 1) % states), [
          ['n', '==', at],
          ['x', '>', 0.5],
          ['on', 'if'],
        ]),
        transition(id(4, at), 'exit', [
          ['n', '!=', at],
          ['on', 'ifNot'],
        ]),
        route(id(5, at), id(2, at), [
          ['n', '==', at],
          ['y', '<', 0.5],
        ]),
        object(114, id(6, at), 'MonoBehaviour', { m_Script: asset('d1', 11500000, 3), values: range(40) }),
      ]),
    ];
  });
  return oneLayer(
    machine(
      1,
      'Base',
      [],
      groups.map((group) => id(1, group)),
      { m_DefaultState: ref(id(2, 0)) },
    ),
    objects.join(''),
  );
}

/** Processor time, the collector's threads included, so that other programs on the machine do not bend the ratios. */
function milliseconds(work: () => void): number {
  const start = process.cpuUsage();
  work();
  const { user, system } = process.cpuUsage(start);
  return (user + system) / 1000;
}

const importTime = (text: string): number => median(range(3).map(() => milliseconds(() => importController(text))));

function verdict(met: boolean, target: string): void {
  console.log(`${met ? 'met' : 'MISSED'}: ${target}`);
  if (!met) process.exitCode = 1;
}

console.log("Times are processor time, the collector's threads included.");
if (existsSync(REAL)) {
  const text = readFileSync(REAL, 'utf8');
  const cold = milliseconds(() => importController(text));
  console.log(
    `A real file of ${STATES} states, ${(text.length / 1e6).toFixed(1)} MB: ${cold.toFixed(0)} ms at first, then ${importTime(text).toFixed(0)} ms`,
  );
  verdict(cold < 3000, 'under 3 seconds');
} else console.log('Skipped: the real file, which is in ../shared.');

importTime(generate(STATES));
const rows = [1, 2, 5, 10].map((times) => {
  const text = generate(STATES * times);
  return { states: STATES * times, MB: text.length / 1e6, ms: importTime(text) };
});
const growth = ({ MB, ms }: { MB: number; ms: number }): number => ms / MB / (rows[0].ms / rows[0].MB);
console.table(
  rows.map((row) => ({
    states: row.states,
    MB: +row.MB.toFixed(1),
    ms: Math.round(row.ms),
    'time per MB, relative': +growth(row).toFixed(2),
  })),
);
verdict(growth(rows[3]) < 1.5, 'ten times the size costs under 1.5 times as much per megabyte');

/** Like a baked take: 60 bones, each with a rotation keyed 30 times a second. */
function generateClip(seconds: number): string {
  const m_RotationCurves = range(60).map((bone) =>
    curve(
      `Hips/Bone${bone}`,
      range(30 * seconds + 1).map((frame) => {
        const [sin, cos] = [Math.sin, Math.cos].map((of) => Math.fround(of(bone + frame / 30)));
        const slope = [cos, 0, 0, -sin];
        return key(frame / 30, [sin, 0, 0, cos], { inSlope: slope, outSlope: slope });
      }),
    ),
  );
  return file(anim('Take', seconds, { m_RotationCurves }));
}

const [short, long] = [2, 20].map((seconds) => {
  const text = generateClip(seconds);
  const ms = median(range(3).map(() => milliseconds(() => importClip(text))));
  console.log(`An .anim of ${seconds} s, ${(text.length / 1e6).toFixed(1)} MB: ${ms.toFixed(0)} ms`);
  return ms / text.length;
});
verdict(long < 1.5 * short, 'a clip ten times as long costs under 1.5 times as much per megabyte');

const aliases = Object.fromEntries(
  range(30).map((at) => [`a${at}`, at ? `&a${at} [*a${at - 1}, *a${at - 1}]` : '&a0 [x]']),
);
const trees = range(12).map((level) =>
  blendTree(
    10 + level,
    0,
    range(10).map(() => ({ m_Motion: ref(level < 11 ? 11 + level : 0) })),
  ),
);
const past = {
  size: ' '.repeat(65 * 2 ** 20),
  nesting: oneLayer(state(2, 'A', [], { m_Position: '['.repeat(1e6) })),
  aliases: oneLayer(state(2, 'A', [], aliases)),
  'shared blend trees': oneLayer(machine(1, 'Base', [2]), state(2, 'A', [], { m_Motion: ref(10) }), ...trees),
};
for (const [limit, text] of Object.entries(past)) {
  let code: unknown;
  const time = milliseconds(() => {
    try {
      importController(text);
    } catch (error) {
      code = (error as { code?: string }).code;
    }
  });
  verdict(
    code === 'LIMIT_EXCEEDED' && time < 1000,
    `past the limit on ${limit}, refused within a second (${time.toFixed(0)} ms)`,
  );
}
