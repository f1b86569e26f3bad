import { validateBytes } from 'gltf-validator';

/** The errors that the Khronos validator finds in a file. */
export async function errorsIn(bytes) {
  const { issues } = await validateBytes(new Uint8Array(bytes), { maxIssues: 0, writeTimestamp: false });
  const errors = issues.messages.filter(({ severity }) => severity === 0);
  return [...new Set(errors.map(({ code, pointer }) => `${code} ${pointer}`))];
}

/** A GLB's JSON. */
export function jsonOf(glb) {
  const bytes = Buffer.from(glb);
  return JSON.parse(bytes.toString('utf8', 20, 20 + bytes.readUInt32LE(12)));
}
