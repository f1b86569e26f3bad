import { extname } from 'node:path';
import { build, type Plugin, type Rolldown } from 'vite';

/** The demo's files by their paths. It is a development build, so React still gives its warnings. */
async function bundle(): Promise<Map<string, string | Uint8Array>> {
  const { output } = (await build({
    mode: 'development',
    logLevel: 'error',
    build: { write: false, minify: false },
  })) as Rolldown.RolldownOutput;
  return new Map(output.map((file) => [`/${file.fileName}`, file.type === 'chunk' ? file.code : file.source]));
}

const TYPES = { '.html': 'text/html', '.js': 'text/javascript', '.css': 'text/css', '.wasm': 'application/wasm' };

/**
 * Serves the demo as a bundle, since each test's new page would spend seconds fetching its 400 modules one by one.
 * first-visit.spec.ts tests the unbundled demo, as `npm start` serves it.
 */
export const bundledPages: Plugin = {
  name: 'bundled-pages',
  configureServer({ middlewares }) {
    let files: ReturnType<typeof bundle> | undefined;
    middlewares.use(({ url }, response, next) => {
      const path = url.split('?')[0].replace(/^\/$/, '/index.html');
      if (path !== '/index.html' && !path.startsWith('/assets/')) return next();
      files ??= bundle();
      files.then((all) => {
        if (!all.has(path)) return next();
        response.setHeader('Content-Type', TYPES[extname(path)] ?? 'application/octet-stream');
        response.end(all.get(path));
      }, next);
    });
  },
};
