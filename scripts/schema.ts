// Writes schema/controller.schema.json from the controller's definition.
// With --check it writes nothing, and fails if the file is stale.
import { readFileSync, writeFileSync } from 'node:fs';
import { fileURLToPath } from 'node:url';
import { parseArgs } from 'node:util';
import { type JsonSchema, toJsonSchema } from '@valibot/to-json-schema';
import { buildSync } from 'esbuild';
import type { GenericSchema } from 'valibot';

const folder = fileURLToPath(new URL('../src/controller', import.meta.url));
const target = new URL('../schema/controller.schema.json', import.meta.url);
const source = readFileSync(`${folder}/controller.ts`, 'utf8').replaceAll('\r\n', '\n');

/** A doc comment, and the field that it is on, which may be a shorthand. */
const FIELD = /^ +\/\*\* (.+) \*\/\n +([\w$]+)(?:: (.+))?,$/gm;
/** A doc comment, and the exported type that it is on. */
const TYPE = /^\/\*\*((?:(?!\*\/)[\s\S])+)\*\/\nexport (?:interface|type) (\w+)/gm;

/** The comments of the types that have a schema, by that schema's name: `stateRef` for `StateRef`. */
const comments = new Map(
  [...source.matchAll(TYPE)]
    .map(([, comment, type]) => [type[0].toLowerCase() + type.slice(1), comment.replaceAll('\n *', '').trim()] as const)
    .filter(([name]) => new RegExp(`\\bconst ${name}\\b`).test(source)),
);

/**
 * Those schemas, with each field's doc comment made its description. Descriptions in the definition itself would
 * repeat the comments, and every game would download them.
 */
async function loadDescribed(): Promise<Record<string, GenericSchema>> {
  const described = source.replace(
    FIELD,
    (_, comment, key, schema = key) => `${key}: pipe(${schema}, description(${JSON.stringify(comment)})),`,
  );
  const left = /^ +\/\*\*.*/m.exec(described)?.[0].trim();
  if (left) throw new Error(`A field and its doc comment must take one line each. Name a part of the field: ${left}`);
  const contents = `import { description, pipe } from 'valibot';\n${described}\nexport default { ${[...comments.keys()]} };`;
  const stdin = { contents, loader: 'ts', resolveDir: folder } as const;
  const [{ text }] = buildSync({ stdin, bundle: true, format: 'esm', write: false }).outputFiles;
  return (await import(`data:text/javascript,${encodeURIComponent(text)}`)).default;
}

const { controller, ...definitions } = await loadDescribed();
const converted = toJsonSchema(controller, {
  target: 'draft-2020-12',
  definitions,
  // The checks that come first in a pipe only word the errors, and JSON has no number that is not finite.
  typeMode: 'output',
  ignoreActions: ['finite'],
  overrideSchema: ({ valibotSchema: { type }, jsonSchema }) => {
    if (type === 'object') return { ...jsonSchema, additionalProperties: false };
    // Ajv's strict mode wants the length of a tuple said both ways.
    return type === 'strict_tuple' ? { ...jsonSchema, maxItems: jsonSchema.minItems } : undefined;
  },
});
const { $schema, $defs, ...root } = converted as Omit<JsonSchema, '$defs'> & { $defs: Record<string, JsonSchema> };

/** Puts in its place a definition that has only a number, as the converter gives to what is lazy. */
function inlined(_: string, value: JsonSchema | null): JsonSchema | null {
  const number = /^#\/\$defs\/(\d+)$/.exec(value?.$ref ?? '')?.[1];
  return number ? { ...value, $ref: undefined, ...$defs[number] } : value;
}

const whole = {
  $schema,
  title: 'framechart animator controller',
  description: comments.get('controller'),
  ...root,
  $defs: Object.fromEntries(
    Object.keys(definitions).map((name) => [name, { description: comments.get(name), ...$defs[name] }]),
  ),
};
const json = `${JSON.stringify(whole, inlined, 2)}\n`;

if (!parseArgs({ options: { check: { type: 'boolean' } } }).values.check) writeFileSync(target, json);
else if (readFileSync(target, 'utf8').replaceAll('\r\n', '\n') !== json) {
  console.error('schema/controller.schema.json is out of date. Run: npm run schema');
  process.exitCode = 1;
}
