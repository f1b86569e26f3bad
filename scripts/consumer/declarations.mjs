// Fails if `any` is written in a declaration file that one of the installed package's entry points reaches.
import assert from 'node:assert/strict';
import { readFileSync } from 'node:fs';
import { resolve } from 'node:path';
import ts from 'typescript';

const { exports } = JSON.parse(readFileSync('node_modules/framechart/package.json', 'utf8'));
const entries = Object.values(exports).flatMap(({ types }) => (types ? resolve('node_modules/framechart', types) : []));
const program = ts.createProgram(entries, { module: ts.ModuleKind.NodeNext, noLib: true, types: [] });
const files = program.getSourceFiles().filter(({ fileName }) => fileName.includes('/framechart/dist/'));
assert(files.length > entries.length, 'The declarations were not found.');

const found = [];
for (const file of files) {
  const visit = (node) => {
    if (node.kind === ts.SyntaxKind.AnyKeyword) {
      found.push(`${file.fileName}:${file.getLineAndCharacterOfPosition(node.end).line + 1}`);
    }
    ts.forEachChild(node, visit);
  };
  visit(file);
}
assert.deepEqual(found, []);
