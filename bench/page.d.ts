// What a site's pages offer to the functions that the benchmarks run in them.

type Engine = import("../static/scripts/engine/main.js").Engine;

interface Window {
  faultbook: Pick<Engine, "search" | "answer">;
}
