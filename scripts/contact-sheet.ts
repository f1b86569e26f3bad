// Renders every clip of the knight: npx tsx scripts/contact-sheet.ts [--out file.png] [--clips Walk,Run] [--look brute]
// The picture in the docs is then shrunk: pngquant --force --nofs --ext .png docs/images/knight-clips.png
import { writeFileSync } from 'node:fs';
import { fileURLToPath } from 'node:url';
import { parseArgs } from 'node:util';
import { chromium } from '@playwright/test';
import { build } from 'esbuild';
import { browserArguments, ensureBrowser } from './browser.js';
import type { SheetOptions } from './contact-sheet-page.js';

const { values } = parseArgs({
  options: {
    out: { type: 'string', default: 'docs/images/knight-clips.png' },
    clips: { type: 'string' },
    look: { type: 'string', default: 'hero' },
    bearing: { type: 'string' },
    cell: { type: 'string', default: '150' },
    columns: { type: 'string', default: '2' },
    frames: { type: 'string', default: '5' },
  },
});
const options: SheetOptions = {
  clips: values.clips?.split(','),
  look: values.look as SheetOptions['look'],
  bearing: values.bearing === undefined ? undefined : Number(values.bearing),
  cell: Number(values.cell),
  columns: Number(values.columns),
  frames: Number(values.frames),
};

const bundle = await build({
  entryPoints: [fileURLToPath(new URL('contact-sheet-page.ts', import.meta.url))],
  bundle: true,
  write: false,
  globalName: 'sheet',
});
const browser = await chromium.launch({ executablePath: ensureBrowser(), args: browserArguments });
try {
  const page = await browser.newPage();
  await page.addScriptTag({ content: bundle.outputFiles[0].text });
  const picture = await page.evaluate<string>(`sheet.drawSheet(${JSON.stringify(options)})`);
  writeFileSync(values.out, Buffer.from(picture.split(',')[1], 'base64'));
  console.log(`Wrote ${values.out}`);
} finally {
  await browser.close();
}
