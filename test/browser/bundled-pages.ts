import { readdirSync } from 'node:fs';
import { extname } from 'node:path';
import { build, type Plugin, type Rolldown } from 'vite';

const PAGES = [
  'index.html',
  ...readdirSync('test/browser/pages').flatMap((name) => (name.endsWith('.html') ? `test/browser/pages/${name}` : [])),
];

/** `@xstate/inspect` was written for XState 4. It alone gets that version, so that its real receiver can be tested. */
const xstate4ForOldInspector: Plugin = {
  name: 'xstate4-for-old-inspector',
  enforce: 'pre',
  resolveId(source, importer) {
    return source === 'xstate' && importer?.includes('/@xstate/inspect/') ? this.resolve('xstate4', importer) : null;
  },
};

/** The built files by their paths. It is a development build, so React still gives its warnings. */
async function bundle(): Promise<Map<string, string | Uint8Array>> {
  const { output } = (await build({
    mode: 'development',
    logLevel: 'error',
    plugins: [xstate4ForOldInspector],
    build: { write: false, minify: false, rolldownOptions: { input: PAGES } },
  })) as Rolldown.RolldownOutput;
  return new Map(output.map((file) => [`/${file.fileName}`, file.type === 'chunk' ? file.code : file.source]));
}

const TYPES = { '.html': 'text/html', '.js': 'text/javascript', '.css': 'text/css', '.wasm': 'application/wasm' };

/**
 * Serves the demo and the test pages from one build, since each test would spend seconds fetching 400 modules one by one.
 * first-visit.spec.ts tests the unbundled demo, as `npm start` serves it.
 */
export const bundledPages: Plugin = {
  name: 'bundled-pages',
  configureServer({ middlewares }) {
    let files: ReturnType<typeof bundle> | undefined;
    middlewares.use(({ url }, response, next) => {
      const path = url.split('?')[0].replace(/^\/$/, '/index.html');
      if (!PAGES.includes(path.slice(1)) && !path.startsWith('/assets/')) return next();
      files ??= bundle();
      files.then((all) => {
        if (!all.has(path)) return next();
        response.setHeader('Content-Type', TYPES[extname(path)] ?? 'application/octet-stream');
        response.end(all.get(path));
      }, next);
    });
  },
};
