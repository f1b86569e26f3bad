// Draws every machine and controller that machines/ exports into docs/diagrams.
// With --check it writes nothing, and fails if a picture is missing, stale or left over.
import { mkdirSync, readdirSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { fileURLToPath, pathToFileURL } from 'node:url';
import { parseArgs } from 'node:util';
import { isController, isMachine } from '../src/inspect/charts.js';
import { toSvg } from '../src/inspect/diagram/index.js';

const machines = fileURLToPath(new URL('../machines', import.meta.url));
const { values } = parseArgs({
  options: {
    check: { type: 'boolean', default: false },
    out: { type: 'string', default: fileURLToPath(new URL('../docs/diagrams', import.meta.url)) },
  },
});

/** `heroMachine` gives `hero.svg`, and `heroController` gives `hero-controller.svg`. */
function fileName(exported: string): string {
  const words = exported.replace(/(?<=.)Machine$/, '').replace(/(?<=[a-z\d])(?=[A-Z])/g, '-');
  return `${words.toLowerCase()}.svg`;
}

const pictures = new Map<string, string>();
for (const file of readdirSync(machines).filter((name) => name.endsWith('.ts'))) {
  for (const [name, value] of Object.entries(await import(pathToFileURL(join(machines, file)).href))) {
    if (!isMachine(value) && !isController(value)) continue;
    if (pictures.has(fileName(name)))
      throw new Error(`Two charts would be drawn in ${fileName(name)}. Rename ${name}.`);
    pictures.set(fileName(name), await toSvg(value));
  }
}

if (!values.check) mkdirSync(values.out, { recursive: true });
const present = readdirSync(values.out).filter((name) => name.endsWith('.svg'));
const isCurrent = (name: string): boolean =>
  present.includes(name) &&
  readFileSync(join(values.out, name), 'utf8').replaceAll('\r\n', '\n') === pictures.get(name);
const stale = [...new Set([...pictures.keys(), ...present])].filter((name) => !isCurrent(name));

if (values.check && stale.length > 0) {
  console.error(`Out of date: ${stale.join(', ')}. Run: npx tsx scripts/diagrams.ts`);
  process.exitCode = 1;
} else {
  for (const name of stale) {
    const picture = pictures.get(name);
    if (picture) writeFileSync(join(values.out, name), picture);
    else rmSync(join(values.out, name));
  }
  console.log(`${pictures.size} diagrams, ${stale.length} changed.`);
}
