import { readFileSync } from 'node:fs';
import { satisfies, subset } from 'semver';
import { expect, test } from 'vitest';

const read = (path) => readFileSync(path, 'utf8');
const { engines, peerDependencies } = JSON.parse(read('package.json'));
const readme = read('README.md').replace(/\s+/g, ' ');

test.each(['.', 'examples/server'])('%s admits no Node that one of its packages refuses', (folder) => {
  const range = JSON.parse(read(`${folder}/package.json`)).engines.node;
  const { packages } = JSON.parse(read(`${folder}/package-lock.json`));
  const refusing = Object.keys(packages).filter((path) => {
    const { optional, engines } = packages[path];
    return !optional && engines?.node && !subset(range, engines.node);
  });
  expect(refusing).toEqual([]);
});

test('the README names the versions of Node that the package admits', () => {
  const [, first, second, open] = /Node 20 \(from (\S+)\), 22 \(from (\S+)\), or (\d+) and later/.exec(readme);
  expect(engines.node).toBe(`^${first}.0 || ^${second}.0 || >=${open}.0.0`);
});

test('the README and the peer range both admit XState 5 from the same version, and not XState 6', () => {
  const [, least] = /XState 5, from (5\.\d+), and does not run on XState 6/.exec(readme);
  expect(peerDependencies.xstate).toBe(`^${least}.0`);
  for (const version of ['6.0.0-alpha.52', '6.0.0']) {
    expect(satisfies(version, peerDependencies.xstate, { includePrerelease: true })).toBe(false);
  }
});

test('the README and the peer ranges start at the same three.js', () => {
  const [, least] = /npm install three @types\/three # (0\.\d+) or later/.exec(readme);
  expect([peerDependencies.three, peerDependencies['@types/three']]).toEqual([`>=${least}.0`, `>=${least}.0`]);
});
