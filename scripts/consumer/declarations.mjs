// Fails if `any` is written in a declaration that the installed package exports, or that an export refers to.
import assert from 'node:assert/strict';
import { readFileSync } from 'node:fs';
import { resolve } from 'node:path';
import ts from 'typescript';

const { exports } = JSON.parse(readFileSync('node_modules/framechart/package.json', 'utf8'));
const entries = Object.values(exports).flatMap(({ types }) => (types ? resolve('node_modules/framechart', types) : []));
const program = ts.createProgram(entries, { module: ts.ModuleKind.NodeNext, noLib: true, types: [] });
const checker = program.getTypeChecker();
const reached = new Set(entries.map((entry) => program.getSourceFile(entry)));
const found = new Set();

function visit(node) {
  if (node.kind === ts.SyntaxKind.AnyKeyword) {
    const file = node.getSourceFile();
    found.add(`${file.fileName}:${file.getLineAndCharacterOfPosition(node.end).line + 1}`);
  }
  let symbol = ts.isIdentifier(node) ? checker.getSymbolAtLocation(node) : undefined;
  if (symbol && symbol.flags & ts.SymbolFlags.Alias) symbol = checker.getAliasedSymbol(symbol);
  for (const declaration of symbol?.declarations ?? []) {
    if (declaration.getSourceFile().fileName.includes('/framechart/dist/')) reached.add(declaration);
  }
  ts.forEachChild(node, visit);
}

for (const declaration of reached) visit(declaration);
assert(
  [...reached].some(({ name }) => name?.text === 'FSMRun'),
  'The declarations were not followed.',
);
assert.deepEqual([...found], []);
