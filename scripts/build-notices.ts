// Writes the licences of what three.js brings into dist with it. Vite lists the Studio's other packages by itself.
import { readFileSync, writeFileSync } from 'node:fs';

/** three.js ships its decoders without their licences, so each text is read from a package that has it. */
const TEXTS = {
  'three.js': 'three/LICENSE',
  fflate: 'fflate/LICENSE',
  meshoptimizer: 'meshoptimizer/LICENSE.md',
  'Draco, by Google': 'typescript/LICENSE',
};

const sections = Object.entries(TEXTS).map(
  ([name, path]) => `## ${name}\n\n${readFileSync(`node_modules/${path}`, 'utf8').trim()}\n`,
);
const opening = '# Licences\n\nThe command and the Studio hold copies of these. studio/LICENSES.md has the rest.\n';
writeFileSync('dist/LICENSES.md', [opening, ...sections].join('\n'));
