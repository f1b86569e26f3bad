import { readFileSync } from 'node:fs';
import { join, posix } from 'node:path';
import { API, type Checker, ModifierFlags, SymbolFlags, type Symbol as TsSymbol, type Type } from 'typescript/sync';
import { root } from './pages.js';

/** One name that an entry point exports, as the compiler sees it. */
export interface Export {
  /** As it is imported, such as `framechart/three`. */
  entry: string;
  name: string;
  /** Where it is declared. A name that two entry points export has the same origin in both. */
  origin: string;
  isClass: boolean;
  /** The public members of a class or a type, inherited and static ones too, less those of other packages. */
  members: string[];
  /** The strings that a union of strings allows. */
  strings: string[];
  hasComment: boolean;
}

/** The source file of each entry point of `package.json`, by the name that it is imported under. */
function entryFiles(): [entry: string, file: string][] {
  const { exports } = JSON.parse(readFileSync(join(root, 'package.json'), 'utf8'));
  return Object.keys(exports)
    .filter((path) => !path.endsWith('.json'))
    .map((path) => [posix.join('framechart', path), join(root, 'src', path, 'index.ts')]);
}

function isPublic(member: TsSymbol, checker: Checker): boolean {
  // A member that is keyed by a symbol or by `#` has no name that a program can write.
  if (/^(__@|__#|#)/.test(member.name)) return false;
  const own = member.declarations.find(({ path }) => !path.includes('/node_modules/'));
  const { modifierFlags = 0 } = (own?.resolve() ?? {}) as { modifierFlags?: number };
  if (!own || modifierFlags & (ModifierFlags.Private | ModifierFlags.Protected)) return false;
  // The build strips these from the published types.
  return !member.getJsDocTags(checker).some(({ name }) => name === 'internal');
}

function describeExport(entry: string, alias: TsSymbol, checker: Checker): Export {
  const symbol = checker.getAliasedSymbol(alias);
  const isClass = Boolean(symbol.flags & SymbolFlags.Class);
  const types: Type[] = [];
  if (symbol.flags & SymbolFlags.Type) types.push(checker.getDeclaredTypeOfSymbol(symbol));
  if (isClass) types.push(checker.getTypeOfSymbol(symbol));
  return {
    entry,
    name: alias.name,
    origin: `${symbol.declarations[0].path}#${symbol.name}`,
    isClass,
    members: types
      .flatMap((type) => checker.getPropertiesOfType(type))
      .filter((member) => isPublic(member, checker))
      .map(({ name }) => name),
    strings: types
      .flatMap((type) => (type.isUnionType() ? type.getTypes() : []))
      .flatMap((type) => (type.isStringLiteralType() ? type.value : [])),
    hasComment: symbol.getDocumentationComment(checker) !== '',
  };
}

/** Every export of every entry point. */
export function allExports(): Export[] {
  const api = new API({ cwd: root });
  try {
    const entries = entryFiles();
    const { options } = api.parseConfigFile(join(root, 'tsconfig.json'));
    const program = api.createProgram(
      entries.map(([, file]) => file),
      options,
    );
    const { checker } = program.getProject();
    return entries.flatMap(([entry, file]) =>
      checker
        .getExportsOfModule(checker.getSymbolOfSourceFile(file) as TsSymbol)
        .map((alias) => describeExport(entry, alias, checker)),
    );
  } finally {
    api.close();
  }
}
