import { build } from 'esbuild';
import { expect, test } from 'vitest';

test('beside an XState that lacks the names of version 5, the inspectors load, and say what is wrong when used', async () => {
  const emptyXState = {
    name: 'empty-xstate',
    setup(bundler) {
      bundler.onResolve({ filter: /^xstate$/ }, () => ({ path: 'xstate', namespace: 'empty' }));
      bundler.onLoad({ filter: /./, namespace: 'empty' }, () => ({ contents: 'export const version = 6;' }));
    },
  };
  // The bundler refuses an import of a missing name, as Node does.
  const { outputFiles } = await build({
    entryPoints: ['src/inspect/index.ts'],
    bundle: true,
    write: false,
    globalName: 'inspect',
    external: ['elkjs/*'],
    plugins: [emptyXState],
    logLevel: 'silent',
  });
  const { check, toMermaid } = new Function(`${outputFiles[0].text}; return inspect;`)();
  const controller = { version: 1, layers: [{ name: 'Base', states: [{ name: 'Idle', clip: 'Idle' }] }] };
  for (const call of [() => check({ root: {} }), () => toMermaid({ root: {} }), () => toMermaid(controller)]) {
    expect(call).toThrow(expect.objectContaining({ code: 'UNSUPPORTED_XSTATE' }));
  }
});
