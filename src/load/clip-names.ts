// This file imports nothing, so that tools which have no three.js can name clips in the same way.

const PLACEHOLDER =
  /^(mixamo\.com|(unreal |default )?take|anim(ation)?( ?stack)?|(armature)?action|clip|scene|(base )?layer|motion|c4d|cinema_4d_main|untitled|)[\s._-]*\d*$/i;

/** Whether an exporter made this name up: `mixamo.com`, `Take 001`, or Blender's `Armature|mixamo.com|Layer0`. */
export function isPlaceholderName(name: string): boolean {
  const parts = name.split('|');
  // Blender puts the name of the animated object first.
  return parts
    .slice(parts.length > 1 ? 1 : 0)
    .every((part) => PLACEHOLDER.test(part) || /^(armature|baselayer)[\d.]*$/i.test(part));
}

/** The name that a file gives its one unnamed clip: its own, less folders and extension, from after any `@`. */
export function nameFromFile(path: string): string {
  const name = path.replace(/^.*[\\/]/, '').replace(/\.(glb|gltf|vrma?|fbx|bvh)$/i, '');
  return name.slice(name.lastIndexOf('@') + 1) || name;
}
