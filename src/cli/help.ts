/** What `framechart --help` prints. */
export const HELP = `Usage: framechart <command> [options]

Commands:
  new <folder> [model] [clips...]
                            Write a game that is ready to run, with your character or our knight
  import <file>             Convert Unity's .controller, .overrideController or .anim to JSON
  check <file>...           Find faults in charts and controllers
  graph <file>              Draw a chart as SVG or Mermaid, or write it for Stately's editor
  retarget <model> <clips>...
                            Write a character as one GLB, with clips from any humanoid rig
  studio [folder]           Edit the folder's controllers in a browser, on its models and clips

check and graph read controller JSON, .controller files, and JavaScript modules that
export XState machines or controllers. A module is run. "-" is standard input.

Options of import, graph and retarget:
  -o, --out <file>          Write to this file instead of standard output
      --force               Replace the file if it exists

Options for .controller files:
      --assets <folder>     The Unity folder that holds the clips, masks and base controllers
      --clips <file.json>   Your names for clips, as { "Unity's name": "your name" }
      --clip <from=to>      The same for one clip; may be repeated
      --cuts                Play all FBX files' own takes, cut as their .meta files say.
                            Default: only where a clip is part of a take
      --no-cuts             Keep Unity's names, for clips that you supply ready cut
      --frame-rate <n>      Frames a second, for cuts whose FBX is not there. Implies --cuts
      --keyframes <file>    For import: also write the .anim clips, as JSON for three.js

Options of check:
      --json                Print the findings as JSON
      --controller <file>   Check what the charts play and set against this controller
      --model <file>        Check clip names against this model's. Repeat it to add clip files

Options of graph:
  -f, --format <name>       svg, mermaid or stately. Default: from --out's extension, or svg
      --theme <name>        For SVG: auto, light or dark. Default: auto

Options of retarget, which needs three.js and --out:
      --clip <name>         Write only this clip; may be repeated, and * stands for any text
      --bone <part=name>    Correct the model's bone map, as in head=Skull; may be repeated

Options of check and graph:
      --export <name>       Use only this export of a module

Options of studio:
      --port <n>            Listen on this port. Default: the first free one from 4730

  -h, --help                Show this text
  -v, --version             Show the version

Exit codes: 0 done; 1 check found errors or warnings; 2 bad arguments or input.
`;
